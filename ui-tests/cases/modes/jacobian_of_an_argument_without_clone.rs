use tangent::grad;

struct Counter(usize);

#[grad(wrt(x))]
fn f(x: f64, counter: &mut Counter) -> f64 {
    counter.0 += 1;
    x * x
}

fn main() {
    f::jacobian(3.0, &mut Counter(0));
}
