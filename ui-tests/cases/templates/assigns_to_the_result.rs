use tangent::adjoint;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube)]
fn rule(y: f64, x: f64) {
    d[y] = d[x] * 3.0 * x * x;
}

fn main() {}
