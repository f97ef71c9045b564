//! kind: an index variable, and a table of indices, changed after the element was read or written
//! x: 0.5, -1.2, 0.9, 1.4
//! value: -4.897682846771849
//! gradient: -6.506509353088008, 7.188297650687035, -1.4223313480450357, 1.6627340101451002
//! hessian: 1.9530994453744919, 10.541514555474834, 0.20293732348848637, 4.296188071561283, 10.541514555474834, 3.7652510453558543, 3.632728811701661, 4.2736208678428245, 0.20293732348848637, 3.632728811701661, 0.13339623051691007, 2.0691437627055382, 4.296188071561283, 4.2736208678428245, 2.0691437627055382, 3.1501893913011854

use tangent::grad;

#[grad]
pub fn index_moves_after_use(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut next = [2, 3, 1, 0];
    let mut k = 0;
    let mut total = 0.0;
    for step in 0..6 {
        total += v[k] * x[(2 * k + 1) % 4];
        v[next[k]] = v[k].sin() + v[next[k]] * 0.5;
        let old = k;
        k = next[k];
        next[old] = (next[old] + step) % 4;
    }
    total * v[k]
}
