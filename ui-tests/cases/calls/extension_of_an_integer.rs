use tangent::grad;

trait Times {
    fn times(self, x: f64) -> f64;
}

impl Times for usize {
    fn times(self, x: f64) -> f64 {
        self as f64 * x
    }
}

#[grad]
fn f(x: f64, n: usize) -> f64 {
    n.times(x)
}

fn main() {}
