use tangent::adjoint;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube, order = 4)]
fn rule(y: f64, x: f64) {
    d[x] = d[y] * 3.0 * x * x;
}

fn main() {}
