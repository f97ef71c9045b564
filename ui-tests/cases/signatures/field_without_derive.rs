use tangent::Differentiable;

#[derive(Clone)]
struct Label;

#[derive(Differentiable)]
struct Spring {
    length: f64,
    label: Label,
}

fn main() {}
