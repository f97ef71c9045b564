//! kind: temporaries declared or zeroed inside a loop, whose derivatives must not leak between passes
//! x: 0.5, -0.9, 1.3
//! value: -2.0711875000000006
//! gradient: -2.6217000000000033, 8.444375, -6.068125000000001
//! hessian: -9.337600000000005, 18.998, -11.847000000000001, 18.998, -3.375, 11.131250000000001, -11.847000000000001, 11.131250000000001, -12.787500000000001

use tangent::grad;

#[grad]
pub fn scratch_reset_each_pass(x: &[f64]) -> f64 {
    let mut scratch = [0.0; 2];
    let mut total = 0.0;
    for i in 0..x.len() {
        scratch.fill(0.0);
        let mut local = x[i];
        let mut row = vec![x[0]; i + 1];
        for j in 0..=i {
            scratch[j % 2] += x[j] * local;
            row[j] *= scratch[0];
            local += row[j];
        }
        total += local + scratch[0] * scratch[1] + row[0];
    }
    total
}
