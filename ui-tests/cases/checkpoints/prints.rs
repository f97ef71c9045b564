use tangent::grad;

#[grad]
fn f(mut x: f64) -> f64 {
    #[checkpoint]
    for step in 0..3 {
        println!("step {step}");
        x *= x;
    }
    x
}

fn main() {}
