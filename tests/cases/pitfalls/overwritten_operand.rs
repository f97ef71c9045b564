//! kind: scalars overwritten while earlier products still need their old values
//! x: 0.7, -1.3, 0.4
//! value: 2.709844653880272
//! gradient: 3.4467749333446296, -3.097382218417817, 2.967367136048259
//! hessian: 0.0, -4.189173970621355, 2.1169373333615735, -4.189173970621355, 1.7227424956847113, -4.655856643501713, 2.1169373333615735, -4.655856643501713, 3.7137775067378946

use tangent::grad;

#[grad]
pub fn overwritten_operand(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut b = x[1];
    let p = a * b;
    a = b.sin() * x[2];
    b *= b;
    let q = a * b;
    a = a * a - p;
    b = 2.0;
    p * q + a * b
}
