use tangent::grad;

#[grad]
fn f(mut x: f64, mut y: f64) -> f64 {
    let is_y = y > x;
    let mut larger = &mut x;
    if is_y {
        larger = &mut y;
    }
    #[checkpoint]
    for _ in 0..3 {
        *larger *= 2.0;
    }
    x + y
}

fn main() {}
