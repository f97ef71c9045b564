use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    x * f64::from_bits(x.to_bits())
}

fn main() {}
