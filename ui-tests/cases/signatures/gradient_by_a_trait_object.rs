use tangent::grad;

#[grad]
trait Energy {
    fn energy(&self) -> f64;
}

#[grad]
fn f(part: &dyn Energy) -> f64 {
    part.energy()
}

fn caller(part: &dyn Energy) {
    f::grad(part);
}

fn main() {}
