//! In edition 2015 a path starts at the crate's root, and `try!` and `...` exist.
#![allow(deprecated, ellipsis_inclusive_range_patterns)]

extern crate tangent;

mod model {
    use shared::square;

    pub fn checked(x: f64) -> Result<f64, ()> {
        match x as i32 {
            0...9 => Ok(square(x) + ::shared::square(1.0)),
            _ => Err(()),
        }
    }

    ::tangent::differentiable!();
}

mod shared {
    #[::tangent::grad]
    pub fn square(x: f64) -> f64 {
        x * x
    }
}

#[tangent::grad]
fn cubic(x: f64) -> Result<f64, ()> {
    Ok(try!(model::checked(x)) * x)
}

#[test]
fn calls_across_modules() {
    assert_eq!(cubic::grad(2.0), Ok(13.0));
    assert_eq!(cubic::jvp(2.0, 1.0), Ok((10.0, 13.0)));
    assert_eq!(cubic::grad(20.0), Err(()));
}
