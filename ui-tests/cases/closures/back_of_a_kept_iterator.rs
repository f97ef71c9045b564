use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let mut items = x.iter();
    items.next_back().unwrap() * items.sum::<f64>()
}

fn main() {}
