use tangent::grad;

struct Model;

#[grad(wrt(x))]
impl Model {
    fn f(x: f64) -> f64 {
        x
    }
}

fn main() {}
