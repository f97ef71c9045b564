use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    let bits = x[0].to_bits();
    let first = unsafe { *x.get_unchecked(0) };
    first + bits as f64
}

fn caller(x: &[f64]) -> (f64, Vec<f64>) {
    (f(x), f::grad(x))
}

fn main() {}
