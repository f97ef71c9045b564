use tangent::grad;

#[grad(dyn)]
fn f(x: f64) -> f64 {
    x
}

fn main() {}
