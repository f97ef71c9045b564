//! Loops whose inner sums are computed several at a time.

use std::cell::RefCell;
use tangent::grad;

#[grad(tune = false)]
fn rows_of_a_matrix(x: &[f64]) -> f64 {
    let (width, mut total) = (x.len() / 2, 0.0);
    for i in 1..x.len() - width {
        let row = &x[i..i + width];
        let mut score = 0.5 * x[i];
        for j in 0..width {
            score += row[j] * x[j];
        }
        total += score.sin();
    }
    total
}

#[grad(tune = false)]
fn two_sums_stored(x: &[f64]) -> f64 {
    let mut out = vec![0.0; x.len()];
    for i in 0..x.len() {
        let mut plain = 0.0;
        let mut weighted = 0.0;
        for j in 0..x.len() {
            plain += x[j];
            weighted -= x[j] * x[i];
        }
        out[i] = plain * weighted;
    }
    out[0] + out[3] * out[5]
}

#[grad(tune = false)]
fn chunks_with_a_short_last_one(x: &[f64]) -> f64 {
    x.chunks(2).map(|row| row.iter().zip(x).map(|(a, b)| a * b).sum::<f64>().sin()).sum()
}

#[grad(tune = false)]
fn reads_what_earlier_iterations_wrote(x: &[f64]) -> f64 {
    let mut y = x.to_vec();
    for i in 0..x.len() {
        let mut sum = 0.0;
        for j in 0..x.len() {
            sum += y[j];
        }
        y[i] = 0.125 * sum;
    }
    y[4]
}

#[grad(tune = false)]
fn triangle(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        let mut sum = 0.0;
        for j in 0..i {
            sum += x[j];
        }
        total += sum.sin();
    }
    total
}

#[grad(tune = false)]
fn stops_before_a_row_that_is_out_of_range(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        if i == 2 {
            break;
        }
        let mut sum = 0.0;
        for j in 0..x.len() - 1 {
            sum += x[i + j];
        }
        total += sum.sin();
    }
    total
}

#[grad(tune = false)]
fn sum_carried_between_rows(x: &[f64]) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for i in 0..x.len() {
        for j in 0..x.len() {
            sum += 0.125 * x[i] * x[j];
        }
        total += sum.sin();
    }
    total
}

#[grad(tune = false)]
fn sum_of_calls(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        let mut score = 0.0_f64;
        for j in 0..x.len() {
            score += (x[i] * x[j]).exp();
        }
        total += score.sin();
    }
    total
}

#[test]
fn forward_mode_interleaves_only_cheap_sums() {
    assert!(rows_of_a_matrix::JVP_EMITTED.contains("rt::JammedSums"), "{}", rows_of_a_matrix::JVP_EMITTED);
    assert!(!sum_of_calls::JVP_EMITTED.contains("rt::JammedSums"), "{}", sum_of_calls::JVP_EMITTED);
}

check! {
    "rt::JammedSums"
    applies: rows_of_a_matrix two_sums_stored chunks_with_a_short_last_one;
    stays_out: reads_what_earlier_iterations_wrote triangle stops_before_a_row_that_is_out_of_range
        sum_carried_between_rows sum_of_calls;
}

struct Data {
    labels: Vec<f64>,
}

#[test]
fn a_zipped_iterator_still_ends_the_loop() {
    #[grad(wrt(x))]
    fn loss(x: &[f64], width: usize, data: &Data) -> f64 {
        let mut total = 0.0;
        for (i, label) in (0..100).zip(&data.labels) {
            let mut sum = 0.0;
            for j in 0..width {
                sum += x[i + j];
            }
            total += sum * label;
        }
        total
    }
    let data = Data { labels: vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0] };
    assert_eq!(loss::value_and_grad(&[1.0; 7], 2, &data), (42.0, vec![1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 6.0]));
}

#[test]
fn a_loop_with_effects_is_left_alone() {
    #[grad(wrt(x))]
    fn logged(x: &[f64], log: &RefCell<Vec<usize>>) -> f64 {
        let mut total = 0.0;
        for i in 0..x.len() {
            let mut sum = 0.0;
            for j in 0..x.len() {
                sum += x[i + j];
            }
            log.borrow_mut().push(i);
            total += sum.sin();
        }
        total
    }
    assert!(!logged::EMITTED.contains("rt::JammedSums"), "{}", logged::EMITTED);
}
