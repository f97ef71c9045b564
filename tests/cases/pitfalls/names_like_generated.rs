//! kind: the program's own variables have the names that generated code would like to use
//! x: 0.6, -1.4, 0.9
//! value: -0.10405079262449807
//! gradient: 2.373212555685239, -1.062664515733835, -1.9427266624078543
//! hessian: 6.001187001765654, -3.2612627381555956, 2.4516492393987144, -3.2612627381555956, 0.15140222955692284, -1.9392648062728404, 2.4516492393987144, -1.9392648062728404, -7.087806066141321

use tangent::grad;

#[grad]
fn mix(d: f64, d_d: f64, seed: f64, tape: f64) -> f64 {
    d * d_d + seed.sin() * tape
}

#[grad]
pub fn names_like_generated(x: &[f64]) -> f64 {
    let d_x = x[0] * x[1];
    let dx = d_x + x[2];
    let mut stack = vec![dx, d_x];
    let mut d_stack = 1.0;
    let (t0, t1, _t0) = (x[0].exp(), x[1] * dx, x[2] * x[2]);
    for i in 0..2 {
        let d_i = stack[i] * t0;
        let cond = d_i > -1.0;
        if cond {
            d_stack *= d_i;
        }
        stack[i] = mix(d_i, t1, _t0, d_stack);
    }
    let (value, tangent, d_value) = (stack[0], stack[1], d_stack);
    let result = value * tangent;
    let d_result = result + d_value;
    d_result * d_x
}
