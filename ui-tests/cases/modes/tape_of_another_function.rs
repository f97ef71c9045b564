use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    x * x
}

#[grad]
fn g(x: f64) -> f64 {
    x.exp()
}

fn main() {
    let (_, tape) = f::forward(3.0);
    g::backward(tape, 3.0, 1.0);
}
