use nalgebra::*;
use tangent::{Differentiable, grad};

/// A number that depends differently on every entry.
#[grad(order = 2)]
pub fn weigh(entries: &[f64]) -> f64 {
    entries.iter().enumerate().map(|(i, entry)| (entry * 0.3 + i as f64).sin()).sum()
}

crate::differentiated! {
    order = 2;

    fn vectors(x: 7) {
        let (a, b) = (Vector3::new(x[0], x[1], x[2]), Vector3::from([x[3], x[4], x[5]]));
        let mut c = a.cross(&b).normalize() * x[6] + x[0] * a.component_mul(&b) - (-a).component_div(&b) / x[6];
        c += a.abs().add_scalar(x[1]);
        c -= b.scale(x[2]).unscale(x[3]);
        c *= x[4];
        c /= x[5];
        c.y *= c[2];
        let lengths = a.norm() + b.magnitude() * a.magnitude_squared() + a.metric_distance(&b) * c.xy().norm_squared();
        weigh(c.push(x[6]).xyz().to_homogeneous().as_slice()) + lengths * a.dot(&b)
    }

    fn other_norms_and_angles(x: 8) {
        let (a, b) = (Vector4::from_column_slice(&x[..4]), DVector::from_column_slice(&x[4..]));
        a.angle(&b) * b.amax() + a.lp_norm(1) * b.lp_norm(3) + (-a).amax()
    }

    fn static_matrices(x: 6) {
        let a = Matrix2x3::new(x[0], x[1], x[2], x[3], x[4], x[5]);
        let mut square = a.tr_mul(&a) + Matrix3::from_diagonal(&a.row_sum().transpose()) + Matrix3::repeat(x[1]);
        square[(0, 2)] = x[0] * square.m21;
        square.set_row(1, &a.row(0));
        square.set_column(0, &vector![x[0], 1.0, x[5]]);
        square.fixed_view_mut::<2, 2>(1, 1).copy_from(&matrix![x[0], x[1]; 2.0, x[3]]);
        let parts = Matrix2::from_columns(&[a.column_sum(), a.column(2).into_owned()]) * a.fixed_columns::<2>(1);
        weigh((a * square).as_slice()) + square.trace() * square.diagonal().sum() + weigh(parts.as_slice())
    }

    fn dynamic_matrices(x: 12) {
        let a = DMatrix::from_row_slice(3, 4, x);
        let mut b = DMatrix::from_fn(a.ncols(), 2, |i, j| x[i + 2 * j] * x[0]);
        b.rows_mut(1, 2).copy_from(&a.view((1, 2), (2, 2)));
        let mut v = DVector::from_vec(x[..4].to_vec()) + DVector::from_element(4, x[5]);
        let mut total = (&a * &v).mean() + a.variance() + a.rows(1, 2).clone_owned()[(1, 3)];
        v.fill(x[7]);
        for (row, column) in a.row_iter().zip(b.column_iter()) {
            total += (row * column)[0].sin() * column.dot(&v);
        }
        total + weigh((&a * &b).as_slice()) + a.columns(1, 2).iter().enumerate().map(|(i, e)| e * i as f64).sum::<f64>()
    }

    fn closures(x: 6) {
        let a = DMatrix::from_column_slice(2, 3, x);
        let mut running = x[0];
        let b = a.map(|entry| {
            running = running * 0.5 + entry;
            running.sin()
        });
        weigh(b.zip_map(&a, |p, q| p * q + x[1]).as_slice()) + a.fold(x[2], |sum, entry| sum * 0.5 + entry * entry)
    }

    fn products_on_the_kernel(x: 56) {
        let a = DMatrix::from_column_slice(7, 8, x);
        let b = a.columns(0, 6).map(|entry| entry.cos());
        weigh((a.tr_mul(&b) * b.transpose()).as_slice())
    }

    fn empty_shapes(x: 2) {
        let (wide, tall) = (DMatrix::from_element(2, 0, x[0]), DMatrix::from_element(0, 3, x[1]));
        (&wide * &tall).add_scalar(x[0]).norm_squared() + wide.transpose().sum() + tall.norm()
    }
}

#[derive(Clone, Debug, Differentiable, PartialEq)]
struct Layer {
    weights: DMatrix<f64>,
    bias: Vector2<f64>,
}

#[grad]
fn response(layer: &Layer, input: DVectorView<f64>) -> f64 {
    (&layer.weights * input + layer.bias).x
}

#[test]
fn gradients_have_the_owned_type_and_the_shape_of_their_parameter() {
    let layer = Layer { weights: dmatrix![1.0, 2.0, 3.0; 4.0, 5.0, 6.0], bias: Vector2::new(7.0, 8.0) };
    let input = dvector![0.5, 0.25, -1.0];
    let (d_layer, d_input) = response::grad(&layer, input.as_view());
    assert_eq!(d_layer, Layer { weights: dmatrix![0.5, 0.25, -1.0; 0.0, 0.0, 0.0], bias: Vector2::x() });
    assert_eq!(d_input, dvector![1.0, 2.0, 3.0]);
}

#[grad(wrt(a))]
fn corner(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
    (a * b)[(0, 0)]
}

#[test]
fn an_infinity_that_does_not_reach_the_result_contributes_nothing() {
    let b = DMatrix::from_fn(8, 8, |_, j| if j == 0 { 1.0 } else { f64::INFINITY });
    assert_eq!(
        corner::grad(&DMatrix::repeat(8, 8, 1.0), &b),
        DMatrix::from_fn(8, 8, |i, _| f64::from(i == 0))
    );
}
