use tangent::grad;

#[grad]
fn squares(x: &[f64]) -> impl AsRef<[f64]> {
    vec![x[0] * x[0]]
}

fn main() {}
