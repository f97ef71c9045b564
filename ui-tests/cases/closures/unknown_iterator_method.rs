use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    x.iter().peekable().take(3).sum()
}

fn main() {}
