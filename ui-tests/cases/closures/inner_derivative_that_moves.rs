#[tangent::grad]
fn f(scale: f64) -> f64 {
    tangent::differentiate!(move |x: f64| scale * x * x).grad(3.0)
}

fn main() {}
