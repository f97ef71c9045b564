use tangent::grad;

macro_rules! trace {
    ($matrix:expr) => {
        $matrix[0] + $matrix[3]
    };
}

#[grad]
fn f(matrix: [f64; 4]) -> f64 {
    trace!(matrix)
}

fn main() {}
