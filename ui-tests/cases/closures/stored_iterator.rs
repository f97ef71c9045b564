use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let squares = x.iter().map(|x| x * x);
    let _stored = [squares];
    x[0]
}

fn main() {}
