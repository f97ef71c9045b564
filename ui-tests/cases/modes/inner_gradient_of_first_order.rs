#[tangent::grad]
fn energy(x: f64) -> f64 {
    x * x * x
}

#[tangent::grad]
fn force(x: f64) -> f64 {
    -energy::grad(x)
}

fn main() {}
