use tangent::grad;

struct Counter(u32);

#[grad]
fn f(mut x: f64) -> f64 {
    let mut counter = Counter(0);
    #[checkpoint]
    for _ in 0..3 {
        counter.0 += 1;
        x *= f64::from(counter.0);
    }
    x
}

fn main() {}
