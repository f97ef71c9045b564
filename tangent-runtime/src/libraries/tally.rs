//! Sums whose rounding does not grow with their length.

use crate::values::scalar::Scalar;

pub trait Tallied: Copy {
    type Tally: Copy;
    /// Its total is -0.0, so that a sum of adjoints that do not reach the result is one too.
    const EMPTY: Self::Tally;

    fn add_to(self, tally: &mut Self::Tally);
    fn total(tally: Self::Tally) -> Self;
}

pub fn sum<S: Tallied>(terms: impl IntoIterator<Item = S>) -> S {
    let mut tally = S::EMPTY;
    terms.into_iter().for_each(|term| term.add_to(&mut tally));
    S::total(tally)
}

impl<T: Scalar> Tallied for T {
    /// The running sum, and what it has lost to rounding.
    type Tally = (f64, f64);
    const EMPTY: (f64, f64) = (-0.0, 0.0);

    #[inline(always)]
    fn add_to(self, (sum, lost): &mut (f64, f64)) {
        let (before, term) = (*sum, self.to_f64().unwrap_or(f64::NAN));
        *sum += term;
        // For `f32` the wider sum is enough.
        if size_of::<T>() == size_of::<f64>() {
            let added = *sum - before;
            *lost += (before - (*sum - added)) + (term - added);
        }
    }

    #[inline(always)]
    fn total((sum, lost): (f64, f64)) -> T {
        T::literal(if lost != 0.0 && lost.is_finite() { sum + lost } else { sum })
    }
}
