use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Segment(f64);

#[grad]
fn f(segment: &Segment) -> f64 {
    let size = segment.len();
    size.sqrt()
}

#[grad]
impl Segment {
    fn len(&self) -> f64 {
        self.0.abs()
    }
}

fn main() {}
