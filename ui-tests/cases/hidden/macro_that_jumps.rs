use tangent::grad;

macro_rules! skip_if {
    ($condition:expr) => {
        #[cfg(not(test))]
        if $condition {
            continue;
        }
    };
}

#[grad]
fn f(x: f64) -> f64 {
    let mut y = x;
    for i in 0..4 {
        skip_if!(i % 2 == 0);
        y *= x;
    }
    y
}

fn main() {}
