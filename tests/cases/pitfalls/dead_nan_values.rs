//! kind: values with an infinite or NaN derivative that are unused, overwritten or not chosen
//! x: 0.0, 2.5, -1.5
//! value: 3.557562367689427
//! gradient: -1.5, 0.7115124735378854, -4.743416490252569
//! hessian: 0.0, 0.0, 1.0, 0.0, -0.14230249470757703, -0.9486832980505138, 1.0, -0.9486832980505138, 3.1622776601683795
//! smooth: no

use tangent::grad;

#[grad]
pub fn dead_nan_values(x: &[f64]) -> f64 {
    let _unused = x[1].acos();
    let mut v = vec![0.0; 3];
    for i in 0..3 {
        v[i] = x[i].sqrt();
    }
    v[0] = x[0] * x[2];
    let ratio = x[1] / x[0];
    let entropy = x[0] * x[0].ln();
    let chosen = if x[0] > 0.5 { ratio + entropy } else { x[2] * x[2] };
    v[0] + v[1] * chosen
}
