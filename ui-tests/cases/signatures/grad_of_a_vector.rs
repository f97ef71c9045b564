use tangent::grad;

#[grad]
fn f(x: f64) -> [f64; 2] {
    [x, x * x]
}

fn main() {
    f::grad(3.0);
}
