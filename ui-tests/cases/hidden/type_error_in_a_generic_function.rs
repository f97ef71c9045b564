use tangent::grad;

#[grad(order = 2)]
fn f<T: num_traits::Float>(x: &[T], scale: f64) -> T {
    x[0] * scale
}

fn main() {}
