use tangent::grad;

#[grad]
trait Curve {
    #[grad(order = 2)]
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
