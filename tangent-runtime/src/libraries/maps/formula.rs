//! Functions of a few scalars, whose derivative comes from running their formula on duals.

use super::{At, Map};
use crate::libraries::quick::{Quick, add_if_finite, signed};
use crate::libraries::{Dual, Number, Reads, Real, Skips, Sweep};
use alloc::vec::Vec;
use smallvec::SmallVec;

/// What `#[formula]` implements. It must agree with the function for any scalars, also those that break a type's invariant.
pub trait Formula: 'static {
    /// What a panic calls it.
    const NAME: &'static str;
    /// The usual numbers of scalars in a formula of two operands, each at most 8. For those, the first derivatives become
    /// straight-line code without their known zeros, if `evaluate` is inlined.
    const SIZES: Option<[usize; 2]> = None;

    /// Writes the result's scalars to `out`, from those of each operand.
    fn evaluate<S: Real>(&self, x: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>);
}

/// Takes a formula's scalars one by one.
pub struct Results<'a, N> {
    places: &'a mut [N],
    count: usize,
}

/// A short list of scalars, for a formula that serves several sizes.
pub type Scalars<N> = SmallVec<[N; 16]>;

/// What a formula may give: a number, or arrays, lists and tuples of them, which count in their order.
#[diagnostic::on_unimplemented(
    message = "a formula gives numbers, or arrays, `Vec`s or tuples of them, and not `{Self}`"
)]
pub trait Outputs<N> {
    /// Appends the numbers.
    fn write(self, out: &mut Results<'_, N>);
}

impl<S> Outputs<Dual<S>> for Dual<S> {
    #[inline(always)]
    fn write(self, out: &mut Results<'_, Self>) {
        if let Some(place) = out.places.get_mut(out.count) {
            *place = self;
        }
        out.count += 1;
    }
}

macro_rules! outputs {
    ($([$($generics:tt)*] $Type:ty, |$this:pat_param, $out:ident| $body:expr;)*) => {$(
        impl<N, $($generics)*> Outputs<N> for $Type {
            #[inline(always)]
            fn write(self, $out: &mut Results<'_, N>) {
                let $this = self;
                $body
            }
        }
    )*};
}

outputs! {
    [A: Outputs<N>, const LEN: usize] [A; LEN], |all, out| for it in all { it.write(out) };
    [A: Outputs<N>] Vec<A>, |all, out| all.into_iter().for_each(|it| it.write(out));
    [A: Outputs<N>] Scalars<A>, |all, out| all.into_iter().for_each(|it| it.write(out));
    [A: Outputs<N> + Copy] &[A], |all, out| all.iter().for_each(|it| it.write(out));
    [A: Outputs<N>, B: Outputs<N>] (A, B), |(a, b), out| { a.write(out); b.write(out) };
    [A: Outputs<N>, B: Outputs<N>, C: Outputs<N>] (A, B, C), |(a, b, c), out| (a, (b, c)).write(out);
}

/// The map of a [`Formula`].
pub struct Traced<F>(pub F);

/// The most scalars in an operand or the result of a formula that becomes straight-line code.
const SHORT: usize = 8;

/// Visits the derivatives of those outputs that depend on the direction.
#[inline(always)]
fn each_reached<S: Real>(y: &[Dual<S>], mut visit: impl FnMut(usize, S)) {
    for (k, y) in y.iter().enumerate() {
        if y.slope.is_reached() {
            visit(k, y.slope);
        }
    }
}

impl<F: Formula> Traced<F> {
    #[inline(always)]
    fn evaluate<S: Real>(&self, x: [&[Dual<S>]; 6], places: &mut [Dual<S>], len: usize) {
        let mut out = Results { places, count: 0 };
        self.0.evaluate(x, &mut out);
        let (name, count) = (F::NAME, out.count);
        assert!(count == len, "the formula of `{name}` gives {count} scalars, but its result has {len}");
    }

