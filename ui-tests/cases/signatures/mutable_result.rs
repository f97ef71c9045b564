use tangent::grad;

#[grad]
fn larger(x: &mut [f64]) -> &mut f64 {
    if x[0] > x[1] { &mut x[0] } else { &mut x[1] }
}

fn main() {}
