use tangent::grad;

#[grad]
fn square(x: f64) -> f64 {
    x * x
}

#[grad(order = 2)]
fn f(x: f64) -> f64 {
    square(x)
}

fn main() {}
