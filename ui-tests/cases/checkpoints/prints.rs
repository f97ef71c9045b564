use tangent::grad;

#[grad]
fn f(mut x: f64) -> f64 {
    #[checkpoint]
    for step in 0..3 {
        std::io::Write::write_all(&mut std::io::stdout(), &[b'0' + step]).unwrap();
        x *= x;
    }
    x
}

fn main() {}
