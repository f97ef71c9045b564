//! Derivatives as linear maps between lists of scalars. No map knows a library's types.

mod elementary;
mod elementwise;
mod factors;
mod formula;
mod inverses;
mod moves;
mod product;
mod reductions;
mod spectrum;
mod walk;

pub use elementary::*;
pub use elementwise::*;
pub use factors::*;
pub use formula::*;
pub use inverses::*;
pub use moves::*;
pub use product::*;
pub use reductions::*;
pub use spectrum::*;
pub use walk::*;

use super::number::Real;
use super::record::Reading;

/// Where a derivative is taken: the first operands and the result, as far as the map reads them.
#[derive(Clone, Copy)]
pub struct At<'a, S> {
    pub x: [&'a [S]; 3],
    pub y: &'a [S],
}

/// The derivative of a function by each of its operands. Run on duals, it gives the next order.
pub trait Map: 'static {
    type Operands: Reading;
    type Result: Reading;

    /// Adds the derivative times `direction` to `tangent`.
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]);
    /// Adds the transposed derivative times `seed` to `adjoint`.
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]);
}

/// The numbers of scalars in an operand and in the result.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub inputs: usize,
    pub outputs: usize,
}

/// A map that can list the entries of its matrix, which gives both directions.
pub trait Sparse: 'static {
    type Operands: Reading;
    type Result: Reading;

    /// Calls `entry(output, input, partial)` for each entry that may not be zero.
    fn entries<S: Real>(&self, operand: usize, at: At<S>, sizes: Sizes, entry: impl FnMut(usize, usize, S));
}

impl<M: Sparse> Map for M {
    type Operands = M::Operands;
    type Result = M::Result;

    #[inline(always)]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let sizes = Sizes { inputs: direction.len(), outputs: tangent.len() };
        self.entries(operand, at, sizes, |k, i, partial| tangent[k] += direction[i].reaching(partial));
    }

    #[inline(always)]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let sizes = Sizes { inputs: adjoint.len(), outputs: seed.len() };
        self.entries(operand, at, sizes, |k, i, partial| adjoint[i] += seed[k].reaching(partial));
    }
}

/// Implements [`Sparse`] for a type, given whether it reads the operands and the result.
macro_rules! sparse {
    (
        [$($generics:tt)*] $Type:ty, $Operands:ident, $Result:ident,
        |$this:pat_param, $operand:pat_param, $at:pat_param, $sizes:pat_param, $entry:ident| $body:expr
    ) => {
        impl<$($generics)*> $crate::libraries::maps::Sparse for $Type {
            type Operands = $crate::libraries::$Operands;
            type Result = $crate::libraries::$Result;

            #[inline(always)]
            #[allow(unused_mut, reason = "some pass `entry` on")]
            fn entries<S: $crate::libraries::Real>(
                &self,
                $operand: usize,
                $at: $crate::libraries::maps::At<S>,
                $sizes: $crate::libraries::maps::Sizes,
                mut $entry: impl FnMut(usize, usize, S),
            ) {
                let $this = self;
                $body
            }
        }
    };
}
pub(super) use sparse;
