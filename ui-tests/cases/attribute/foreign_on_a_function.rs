use tangent::grad;

#[grad(foreign)]
fn f(x: f64) -> f64 {
    x
}

fn main() {}
