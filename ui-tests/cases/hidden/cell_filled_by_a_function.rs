use tangent::grad;

use std::cell::Cell;

fn keep(cell: &Cell<f64>, value: f64) -> bool {
    cell.replace(value) < value
}

#[grad]
fn f(x: f64) -> f64 {
    let best = Cell::new(0.0);
    if keep(&best, x) { best.get() } else { 0.0 }
}

fn main() {}
