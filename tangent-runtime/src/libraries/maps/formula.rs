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
    [A: Outputs<N>, const LEN: usize] [A; LEN], |all, out| all.into_iter().for_each(|it| it.write(out));
    [A: Outputs<N>] Vec<A>, |all, out| all.into_iter().for_each(|it| it.write(out));
    [A: Outputs<N>] Scalars<A>, |all, out| all.into_iter().for_each(|it| it.write(out));
    [A: Outputs<N> + Copy] &[A], |all, out| all.iter().for_each(|it| it.write(out));
    [A: Outputs<N>, B: Outputs<N>] (A, B), |(a, b), out| { a.write(out); b.write(out) };
    [A: Outputs<N>, B: Outputs<N>, C: Outputs<N>] (A, B, C), |(a, b, c), out| (a, (b, c)).write(out);
}

/// The map of a [`Formula`].
pub struct Traced<F>(pub F);

impl<F: Formula> Traced<F> {
    /// The formula's result, where the scalars of one operand have these slopes.
    #[inline]
    fn run<S: Real>(
        &self,
        at: At<S>,
        operand: usize,
        slope: impl Fn(usize) -> S,
        len: usize,
    ) -> Scalars<Dual<S>> {
        let mut all = SmallVec::<[Dual<S>; 32]>::new();
        for (n, scalars) in at.x.iter().enumerate() {
            let slope = |i| if n == operand { slope(i) } else { S::unreached() };
            all.extend(scalars.iter().enumerate().map(|(i, &value)| Dual { value, slope: slope(i) }));
        }
        let (mut rest, mut y) = (&all[..], Scalars::from_elem(Dual::unreached(), len));
        let x = at.x.map(|scalars| rest.split_off(..scalars.len()).unwrap_or_default());
        let mut out = Results { places: &mut y, count: 0 };
        self.0.evaluate(x, &mut out);
        assert!(
            out.count == len,
            "the formula of `{}` gives {} scalars, but its result has {len}",
            F::NAME,
            out.count
        );
        y
    }

    /// Visits the derivatives by one scalar, of those outputs that depend on it.
    #[inline]
    fn column<S: Real>(
        &self,
        at: At<S>,
        operand: usize,
        input: usize,
        len: usize,
        mut visit: impl FnMut(usize, S),
    ) {
        let y = self.run(at, operand, |i| if i == input { S::of(1.0) } else { S::unreached() }, len);
        y.iter().enumerate().filter(|(_, y)| y.slope.is_reached()).for_each(|(k, y)| visit(k, y.slope));
    }
}

impl<F: Formula> Map for Traced<F> {
    type Operands = Reads;
    type Result = Skips;
    const HAS_KINKS: bool = true;

    #[inline]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        if direction.iter().all(|part| part.is_bounded()) {
            let y = self.run(at, operand, |i| direction[i], tangent.len());
            return tangent.iter_mut().zip(y).for_each(|(tangent, y)| *tangent += y.slope);
        }
        // In a dual a zero slope wins over an infinite direction, which must give NaN.
        for (input, part) in direction.iter().enumerate() {
            self.column(at, operand, input, tangent.len(), |k, slope| {
                tangent[k] += part.times(slope, Sweep::Forward)
            });
        }
    }

    #[inline]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        for (input, adjoint) in adjoint.iter_mut().enumerate() {
            self.column(at, operand, input, seed.len(), |k, slope| {
                *adjoint += seed[k].times(slope, Sweep::Reverse)
            });
        }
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
