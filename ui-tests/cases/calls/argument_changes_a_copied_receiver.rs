use tangent::{Differentiable, grad};

#[grad]
fn f(x: f64) -> f64 {
    let mut level = Level(x);
    level.times(level.raise())
}

#[derive(Clone, Copy, Differentiable)]
struct Level(f64);

#[grad]
impl Level {
    fn times(self, factor: f64) -> f64 {
        self.0 * factor
    }
    fn raise(&mut self) -> f64 {
        self.0 += 1.0;
        self.0
    }
}

fn main() {}
