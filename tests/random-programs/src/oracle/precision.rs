//! The float type of a program.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Precision {
    Single,
    #[default]
    Double,
}

impl Precision {
    pub fn name(self) -> &'static str {
        self.choose("f32", "f64")
    }

    pub fn round(self, number: f64) -> f64 {
        self.choose(f64::from(number as f32), number)
    }

    pub fn choose<T>(self, single: T, double: T) -> T {
        if self == Precision::Single { single } else { double }
    }

    pub fn smallest_normal(self) -> f64 {
        self.choose(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)
    }

    /// The share of the sizes of its terms by which a sum may be off.
    pub fn tolerance(self) -> f64 {
        self.choose(3e-5, 1e-11)
    }

    /// A derivative may be off by this much whatever its terms, since those on the way to it may underflow.
    pub fn negligible(self) -> f64 {
        self.choose(1e-7, 1e-15)
    }

    /// A greater product of slopes may take an adjoint or a tangent out of range, for order 1 and for order 2.
    pub fn greatest_gains(self) -> [f64; 2] {
        self.choose([1e30, 1e10], [1e290, 1e95])
    }
}

pub trait Float: Copy + Into<f64> {
    const PRECISION: Precision;

    fn nearest(number: f64) -> Self;
}

impl Float for f32 {
    const PRECISION: Precision = Precision::Single;

    fn nearest(number: f64) -> f32 {
        number as f32
    }
}

impl Float for f64 {
    const PRECISION: Precision = Precision::Double;

    fn nearest(number: f64) -> f64 {
        number
    }
}
