use tangent::grad;

#[grad]
fn f(step: impl Fn(f64) -> f64, mut x: f64) -> f64 {
    #[checkpoint]
    for _ in 0..3 {
        x = step(x);
    }
    x
}

fn main() {}
