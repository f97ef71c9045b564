use tangent::grad;

#[grad]
mod model;

fn main() {}
