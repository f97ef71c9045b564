use tangent::grad;

#[grad]
fn f(mut x: f64, mut y: f64) -> f64 {
    let (mut a, mut b) = (&mut x, &mut y);
    std::mem::swap(&mut a, &mut b);
    *a *= 2.0;
    x + y
}

fn main() {}
