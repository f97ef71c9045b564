use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    x * x.to_string().parse::<f64>().unwrap()
}

fn main() {}
