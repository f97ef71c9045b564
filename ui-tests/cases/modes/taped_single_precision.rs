use tangent::grad;

fn square<T: num_traits::Float>(x: T) -> T {
    x * x
}

#[grad]
fn f(x: f32) -> f32 {
    tangent::taped(square(x))
}

fn main() {}
