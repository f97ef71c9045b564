use tangent::grad;

#[grad(aux)]
fn f(x: f64) -> f64 {
    x * x
}

fn main() {}
