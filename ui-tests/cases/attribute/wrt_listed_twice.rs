use tangent::grad;

#[grad(wrt(x, y), out(y))]
fn f(x: f64, y: &mut f64) {
    *y = x * x;
}

fn main() {}
