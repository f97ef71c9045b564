use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    let stored = Some(|y: f64| x * y);
    stored.unwrap()(2.0)
}

fn main() {}
