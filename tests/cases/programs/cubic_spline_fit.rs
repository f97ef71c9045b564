//! kind: smoothing spline with a movable knot, built by a tridiagonal solve
//! x: 0.1, 0.9, 0.7, -0.3, -0.8, 0.2, 2.15
//! value: 0.4409414896463302
//! gradient: -0.0129320378948448, 0.221100874977866, -0.0967943506830228, -0.256693434418072, 0.252979828125533, 1.04370911120141, -0.0612522242622612

use tangent::grad;

const SAMPLES: [(f64, f64); 9] = [
    (0.2, 0.31),
    (0.7, 0.62),
    (1.3, 0.98),
    (1.8, 0.91),
    (2.6, 0.38),
    (3.1, -0.02),
    (3.7, -0.57),
    (4.4, -0.88),
    (4.9, -0.41),
];

/// Thomas algorithm. Destroys `diag` and leaves the solution in `rhs`.
#[grad]
fn solve_tridiagonal(lower: &[f64], diag: &mut [f64], upper: &[f64], rhs: &mut [f64]) {
    let n = diag.len();
    for i in 1..n {
        let w = lower[i] / diag[i - 1];
        diag[i] -= w * upper[i - 1];
        rhs[i] -= w * rhs[i - 1];
    }
    rhs[n - 1] /= diag[n - 1];
    for k in 2..=n {
        let i = n - k;
        rhs[i] = (rhs[i] - upper[i] * rhs[i + 1]) / diag[i];
    }
}

/// Second derivatives at the knots, with natural end conditions.
#[grad]
fn curvatures(t: &[f64], y: &[f64]) -> Vec<f64> {
    let n = t.len();
    let mut lower = vec![0.0; n];
    let mut diag = vec![1.0; n];
    let mut upper = vec![0.0; n];
    let mut m = vec![0.0; n];
    for i in 1..n - 1 {
        let (left, right) = (t[i] - t[i - 1], t[i + 1] - t[i]);
        lower[i] = left;
        diag[i] = 2.0 * (left + right);
        upper[i] = right;
        m[i] = 6.0 * ((y[i + 1] - y[i]) / right - (y[i] - y[i - 1]) / left);
    }
    solve_tridiagonal(&lower, &mut diag, &upper, &mut m);
    m
}

#[grad]
fn interpolate(t: &[f64], y: &[f64], m: &[f64], at: f64) -> f64 {
    let mut lo = 0;
    for i in 1..t.len() - 1 {
        if t[i] <= at {
            lo = i;
        }
    }
    let h = t[lo + 1] - t[lo];
    let a = (t[lo + 1] - at) / h;
    let b = 1.0 - a;
    a * y[lo] + b * y[lo + 1] + ((a.powi(3) - a) * m[lo] + (b.powi(3) - b) * m[lo + 1]) * h * h / 6.0
}

#[grad]
pub fn cubic_spline_fit(x: &[f64]) -> f64 {
    let heights = &x[..6];
    let knots = [0.0, 1.0, x[6], 3.3, 4.1, 5.0];
    let m = curvatures(&knots, heights);

    let mut misfit = 0.0;
    for &(at, observed) in &SAMPLES {
        let r = interpolate(&knots, heights, &m, at) - observed;
        misfit += r * r;
    }
    let mut bending = 0.0;
    for i in 0..m.len() - 1 {
        bending += (knots[i + 1] - knots[i]) * (m[i] * m[i] + m[i] * m[i + 1] + m[i + 1] * m[i + 1]) / 3.0;
    }
    misfit + 0.02 * bending
}
