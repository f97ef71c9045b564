use tangent::adjoint;

#[adjoint(f64::round)]
fn rule(y: f64, x: f64) {
    d[x] = d[y];
}

fn main() {}
