use tangent::{Differentiable, grad};

#[grad]
trait Energy<Unit> {
    fn energy(&self) -> f64;
}

#[derive(Differentiable)]
struct System {
    part: Box<dyn Energy<()>>,
}

#[grad]
fn f(system: &System) -> f64 {
    system.part.energy()
}

fn caller(system: &System) {
    f::grad(system);
}

fn main() {}
