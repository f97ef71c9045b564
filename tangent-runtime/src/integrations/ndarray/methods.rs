//! The methods of arrays that compute new elements.

use super::Gemm;
use super::array_refs;
use super::ndarray::linalg::Dot;
use super::ndarray::*;
use super::walks::{Part, address, order, sums};
use crate::Scalar;
use crate::integrations::{axes::Products, storage::Unshared};
use crate::interface::forms::Pooled;
use crate::interface::maps::Elementary::*;
use crate::interface::maps::{Each, Magnitudes, Product, Spread, Sums, Total};
use crate::interface::products::Layout;
use crate::interface::{Calls, Number, Operand, rules};
use num_traits::FromPrimitive;

/// A vector is a row on the left and a column on the right.
fn product(left: &[usize], right: &[usize]) -> Product<Gemm> {
    let shape = |axes: &[usize], of_vector: fn(usize) -> (usize, usize)| match *axes {
        [rows, columns] => (rows, columns),
        _ => of_vector(axes.iter().product()),
    };
    let (left, right) = (shape(left, |len| (1, len)), shape(right, |len| (len, 1)));
    Product::new(Layout::by_rows(left), Layout::by_rows(right), Layout::by_rows)
}

fn spread<T: Scalar>(means: Sums, count: usize, ddof: T, is_root: bool) -> Spread {
    Spread { means, divisor: count as f64 - ddof.primal(), is_root }
}

fn len_of(shape: &[usize], Axis(axis): Axis) -> usize {
    shape.get(axis).copied().unwrap_or(0)
}

fn means(shape: &[usize], axis: Axis) -> Sums {
    sums(shape, axis, len_of(shape, axis))
}

fn mapping<T, D: Dimension>(array: ArrayView<T, D>) -> Option<Pooled<usize>> {
    order(array, |array, visited| drop(array.map(|x| visited.push(address(x)))))
}

/// The methods that write go in the order of `fold`.
fn folding<T, D: Dimension>(array: ArrayView<T, D>) -> Option<Pooled<usize>> {
    order(array, |array, visited| array.fold((), |(), x| visited.push(address(x))))
}

macro_rules! methods {
    ($($name:ident $function:expr),*) => {
        #[array_refs]
#[rules]
        impl<T: Scalar + FromPrimitive, D: Dimension> ArrayRef<T, D> {
            #[value(Dot::dot(self, rhs))]
            fn dot<E: Dimension, Y: Operand<T>>(&self, rhs: &ArrayRef<T, E>) -> Y
            where
                ArrayRef<T, D>: Dot<ArrayRef<T, E>, Output = Y>,
            {
                product(self.shape(), rhs.shape())
            }

            fn sum(&self) -> T { Total }
            fn mean(&self) -> Option<T> { Sums::mean(self.len()) }
            fn var(&self, #[constant] ddof: T) -> T { spread(Sums::mean(self.len()), self.len(), ddof, false) }
            fn std(&self, #[constant] ddof: T) -> T { spread(Sums::mean(self.len()), self.len(), ddof, true) }
            fn sum_axis(&self, #[constant] axis: Axis) -> Array<T, D::Smaller> where D: RemoveAxis {
                sums(self.shape(), axis, 1)
            }
            fn mean_axis(&self, #[constant] axis: Axis) -> Option<Array<T, D::Smaller>> where D: RemoveAxis {
                means(self.shape(), axis)
            }
            fn var_axis(&self, #[constant] axis: Axis, #[constant] ddof: T) -> Array<T, D::Smaller> where D: RemoveAxis {
                spread(means(self.shape(), axis), len_of(self.shape(), axis), ddof, false)
            }
            fn std_axis(&self, #[constant] axis: Axis, #[constant] ddof: T) -> Array<T, D::Smaller> where D: RemoveAxis {
                spread(means(self.shape(), axis), len_of(self.shape(), axis), ddof, true)
            }

            fn map(&self, f: fn(&T) -> T) -> Array<T, D> { Calls::Each(mapping(self.view())) }
            fn mapv(&self, f: fn(T) -> T) -> Array<T, D> { Calls::Each(mapping(self.view())) }
            fn fold(&self, start: T, f: fn(T, &T) -> T) -> T { Calls::Fold(folding(self.view())) }
            fn product(&self) -> T { Products::of_all(self.len()) }
            fn product_axis(&self, #[constant] axis: Axis) -> Array<T, D::Smaller> where D: RemoveAxis {
                Products(sums(self.shape(), axis, 1).0)
            }

            #[pointwise]
            fn powf(&self, exponent: T) -> Array<T, D> { self[0].powf(exponent) }
            #[pointwise]
            fn clamp(&self, least: T, most: T) -> Array<T, D> { self[0].max(least).min(most) }
            fn abs(&self) -> Array<T, D> { Magnitudes }
            fn powi(&self, #[constant] n: i32) -> Array<T, D> { Each(Power(n.into())) }
            $(fn $name(&self) -> Array<T, D> { Each($function) })*
        }
    };
}

methods!(exp Exp, ln Ln, sqrt Sqrt, sin Sin, cos Cos, recip Power(-1), pow2 Power(2), tan Tan, exp2 Exp2, log2 Log2, log10 Log10, cbrt Cbrt);

#[array_refs(only)]
#[rules]
impl<T: Scalar, D: Dimension> ArrayRef<T, D> {
    fn tanh(&self) -> Array<T, D> {
        Each(Tanh)
    }
    fn sinh(&self) -> Array<T, D> {
        Each(Sinh)
    }
    fn cosh(&self) -> Array<T, D> {
        Each(Cosh)
    }
    #[pointwise]
    fn ln_1p(&self) -> Array<T, D> {
        self[0].ln_1p()
    }
    #[pointwise]
    fn exp_m1(&self) -> Array<T, D> {
        self[0].exp_m1()
    }
}

#[array_refs]
#[rules]
impl<T: Scalar, D: Dimension> ArrayRef<T, D> {
    fn mapv_inplace(&mut self, f: fn(T) -> T) {
        Calls::Each(folding(self.view()))
    }
    fn fill(&mut self, element: T) {
        Part::whole(self.shape()).overwrite(&[])
    }
    fn assign<E: Dimension>(&mut self, source: &ArrayRef<T, E>) {
        Part::whole(self.shape()).overwrite(source.shape())
    }
}

#[rules]
impl<T: Scalar, S: DataMut<Elem = T>, D: Dimension> ArrayBase<S, D> {
    fn mapv_into(self, f: fn(T) -> T) -> Self
    where
        S: Unshared,
    {
        Calls::Each(folding(self.view()))
    }
}
