use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Contract {
    payoff: Box<dyn Fn(f64) -> f64>,
}

#[grad]
fn forward(strike: f64) -> Contract {
    Contract { payoff: Box::new(move |spot| spot - strike) }
}

#[grad]
fn value(contract: &Contract, spot: f64) -> f64 {
    (contract.payoff)(spot)
}

#[grad]
fn called(#[constant] contract: &Contract, spot: f64) -> f64 {
    (contract.payoff)(spot)
}

#[grad]
fn passed_on(#[constant] contract: &Contract, spot: f64) -> f64 {
    value(contract, spot)
}

#[grad]
fn doubled(spot: f64) -> f64 {
    let single = move |other: f64| other * spot;
    value(&Contract { payoff: Box::new(move |other| 2.0 * single(other)) }, spot)
}

fn main() {}
