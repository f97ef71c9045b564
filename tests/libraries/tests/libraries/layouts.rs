//! Parameters that are views of every shape and layout, in every mode. The gaps between their elements hold NaN.

use crate::support::{EntryPoints, HigherOrders};
use nalgebra::{DMatrix, DMatrixView, DVector, Dyn};
use ndarray::{Array1, Array2, ArrayRef1, ArrayView1, ArrayView2, Axis, ShapeBuilder, concatenate, s};
use std::cell::Cell;
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Debug, Default)]
struct Layout {
    shape: (usize, usize),
    strides: (isize, isize),
}

thread_local! {
    /// The tester takes plain functions, which cannot capture it.
    static LAYOUT: Cell<Layout> = Cell::default();
}

/// Memory in the current layout, for scalars that go by rows or by columns.
fn spread(scalars: &[f64], by_rows: bool) -> Vec<f64> {
    let Layout { shape: (rows, columns), strides: (down, across) } = LAYOUT.get();
    let offset = |i: usize, len: usize, stride: isize| {
        stride.unsigned_abs() * if stride < 0 { len - 1 - i } else { i }
    };
    let mut memory = vec![f64::NAN; 400];
    for (k, &scalar) in scalars.iter().enumerate() {
        let (i, j) = if by_rows { (k / columns, k % columns) } else { (k % rows, k / rows) };
        memory[offset(i, rows, down) + offset(j, columns, across)] = scalar;
    }
    memory
}

fn array(memory: &[f64]) -> ArrayView2<'_, f64> {
    let Layout { shape, strides: (down, across) } = LAYOUT.get();
    ArrayView2::from_shape(shape.strides((down as usize, across as usize)), memory).unwrap()
}

fn matrix(memory: &[f64]) -> DMatrixView<'_, f64, Dyn, Dyn> {
    let Layout { shape: (rows, columns), strides: (down, across) } = LAYOUT.get();
    DMatrixView::from_slice_with_strides(memory, rows, columns, down as usize, across as usize)
}

/// The entry points of a function of one view, as those of a function of its scalars.
macro_rules! through {
    ($function:ident, $view:ident, $by_rows:literal, $buffer:expr) => {{
        macro_rules! view {
            ($x:ident) => {
                &$view(&spread($x, $by_rows))
            };
        }
        fn flat<G: Differentiable>((value, gradient): (f64, G)) -> (f64, Vec<f64>) {
            (value, gradient.to_scalars())
        }
        EntryPoints {
            plain: |x| $function(view!(x)),
            grad: |x| $function::grad(view!(x)).to_scalars(),
            value_and_grad: |x| flat($function::value_and_grad(view!(x))),
            grad_into: |x, d_x| {
                let mut buffer = $buffer(LAYOUT.get().shape);
                let value = $function::grad_into(view!(x), &mut buffer);
                d_x.copy_from_slice(&buffer.to_scalars());
                value
            },
            vjp: |x, seed| flat($function::vjp(view!(x), seed)),
            jvp: |x, u| $function::jvp(view!(x), view!(u)),
            jacobian: |x| $function::jacobian(view!(x)),
            higher: HigherOrders {
                hvp: |x, u| Some($function::hvp(view!(x), view!(u)).to_scalars()),
                matrix: |x| Some($function::hessian(view!(x))),
                third: |_, _, _| None,
            },
            split: |x, seed| {
                let memory = spread(x, $by_rows);
                let (value, tape) = $function::forward(&$view(&memory));
                flat((value, $function::backward(tape, &$view(&memory), seed)))
            },
        }
    }};
}

fn check_each(entry_points: &EntryPoints, shapes: &[(usize, usize)], may_reverse: bool) {
    for &shape in shapes {
        let (rows, columns) = (shape.0.max(1) as isize, shape.1.max(1) as isize);
        let forwards = [(columns, 1), (1, rows), (2 * columns + 1, 2), (3, 3 * rows + 2)];
        let backwards = [(-columns, 1), (-1, -rows), (2 * columns, -2)].into_iter().filter(|_| may_reverse);
        for strides in forwards.into_iter().chain(backwards) {
            // ndarray's own `map` asserts that an empty array has no strides.
            let strides = if shape.0 * shape.1 == 0 { (0, 0) } else { strides };
            LAYOUT.set(Layout { shape, strides });
            println!("{:?}", LAYOUT.get());
            entry_points.check_against_differences(&crate::point(shape.0 * shape.1));
        }
    }
}

