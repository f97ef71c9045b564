use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    x * scale
}

fn main() {}
