use tangent::adjoint;

fn scale(x: f64, n: i32) -> f64 {
    x * f64::from(n)
}

#[adjoint(scale)]
fn rule(y: f64, x: f64, n: i32) {
    d[x] = d[y] * f64::from(n);
    d[n] = d[y] * x;
}

fn main() {}
