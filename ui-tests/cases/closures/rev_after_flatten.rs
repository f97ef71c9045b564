use tangent::grad;

#[grad]
fn f(rows: &[Vec<f64>]) -> f64 {
    rows.iter().flatten().rev().fold(0.0, |total, x| 2.0 * total + x)
}

fn main() {}
