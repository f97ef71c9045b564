use tangent::grad;

struct Energy(f64);

#[grad]
fn f(x: f64) -> Energy {
    Energy(x * x)
}

fn main() {
    f::grad(3.0);
}
