//! kind: a chain of variables that start as constants, the last of which varies only from the third pass
//! x: 0.8, -1.3
//! value: 1.6596552078944975
//! gradient: -10.851164240574729, 35.719376320074076
//! hessian: 53.407100987599115, -78.56856861025176, -78.56856861025176, 279.6715972869416

use tangent::grad;

#[grad]
pub fn active_from_third_pass(x: &[f64]) -> f64 {
    let mut near: f64 = 0.5;
    let mut middle: f64 = 1.5;
    let mut far: f64 = 2.0;
    let mut product = 1.0;
    for _ in 0..5 {
        product *= far;
        far = middle.sin() + 1.0;
        middle = near * near;
        near = near * x[0] + x[1];
    }
    product
}
