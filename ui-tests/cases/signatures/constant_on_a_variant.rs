use tangent::Differentiable;

#[derive(Differentiable)]
enum Length {
    Free(f64),
    #[constant]
    Fixed(f64),
}

fn main() {}
