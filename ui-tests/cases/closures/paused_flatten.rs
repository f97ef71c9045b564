use tangent::grad;

#[grad]
fn f(rows: &[Vec<f64>]) -> f64 {
    let mut all = rows.iter().flatten();
    let first = all.next().unwrap();
    first * all.sum::<f64>()
}

fn main() {}
