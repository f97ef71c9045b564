use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    let square: Option<f64> = try { x * x };
    square.unwrap()
}

fn main() {}
