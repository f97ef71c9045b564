use tangent::grad;

#[grad]
unsafe fn f(x: f64) -> f64 {
    x * x
}

fn main() {}
