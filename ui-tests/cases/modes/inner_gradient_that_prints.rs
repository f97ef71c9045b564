use tangent::grad;

#[grad(order = 2)]
fn energy(x: f64) -> f64 {
    println!("at {x}");
    x.powi(3)
}

#[grad]
fn force(x: f64) -> f64 {
    -energy::grad(x)
}

fn main() {}
