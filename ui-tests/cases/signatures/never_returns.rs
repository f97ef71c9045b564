use tangent::grad;

#[grad]
fn fail(x: f64) -> ! {
    panic!("{x} is negative")
}

fn main() {}
