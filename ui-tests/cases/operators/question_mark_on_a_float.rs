use tangent::grad;

#[grad]
fn f(x: f64) -> Option<f64> {
    Some(x? * x)
}

fn main() {}
