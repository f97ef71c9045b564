use model::{Cost, Polynomial, Tree, half_frozen, largest, mixture, quartic};
use tangent::special::sigmoid;

fn generic<T: num_traits::Float>(x: T) -> T {
    x * x
}

#[tangent::grad]
fn across_crates(x: f64) -> f64 {
    quartic(x) + sigmoid(x - 2.0) + tangent::taped(generic(x))
}

fn main() {
    tangent::check!(mixture(&[0.3, 0.9, 0.6]));
    assert_eq!(across_crates::grad(2.0), 36.25);
    assert_eq!(quartic::third(2.0, 1.0, 1.0), 48.0);
    assert_eq!(half_frozen::grad(3.0), 3.0);
    assert_eq!(largest::value_and_grad(&[1.0, 2.0]), ((2.0, 2), vec![0.0, 1.0]));
    assert_eq!(Tree::Leaf(2.0).cost(3.0), 6.0);
    let (d_polynomial, d_x) = Polynomial { coefficients: vec![1.0, 0.0, 5.0], name: "p" }.at_grad(3.0);
    assert_eq!((d_polynomial.coefficients, d_x), (vec![9.0, 3.0, 1.0], 6.0));
    assert!(!quartic::SOURCE.contains("__private"));
}
