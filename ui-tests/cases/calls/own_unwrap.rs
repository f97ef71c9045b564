use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Phase(f64);

impl Phase {
    fn unwrap(self) -> Phase {
        Phase(2.0 * self.0)
    }
}

#[grad]
fn f(phase: Phase) -> f64 {
    phase.unwrap().0
}

fn main() {}
