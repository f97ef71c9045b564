//! Functions of a few scalars, whose derivative comes from running their formula on duals.

use super::{At, Map};
use crate::libraries::{Dual, Reads, Real, Skips, Sweep};
use alloc::vec::Vec;
use smallvec::SmallVec;

/// What `#[formula]` implements. It must agree with the function for any scalars, also those that break a type's invariant.
pub trait Formula: 'static {
    /// What a panic calls it.
    const NAME: &'static str;

    /// Writes the result's scalars to `out`, from those of each operand.
    fn evaluate<S: Real>(&self, x: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>);
}

/// Takes a formula's scalars one by one.
pub struct Results<'a, N> {
    places: &'a mut [N],
    count: usize,
}

impl<N> Results<'_, N> {
    #[inline(always)]
    fn check(self, name: &str) {
        let (count, len) = (self.count, self.places.len());
        assert!(count == len, "the formula of `{name}` gives {count} scalars, but its result has {len}");
    }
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
    [A: Outputs<N> + Copy] Scalars<A>, |all, out| all[..].write(out);
    [A: Outputs<N> + Copy] &[A], |all, out| for it in all { it.write(out) };
    [A: Outputs<N>, B: Outputs<N>] (A, B), |(a, b), out| { a.write(out); b.write(out) };
    [A: Outputs<N>, B: Outputs<N>, C: Outputs<N>] (A, B, C), |(a, b, c), out| (a, (b, c)).write(out);
}

/// The map of a [`Formula`].
pub struct Traced<F>(pub F);

type Evaluate<'a, S> = &'a dyn Fn([&[Dual<S>]; 6], &mut Results<'_, Dual<S>>);

/// One formula at one point. It hides the formula's type, so that this code is compiled only once.
struct Runs<'a, S> {
    name: &'static str,
    evaluate: Evaluate<'a, S>,
    at: &'a At<'a, S>,
    operand: usize,
}

impl<S: Real> Runs<'_, S> {
    /// Runs the formula so many times. In each run, `slope` gives those of the operand's scalars, and `visit` gets the `len`
    /// scalars of the result.
    #[inline(never)]
    fn run(
        &self,
        runs: usize,
        len: usize,
        slope: &dyn Fn(usize, usize) -> S,
        visit: &mut dyn FnMut(usize, &[Dual<S>]),
    ) {
        let (&Runs { name, at, operand, .. }, mut all) = (self, SmallVec::<[Dual<S>; 32]>::new());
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
            let mut out = Results { places: y, count: 0 };
            (self.evaluate)(x, &mut out);
            out.check(name);
            visit(run, y);
        }
    }

    /// Visits the derivatives by each of the operand's scalars, of those outputs that depend on it.
    fn entries(&self, [inputs, len]: [usize; 2], mut visit: impl FnMut(usize, usize, S)) {
        let slope = |input, i| if i == input { S::of(1.0) } else { S::unreached() };
        self.run(inputs, len, &slope, &mut |input, y| {
            let reached = y.iter().enumerate().filter(|(_, y)| y.slope.is_reached());
            reached.for_each(|(k, y)| visit(k, input, y.slope));
        });
    }

    #[inline(never)]
    fn push(&self, direction: &[S], tangent: &mut [S]) {
        let len = tangent.len();
        if !direction.iter().all(|part| part.is_bounded()) {
            // In a dual a zero slope wins over an infinite direction, which must give NaN.
            let visit =
                |k: usize, input: usize, slope| tangent[k] += direction[input].times(slope, Sweep::Forward);
            return self.entries([direction.len(), len], visit);
        }
        self.run(1, len, &|_, i| direction[i], &mut |_, y| {
            tangent.iter_mut().zip(y).for_each(|(tangent, y)| *tangent += y.slope);
        });
    }

    #[inline(never)]
    fn pull(&self, seed: &[S], adjoint: &mut [S]) {
        self.entries([adjoint.len(), seed.len()], |k, input, slope| {
            adjoint[input] += seed[k].times(slope, Sweep::Reverse)
        });
    }
}

impl<F: Formula> Map for Traced<F> {
    type Operands = Reads;
    type Result = Skips;
    const HAS_KINKS: bool = true;

    #[inline]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        Runs { name: F::NAME, evaluate: &|x, out| self.0.evaluate(x, out), at: &at, operand }
            .push(direction, tangent);
    }

    #[inline]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        Runs { name: F::NAME, evaluate: &|x, out| self.0.evaluate(x, out), at: &at, operand }
            .pull(seed, adjoint);
    }

    #[inline(always)]
    fn push_short<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        if !fits_inline(at, tangent.len()) {
            return self.push(operand, at, direction, tangent);
        }
        if !direction.iter().fold(true, |all, it| all & it.is_bounded()) {
            return tangent.fill(S::of(f64::NAN));
        }
        let y = self.run_inline(operand, at, tangent.len(), |i| direction[i]);
        tangent.iter_mut().zip(&y).for_each(|(tangent, y)| *tangent += y.slope);
    }

    #[inline(always)]
    fn pull_short<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        if !fits_inline(at, seed.len()) {
            return self.pull(operand, at, seed, adjoint);
        }
        // LLVM takes the formula's values out of this loop, and leaves only their slopes.
        for (input, adjoint) in adjoint.iter_mut().enumerate() {
            let unit = |i| if i == input { S::of(1.0) } else { S::unreached() };
            for (&seed, y) in seed.iter().zip(&self.run_inline(operand, at, seed.len(), unit)) {
                *adjoint += if y.slope.is_reached() { seed.times(y.slope, Sweep::Reverse) } else { y.slope };
            }
        }
    }
}

/// The most scalars in the operands together, and in the result, of a formula that is inlined.
const MAX_INLINE: usize = 16;

#[inline(always)]
fn fits_inline<S>(At { x: [a, b, c, d, e, f], .. }: At<S>, outputs: usize) -> bool {
    a.len() + b.len() + c.len() + d.len() + e.len() + f.len() <= MAX_INLINE && outputs <= MAX_INLINE
}

/// An attribute may stand on a closure only where that is an argument.
#[doc(hidden)]
#[inline(always)]
pub fn always_inlined<C>(closure: C) -> C {
    closure
}

impl<F: Formula> Traced<F> {
    /// One run, with these slopes for the operand's scalars. The first `len` results count.
    #[inline(always)]
    fn run_inline<S: Real>(
        &self,
        operand: usize,
        at: At<S>,
        len: usize,
        slope: impl Fn(usize) -> S,
    ) -> [Dual<S>; MAX_INLINE] {
        let [mut inputs, mut y] = [[Dual::unreached(); MAX_INLINE]; 2];
        let mut rest = &mut inputs[..];
        let mut next = always_inlined(
            #[inline(always)]
            |number: usize| {
                let own = rest.split_off_mut(..at.x[number].len()).unwrap_or_default();
                for (i, (dual, &value)) in own.iter_mut().zip(at.x[number]).enumerate() {
                    *dual =
                        if number == operand { Dual::new(value, slope(i)) } else { Dual::constant(value) };
                }
                &*own
            },
        );
        let mut out = Results { places: &mut y[..len], count: 0 };
        self.0.evaluate([next(0), next(1), next(2), next(3), next(4), next(5)], &mut out);
        out.check(F::NAME);
        y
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
