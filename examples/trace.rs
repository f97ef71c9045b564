//! Records ln(x₁) + x₁x₂ − sin(x₂) at (2, 5), and prints its evaluation trace, value and gradient.
//!
//! For a picture: `cargo run --example trace -- --graph | dot -Tsvg > trace.svg`

use tangent::tape::Tape;

fn main() {
    let mut tape = Tape::new();
    tape.record(|inputs| {
        let (x1, x2) = (inputs.watch(2.0), inputs.watch(5.0));
        [x1.ln() + x1 * x2 - x2.sin()]
    });
    if std::env::args().any(|argument| argument == "--graph") {
        print!("{}", tape.graph(&[1.0]));
    } else {
        println!("{}", tape.trace(&[1.0]));
        println!("value     {:.3}", tape.values()[0]);
        println!("gradient  {:.3?}", tape.vjp(&[1.0]));
    }
}
