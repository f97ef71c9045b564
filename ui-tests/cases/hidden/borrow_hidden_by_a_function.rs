use tangent::grad;

fn tail(values: &mut [f64]) -> &mut [f64] {
    &mut values[1..]
}

fn put(slots: &mut [f64], value: f64) -> bool {
    slots[0] = value;
    true
}

#[grad]
fn f(x: f64) -> f64 {
    let mut values = [0.0; 2];
    let slots = tail(&mut values);
    let _is_stored = put(slots, x);
    values[1]
}

fn main() {}
