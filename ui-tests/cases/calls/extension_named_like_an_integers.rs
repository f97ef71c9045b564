use tangent::grad;

trait Angle {
    fn wrapping_angle(self) -> f64;
}

impl Angle for f64 {
    fn wrapping_angle(self) -> f64 {
        self % 360.0
    }
}

#[grad]
fn f(x: f64) -> f64 {
    [x.wrapping_angle()].iter().sum()
}

fn main() {}
