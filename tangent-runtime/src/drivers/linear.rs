//! A function at one point, as a linear map between lists of scalars.

use crate::differentiable::Differentiable;
use crate::entry::{Input, filled};
use crate::forward::{LANES, Lanes, per_lane};
use alloc::{vec, vec::Vec};

/// Fewer directions are swept one by one.
const FEWEST_LANES: usize = 4;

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
        Linear { layout: self, run, products: Default::default(), keeps_outputs: false, is_symmetric: false }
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
        self.take_lane(run, 0)
    }

    /// Appends its part of the product, if the sweep ends on this side.
    #[inline]
    pub fn give(&mut self, run: &mut Run, derivative: G::Adjoint) {
        self.give_lane(run, 0, derivative);
    }

    #[inline]
    pub fn take_lanes(&mut self, run: &mut Run) -> Lanes<G::Adjoint> {
        per_lane(|lane| self.take_lane(run, lane))
    }

    #[inline]
    pub fn give_lanes(&mut self, run: &mut Run, tangents: Lanes<G::Adjoint>) {
        tangents.0.into_iter().enumerate().for_each(|(lane, tangent)| self.give_lane(run, lane, tangent));
    }

    #[inline]
    fn take_lane(&mut self, run: &mut Run, lane: usize) -> G::Adjoint {
        let (is_source, vector) = (run.is_forward != self.is_output, &mut run.vectors[lane]);
        self.value.update_scalars(&mut |_| if is_source { vector.next().map_or(0.0, |it| *it) } else { 0.0 });
        self.value.to_adjoint()
    }

    #[inline]
    fn give_lane(&mut self, run: &mut Run, lane: usize, derivative: G::Adjoint) {
        if run.is_forward == self.is_output {
            self.value.assign(derivative);
            self.value.visit_scalars(&mut |scalar| run.products[lane].push(scalar));
        }
    }
}

/// One sweep, as the generated code sees it.
pub struct Run<'a> {
    pub is_forward: bool,
    /// It carries several directions. Clear it if a callee cannot.
    pub has_lanes: bool,
    /// Set it unless the function gave `None` or an error.
    pub has_value: bool,
    vectors: [core::slice::Iter<'a, f64>; LANES],
    products: &'a mut [Vec<f64>; LANES],
    outputs: Option<&'a mut Vec<f64>>,
}

impl<'a> Run<'a> {
    /// The whole direction, for a function that takes it in its parameters' types.
    pub fn direction(&self) -> super::Point<'a> {
        super::Point(self.vectors[0].clone())
    }

    /// Appends a part of the product.
    #[inline]
    pub fn append(&mut self, part: &impl Differentiable) {
        part.visit_scalars(&mut |scalar| self.products[0].push(scalar));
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
    products: [Vec<f64>; LANES],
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
        let (cols, mut vectors, mut done) = (self.shape().1, Vec::new(), 0);
        while done < count {
            // `check!` is there to test what `jvp` runs.
            let has_lanes = self.layout.has_lanes && !self.keeps_outputs && count - done >= FEWEST_LANES;
            let used = if has_lanes { LANES.min(count - done) } else { 1 };
            vectors.clear();
            vectors.resize(used * cols, 0.0);
            (0..used).for_each(|lane| direction(done + lane, &mut vectors[lane * cols..][..cols]));
            if self.run(true, used, &vectors) {
                self.products[..used].iter().zip(done..).for_each(|(product, at)| take(at, product));
                done += used;
            }
        }
    }

    /// The sum of these rows.
    #[track_caller]
    pub(super) fn pull(&mut self, rows: &[usize]) -> &[f64] {
        let mut seed = vec![0.0; self.shape().0];
        rows.iter().for_each(|&row| seed[row] = 1.0);
        self.run(self.is_symmetric, 1, &seed);
        &self.products[0]
    }

    /// Sweeps `count` vectors at once. False if the function turns out to take only one at a time.
    #[track_caller]
    fn run(&mut self, is_forward: bool, count: usize, all: &[f64]) -> bool {
        let (len, has_lanes) = (all.len() / count, count > 1);
        let vectors =
            core::array::from_fn(|lane| all.get(lane * len..(lane + 1) * len).unwrap_or_default().iter());
        let mut outputs = self.keeps_outputs.then(Vec::new);
        self.products.iter_mut().for_each(Vec::clear);
        let products = &mut self.products;
        let mut run =
            Run { is_forward, has_lanes, has_value: false, vectors, products, outputs: outputs.as_mut() };
        (self.run)(&mut run);
        if run.has_lanes != has_lanes {
            self.layout.has_lanes = false;
            return false;
        }
        assert!(
            run.has_value,
            "the function gave a value, and then `None` or an error for the same arguments"
        );
        self.layout.outputs = outputs.unwrap_or_else(|| core::mem::take(&mut self.layout.outputs));
        true
    }
}
