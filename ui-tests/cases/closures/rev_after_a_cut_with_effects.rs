use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let mut weight = 0.0;
    let weighted = x.iter().map(|x| {
        weight += 1.0;
        weight * x
    });
    weighted.take(2).rev().sum()
}

fn main() {}
