//! Functions of 8 inputs, and then of 16, under `#[grad]`. All are model-written.
//!
//! Constants stand on the right of operators, which is where num-dual takes them.

use tangent::{Differentiable, grad};

/// Broyden's tridiagonal system: a few products for each output.
#[grad]
pub fn broyden(x: &[f64; 8]) -> [f64; 8] {
    let mut r = [0.0; 8];
    for i in 0..8 {
        r[i] = (-x[i] * 2.0 + 3.0) * x[i] + 1.0;
        if i > 0 {
            r[i] -= x[i - 1];
        }
        if i < 7 {
            r[i] -= x[i + 1] * 2.0;
        }
    }
    r
}

#[grad]
fn rotate(v: [f64; 3], axis: usize, angle: f64) -> [f64; 3] {
    let (sin, cos) = angle.sin_cos();
    let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
    let mut turned = v;
    turned[a] = v[a] * cos - v[b] * sin;
    turned[b] = v[a] * sin + v[b] * cos;
    turned
}

/// The tip of an arm with eight joints: a helper that takes and returns an array.
#[grad]
pub fn arm(angles: &[f64; 8]) -> [f64; 3] {
    let mut tip = [0.0; 3];
    for joint in (0..8).rev() {
        tip[joint % 2] += 0.3;
        tip = rotate(tip, joint % 3, angles[joint]);
    }
    tip
}

#[grad]
fn peak(height: f64, centre: f64, width: f64, t: f64) -> f64 {
    height * (-((t - centre) / width).powi(2)).exp()
}

/// The residuals of two peaks on a decay: slices, a scalar helper and a `Vec`.
#[grad(wrt(p))]
pub fn peaks(p: &[f64], data: &[(f64, f64)]) -> Vec<f64> {
    let residual = |&(t, y): &(f64, f64)| {
        p[0] * (-p[1] * t).exp() + peak(p[2], p[3], p[4], t) + peak(p[5], p[6], p[7], t) - y
    };
    data.iter().map(residual).collect()
}

#[derive(Clone, Copy, Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[grad]
impl std::ops::Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y }
    }
}

#[grad]
impl Point {
    fn pull(self) -> Point {
        let scale = (self.x * self.x + self.y * self.y).sqrt().powi(-3);
        Point { x: self.x * scale, y: self.y * scale }
    }
}

/// The rates of two planets around a sun: a struct with an operator and a method, and a `&mut` output.
#[grad(out(rates))]
pub fn planets(state: &[f64], rates: &mut [f64]) {
    let (a, b) = (Point { x: state[0], y: state[1] }, Point { x: state[2], y: state[3] });
    let (sun_a, sun_b, mutual) = (a.pull(), b.pull(), (b - a).pull());
    for i in 0..4 {
        rates[i] = state[4 + i];
    }
    rates[4] = mutual.x * 0.01 - sun_a.x;
    rates[5] = mutual.y * 0.01 - sun_a.y;
    rates[6] = -mutual.x * 0.02 - sun_b.x;
    rates[7] = -mutual.y * 0.02 - sun_b.y;
}

/// A few products for each input.
#[grad(order = 2)]
pub fn rosenbrock(x: &[f64; 16]) -> f64 {
    let mut total = 0.0;
    for i in 0..15 {
        total += (x[i + 1] - x[i] * x[i]).powi(2) * 100.0 + (x[i] - 1.0).powi(2);
    }
    total
}

/// Ackley's function, whose time goes into a cosine for each input.
#[grad(order = 2)]
pub fn ackley(x: &[f64]) -> f64 {
    let (mut squares, mut waves) = (0.0_f64, 0.0_f64);
    for &v in x {
        squares += v * v;
        waves += (v * std::f64::consts::TAU).cos();
    }
    -((squares / 16.0).sqrt() * -0.2).exp() * 20.0 - (waves / 16.0).exp()
}

#[grad(order = 2)]
fn morse(a: [f64; 2], b: [f64; 2]) -> f64 {
    let distance = ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt();
    ((-distance + 1.0).exp() - 1.0).powi(2)
}

/// Eight atoms in a plane: a helper that takes arrays.
#[grad(order = 2)]
pub fn cluster(x: &[f64]) -> f64 {
    let mut energy = 0.0;
    for i in 0..8 {
        for j in 0..i {
            energy += morse([x[2 * i], x[2 * i + 1]], [x[2 * j], x[2 * j + 1]]);
        }
    }
    energy
}
