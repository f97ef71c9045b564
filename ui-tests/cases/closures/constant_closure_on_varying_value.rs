use tangent::grad;

#[grad(wrt(x))]
fn f(x: f64, g: impl Fn(f64) -> f64) -> f64 {
    g(x)
}

fn main() {}
