use tangent::grad;

#[grad]
fn f(pair: Option<(f64, f64)>) -> f64 {
    match pair {
        Some((x, 0.0) | (0.0, x)) => x,
        _ => 0.0,
    }
}

fn main() {}
