//! Reductions to a scalar that are nonlinear and depend on order. Under a plain sum, a derivative sent to
//! the wrong element or taken at a stale value would go unnoticed.

use tangent::grad;

#[grad]
pub fn stir(state: f64, item: f64) -> f64 {
    0.8 * state + (item + 0.3 * state).sin()
}

#[grad]
pub fn digest(values: &[f64]) -> f64 {
    let mut state = 0.5;
    for &value in values {
        state = stir(state, value);
    }
    state
}
