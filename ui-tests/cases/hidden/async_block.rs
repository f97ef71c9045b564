use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    let _later = async move { x * x };
    x
}

fn main() {}
