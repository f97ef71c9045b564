use tangent::grad;

#[grad]
fn f(mut x: f64) -> f64 {
    #[checkpoint(every = 2)]
    for _ in 0..3 {
        x *= x;
    }
    #[checkpoint(snapshots = 0)]
    for _ in 0..3 {
        x *= x;
    }
    x
}

fn main() {}
