//! A function at one point, as a linear map between lists of scalars.

use crate::differentiable::Differentiable;
use crate::entry::{Input, filled};
use crate::forward::{LANES, Row, Wide, Widen};
use alloc::{vec, vec::Vec};

/// Fewer directions are swept one by one.
const FEWEST_LANES: usize = 3;

/// An argument or an output in its gradient's type.
#[inline]
pub fn copy_of<T: Input<A> + ?Sized, A>(value: &T) -> T::Gradient {
    filled(value.zeroed(), value.tangent())
}

#[inline]
pub fn copy_each<T: Input<A>, A>(values: &[T]) -> Vec<T::Gradient> {
    values.iter().map(copy_of).collect()
}

/// The scalars of the `wrt` parameters and of the outputs, as they are gathered.
#[derive(Default)]
pub struct Layout {
    pub(super) point: Vec<f64>,
    /// How many each parameter has.
    pub(super) counts: Vec<usize>,
    pub(super) outputs: Vec<f64>,
    has_f32: bool,
    /// The function can carry several directions through one sweep.
    pub has_lanes: bool,
}

impl Layout {
    #[inline]
    pub fn input<G: Differentiable>(&mut self, value: G) -> Frame<G> {
        self.counts.push(value.scalar_count());
        value.visit_scalars(&mut |scalar| self.point.push(scalar));
        self.frame(value, false)
    }

    #[inline]
    pub fn output<G: Differentiable>(&mut self, value: G) -> Frame<G> {
        value.visit_scalars(&mut |scalar| self.outputs.push(scalar));
        self.frame(value, true)
    }

    #[inline]
    fn frame<G: Differentiable>(&mut self, mut value: G, is_output: bool) -> Frame<G> {
        value.update_scalars(&mut |_| 0.1);
        value.visit_scalars(&mut |scalar| self.has_f32 |= scalar != 0.1);
        Frame { value, is_output }
    }

    #[inline]
    pub fn linear(self, run: &mut dyn FnMut(&mut Run)) -> Linear<'_> {
        Linear { layout: self, run, product: Vec::new(), keeps_outputs: false, is_symmetric: false }
    }
}

/// Converts between the scalars and the adjoint of one input or output.
pub struct Frame<G> {
    value: G,
    is_output: bool,
}

impl<G: Differentiable> Frame<G> {
    /// Its part of the direction or the seed, or zero if the sweep starts from the other side.
    #[inline]
    pub fn take(&mut self, run: &mut Run) -> G::Adjoint {
        let is_source = run.is_forward != self.is_output;
        self.value
            .update_scalars(&mut |_| if is_source { run.vector.next().map_or(0.0, |it| *it) } else { 0.0 });
        self.value.to_adjoint()
    }

    /// Appends its part of the product, if the sweep ends on this side.
    #[inline]
    pub fn give(&mut self, run: &mut Run, derivative: G::Adjoint) {
        if run.is_forward == self.is_output {
            self.value.assign(derivative);
            self.value.visit_scalars(&mut |scalar| run.product.push(scalar));
        }
    }
}

/// Like the above, for a sweep that carries several directions.
impl<G: Differentiable<Adjoint: Widen>> Frame<G> {
    #[inline]
    pub fn take_lanes(&self, run: &mut Run) -> Wide<G::Adjoint> {
        let mut rows = run.lanes.as_mut().filter(|_| !self.is_output).map(|(rows, _)| rows);
        self.value
            .to_adjoint()
            .widen(&mut || rows.as_mut().and_then(|rows| rows.next()).copied().unwrap_or_default())
    }

    #[inline]
    pub fn give_lanes(&self, run: &mut Run, tangent: Wide<G::Adjoint>) {
        if let Some((_, products)) = &mut run.lanes {
            self.value.to_adjoint().narrow(tangent, &mut |row| products.push(row));
        }
    }
}

/// One sweep, as the generated code sees it.
pub struct Run<'a> {
    pub is_forward: bool,
    /// Set it unless the function gave `None` or an error.
    pub has_value: bool,
    vector: core::slice::Iter<'a, f64>,
    product: &'a mut Vec<f64>,
    outputs: Option<&'a mut Vec<f64>>,
    /// Several directions and their products, in place of `vector` and `product`.
    lanes: Option<(core::slice::Iter<'a, Row>, &'a mut Vec<Row>)>,
}

