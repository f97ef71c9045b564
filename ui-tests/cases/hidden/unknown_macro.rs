use tangent::grad;

macro_rules! square {
    ($x:expr) => {{
        #[cfg(debug_assertions)]
        assert!($x >= 0.0);
        $x * $x
    }};
}

#[grad]
fn f(x: f64) -> f64 {
    square!(x)
}

fn main() {}
