use tangent::{adjoint, grad};

#[derive(Clone)]
struct Step;

#[grad]
impl Step {
    #[grad(wrt(x))]
    fn apply(&self, x: f64) -> f64 {
        x.signum()
    }
}

#[adjoint(Step::apply)]
fn rule(y: f64, step: &Step, x: f64) {
    d[x] = d[y];
}

fn main() {}
