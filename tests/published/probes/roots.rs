//! A root of a cubic by its coefficients, against the implicit function theorem. The crate is of edition 2015.

use report::Report;
use {Roots, find_root_brent, find_roots_cubic};

#[::tangent::grad]
fn least_root(a: &[f64; 4]) -> f64 {
    match find_roots_cubic(a[3], a[2], a[1], a[0]) {
        Roots::One([root]) | Roots::Two([root, _]) | Roots::Three([root, _, _]) => root,
        _ => f64::NAN,
    }
}

#[::tangent::grad]
fn bracketed_root(a: &[f64; 4]) -> f64 {
    find_root_brent(-9.0, 9.0, |x: f64| ((a[3] * x + a[2]) * x + a[1]) * x + a[0], &mut 1e-14_f64).unwrap()
}

fn by_theorem(a: &[f64; 4], x: f64) -> [f64; 4] {
    [1.0, x, x * x, x * x * x].map(|power| -power / ((3.0 * a[3] * x + 2.0 * a[2]) * x + a[1]))
}

/// The probe.
pub fn compare(report: &mut Report) {
    let single = [
        [0.7, 1.3, 0.4, 1.9],
        [0.7, 1.3, 0.4, 1.0],
        [0.7, 1.3, 0.0, 1.9],
        [-1.0, 1.0, 0.0, 1.0],
        [2.0, 0.0, 0.0, 1.0],
    ];
    let triple = [[0.3, -2.1, 0.4, 1.2], [0.0, -1.0, 0.0, 1.0], [-6.0, 11.0, -6.0, 1.0]];
    for a in single.iter().chain(&triple) {
        report.compare("find_roots_cubic", a, &least_root::grad(a), &by_theorem(a, least_root(a)), 1e-9);
    }
    // Every cubic with small whole coefficients, where its least root is simple.
    for number in 0..7_u32.pow(4) {
        let a = [0, 1, 2, 3].map(|at| f64::from(number / 7_u32.pow(at) % 7) - 3.0);
        let expected = by_theorem(&a, least_root(&a));
        if expected[0].abs() < 1e3 {
            report.compare("find_roots_cubic", &a, &least_root::grad(&a), &expected, 1e-9);
        }
    }
    for a in &single {
        report.compare(
            "find_root_brent",
            a,
            &bracketed_root::grad(a),
            &by_theorem(a, bracketed_root(a)),
            1e-6,
        );
    }
}
