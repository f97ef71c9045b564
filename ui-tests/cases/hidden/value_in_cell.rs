use tangent::grad;

#[grad]
fn f(x: f64) -> f64 {
    let total = std::cell::Cell::new(x);
    total.set(total.get() * x);
    total.get()
}

fn main() {}
