use tangent::grad;

#[grad]
fn apply(function: impl Fn(f64) -> f64, x: f64) -> f64 {
    function(x)
}

#[grad]
fn f(x: f64) -> f64 {
    let power = |mut y: f64| {
        #[checkpoint]
        for _ in 0..3 {
            y *= x;
        }
        y
    };
    apply(power, x)
}

fn main() {}
