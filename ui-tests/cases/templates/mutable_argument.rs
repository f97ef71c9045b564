use tangent::adjoint;

fn double(x: &mut f64) -> f64 {
    *x *= 2.0;
    *x
}

#[adjoint(double)]
fn rule(y: f64, x: &mut f64) {
    d[x] = 2.0 * d[y];
}

fn main() {}
