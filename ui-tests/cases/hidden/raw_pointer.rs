use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let _first = x.as_ptr();
    x[0]
}

fn main() {}
