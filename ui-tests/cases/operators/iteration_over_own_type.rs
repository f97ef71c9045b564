use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Row(Vec<f64>);

impl Row {
    fn iter(&self) -> std::slice::Iter<'_, f64> {
        self.0.iter()
    }
}

#[grad]
fn f(row: &Row) -> f64 {
    row.iter().sum()
}

fn main() {}