#[grad(order = 2)]
fn of_array(a: &ArrayView2<f64>) -> f64 {
    let weigh = |b: Array2<f64>| crate::arrays::weigh(b.view().into_dyn());
    let mut total = weigh(a.t().dot(&a.mapv(f64::sin))) + a.sum() * a.mean().unwrap_or(1.0);
    total += weigh(a * &a.sum_axis(Axis(0)) - a / &a.exp().sum_axis(Axis(1)).insert_axis(Axis(1)));
    total +=
        weigh(concatenate![Axis(0), a.slice(s![..;-1, ..]), a.to_shape((a.nrows(), a.ncols())).unwrap()]);
    total += weigh(a.to_shape((a.ncols(), a.nrows())).unwrap().to_owned());
    if a.len() > 1 {
        total += a.var(1.0) * a[[a.nrows() - 1, 0]] + a.dot(&a.row(0)).dot(&a.column(a.ncols() - 1));
    }
    for row in a.rows() {
        total = 0.5 * total + row.iter().fold(0.0, |sum, element| 0.5 * sum + element);
    }
    total
}

#[test]
fn arrays() {
    let entry_points =
        through!(of_array, array, true, |shape: (usize, usize)| Array2::from_elem(shape.f(), f64::NAN));
    check_each(&entry_points, &[(2, 3), (1, 3), (3, 1), (1, 1), (0, 2), (2, 0)], true);
}

#[grad(order = 2)]
fn of_matrix(a: &DMatrixView<f64, Dyn, Dyn>) -> f64 {
    let weigh = |b: DMatrix<f64>| crate::matrices::weigh(b.as_slice());
    let gram = a.transpose() * a.map(f64::sin);
    let mut total = gram.trace() * a.norm() + weigh(gram) + weigh(a.component_mul(a) - a * 0.5) + a.dot(a);
    if a.len() > 1 {
        total += weigh(a.normalize())
            + a[(a.nrows() - 1, 0)] * a[1]
            + a.row(0).norm() * a.column(a.ncols() - 1).sum();
    }
    total + a.iter().fold(0.0, |sum, entry| 0.5 * sum + entry)
}

#[grad(order = 2)]
fn of_square_matrix(a: &DMatrixView<f64, Dyn, Dyn>) -> f64 {
    let n = a.nrows();
    let (dominant, b) = (a + DMatrix::identity(n, n) * 5.0, DVector::from_fn(n, |i, _| a[(i, 0)]));
    let factored = dominant.clone().cholesky().unwrap();
    let solved =
        factored.solve(&b) + dominant.clone().lu().solve(&a.column(n - 1)).unwrap() + factored.l() * &b;
    let values = crate::matrices::weigh(a.symmetric_eigenvalues().as_slice());
    a.determinant() + dominant.try_inverse().unwrap()[(0, n - 1)] + values + solved.dot(&b)
}

#[test]
fn matrices() {
    let shapes = [(2, 3), (1, 3), (3, 1), (1, 1), (0, 2), (2, 0)];
    check_each(&through!(of_matrix, matrix, false, nan_matrix), &shapes, false);
    check_each(
        &through!(of_square_matrix, matrix, false, nan_matrix),
        &[(1, 1), (2, 2), (3, 3), (5, 5)],
        false,
    );
}

fn nan_matrix((rows, columns): (usize, usize)) -> DMatrix<f64> {
    DMatrix::repeat(rows, columns, f64::NAN)
}

#[grad(order = 2)]
fn fallible(a: ArrayView1<f64>, b: nalgebra::VectorView2<f64>) -> Option<f64> {
    Some(a.mean()? * b.sum())
}

// This has no `hessian`, and must compile all the same.
#[grad(order = 2)]
fn with_named_lifetime<'a>(a: ArrayView1<'a, f64>, b: ArrayView1<'a, f64>, out: &mut ArrayRef1<f64>) {
    out[0] = a.dot(&b);
}

#[test]
fn a_hessian_by_several_views() {
    let (a, b) = (ndarray::array![1.0, 2.0], nalgebra::Vector2::new(3.0, 4.0));
    assert_eq!(fallible::hessian(a.view(), b.as_view()).unwrap().as_slice()[..4], [0.0, 0.0, 0.5, 0.5]);
    with_named_lifetime(a.view(), a.view(), &mut a.clone());
}

#[grad]
fn quadratic(a: &Array2<f64>, left: ArrayView1<f64>, right: &ArrayRef1<f64>) -> f64 {
    left.dot(&a.dot(right)) + left.dot(a).dot(right)
}

#[test]
fn long_products_with_a_vector() {
    let a = Array2::from_shape_vec((17, 19), crate::point(17 * 19)).unwrap();
    let (left, right) = (Array1::from(crate::point(17)), Array1::from(crate::point(19)));
    tangent::check!(quadratic(&a, left.slice(s![..;-1]), &right));
}
