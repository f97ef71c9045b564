//! kind: a `Vec` that is moved, consumed or dropped while the derivative still needs its elements
//! x: 0.5, -1.2, 0.8
//! value: -0.1363303477340987
//! gradient: -0.30705326284690226, -0.527331627168484, 1.9246643408788806
//! hessian: -1.235977590263114, -0.5717141109409525, 3.093144525446432, -0.5717141109409525, 3.922143202745306, -7.183340609826307, 3.093144525446432, -7.183340609826307, 2.7703264797586447

use tangent::grad;

#[grad]
fn square_all(mut v: Vec<f64>) -> Vec<f64> {
    for e in v.iter_mut() {
        *e = *e * *e;
    }
    v
}

#[grad]
pub fn moved_vec_still_needed(x: &[f64]) -> f64 {
    let first: Vec<f64> = x.iter().map(|v| v + x[0].cos()).collect();
    let early = first[0] * first[1];
    let mut second = first;
    second[1] *= second[2];
    second = square_all(second);
    let spare = second.clone();
    let middle = spare[0] * spare[1];
    drop(spare);
    let late: f64 = second.into_iter().map(|v| v.sin() * early).sum();
    middle + late
}