impl<'a> Run<'a> {
    /// The whole direction, for a function that takes it in its parameters' types.
    pub fn direction(&self) -> super::Point<'a> {
        super::Point(self.vector.clone())
    }

    /// Appends a part of the product.
    #[inline]
    pub fn append(&mut self, part: &impl Differentiable) {
        part.visit_scalars(&mut |scalar| self.product.push(scalar));
    }

    #[inline]
    pub fn has_lanes(&self) -> bool {
        self.lanes.is_some()
    }

    /// Appends the value of an output, if anyone asks for it.
    #[inline]
    pub fn output<G: Differentiable>(&mut self, value: impl FnOnce() -> G) {
        if let Some(outputs) = &mut self.outputs {
            value().visit_scalars(&mut |scalar| outputs.push(scalar));
        }
    }
}

pub struct Linear<'a> {
    pub(super) layout: Layout,
    run: &'a mut dyn FnMut(&mut Run),
    product: Vec<f64>,
    /// Each sweep overwrites the layout's outputs with its own.
    pub(super) keeps_outputs: bool,
    /// It is a Hessian, which has a row for each column and is only swept forward.
    pub(super) is_symmetric: bool,
}

impl Linear<'_> {
    pub(super) fn shape(&self) -> (usize, usize) {
        let cols = self.layout.point.len();
        (if self.is_symmetric { cols } else { self.layout.outputs.len() }, cols)
    }

    pub(super) fn epsilon(&self) -> f64 {
        if self.layout.has_f32 { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// The products with `count` directions. `direction` fills in each, starting from zeros.
    #[track_caller]
    pub(super) fn push(
        &mut self,
        count: usize,
        direction: &dyn Fn(usize, &mut [f64]),
        take: &mut dyn FnMut(usize, &[f64]),
    ) {
        let mut vector = vec![0.0; self.shape().1];
        let (mut rows, mut products, mut product) = (Vec::new(), Vec::new(), Vec::new());
        let mut done = 0;
        // `check!` is there to test what `jvp` runs.
        while self.layout.has_lanes && !self.keeps_outputs && count - done >= FEWEST_LANES {
            let used = LANES.min(count - done);
            rows.clear();
            rows.resize(vector.len(), Row::default());
            for lane in 0..used {
                vector.fill(0.0);
                direction(done + lane, &mut vector);
                rows.iter_mut().zip(&vector).for_each(|(row, &scalar)| row[lane] = scalar);
            }
            products.clear();
            self.run(true, &[], Some((&rows, &mut products)));
            for lane in 0..used {
                product.clear();
                product.extend(products.iter().map(|row| row[lane]));
                take(done + lane, &product);
            }
            done += used;
        }
        for at in done..count {
            vector.fill(0.0);
            direction(at, &mut vector);
            take(at, self.sweep(true, &vector));
        }
    }

    /// The sum of these rows.
    #[track_caller]
    pub(super) fn pull(&mut self, rows: &[usize]) -> &[f64] {
        let mut seed = vec![0.0; self.shape().0];
        rows.iter().for_each(|&row| seed[row] = 1.0);
        self.sweep(self.is_symmetric, &seed)
    }

    #[track_caller]
    fn sweep(&mut self, is_forward: bool, vector: &[f64]) -> &[f64] {
        self.run(is_forward, vector, None)
    }

    #[track_caller]
    fn run(&mut self, is_forward: bool, vector: &[f64], lanes: Option<(&[Row], &mut Vec<Row>)>) -> &[f64] {
        let lanes = lanes.map(|(rows, products)| (rows.iter(), products));
        let mut outputs = self.keeps_outputs.then(Vec::new);
        self.product.clear();
        let (vector, product) = (vector.iter(), &mut self.product);
        let mut run = Run { is_forward, has_value: false, vector, product, outputs: outputs.as_mut(), lanes };
        (self.run)(&mut run);
        assert!(
            run.has_value,
            "the function gave a value, and then `None` or an error for the same arguments"
        );
        self.layout.outputs = outputs.unwrap_or_else(|| core::mem::take(&mut self.layout.outputs));
        &self.product
    }
}
