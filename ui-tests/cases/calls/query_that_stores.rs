use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Best(f64);

impl Best {
    fn is_beaten_by(&mut self, value: f64) -> bool {
        std::mem::replace(&mut self.0, value) < value
    }
}

#[grad]
fn f(x: f64) -> f64 {
    let mut best = Best(0.0);
    if best.is_beaten_by(x) { best.0 } else { 0.0 }
}

fn main() {}
