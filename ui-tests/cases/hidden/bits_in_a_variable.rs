use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    let bits: u64 = x.to_bits();
    x * f64::from_bits(bits)
}

fn main() {}
