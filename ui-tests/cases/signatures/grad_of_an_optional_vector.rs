use tangent::grad;

#[grad]
fn f(x: f64) -> Option<[f64; 2]> {
    Some([x, x * x])
}

fn main() {
    f::grad(3.0);
}
