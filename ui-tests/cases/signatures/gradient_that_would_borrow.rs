use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Holder<T> {
    inner: T,
}

#[grad]
fn f(holder: &Holder<&'static f64>) -> f64 {
    *holder.inner
}

fn main() {
    f::grad(&Holder { inner: &1.0 });
}
