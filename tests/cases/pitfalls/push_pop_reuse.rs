//! kind: a `Vec` that grows and shrinks, so that one position holds several values in turn
//! x: 0.7, 1.2, -0.5, 0.9
//! value: 2.7172768289271354
//! gradient: 10.943482115465725, 2.1972261918161027, 0.5376443215347245, -0.9707349847425598
//! hessian: 23.76879245725414, 7.454720137836435, 0.7181977240797826, -1.8653416064181056, 7.454720137836435, -0.9176980406739308, 0.0, 0.0, 0.7181977240797826, 0.0, 8.758628182101068, 0.6343123471609557, -1.8653416064181056, 0.0, 0.6343123471609557, 0.23784462128402875

use tangent::grad;

#[grad]
pub fn push_pop_reuse(x: &[f64]) -> f64 {
    let mut pile: Vec<f64> = Vec::new();
    let mut total = 0.0;
    for i in 0..x.len() {
        pile.push(x[i] * x[0]);
        pile.push(1.5);
        pile.push(x[i].cos());
        while pile.len() > 2 {
            let top = pile[pile.len() - 1];
            pile.pop();
            let last = pile.len() - 1;
            pile[last] = pile[last] * top + x[i];
        }
        total += pile[0] * pile[1];
        if i == 1 {
            pile.clear();
        }
    }
    total
}
