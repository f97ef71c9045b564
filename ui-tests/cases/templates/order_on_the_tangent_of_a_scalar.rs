use tangent::adjoint;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube)]
fn rule(y: f64, x: f64) {
    d[x] = d[y] * 3.0 * x * x;
}

#[tangent::tangent(cube, order = 2)]
fn forward_rule(y: f64, x: f64) {
    d[y] = d[x] * 3.0 * x * x;
}

fn main() {}
