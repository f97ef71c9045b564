use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Row(Vec<f64>);

impl std::ops::Index<usize> for Row {
    type Output = f64;
    fn index(&self, at: usize) -> &f64 {
        &self.0[at]
    }
}

#[grad]
fn f(row: &Row) -> f64 {
    2.0 * row[0]
}

fn main() {}
