use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let mut total = 0.0;
    let _ = x.is_sorted_by(|a, b| {
        total += a * b;
        a <= b
    });
    total
}

fn main() {}
