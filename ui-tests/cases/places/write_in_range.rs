use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let mut rest = x.to_vec();
    let range = 0..rest.pop().unwrap() as usize;
    if range.contains(&1) { rest[0] } else { 0.0 }
}

fn main() {}
