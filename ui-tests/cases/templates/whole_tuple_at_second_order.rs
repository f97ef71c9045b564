use tangent::adjoint;

fn area(sides: (f64, f64)) -> f64 {
    sides.0 * sides.1
}

#[adjoint(area, order = 2)]
fn rule(y: f64, sides: (f64, f64)) {
    d[sides] = (d[y] * sides.1, d[y] * sides.0);
}

fn main() {}
