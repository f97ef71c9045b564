use tangent::grad;

#[grad]
fn squares(x: &[f64]) -> impl Iterator<Item = f64> {
    x.iter().map(|x| x * x)
}

fn main() {}
