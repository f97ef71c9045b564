//! The functions, written once for plain floats under `#[grad]` and for num-dual's numbers. All are model-written.
//!
//! Constants stand on the right of operators, which is where num-dual takes them.

/// Functions of 8 inputs.
macro_rules! maps {
    ($T:ident, #[$function:meta], #[$fit:meta], #[$output:meta], #[$derive:meta]) => {
        /// Broyden's tridiagonal system: a few products for each output.
        #[$function]
        pub fn broyden(x: &[$T; 8]) -> [$T; 8] {
            let mut r = [$T::from(0.0); 8];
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

        #[$function]
        fn rotate(v: [$T; 3], axis: usize, angle: $T) -> [$T; 3] {
            let (sin, cos) = angle.sin_cos();
            let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
            let mut turned = v;
            turned[a] = v[a] * cos - v[b] * sin;
            turned[b] = v[a] * sin + v[b] * cos;
            turned
        }

        /// The tip of an arm with eight joints: a helper that takes and returns an array.
        #[$function]
        pub fn arm(angles: &[$T; 8]) -> [$T; 3] {
            let mut tip = [$T::from(0.0); 3];
            for joint in (0..8).rev() {
                tip[joint % 2] += 0.3;
                tip = rotate(tip, joint % 3, angles[joint]);
            }
            tip
        }

        #[$function]
        fn peak(height: $T, centre: $T, width: $T, t: $T) -> $T {
            height * (-((t - centre) / width).powi(2)).exp()
        }

        /// The residuals of two peaks on a decay: slices, a scalar helper and a `Vec`.
        #[$fit]
        pub fn peaks(p: &[$T], data: &[(f64, f64)]) -> Vec<$T> {
            let residual = |&(t, y): &(f64, f64)| {
                p[0] * (-p[1] * t).exp()
                    + peak(p[2], p[3], p[4], $T::from(t))
                    + peak(p[5], p[6], p[7], $T::from(t))
                    - y
            };
            data.iter().map(residual).collect()
        }

        #[$derive]
        struct Point {
            x: $T,
            y: $T,
        }

        #[$function]
        impl std::ops::Sub for Point {
            type Output = Point;

            fn sub(self, other: Point) -> Point {
                Point { x: self.x - other.x, y: self.y - other.y }
            }
        }

        #[$function]
        impl Point {
            fn pull(self) -> Point {
                let scale = (self.x * self.x + self.y * self.y).sqrt().powi(-3);
                Point { x: self.x * scale, y: self.y * scale }
            }
        }

        /// The rates of two planets around a sun: a struct with an operator and a method, and a `&mut` output.
        #[$output]
        pub fn planets(state: &[$T], rates: &mut [$T]) {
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
    };
}

/// Functions of 16 inputs.
macro_rules! objectives {
    ($T:ident, #[$function:meta]) => {
        /// A few products for each input.
        #[$function]
        pub fn rosenbrock(x: &[$T; 16]) -> $T {
            let mut total = $T::from(0.0);
            for i in 0..15 {
                total += (x[i + 1] - x[i] * x[i]).powi(2) * 100.0 + (x[i] - 1.0).powi(2);
            }
            total
        }

        /// Ackley's function, whose time goes into a cosine for each input.
        #[$function]
        pub fn ackley(x: &[$T]) -> $T {
            let (mut squares, mut waves) = ($T::from(0.0), $T::from(0.0));
            for &v in x {
                squares += v * v;
                waves += (v * std::f64::consts::TAU).cos();
            }
            -((squares / 16.0).sqrt() * -0.2).exp() * 20.0 - (waves / 16.0).exp()
        }

        #[$function]
        fn morse(a: [$T; 2], b: [$T; 2]) -> $T {
            let distance = ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt();
            ((-distance + 1.0).exp() - 1.0).powi(2)
        }

        /// Eight atoms in a plane: a helper that takes arrays.
        #[$function]
        pub fn cluster(x: &[$T]) -> $T {
            let mut energy = $T::from(0.0);
            for i in 0..8 {
                for j in 0..i {
                    energy += morse([x[2 * i], x[2 * i + 1]], [x[2 * j], x[2 * j + 1]]);
                }
            }
            energy
        }
    };
}

pub mod plain {
    use tangent::{Differentiable, grad};

    maps!(f64, #[grad], #[grad(wrt(p))], #[grad(out(rates))], #[derive(Clone, Copy, Differentiable)]);
    objectives!(f64, #[grad(order = 2)]);
}

pub mod dual {
    use num_dual::DualNum;

    pub type First = num_dual::DualSVec64<8>;
    pub type Second = num_dual::Dual2SVec64<16>;

    maps!(First, #[cfg(true)], #[inline], #[inline], #[derive(Clone, Copy)]);
    objectives!(Second, #[inline]);
}
