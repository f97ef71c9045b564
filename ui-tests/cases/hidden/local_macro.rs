use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    macro_rules! scaled {
        ($factor:expr) => {
            $factor * x
        };
    }
    scaled!(2.0)
}

fn main() {}
