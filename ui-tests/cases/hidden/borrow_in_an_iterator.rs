fn fill(slots: std::slice::IterMut<'_, f64>, value: f64) -> bool {
    for slot in slots {
        *slot = value;
    }
    true
}

#[tangent::grad]
fn f(x: f64) -> f64 {
    let mut values = [0.0; 2];
    let slots = values.iter_mut();
    if fill(slots, x) { values[1] } else { 0.0 }
}

tangent::differentiable!();

fn main() {}
