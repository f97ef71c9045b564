use tangent::grad;

#[grad]
fn store(x: f64, slot: &mut f64) {
    *slot = x;
}

#[grad(wrt(x))]
fn f(x: f64, slot: &mut f64) -> f64 {
    store(x, slot);
    *slot
}

fn main() {}
