use tangent::grad;

struct Settings {
    rate: f64,
}

#[grad(wrt(x))]
fn f(mut x: f64, settings: &Settings) -> f64 {
    #[checkpoint]
    for _ in 0..3 {
        x *= settings.rate();
    }
    x
}

impl Settings {
    fn rate(&self) -> f64 {
        self.rate
    }
}

fn main() {}
