use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let mut rest = x.to_vec();
    match x.len() {
        2 if rest.pop() > Some(0.0) => rest[0],
        _ => 0.0,
    }
}

fn main() {}
