use tangent::grad;

#[grad]
fn f(x: Option<f64>) -> f64 {
    2.0 * x?
}

fn main() {}
