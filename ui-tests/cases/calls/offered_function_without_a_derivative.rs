fn round_trip(y: f64) -> f64 {
    f64::from_bits(y.to_bits())
}

fn discount(rate: f64) -> f64 {
    (-round_trip(rate)).exp()
}

fn never_reached(y: f64) -> f64 {
    f64::from_bits(y.to_bits())
}

#[tangent::grad]
fn loss(rate: f64) -> f64 {
    discount(rate) + never_reached(0.0)
}

tangent::differentiable!();

fn main() {}
