use tangent::Differentiable;

#[derive(Differentiable)]
struct Spring {
    length: f64,
    #[constant(true)]
    stiffness: f64,
}

fn main() {}
