use tangent::{adjoint, grad};

fn scale(x: f64, factor: f64) -> f64 {
    x * factor
}

#[adjoint(scale)]
fn rule(y: f64, x: f64, factor: f64) {
    d[x] = d[y] * factor;
}

#[grad]
fn f(x: f64) -> f64 {
    scale(x, x)
}

fn main() {}
