use crate::matrices::weigh;
use nalgebra::*;
use tangent::grad;

/// Positive definite by its lower triangle, and not symmetric.
#[grad(order = 2)]
fn dominant(x: &[f64], n: usize) -> DMatrix<f64> {
    DMatrix::from_column_slice(n, n, &x[..n * n]) + DMatrix::identity(n, n) * 6.0
}

crate::differentiated! {
    order = 2;

    fn inverses_and_determinants(x: 16) {
        let (small, large) = (Matrix3::from_row_slice(&x[..9]), DMatrix::from_row_slice(4, 4, x));
        let inverse = dominant(x, 4).try_inverse().unwrap();
        small.determinant() + large.determinant() + weigh(inverse.as_slice())
    }

    fn determinant_of_a_singular_matrix(x: 6) {
        Matrix3::new(x[0], x[1], 0.0, x[2], x[3], 0.0, x[4], x[5], x[0] - tangent::constant(crate::point(1)[0])).determinant()
    }

    fn lu_with_pivoting(x: 15) {
        let a = Matrix3::from_row_slice(&x[..9]) + Matrix3::new(0.0, 4.0, 0.0, 0.0, 0.0, 5.0, 6.0, 0.0, 0.0);
        let lu = a.lu();
        let solved = lu.solve(&Matrix3x2::from_column_slice(&x[9..])).unwrap();
        weigh(solved.as_slice()) + 0.01 * lu.determinant() + lu.try_inverse().unwrap()[(0, 1)]
    }

    fn cholesky(x: 12) {
        let factored = dominant(x, 3).cholesky().unwrap();
        let solved = factored.solve(&DVector::from_column_slice(&x[9..]));
        let scalars = factored.ln_determinant() + 0.01 * factored.determinant() + factored.inverse()[(2, 0)];
        weigh(solved.as_slice()) + weigh(factored.l().as_slice()) + scalars
    }

    fn triangular_solves(x: 15) {
        let (a, b) = (dominant(x, 3), DMatrix::from_column_slice(3, 2, &x[9..]));
        let lower = a.solve_lower_triangular(&b).unwrap();
        weigh(a.solve_upper_triangular(&(lower * 9.0)).unwrap().as_slice())
    }

    fn failed_factorisations(x: 4) {
        let singular = Matrix2::new(x[0], x[1], 0.0, 0.0);
        let inverse = match singular.try_inverse() {
            Some(inverse) => inverse.sum(),
            None => x[2] * x[3],
        };
        match Cholesky::new(singular) {
            Some(factored) => factored.unpack().sum(),
            None => inverse * x[0],
        }
    }

    fn eigenvalues(x: 16) {
        let values = Matrix4::from_column_slice(x).symmetric_eigenvalues();
        values.map(|value| value.exp()).sum()
    }
}
