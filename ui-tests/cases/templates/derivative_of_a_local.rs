use tangent::adjoint;

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube)]
fn rule(y: f64, x: f64) {
    let square = x * x;
    d[square] = d[y] * x;
}

fn main() {}
