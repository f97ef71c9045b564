use tangent::grad;

#[grad(wrt_all)]
fn f(x: f64) -> f64 {
    x
}

fn main() {}
