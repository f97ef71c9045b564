use tangent::grad;

#[grad]
fn powers(x: f64) -> impl Iterator<Item = f64> {
    (0..).map(move |n| x.powi(n))
}

fn main() {}
