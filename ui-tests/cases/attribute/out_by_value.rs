use tangent::grad;

#[grad(out(y))]
fn f(x: f64, y: Vec<f64>) -> f64 {
    x * y[0]
}

fn main() {}
