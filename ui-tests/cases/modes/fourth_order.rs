use tangent::grad;

#[grad(order = 4)]
fn f(x: f64) -> f64 {
    x * x * x
}

fn main() {}
