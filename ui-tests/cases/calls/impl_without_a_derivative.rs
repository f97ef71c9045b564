use tangent::grad;

tangent::differentiable!();

#[grad]
trait Curve {
    fn at(&self, time: f64) -> f64;
}

struct Line;
struct Garbled;

impl Curve for Line {
    fn at(&self, time: f64) -> f64 {
        time
    }
}

impl Curve for Garbled {
    fn at(&self, time: f64) -> f64 {
        f64::from_bits(time.to_bits() ^ 1)
    }
}

#[grad]
fn f(time: f64) -> f64 {
    Line.at(time) + Garbled.at(time)
}

fn main() {
    f::grad(1.0);
}
