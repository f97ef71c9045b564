use tangent::grad;

#[grad]
fn square<T: num_traits::Float>(x: T) -> T {
    x * x
}

fn slope<T: num_traits::Float>(x: T) -> T {
    square::grad(x)
}

fn main() {}
