use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Spring {
    length: f64,
    #[constant]
    stiffness: f64,
}

#[grad]
fn f(x: f64) -> f64 {
    let spring = Spring { length: x, stiffness: x };
    spring.length * spring.stiffness
}

fn main() {}
