use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    #[checkpoint]
    let y = (0..3).fold(x, |y, _| y * x);
    y
}

fn main() {}
