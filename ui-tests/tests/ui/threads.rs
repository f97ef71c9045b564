//! rayon's iterators.

use rayon::prelude::*;
use tangent::grad;

#[test]
fn parallel_reduce() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let squares: Vec<f64> = x.par_iter().map(|v| v * v).collect();
        squares.iter().copied().fold(0.0, f64::max)
    }
    assert_eq!(f::grad(&[1.0, -3.0, 2.0]), [0.0, -6.0, 0.0]);
}
