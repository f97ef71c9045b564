//! kind: variables that trade places by tuple assignment on every pass of a loop
//! x: 0.6, -0.9, 1.2
//! value: 0.16549608928340992
//! gradient: -0.7676776880307996, -1.8255726039572835, -0.9954244324696369
//! hessian: -0.0797643174831586, -2.2096930139524034, -1.8663248717934167, -2.2096930139524034, 1.423797185373278, 1.0679279936007555, -1.8663248717934167, 1.0679279936007555, 0.5083785556859186

use tangent::grad;

#[grad]
pub fn rotate_three_in_loop(x: &[f64]) -> f64 {
    let (mut a, mut b, mut c) = (x[0], x[1], x[2]);
    for _ in 0..4 {
        c = c * a + b.sin();
        (a, b, c) = (b, c, a);
    }
    for _ in 0..3 {
        (a, b) = (b, a);
    }
    a + 2.0 * b * c
}