    /// Runs the formula so many times. In each run, `slope` gives those of one operand's scalars, and `visit` gets the result.
    #[inline(never)]
    fn run<S: Real>(
        &self,
        (at, operand, runs, len): (&At<S>, usize, usize, usize),
        slope: &dyn Fn(usize, usize) -> S,
        visit: &mut dyn FnMut(usize, &[Dual<S>]),
    ) {
        let mut all = SmallVec::<[Dual<S>; 32]>::new();
        at.x.iter().copied().flatten().for_each(|&value| all.push(Dual::constant(value)));
        let inputs = all.len();
        (0..len).for_each(|_| all.push(Dual::unreached()));
        let (all, y) = all.split_at_mut(inputs);
        let start: usize = at.x[..operand].iter().map(|scalars| scalars.len()).sum();
        for run in 0..runs {
            let own = &mut all[start..start + at.x[operand].len()];
            own.iter_mut().enumerate().for_each(|(i, scalar)| scalar.slope = slope(run, i));
            let (mut rest, mut x) = (&all[..], [&all[..0]; 6]);
            for (duals, scalars) in x.iter_mut().zip(at.x) {
                (*duals, rest) = rest.split_at(scalars.len());
            }
            self.evaluate(x, y, len);
            visit(run, y);
        }
    }

    /// Visits the derivatives by each scalar of one operand, of those outputs that depend on it.
    #[inline]
    fn entries<S: Real>(
        &self,
        at: &At<S>,
        operand: usize,
        [inputs, len]: [usize; 2],
        mut visit: impl FnMut(usize, usize, S),
    ) {
        let slope = |input, i| if i == input { S::of(1.0) } else { S::unreached() };
        self.run((at, operand, inputs, len), &slope, &mut |input, y| {
            each_reached(y, |k, slope| visit(k, input, slope))
        });
    }

    /// Higher orders and debug builds would only take longer to compile.
    const fn may_be_short<S: Real>() -> bool {
        F::SIZES.is_some() && S::DEPTH == 0 && !cfg!(debug_assertions)
    }

    #[inline(always)]
    fn is_short<S: Real>(at: &At<S>, len: usize) -> bool {
        F::SIZES == Some([at.x[0].len(), at.x[1].len()]) && len <= SHORT
    }

    /// One run of a formula with [`Formula::SIZES`].
    #[inline(always)]
    fn short_run<S: Real, const OPERAND: usize>(
        &self,
        x: [&[S]; 2],
        len: usize,
        slope: impl Fn(usize) -> Quick<S>,
    ) -> [Dual<Quick<S>>; SHORT] {
        let sizes = F::SIZES.unwrap_or_default();
        let (a, b) = (&x[0][..sizes[0]], &x[1][..sizes[1]]);
        // Loops would be unrolled too late for LLVM to see which slopes are absent.
        macro_rules! duals {
            ($values:ident, $operand:literal: $($i:literal)*) => {[$(match $values.get($i) {
                Some(&value) => Dual::new(Quick::new(value), if $operand == OPERAND { slope($i) } else { Quick::unreached() }),
                None => Dual::unreached(),
            }),*]};
        }
        let (a, b, mut y) =
            (duals!(a, 0: 0 1 2 3 4 5 6 7), duals!(b, 1: 0 1 2 3 4 5 6 7), [Dual::unreached(); SHORT]);
        self.evaluate([&a[..sizes[0]], &b[..sizes[1]], &[], &[], &[], &[]], &mut y, len);
        y
    }

    /// Tells whether plain arithmetic has served.
    #[inline(never)]
    fn short_push<S: Real, const OPERAND: usize>(
        &self,
        x: [&[S]; 2],
        direction: &[S],
        tangent: &mut [S],
    ) -> bool {
        let y = self.short_run::<S, OPERAND>(x, tangent.len(), |i| Quick::new(direction[i]));
        add_if_finite(tangent, core::array::from_fn::<_, SHORT, _>(|k| y[k].slope.value))
    }

