//! Each source, adaptor and consumer.

use crate::support::entry_points;
use crate::{check, probe};
use rayon::prelude::*;
use std::collections::BTreeMap;
use tangent::grad;

crate::in_parallel! {
    fn map_and_sum(x) {
        x.par_iter().map(|&v| probe(v * x[0]).sin()).sum::<f64>().powi(2)
    }

    fn range(x) {
        (1..x.len()).into_par_iter().map(|i| probe(x[i] - x[i - 1] * x[i - 1]).exp()).sum()
    }

    fn zip_and_enumerate(x) {
        let weights: Vec<f64> = (0..100).map(|k| f64::from(k).cos()).collect();
        let pairs = x[1..].par_iter().zip(x).zip(&weights).enumerate().with_min_len(2);
        let first: f64 = pairs.map(|(i, ((a, b), w))| a * b * w * i as f64).sum();
        x.par_iter().zip(&weights).enumerate().map(|(i, (a, w))| probe(a * w + i as f64).sin() * first).sum()
    }

    fn chunks_and_windows(x) {
        let rows: f64 = x.par_chunks(3).map(|row| probe(row.iter().product()).tanh()).sum();
        rows * x.par_windows(2).map(|pair| probe(pair[0] / (2.0 + pair[1]))).sum::<f64>()
    }

    fn filter(x) {
        x.par_iter().copied().filter(|v| *v > 0.0).map(|v| probe(v).sqrt()).sum()
    }

    fn collect(x) {
        let y: Vec<f64> = (2..x.len()).into_par_iter().map(|i| probe(x[i] * x[1]).sin()).collect();
        y.iter().enumerate().map(|(i, y)| y * y * i as f64).sum()
    }

    fn collect_rows(x) {
        let rows: Vec<Vec<f64>> = x.par_iter().map(|a| x.iter().map(|b| probe(a * b)).collect()).collect();
        rows.par_iter().enumerate().map(|(i, row)| probe(row[i / 2].sin())).sum()
    }

    fn collect_two_sources(x) {
        let y: Vec<f64> = x.par_iter().map(|v| probe(v * v)).chain(x.par_iter().map(|v| v.sin())).collect();
        y.iter().enumerate().map(|(i, y)| y * i as f64).sum()
    }

    fn unzip(x) {
        let (sines, squares): (Vec<f64>, Vec<f64>) = x.par_iter().map(|&v| (probe(v).sin(), v * v)).unzip();
        sines.iter().zip(squares.iter().rev()).map(|(a, b)| a * b).sum()
    }

    fn for_each(x) {
        let mut y = x.to_vec();
        for _ in 0..3 {
            let scale = y[1];
            y.par_iter_mut().zip(x).for_each(|(y, v)| *y = probe(*y * scale + v).sin());
        }
        y.iter().enumerate().map(|(i, y)| y * i as f64).sum()
    }

    fn for_each_chunk(x) {
        let mut y = x.to_vec();
        y[1..].par_chunks_mut(2).enumerate().for_each(|(i, row)| {
            for j in 0..row.len() {
                row[j] *= probe(row[0] + x[i]).cos();
            }
        });
        y.iter().enumerate().map(|(i, y)| y * i as f64).sum()
    }

    fn nested(x) {
        x.par_iter().map(|a| x.par_iter().map(|b| probe(a - b).cos()).sum::<f64>().powi(2)).sum()
    }

    fn branches_and_early_returns(x) {
        x.par_iter()
            .map(|&v| {
                let (mut y, mut steps) = (probe(v), 0);
                if v < -0.5 {
                    return y * x[0];
                }
                while steps < 3 && y < 1.4 {
                    y += y.cos() * x[0];
                    steps += 1;
                }
                y
            })
            .sum()
    }
}

#[test]
fn those_that_run_on_one_thread() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let positive: Vec<f64> = x.par_iter().filter(|v| **v > 0.0).map(|v| v.ln()).collect();
        let product: f64 = x.par_iter().rev().map(|v| 1.0 + 0.1 * v).product();
        let rows: Vec<Vec<f64>> = x.chunks(2).map(|row| row.to_vec()).collect();
        let firsts: f64 = rows.into_par_iter().map(|row| row[0] * row[0]).sum();
        let count = x.par_iter().filter(|v| **v < 0.0).count();
        let by_index = x.par_iter().enumerate().map(|(i, v)| (i, v * v)).collect::<BTreeMap<usize, f64>>();
        by_index[&2] + positive[1] * product + firsts * count as f64
    }
    check(entry_points!(f));
}

#[test]
fn no_items() {
    #[grad]
    fn f(x: &[f64], a: f64) -> f64 {
        let y: Vec<f64> = x.par_iter().map(|v| v * a).collect();
        a + y.par_iter().map(|v| v.exp()).sum::<f64>()
    }
    assert_eq!(f::grad(&[], 2.0), (vec![], 1.0));
}

#[test]
fn other_modes() {
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let y: Vec<f64> = x.par_iter().map(|v| v * v).collect();
        y.par_iter().zip(x).map(|(y, v)| y * v).sum()
    }
    assert_eq!(f::jvp(&[1.0, 2.0], &[1.0, 0.5]), (9.0, 9.0));
    assert_eq!(f::hvp(&[1.0, 2.0], &[1.0, 0.5]), [6.0, 6.0]);
}
