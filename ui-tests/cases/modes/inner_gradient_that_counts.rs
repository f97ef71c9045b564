use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use tangent::grad;

static CALLS: AtomicI32 = AtomicI32::new(0);

#[grad(order = 2)]
fn uses_its_count(x: f64) -> f64 {
    x.powi(CALLS.fetch_add(1, Relaxed))
}

#[grad(order = 2)]
fn reads_its_count(x: f64) -> f64 {
    CALLS.fetch_add(1, Relaxed);
    x.powi(CALLS.load(Relaxed))
}

#[grad(order = 2)]
fn advances_in_a_message(x: f64) -> f64 {
    let mut powers = 1..5;
    println!("skipping {:?}", powers.next());
    x.powi(powers.start)
}

#[grad]
fn first(x: f64) -> f64 {
    uses_its_count::grad(x)
}

#[grad]
fn second(x: f64) -> f64 {
    reads_its_count::grad(x)
}

#[grad]
fn third(x: f64) -> f64 {
    advances_in_a_message::grad(x)
}

fn main() {}
