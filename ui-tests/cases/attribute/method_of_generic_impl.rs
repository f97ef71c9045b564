use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Spring<T>(T);

impl<T: num_traits::Float> Spring<T> {
    #[grad]
    fn energy(&self) -> T {
        self.0 * self.0
    }
}

fn main() {}
