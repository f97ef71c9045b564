use crate::weigh;
use nalgebra::*;
use std::ops::AddAssign;
use tangent::spectral::{Jet, MapEigenvalues};

crate::covered! {
    /// Making
    fn making(x: 12) {
        let a = Matrix2::new(x[0], x[1], x[2], x[3]) + Matrix2::from_row_slice(&x[4..8]) + Matrix2::from_column_slice(x)
            + Matrix2::from_element(x[0]) + Matrix2::from_diagonal_element(x[1]) + Matrix2::from_fn(|i, j| x[i] * x[j + 2])
            + Matrix2::from_diagonal(&vector![x[3], x[4]]) + matrix![x[0], x[5]; 2.0, x[6]] + Matrix2::from_iterator((0..).map(|i| x[i] * x[0]))
            + Matrix2::from_row_iterator(x.iter().copied()) + Matrix2::from_columns(&[Vector2::repeat(x[7]), Vector2::from([x[8], x[9]])])
            + Matrix2::from_rows(&[RowVector2::new(x[1], x[2]), RowVector2::new(x[3], x[10])]);
        let v = DVector::from_vec(x[..2].to_vec()) + DVector::from_iterator(2, x.iter().take(2).map(|x| x.sin())) + dvector![x[4], x[5]];
        let w = dmatrix![x[0], x[1]; x[2], x[11]] * DVectorView::from_slice(x, 2);
        let all: Vector2<f64> = x.chunks(2).map(Vector2::from_column_slice).sum();
        weigh(a.as_slice()) + weigh(v.as_slice()) * w[1] + all.x * all.y
    }

    /// By entry
    fn entries(x: 8) {
        let (a, b) = (Matrix2::from_column_slice(x), Matrix2::from_column_slice(&x[4..]));
        let c = a.component_mul(&b).component_div(&a.add_scalar(3.0)).scale(x[0]).unscale(x[1]).abs() + a.map(f64::sin)
            + a.zip_map(&b, |a, b| a * b.exp()) + b.map_with_location(|i, j, b| b * b * (i + 2 * j) as f64);
        weigh(c.as_slice()) + a.fold(x[0], |total, a| total * a + 1.0) + a.zip_fold(&b, 0.0, |total, a, b| total + a * b * x[2])
    }

    /// Vectors
    fn vectors(x: 7) {
        let (a, b) = (Vector3::from_column_slice(x), Vector3::from_column_slice(&x[3..]));
        let c = a.cross(&b).normalize() + a.cross_matrix() * b.lerp(&a, x[6]) + b.try_normalize(1e-9).unwrap() + a.cap_magnitude(x[6] * 0.3) + a.zxy();
        weigh(c.push(x[6]).xyz().to_homogeneous().as_slice()) + a.norm() * b.norm_squared() + a.magnitude() * b.magnitude_squared()
            + a.dot(&b) * a.lp_norm(3) + a.metric_distance(&b) * a.angle(&b) + a.xy().perp(&b.xz()) + a.yz().x * a.yx().x
    }

    /// Reducing
    fn reducing(x: 6) {
        let a = DMatrix::from_column_slice(2, 3, x);
        a.sum() * a.mean() + a.variance() * a.product() + a.max() * a.min() + a.amax() * a.amin()
            + weigh((a.row_sum() + a.row_mean() * x[0]).as_slice()) + weigh((a.column_sum() + a.column_mean() * x[1]).as_slice())
    }

    /// Matrices
    fn matrices(x: 9) {
        let a = Matrix3::from_column_slice(x);
        let b = a.transpose() * a.adjoint().lower_triangle() + a.tr_mul(&a.upper_triangle()) + a.symmetric_part().pow(3);
        weigh(b.clone_owned().as_slice()) + a.trace() * a.diagonal().y + weigh(a.fixed_view::<2, 3>(0, 0).kronecker(&a.fixed_view::<2, 2>(1, 1)).as_slice())
    }

    /// Views
    fn views(x: 12) {
        let a = DMatrix::from_column_slice(3, 4, x);
        let tail: Vector2<f64> = Vector4::from_column_slice(x).fixed_rows::<2>(1).into();
        let mut total = tail.norm() + (a.row(1).columns(1, 3) * a.column(2))[0] + (a.rows(1, 2) * a.transpose().fixed_columns::<1>(0))[1];
        total += a.view((1, 1), (2, 2)).determinant() + a.rows_range(1..).columns_range(..2).into_owned()[2] * a.view_range(..2, 2..)[1];
        for (row, column) in a.row_iter().zip(a.column_iter()) {
            total += row[1] * column.iter().map(|it| it.sin()).sum::<f64>();
        }
        total + weigh(a.select_rows(&[2, 0, 2]).select_columns(&[3, 1]).as_slice())
    }

    /// Mutable views
    fn mutable_views(x: 12) {
        let mut a = DMatrix::from_column_slice(3, 4, x);
        let v = DVector::from_column_slice(&x[..3]);
        a.column_mut(1).add_assign(&v);
        a.row_mut(2).scale_mut(x[0]);
        let mut block = a.view_mut((1, 1), (2, 3));
        block[(0, 1)] *= x[1];
        block.columns_mut(1, 2).fixed_rows_mut::<1>(1).fill(x[2] * x[3]);
        block *= x[4];
        for mut column in a.column_iter_mut() {
            let length = column.norm();
            column /= length;
        }
        for (i, mut row) in a.row_iter_mut().enumerate() {
            row[i] += x[i].sin();
        }
        a.fixed_view_mut::<2, 2>(0, 2).copy_from(&Matrix2::from_column_slice(x));
        let (mut first, rest) = a.rows_range_pair_mut(0, 1..);
        first[1] *= rest.sum();
        weigh(a.as_slice())
    }

    /// Writing
    fn writing(x: 9) {
        let (mut a, b, mut v) = (Matrix3::from_column_slice(x), Matrix3::from_row_slice(x), Vector3::from_column_slice(x));
        a.set_row(0, &b.row(2));
        a.set_column(1, &v);
        a.swap_rows(0, 2);
        a.swap_columns(1, 2);
        a.component_mul_assign(&b);
        a.component_div_assign(&b.add_scalar(3.0));
        a.gemm(x[0], &b, &b.transpose(), x[1]);
        v.gemv(x[2], &a, &b.column(0), x[3]);
        v.axpy(x[4], &b.column(1), x[5]);
        v.apply(|entry| *entry = entry.sin() * x[6]);
        v.zip_apply(&b.column(2), |entry, other| *entry *= other);
        let mut c = DMatrix::zeros(3, 3);
        c.copy_from_slice(x);
        c.fill_diagonal(x[7]);
        c.fill_row(0, x[8]);
        c.fill_column(2, x[0]);
        c.neg_mut();
        c.add_scalar_mut(x[1]);
        c.unscale_mut(x[2]);
        a.set_diagonal(&v);
        a *= b;
        weigh(a.as_slice()) * weigh(c.as_slice())
    }

    /// Solving
    fn solving(x: 25) {
        let a = DMatrix::from_column_slice(5, 5, x) + DMatrix::identity(5, 5) * 4.0;
        let (b, lu, cholesky) = (DVector::from_column_slice(&x[..5]), a.clone().lu(), a.tr_mul(&a).cholesky().unwrap());
        let solved = lu.solve(&b).unwrap() + cholesky.solve(&b) + a.solve_lower_triangular(&b).unwrap() + a.solve_upper_triangular(&b).unwrap()
            + cholesky.l().tr_solve_lower_triangular(&b).unwrap() + a.clone().try_inverse().unwrap() * cholesky.inverse() * &b;
        weigh(solved.as_slice()) + a.determinant() * 1e-3 + cholesky.ln_determinant() + a.fixed_view::<4, 4>(0, 1).determinant() * 1e-2
    }

    /// QR
    fn orthogonal(x: 12) {
        let (tall, (q, r)) = (DMatrix::from_column_slice(4, 3, x).qr(), Matrix2x3::from_column_slice(x).qr().unpack());
        let solved = (Matrix3::from_column_slice(x) + Matrix3::identity()).qr().solve(&Vector3::from_column_slice(x)).unwrap();
        weigh(tall.q().as_slice()) + weigh(tall.r().as_slice()) + weigh(q.as_slice()) * weigh(r.as_slice()) + solved.x.sin()
    }

    /// Eigenvalues and functions
    fn spectra(x: 9) {
        let a = Matrix3::from_column_slice(x);
        let parts = a.symmetric_eigen();
        let function = parts.eigenvectors * Matrix3::from_diagonal(&parts.eigenvalues.map(f64::sin)) * parts.eigenvectors.transpose();
        weigh(function.as_slice()) + a.symmetric_eigenvalues().max() + weigh(a.exp().as_slice())
            + weigh(a.map_eigenvalues(tangent::constant(|x: Jet| x * x * x)).as_slice())
    }

    /// SVD
    fn singular(x: 12) {
        let (tall, wide) = (DMatrix::from_column_slice(4, 3, x), Matrix2x3::from_column_slice(x));
        let parts = tall.clone().svd(true, true);
        let fitted = parts.solve(&DVector::from_column_slice(&x[..4]), 1e-9).unwrap();
        let polar = parts.u.as_ref().unwrap() * parts.v_t.as_ref().unwrap();
        let right = wide.svd(false, true).v_t.unwrap();
        weigh(polar.as_slice()) * parts.singular_values[1] + weigh(fitted.as_slice()) + wide.singular_values().x + (right[0] * right[2]).sin()
            + weigh(tall.pseudo_inverse(1e-9).unwrap().as_slice()) + weigh(wide.pseudo_inverse(1e-9).unwrap().as_slice())
            + weigh(wide.pseudo_inverse(tangent::constant(wide.singular_values().mean())).unwrap().as_slice())
    }
}
