use tangent::grad;

#[grad(wrt(weights))]
fn f(w: f64) -> f64 {
    w
}

fn main() {}
