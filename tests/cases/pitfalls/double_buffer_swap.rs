//! kind: two buffers exchanged by `mem::swap` an odd number of times, one of them constant at first
//! x: 0.3, 1.1, -0.6, 0.8
//! value: 1.4426637649000003
//! gradient: -0.2593300299999998, 2.4403761960000003, 2.023814495, 2.813648088
//! hessian: -0.3071795, 0.8906906000000001, 2.4881390000000003, 0.388942, 0.8906906000000001, 2.1171968800000003, 1.6993811, 5.442238320000001, 2.4881390000000003, 1.6993811, 0.556331125, 2.9126139999999996, 0.388942, 5.442238320000001, 2.9126139999999996, 3.3805890499999993

use tangent::grad;

#[grad]
pub fn double_buffer_swap(x: &[f64]) -> f64 {
    let n = x.len();
    let mut current = x.to_vec();
    let mut next = vec![0.25; n];
    for _ in 0..3 {
        // The last element is never written, so it alternates between the two buffers' first values.
        for i in 0..n - 1 {
            next[i] = current[i] + 0.5 * current[i + 1] * current[(i + n - 1) % n];
        }
        std::mem::swap(&mut current, &mut next);
    }
    current[0] * current[2] + next[1] * next[3] + current[3]
}
