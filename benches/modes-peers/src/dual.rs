//! The functions of `plain.rs`, statement for statement, in num-dual's fixed-size numbers.

use num_dual::DualNum;

pub type First = num_dual::DualSVec64<8>;
pub type Second = num_dual::Dual2SVec64<16>;

#[inline]
pub fn broyden(x: &[First; 8]) -> [First; 8] {
    let mut r = [First::from(0.0); 8];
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

#[inline]
fn rotate(v: [First; 3], axis: usize, angle: First) -> [First; 3] {
    let (sin, cos) = angle.sin_cos();
    let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
    let mut turned = v;
    turned[a] = v[a] * cos - v[b] * sin;
    turned[b] = v[a] * sin + v[b] * cos;
    turned
}

#[inline]
pub fn arm(angles: &[First; 8]) -> [First; 3] {
    let mut tip = [First::from(0.0); 3];
    for joint in (0..8).rev() {
        tip[joint % 2] += 0.3;
        tip = rotate(tip, joint % 3, angles[joint]);
    }
    tip
}

#[inline]
fn peak(height: First, centre: First, width: First, t: First) -> First {
    height * (-((t - centre) / width).powi(2)).exp()
}

#[inline]
pub fn peaks(p: &[First], data: &[(f64, f64)]) -> Vec<First> {
    let residual = |&(t, y): &(f64, f64)| {
        p[0] * (-p[1] * t).exp()
            + peak(p[2], p[3], p[4], First::from(t))
            + peak(p[5], p[6], p[7], First::from(t))
            - y
    };
    data.iter().map(residual).collect()
}

#[derive(Clone, Copy)]
struct Point {
    x: First,
    y: First,
}

impl std::ops::Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Point {
    fn pull(self) -> Point {
        let scale = (self.x * self.x + self.y * self.y).sqrt().powi(-3);
        Point { x: self.x * scale, y: self.y * scale }
    }
}

#[inline]
pub fn planets(state: &[First], rates: &mut [First]) {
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

#[inline]
pub fn rosenbrock(x: &[Second; 16]) -> Second {
    let mut total = Second::from(0.0);
    for i in 0..15 {
        total += (x[i + 1] - x[i] * x[i]).powi(2) * 100.0 + (x[i] - 1.0).powi(2);
    }
    total
}

#[inline]
pub fn ackley(x: &[Second]) -> Second {
    let (mut squares, mut waves) = (Second::from(0.0), Second::from(0.0));
    for &v in x {
        squares += v * v;
        waves += (v * std::f64::consts::TAU).cos();
    }
    -((squares / 16.0).sqrt() * -0.2).exp() * 20.0 - (waves / 16.0).exp()
}

#[inline]
fn morse(a: [Second; 2], b: [Second; 2]) -> Second {
    let distance = ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt();
    ((-distance + 1.0).exp() - 1.0).powi(2)
}

#[inline]
pub fn cluster(x: &[Second]) -> Second {
    let mut energy = Second::from(0.0);
    for i in 0..8 {
        for j in 0..i {
            energy += morse([x[2 * i], x[2 * i + 1]], [x[2 * j], x[2 * j + 1]]);
        }
    }
    energy
}
