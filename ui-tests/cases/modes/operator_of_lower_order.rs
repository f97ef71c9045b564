use tangent::grad;

#[derive(Clone, Copy, tangent::Differentiable)]
struct Length(f64);

#[grad]
impl std::ops::Mul for Length {
    type Output = f64;

    fn mul(self, other: Length) -> f64 {
        self.0 * other.0
    }
}

#[grad(order = 2)]
fn f(side: Length) -> f64 {
    side * side
}

fn main() {}
