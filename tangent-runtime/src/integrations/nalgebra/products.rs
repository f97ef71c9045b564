//! Products and transposes of matrices, whose static dimensions stay in the type of the map.

use super::Gemm;
use super::nalgebra::Dim;
use crate::interface::maps::Product;
use crate::interface::products::{Factors, Layout, Layouts};
use crate::interface::sparse;

/// The shape of the left factor as it is stored, and the columns of the right one.
pub struct Shapes<R, C, C2, const TRANSPOSES: bool>((R, C), C2);

impl<R: Dim, C: Dim, C2: Dim, const TRANSPOSES: bool> Factors for Shapes<R, C, C2, TRANSPOSES> {
    #[inline(always)]
    fn layouts(&self) -> Layouts {
        let stored = Layout::by_columns((self.0.0.value(), self.0.1.value()));
        let left = if TRANSPOSES { stored.transposed() } else { stored };
        Layouts::new(left, Layout::by_columns((left.shape.1, self.1.value())), Layout::by_columns)
    }
}

pub type Multiplied<R, C, C2> = Product<Gemm, Shapes<R, C, C2, false>>;

#[inline(always)]
pub fn product<R: Dim, C: Dim, C2: Dim>(left: (R, C), columns: C2) -> Multiplied<R, C, C2> {
    Product::of(Shapes(left, columns))
}

#[inline(always)]
pub fn transposed_product<R: Dim, C: Dim, C2: Dim>(
    left: (R, C),
    columns: C2,
) -> Product<Gemm, Shapes<R, C, C2, true>> {
    Product::of(Shapes(left, columns))
}

/// The transpose of a matrix of this shape.
pub struct Transposed<R, C>(pub (R, C));

impl<R: Dim, C: Dim> Transposed<R, C> {
    #[inline(always)]
    fn shape(&self) -> (usize, usize) {
        (self.0.0.value(), self.0.1.value())
    }
}

sparse!([R: Dim, C: Dim] Transposed<R, C>, Skips, Skips, |this, _, _, _, entry| {
    let (rows, columns) = this.shape();
    for j in 0..columns {
        (0..rows).for_each(|i| entry(j + i * columns, i + j * rows, S::of(1.0)));
    }
});
