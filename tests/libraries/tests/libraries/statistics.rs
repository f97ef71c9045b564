//! The functions of statrs.

use statrs::function::erf::{erf, erf_inv, erfc, erfc_inv};
use statrs::function::{beta, gamma, logistic};

crate::differentiated! {
    order = 3;
    fn error_functions(x: 2) { erf(x[0]) * erfc(x[1]) }
    fn their_inverses(x: 2) { erf_inv(0.5 * x[0]) * erfc_inv(1.0 + 0.5 * x[1]) }
    fn gammas(x: 3) { gamma::gamma(x[0] + 1.0) * statrs::function::gamma::ln_gamma(x[2] + 2.0) + gamma::digamma(x[0]) }
    fn betas(x: 3) { beta::beta(x[0], x[2]) * beta::ln_beta(2.0, x[0] + x[2]) }
    fn logistics(x: 2) { logistic::logistic(x[0] * x[1]) * logistic::logit(0.5 * x[0]) }
}

#[tangent::grad]
fn shortcuts(x: f64, y: f64) -> f64 {
    erf(x) + gamma::ln_gamma(y)
}

#[test]
fn the_value_is_that_of_statrs_and_its_shortcuts_hide_no_slope() {
    let (value, (by_x, by_y)) = shortcuts::value_and_grad(0.0, 1.0);
    crate::support::assert_same_bits("the value", value, shortcuts(0.0, 1.0));
    crate::support::assert_close(
        "the slopes",
        &[by_x, by_y],
        &[std::f64::consts::FRAC_2_SQRT_PI, -0.577_215_664_901_532_9],
        1e-12,
    );
}
