use tangent::grad;

struct Spring {
    stiffness: f64,
}

#[grad]
fn f(x: f64, spring: &Spring) -> f64 {
    spring.stiffness * x
}

fn main() {}
