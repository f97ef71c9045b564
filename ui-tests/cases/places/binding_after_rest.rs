use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Point(f64, f64, f64);

#[grad]
fn f(point: &Point) -> f64 {
    let Point(.., z) = point;
    z * z
}

fn main() {}
