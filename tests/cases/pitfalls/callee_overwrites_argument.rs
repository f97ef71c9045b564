//! kind: callees that overwrite a `&mut` argument whose old value the caller has already used
//! x: 0.5, -0.8, 1.1
//! value: -0.15417682499999977
//! gradient: -3.197882050000001, 2.4884615937500008, 2.498720000000001
//! hessian: -2.462325800000001, 4.4553980625000005, -9.380374000000003, 4.4553980625000005, 2.3063356250000004, 9.670865000000003, -9.380374000000003, 9.670865000000003, 17.84154500000001

use tangent::grad;

#[grad]
fn fold_in(v: &mut [f64], carry: &mut f64) {
    for i in 0..v.len() {
        let old = v[i];
        if old > 0.0 {
            v[i] = old * old + *carry;
        } else {
            v[i] = 0.25;
        }
        *carry *= old;
    }
}

#[grad]
pub fn callee_overwrites_argument(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut carry = x[2];
    let mut total = 0.0;
    for _ in 0..2 {
        total += v[0] * v[1] * carry;
        fold_in(&mut v, &mut carry);
    }
    total + v[0] * v[2] + carry
}
