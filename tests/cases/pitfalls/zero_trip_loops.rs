//! kind: loops that run no times, alone and as the inner loop of a triangle
//! x: 1.5, -0.6, 0.8
//! value: -2.9717277199522947
//! gradient: -5.306810347704477, 1.207503571062058, 1.8026881520788989
//! hessian: -8.467731542508188, 3.8508492965851087, 2.4035842027718655, 3.8508492965851087, 11.74369083191229, -6.008960506929663, 2.4035842027718655, -6.008960506929663, 1.8026881520788989

use tangent::grad;

#[grad]
pub fn zero_trip_loops(x: &[f64]) -> f64 {
    let n = x.len();
    let mut kept = x[0] * x[1];
    for i in n..2 {
        kept = x[i] * 3.0;
    }
    while kept > 10.0 {
        kept *= 0.5;
    }
    for &v in &x[n..] {
        kept /= v;
    }
    let mut total = 0.0;
    for i in 0..n {
        let mut term = x[i].exp();
        for j in 0..i {
            term *= x[j];
        }
        total += term * kept;
    }
    total
}
