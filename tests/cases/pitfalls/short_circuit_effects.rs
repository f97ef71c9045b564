//! kind: the right side of `&&` and `||` assigns to a varying value, and runs only sometimes
//! x: 0.7, -0.5, 1.3
//! value: 10.718089668096706
//! gradient: 11.647794666788315, 4.595809467501894, 20.98378367217058
//! hessian: 23.26450666684045, 3.2199999999999998, 20.828216093777424, 3.2199999999999998, 0.0, 3.3801121538829006, 20.828216093777424, 3.3801121538829006, 10.121004725530783

use tangent::grad;

#[grad]
pub fn short_circuit_effects(x: &[f64]) -> f64 {
    let mut s = x[0];
    let mut total = 0.0;
    for i in 0..x.len() {
        if x[i] > 0.0 && {
            s *= x[i];
            s > 0.6
        } {
            total += s * s;
        }
        if x[i] > 1.0 || {
            s += x[2].sin();
            s < 1.5
        } {
            total += s * x[1];
        }
    }
    total + s
}
