fn pair(x: f64) -> [f64; 2] {
    [x, x]
}

#[tangent::adjoint(pair)]
fn pair_adjoint(y: [f64; 2], x: f64) {
    d[x] = d[y][0] + d[y][1];
}

#[tangent::grad]
fn first(x: f64) -> f64 {
    pair(x)[0]
}

#[tangent::grad]
fn f(x: f64) -> f64 {
    first(x) * x
}

fn main() {
    f::grad(3.0);
    f::jvp(3.0, 1.0);
}
