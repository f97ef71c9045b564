//! A function at one point, as a linear map between lists of scalars.

use super::sameness::{ADVICE, Drift};
use crate::forward::{DIRECTIONS, Directions, per_direction};
use crate::support::pool::Pooled;
use crate::values::differentiable::Differentiable;
use crate::values::entry::{Input, filled};

/// Fewer directions are swept one by one.
const FEWEST_DIRECTIONS: usize = 4;

/// An argument or an output in its gradient's type.
#[inline]
pub fn copy_of<T: Input<A> + ?Sized, A>(value: &T) -> T::Gradient {
    filled(value.zeroed(), value.tangent())
}

#[inline]
pub fn copy_each<T: Input<A>, A>(values: &[T]) -> Pooled<T::Gradient> {
    values.iter().map(copy_of).collect()
}

/// Unlike a `push` for each scalar, it copies a slice in vector lanes.
#[inline]
fn append(scalars: &mut Pooled<f64>, value: &impl Differentiable) {
    let start = scalars.len();
    scalars.pad(start + value.scalar_count(), || 0.0);
    value.copy_scalars_to(&mut scalars[start..]);
}

/// The scalars of the `wrt` parameters and of the outputs, as they are gathered.
#[derive(Default)]
pub struct Layout {
    pub(super) point: Pooled<f64>,
    /// How many each parameter has.
    pub(super) counts: Pooled<usize>,
    pub(super) outputs: Pooled<f64>,
    has_f32: bool,
    /// The function can carry several directions through one sweep.
    pub has_directions: bool,
    /// It may read hidden state, so that its sweeps must be compared.
    pub may_draw: bool,
}

impl Layout {
    #[inline]
    pub fn input<G: Differentiable>(&mut self, value: G) -> Frame<G> {
        self.counts.push(value.scalar_count());
        append(&mut self.point, &value);
        self.frame(value, false)
    }

    #[inline]
    pub fn output<G: Differentiable>(&mut self, value: G) -> Frame<G> {
        append(&mut self.outputs, &value);
        self.frame(value, true)
    }

    #[inline]
    fn frame<G: Differentiable>(&mut self, mut value: G, is_output: bool) -> Frame<G> {
        let mut has_f32 = false;
        value.update_scalars(&mut |_| 0.1);
        value.visit_scalars(&mut |scalar| has_f32 |= scalar != 0.1);
        self.has_f32 |= has_f32;
        Frame { count: value.scalar_count(), value, is_output }
    }

    #[inline]
    pub fn linear(self, run: &mut dyn FnMut(&mut Run)) -> Linear<'_> {
        let (products, drift) = Default::default();
        Linear { layout: self, run, products, keeps_outputs: false, is_symmetric: false, drift, sweeps: 0 }
    }
}

/// Converts between the scalars and the adjoint of one input or output.
pub struct Frame<G> {
    value: G,
    count: usize,
    is_output: bool,
}

impl<G: Differentiable> Frame<G> {
    /// Its part of the direction or the seed, or zero if the sweep starts from the other side.
    #[inline]
    pub fn take(&mut self, run: &mut Run) -> G::Adjoint {
        self.take_nth(run, 0)
    }

    /// In a sweep of order 2, its part of the direction, which is zero for an output.
    #[inline]
    pub fn take_direction(&mut self, run: &mut Run) -> G::Adjoint {
        self.filled_from((!self.is_output).then_some(&mut run.vectors[1]))
    }

    /// Appends its part of the product, if the sweep ends on this side.
    #[inline]
    pub fn give(&mut self, run: &mut Run, derivative: G::Adjoint) {
        self.give_nth(run, 0, derivative);
    }

    #[inline]
    pub fn take_directions(&mut self, run: &mut Run) -> Directions<G::Adjoint> {
        per_direction(|nth| self.take_nth(run, nth))
    }

    #[inline]
    pub fn give_directions(&mut self, run: &mut Run, tangents: Directions<G::Adjoint>) {
        tangents.0.into_iter().enumerate().for_each(|(nth, tangent)| self.give_nth(run, nth, tangent));
    }

    #[inline]
    fn take_nth(&mut self, run: &mut Run, nth: usize) -> G::Adjoint {
        self.filled_from((run.is_forward != self.is_output).then_some(&mut run.vectors[nth]))
    }

    #[inline]
    fn filled_from(&mut self, vector: Option<&mut &[f64]>) -> G::Adjoint {
        match vector.and_then(|vector| vector.split_off(..self.count)) {
            Some(scalars) => self.value.copy_scalars_from(scalars),
            None => self.value.update_scalars(&mut |_| 0.0),
        }
        self.value.to_adjoint()
    }

    #[inline]
    fn give_nth(&mut self, run: &mut Run, nth: usize, derivative: G::Adjoint) {
        if run.is_forward == self.is_output && nth < run.count {
            self.value.assign(derivative);
            append(&mut run.products[nth], &self.value);
        }
    }
}

