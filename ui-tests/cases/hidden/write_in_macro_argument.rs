use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let mut rest = x.to_vec();
    println!("{:?}", rest.pop());
    rest[0]
}

fn main() {}