    #[inline(never)]
    fn short_pull<S: Real, const OPERAND: usize>(&self, x: [&[S]; 2], seed: &[S], adjoint: &mut [S]) -> bool {
        let (mut sums, adjoint) =
            ([S::unreached(); SHORT], &mut adjoint[..F::SIZES.unwrap_or_default()[OPERAND]]);
        macro_rules! columns {
            ($($input:literal)*) => {$(
                if const { matches!(F::SIZES, Some(sizes) if $input < sizes[OPERAND]) } {
                    let slope = |i| if i == $input { Quick::of(1.0) } else { Quick::unreached() };
                    let (mut sum, mut is_reached) = (S::unreached(), false);
                    each_reached(&self.short_run::<S, OPERAND>(x, seed.len(), slope), #[inline(always)] |k, slope| {
                        sum += seed[k] * slope.value;
                        is_reached |= seed[k].is_reached();
                    });
                    sums[$input] = signed(sum, is_reached);
                }
            )*};
        }
        columns!(0 1 2 3 4 5 6 7);
        add_if_finite(adjoint, sums)
    }
}

impl<F: Formula> Map for Traced<F> {
    type Operands = Reads;
    type Result = Skips;
    const HAS_KINKS: bool = true;

    #[inline]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let len = tangent.len();
        if const { Self::may_be_short::<S>() } {
            let x = [at.x[0], at.x[1]];
            match operand {
                0 if Self::is_short(&at, len) && self.short_push::<S, 0>(x, direction, tangent) => return,
                1 if Self::is_short(&at, len) && self.short_push::<S, 1>(x, direction, tangent) => return,
                _ => {}
            }
        }
        if !direction.iter().all(|part| part.is_bounded()) {
            // In a dual a zero slope wins over an infinite direction, which must give NaN.
            let visit =
                |k: usize, input: usize, slope| tangent[k] += direction[input].times(slope, Sweep::Forward);
            return self.entries(&at, operand, [direction.len(), len], visit);
        }
        self.run((&at, operand, 1, len), &|_, i| direction[i], &mut |_, y| {
            tangent.iter_mut().zip(y).for_each(|(tangent, y)| *tangent += y.slope);
        });
    }

    #[inline]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        if const { Self::may_be_short::<S>() } {
            let x = [at.x[0], at.x[1]];
            match operand {
                0 if Self::is_short(&at, seed.len()) && self.short_pull::<S, 0>(x, seed, adjoint) => return,
                1 if Self::is_short(&at, seed.len()) && self.short_pull::<S, 1>(x, seed, adjoint) => return,
                _ => {}
            }
        }
        self.entries(&at, operand, [adjoint.len(), seed.len()], |k, input, slope| {
            adjoint[input] += seed[k].times(slope, Sweep::Reverse);
        });
    }
}

/// A formula for each scalar of the first operand by itself. Any other operands are single floats.
pub struct Pointwise<F>(pub Traced<F>);

impl<F: Formula> Pointwise<F> {
    fn each<S: Real>(at: At<S>, operand: usize, mut visit: impl FnMut(At<S>, usize, usize)) {
        for k in 0..at.x[0].len() {
            let mut one = At { x: at.x, y: &[] };
            one.x[0] = &at.x[0][k..=k];
            visit(one, k, if operand == 0 { k } else { 0 });
        }
    }
}

impl<F: Formula> Map for Pointwise<F> {
    type Operands = Reads;
    type Result = Skips;
    const HAS_KINKS: bool = true;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        Self::each(at, operand, |one, k, i| {
            self.0.push(operand, one, &direction[i..=i], &mut tangent[k..=k])
        });
    }

    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        Self::each(at, operand, |one, k, i| self.0.pull(operand, one, &seed[k..=k], &mut adjoint[i..=i]));
    }
}