/// One sweep, as the generated code sees it.
pub struct Run<'a> {
    pub is_forward: bool,
    /// It sweeps backward over the tangent function, from a seed and a direction.
    pub is_second: bool,
    /// It carries several directions. Clear it if a callee cannot.
    pub has_directions: bool,
    /// Set it unless the function gave `None` or an error.
    pub has_value: bool,
    vectors: [&'a [f64]; DIRECTIONS],
    /// How many of them it has.
    count: usize,
    products: &'a mut [Pooled<f64>; DIRECTIONS],
    outputs: Option<&'a mut Pooled<f64>>,
}

impl<'a> Run<'a> {
    /// The whole direction, for a function that takes it in its parameters' types.
    pub fn direction(&self) -> super::Point<'a> {
        super::Point(self.vectors[0].iter())
    }

    /// Appends a part of the product.
    #[inline]
    pub fn append(&mut self, part: &impl Differentiable) {
        append(&mut self.products[0], part);
    }

    /// Appends the value of an output, if anyone asks for it.
    #[inline]
    pub fn output<G: Differentiable>(&mut self, value: impl FnOnce() -> G) {
        if let Some(outputs) = &mut self.outputs {
            append(outputs, &value());
        }
    }
}

pub struct Linear<'a> {
    pub(super) layout: Layout,
    run: &'a mut dyn FnMut(&mut Run),
    products: [Pooled<f64>; DIRECTIONS],
    /// Each sweep overwrites the layout's outputs with its own.
    pub(super) keeps_outputs: bool,
    /// It is a Hessian, which has a row for each column and is only swept forward.
    pub(super) is_symmetric: bool,
    pub(super) drift: Drift,
    /// How many it has made.
    pub(super) sweeps: usize,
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
        let (cols, mut vectors, mut done) = (self.shape().1, Pooled::default(), 0);
        while done < count {
            // `check!` is there to test what `jvp` runs.
            let has_directions =
                self.layout.has_directions && !self.keeps_outputs && count - done >= FEWEST_DIRECTIONS;
            let used = if has_directions { DIRECTIONS.min(count - done) } else { 1 };
            vectors.clear();
            vectors.pad(used * cols, || 0.0);
            (0..used).for_each(|nth| direction(done + nth, &mut vectors[nth * cols..][..cols]));
            if self.run(true, used, &vectors, None) {
                self.products[..used].iter().zip(done..).for_each(|(product, at)| take(at, product));
                done += used;
            }
        }
    }

    #[track_caller]
    pub(super) fn product(&mut self, direction: &[f64]) -> Pooled<f64> {
        self.run(true, 1, direction, None);
        Pooled::copied(&self.products[0])
    }

    /// How the sum of the rows, weighted by `seed`, changes along a direction.
    #[track_caller]
    pub(super) fn pull_tangent(&mut self, seed: &[f64], direction: &[f64]) -> Pooled<f64> {
        self.run(false, 1, seed, Some(direction));
        Pooled::copied(&self.products[0])
    }

    /// The sum of these rows.
    #[track_caller]
    pub(super) fn pull(&mut self, rows: &[usize]) -> &[f64] {
        let mut seed = Pooled::repeated(0.0, self.shape().0);
        rows.iter().for_each(|&row| seed[row] = 1.0);
        self.pull_seed(&seed)
    }

    #[track_caller]
    pub(super) fn pull_seed(&mut self, seed: &[f64]) -> &[f64] {
        self.run(self.is_symmetric, 1, seed, None);
        &self.products[0]
    }

    /// Sweeps `count` vectors at once. False if the function turns out to take only one at a time.
    #[track_caller]
    fn run(&mut self, is_forward: bool, count: usize, all: &[f64], along: Option<&[f64]>) -> bool {
        let (len, has_directions) = (all.len() / count, count > 1);
        let mut vectors = core::array::from_fn(|nth| all.get(nth * len..(nth + 1) * len).unwrap_or_default());
        along.into_iter().for_each(|direction| vectors[1] = direction);
        let (is_second, compares) = (along.is_some(), self.layout.may_draw && !self.is_symmetric);
        let mut outputs = (!is_second && (self.keeps_outputs || compares)).then(Pooled::default);
        self.products.iter_mut().for_each(|it| it.clear());
        let products = &mut self.products;
        let mut run = Run {
            is_forward,
            is_second,
            has_directions,
            has_value: false,
            vectors,
            count,
            products,
            outputs: outputs.as_mut(),
        };
        (self.run)(&mut run);
        if run.has_directions != has_directions {
            self.layout.has_directions = false;
            return false;
        }
        assert!(
            run.has_value,
            "the function gave a value, and then `None` or an error for the same arguments; {ADVICE}"
        );
        match outputs {
            Some(outputs) if self.keeps_outputs => self.layout.outputs = outputs,
            Some(outputs) => self.drift.include(&self.layout.outputs, &outputs),
            None => {}
        }
        self.sweeps += 1;
        true
    }
}
