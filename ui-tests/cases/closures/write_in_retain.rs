use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let (mut kept, mut total) = (x.to_vec(), 0.0);
    kept.retain(|x| {
        total += x;
        *x > 0.0
    });
    total * kept[0]
}

fn main() {}
