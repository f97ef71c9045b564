use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Pair {
    first: f64,
    second: f64,
}

#[grad]
impl Pair {
    fn slot_mut<'a>(&'a mut self, other: &'a mut Pair) -> &'a mut f64 {
        &mut other.first
    }
}

fn main() {}
