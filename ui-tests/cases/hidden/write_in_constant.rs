use tangent::grad;

#[grad]
fn f(mut x: f64) -> f64 {
    let scale = tangent::constant({
        x *= 2.0;
        x
    });
    scale * x
}

fn main() {}
