use tangent::adjoint;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube, order = 2)]
fn rule(y: f64, x: f64) {
    if x.is_nan() {
        return;
    }
    d[x] = d[y] * 3.0 * x * x;
}

fn main() {}
