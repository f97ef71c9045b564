//! kind: a callee that returns before its loops, from inside them, or after them
//! x: 0.9, 1.2, 0.7
//! value: 3.207233254646333
//! gradient: 5.871511270233684, 6.149270680775997, 0.66572140953355
//! hessian: 4.993381409967636, 3.609996334031301, 1.2210241680335214, 3.609996334031301, 5.102474373059691, 1.7823386182616217, 1.2210241680335214, 1.7823386182616217, 0.01204429417113263

use tangent::grad;

#[grad]
fn climb(x: &[f64], limit: f64) -> f64 {
    let mut h = x[0] * x[1];
    if limit < 0.0 {
        return h * limit;
    }
    for i in 0..x.len() {
        for j in 0..=i {
            h += x[i] * x[j];
            if h > limit {
                return h.ln() * x[j];
            }
            h *= x[0];
        }
    }
    for k in 0..x.len() {
        h = h.sqrt() + x[k];
    }
    h
}

#[grad]
pub fn return_from_inner_loop(x: &[f64]) -> f64 {
    climb(x, -x[2]) + climb(x, 3.0) * climb(x, 100.0)
}
