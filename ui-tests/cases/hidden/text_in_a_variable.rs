use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    let text = format!("{:.1}", x);
    x * text.parse::<f64>().unwrap()
}

fn main() {}
