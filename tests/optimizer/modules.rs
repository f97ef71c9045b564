//! Helpers from another module. One is inlined only if its text compiles in the caller, and means the same there.

use geometry::{Point, dot};
use tangent::grad;

/// It has the name of a constant in `geometry`.
const SCALE: f64 = 5.0;

mod geometry {
    use std::ops::{Neg, Sub};
    use tangent::{Differentiable, grad};

    const SCALE: f64 = 2.0;

    #[derive(Clone, Copy, Differentiable)]
    pub struct Point(pub [f64; 2]);

    #[grad]
    impl Sub for Point {
        type Output = Point;

        fn sub(self, other: Point) -> Point {
            Point(std::array::from_fn(|at| self.0[at] - other.0[at]))
        }
    }

    impl Point {
        const BIAS: f64 = 0.25;
    }

    #[grad]
    impl Point {
        pub fn length(&self) -> f64 {
            dot(&self.0, &self.0).sqrt()
        }

        pub fn biased(&self) -> f64 {
            self.0[0] * Self::BIAS
        }

        pub fn through_private(&self) -> f64 {
            self.area().sin()
        }

        fn area(&self) -> f64 {
            self.0[0] * self.0[1]
        }
    }

    #[derive(Clone, Copy, Differentiable)]
    pub struct Sealed {
        inner: f64,
    }

    #[grad]
    pub fn sealed(inner: f64) -> f64 {
        let value = Sealed { inner };
        value.inner.sin()
    }

    #[grad]
    pub fn dot(a: &[f64], b: &[f64]) -> f64 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[grad]
    pub fn square(a: f64) -> f64 {
        a * a
    }

    #[grad]
    pub fn scaled(a: f64) -> f64 {
        a.sin() * SCALE
    }

    #[grad]
    pub fn opposite(a: f64) -> f64 {
        a.sin().neg()
    }
}

#[grad]
fn imported(x: &[f64]) -> f64 {
    x.windows(3).map(|w| (Point([w[0], w[1]]) - Point([w[2], 0.5])).length() * dot(w, w)).sum()
}

#[grad]
fn by_path(x: &[f64]) -> f64 {
    x.iter().map(|&it| geometry::square(it).sin()).sum()
}

#[grad]
fn other_constant(x: &[f64]) -> f64 {
    x.iter().map(|&it| geometry::scaled(it) + SCALE * it).sum()
}

#[grad]
fn private_constant(x: &[f64]) -> f64 {
    Point([x[0], x[1]]).biased()
}

#[grad]
fn private_method(x: &[f64]) -> f64 {
    Point([x[0], x[1]]).through_private()
}

#[grad]
fn private_field(x: &[f64]) -> f64 {
    geometry::sealed(x[0])
}

#[grad]
fn imported_trait(x: &[f64]) -> f64 {
    geometry::opposite(x[0])
}

check!("sweep" applies: imported_trait; stays_out: imported by_path private_constant other_constant private_method private_field;);
