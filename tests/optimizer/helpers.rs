//! Helpers whose bodies take the place of calls to them.

use tangent::grad;

const WEIGHT: f64 = 0.75;

#[grad]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[grad]
fn weighted(v: f64) -> f64 {
    WEIGHT * v.sin()
}

#[grad]
fn halve_front(v: &mut [f64], count: usize) {
    for i in 0..count - 1 {
        v[i] *= 0.5 * v[i + 1];
    }
}

#[grad]
fn first_above(v: &[f64], mut level: f64) -> f64 {
    for &it in v {
        if it > level {
            return it * level;
        }
        level *= 0.9;
    }
    level
}

#[grad]
fn polar(a: f64, b: f64) -> (f64, [f64; 2]) {
    (a.hypot(b), [weighted(a), b.atan2(a)])
}

#[grad]
fn power(base: f64, count: u32) -> f64 {
    if count == 0 { 1.0 } else { base * power(base, count - 1) }
}

#[grad(tune = true)]
fn one_slice_twice(x: &[f64]) -> f64 {
    dot(x, x) * dot(&x[1..], x)
}

#[grad(tune = true)]
fn helper_defined_later(x: &[f64]) -> f64 {
    later(x[0], later(x[1], x[2]))
}

#[grad]
fn later(a: f64, b: f64) -> f64 {
    a * b.exp()
}

#[grad(tune = true)]
fn names_that_the_helper_has_too(x: &[f64]) -> f64 {
    let (a, b, v) = (&x[1..], x, x[3]);
    dot(b, a) * weighted(v * v) + v
}

#[grad(tune = true)]
fn reborrow_and_its_length(x: &[f64]) -> f64 {
    let mut copy = x.to_vec();
    let view = &mut copy[1..];
    halve_front(view, view.len());
    halve_front(view, 3);
    halve_front(&mut copy, 2);
    dot(&copy, x)
}

#[grad(tune = true)]
fn early_return_in_a_loop(x: &[f64]) -> f64 {
    (0..4).map(|i| first_above(&x[i..], 0.95 + 0.1 * x[i])).product()
}

#[grad(tune = true)]
fn tuple_from_a_helper_of_a_helper(x: &[f64]) -> f64 {
    let (radius, parts) = polar(x[0], x[1]);
    radius * parts[0] + polar(x[2], parts[1]).1[1]
}

#[grad(tune = true)]
fn recursive_helper(x: &[f64]) -> f64 {
    power(x[0], 3)
}

#[grad(tune = true)]
#[allow(clippy::unnecessary_to_owned, reason = "the temporaries are under test")]
fn borrowed_temporary(x: &[f64]) -> f64 {
    dot(&x.to_vec(), x.to_vec().as_slice())
}

#[grad(tune = true)]
fn hides_the_helper_s_constant(x: &[f64]) -> f64 {
    const WEIGHT: f64 = 3.0;
    WEIGHT * weighted(x[0])
}

#[deny(deprecated)]
mod no_warning_of_what_only_inlining_shows {
    use tangent::grad;

    #[grad]
    fn first_squared(a: f64, _b: f64) -> f64 {
        a * a
    }

    #[grad(wrt(a, b), tune = true)]
    fn both(a: f64, b: f64) -> f64 {
        first_squared(a, b)
    }

    #[test]
    fn unreached_parameter() {
        assert_eq!((both(3.0, 1.0), both::grad(3.0, 1.0)), (9.0, (6.0, 0.0)));
        assert!(!both::EMITTED.contains("sweep"));
    }
}

/// Inlined so often, the helper would make the other side of the test too long to try.
mod long_shortcut {
    use tangent::grad;

    #[grad]
    fn series(z: f64) -> f64 {
        [1.0, 0.5, 0.25].iter().rev().fold(0.0, |sum, term| sum * z + term) * z
    }

    #[grad]
    fn thrice(z: f64) -> f64 {
        series(series(series(z)))
    }

    #[grad]
    fn nine_times(z: f64) -> f64 {
        thrice(thrice(thrice(z)))
    }

    #[grad(tune = true)]
    fn guarded(x: f64) -> f64 {
        if x == 0.0 { 0.0 } else { nine_times(nine_times(x)) + nine_times(nine_times(x)) + nine_times(x) }
    }

    #[test]
    fn keeps_its_slope() {
        assert_eq!((guarded::grad(0.0), guarded::jvp(0.0, 1.0).1), (3.0, 3.0));
    }
}

mod elsewhere {
    #[tangent::grad]
    pub fn later(a: f64, b: f64) -> f64 {
        a - b.cos()
    }
}

mod importing {
    use super::elsewhere::later;

    #[tangent::grad(tune = true)]
    pub fn namesake(x: &[f64]) -> f64 {
        later(x[0], x[1])
    }
}
use importing::namesake;

check! {
    "rt::lend("
    applies: recursive_helper borrowed_temporary hides_the_helper_s_constant;
    stays_out: one_slice_twice helper_defined_later names_that_the_helper_has_too reborrow_and_its_length
        early_return_in_a_loop tuple_from_a_helper_of_a_helper namesake;
}
