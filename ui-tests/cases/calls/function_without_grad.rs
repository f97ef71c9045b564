use tangent::grad;

fn square(x: f64) -> f64 {
    x * x
}

#[grad]
fn f(x: f64) -> f64 {
    square(x) + x
}

fn main() {}
