use tangent::grad;

fn square<T: num_traits::Float>(x: T) -> T {
    x * x
}

#[grad]
fn f(x: f64) -> f64 {
    tangent::taped(square(x) + x)
}

fn main() {}
