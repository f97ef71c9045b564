//! kind: a `&mut` that points at one of several places, chosen at run time and pointed elsewhere later
//! x: 0.9, -0.7, 1.3, -0.2
//! value: 1.7430980004000003
//! gradient: 3.9131670240000007, -2.370993426, 1.301810616, -0.6455918519999999
//! hessian: 9.724834080000004, -5.322760560000001, 3.47361696, -1.4493211199999998, -5.322760560000001, 5.112300960000001, -2.89361604, 3.8669968800000003, 3.47361696, -2.89361604, 0.25947432, -0.48215207999999987, -1.4493211199999998, 3.8669968800000003, -0.48215207999999987, 0.0

use tangent::grad;

#[grad]
pub fn conditional_mut_reference(x: &[f64]) -> f64 {
    let mut gains = x[0];
    let mut losses = 1.0;
    let mut bins = [x[1], x[2]];
    for i in 0..x.len() {
        let mut target = if x[i] > 0.0 { &mut gains } else { &mut losses };
        *target = *target * x[i] + 0.5;
        let carried = *target;
        if i >= 1 {
            target = &mut bins[i % 2];
        }
        *target *= carried;
    }
    gains * losses + bins[0] * bins[1]
}
