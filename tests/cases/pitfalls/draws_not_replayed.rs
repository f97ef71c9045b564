//! kind: random draws that choose weights, branches and indices, and cannot be drawn a second time
//! x: 0.9, -0.4, 1.2
//! value: 18.283514007565167
//! gradient: 2.2065658123231677, 21.37663370868037, 0.7794592039351568
//! hessian: -0.7370855128988751, 9.533324929084648, -0.09662120953205847, 9.533324929084648, -1.6186985407661574, 2.3105872555098097, -0.09662120953205847, 2.3105872555098097, -0.03413099697480504

use tangent::grad;

#[grad]
pub fn draws_not_replayed(x: &[f64]) -> f64 {
    let mut state: u64 = 2024;
    let mut s = x[0];
    for _ in 0..8 {
        state = (state * 48271 + 11) % 2147483647;
        let u = state as f64 / 2147483647.0;
        if u < 0.5 {
            state = (state * 48271 + 11) % 2147483647;
            s += u * x[(state % 3) as usize];
        } else {
            s = s * u + (s * x[1]).cos();
        }
    }
    s * (state % 7 + 1) as f64
}
