use tangent::Differentiable;

#[derive(Clone)]
struct Label(f64);

#[derive(Differentiable)]
struct Spring {
    length: f64,
    label: Label,
}

fn main() {}
