use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    x * x
}

fn main() {
    tangent::check!(f, 3.0);
}
