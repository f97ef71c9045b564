use tangent::grad;

#[grad]
fn f(rows: &[&[f64]]) -> f64 {
    rows[0][0] * rows[0][0]
}

fn main() {
    tangent::check!(f(&[&[3.0]]));
}
