use tangent::grad;

#[grad(order = 2)]
trait Curve {
    fn at(&self, x: f64) -> f64 {
        x
    }
}

#[derive(tangent::Differentiable)]
struct Parabola;

#[grad]
impl Curve for Parabola {
    fn at(&self, x: f64) -> f64 {
        x * x
    }
}

fn main() {}
