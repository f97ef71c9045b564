//! kind: quotients whose divisor overflows or underflows when squared, though the derivative is ordinary
//! x: 1.3, 0.7, -2.1
//! value: -0.23443223443223438
//! gradient: 2.6711749788672865, -2.653061224489796, 0.5424733996162567
//! hessian: -1.9116977696859352, -2.0408163265306123, -0.5917159763313609, -2.0408163265306123, 7.580174927113704, 0.0, -0.5917159763313609, 0.0, -0.215959399632869

use tangent::grad;

#[grad]
pub fn quotient_of_huge_values(x: &[f64]) -> f64 {
    let huge = (x[0] * 1e170) / (x[1] * 1e170);
    let tiny = (x[2] * 1e-170) / (x[0] * 1e-170);
    let mut in_place = 1e170;
    in_place /= x[2] * 1e170;
    huge + tiny + in_place
}
