use tangent::grad;

#[grad]
fn f(mut x: f64, mut y: f64) -> f64 {
    let slots = [&mut x, &mut y];
    *slots[0] *= 2.0;
    x + y
}

fn main() {}
