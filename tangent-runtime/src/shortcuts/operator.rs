//! How a trial applies an operator of the user's own type.

use super::Trial;
use core::marker::PhantomData;

/// The version of an operator that gives `None` where it might do harm. Negation has `()` on its right.
pub trait TriedOperator<const SYMBOL: char, Right = Self> {
    type Output;

    fn tried_operator(self, right: Right, trial: &mut Trial) -> Option<Self::Output>;
}

/// The types of an operator's operands, to ask about as [`Look`](super::Look) does.
pub struct Operation<const SYMBOL: char, Left, Right>(PhantomData<(Left, Right)>);

#[inline]
pub fn operation<const SYMBOL: char, Left, Right>(_: &Left, _: &Right) -> Operation<SYMBOL, Left, Right> {
    Operation(PhantomData)
}

type Version<Left, Right, Output> = fn(Left, Right, &mut Trial) -> Option<Output>;

pub trait HasVersion<Left, Right, Output> {
    #[inline]
    fn tried_version_(&self) -> Option<Version<Left, Right, Output>> {
        None
    }
}

impl<const SYMBOL: char, Left: TriedOperator<SYMBOL, Right>, Right> HasVersion<Left, Right, Left::Output>
    for &Operation<SYMBOL, Left, Right>
{
    #[inline]
    fn tried_version_(&self) -> Option<Version<Left, Right, Left::Output>> {
        Some(Left::tried_operator)
    }
}

impl<const SYMBOL: char, Left, Right, Output> HasVersion<Left, Right, Output>
    for Operation<SYMBOL, Left, Right>
{
}
