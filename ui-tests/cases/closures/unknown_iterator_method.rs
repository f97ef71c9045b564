use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    x.iter().cycle().take(3).sum()
}

fn main() {}
