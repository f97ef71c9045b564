use tangent::grad;

#[grad(wrt(x))]
fn f(x: f64, log: &mut f64) -> f64 {
    *log = x * x;
    *log
}

fn main() {}
