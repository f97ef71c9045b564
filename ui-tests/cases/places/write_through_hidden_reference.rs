use tangent::grad;

fn first(values: &mut [f64]) -> &mut f64 {
    &mut values[0]
}

#[grad]
fn f(x: f64) -> f64 {
    let mut values = [1.0, 2.0];
    let slot = first(&mut values);
    *slot = x;
    values[0]
}

fn main() {}
