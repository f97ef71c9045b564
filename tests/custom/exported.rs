//! Templates from another crate.

use crate::support::entry_points;
use exporter::{Decay, c_log1p, left_adjoint, squares as squared};
use tangent::grad;

#[test]
fn functions_and_methods_keep_their_rules_in_every_mode() {
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        let decay = Decay { rate: exporter::erf(x[0]) };
        decay.left(squared(x)[1]) * c_log1p(x[0] * x[1])
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}
