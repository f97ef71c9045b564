//! Elements that a loop reads while it writes others. Those that keep their values are read again, not recorded.

use crate::support::{differences, entry_points};
use tangent::grad;

const ORDER: usize = 5;

fn matrix(order: usize) -> Vec<f64> {
    let entry =
        |at: usize| (1.7 * at as f64).sin() + if at.is_multiple_of(order + 1) { order as f64 } else { 0.0 };
    (0..order * order).map(entry).collect()
}

/// One test for each function of a square matrix: its gradient, and by what power of the order its tape grows.
macro_rules! tapes {
    ($($name:ident: $power:literal,)*) => {
        mod tape {$(
            #[test]
            fn $name() {
                for x in [1, 2, 7].map(super::matrix) {
                    super::entry_points!(super::$name).check(&x, &super::differences(super::$name, &x), 1e-7);
                }
                let bytes = |order| super::$name::forward(&super::matrix(order)).1.size_in_bytes() as f64;
                assert_eq!((bytes(96) / bytes(48)).log2().round(), f64::from($power));
            }
        )*}
    };
}

#[grad]
fn cholesky(a: &[f64], n: usize) -> Vec<f64> {
    let mut l = vec![0.0; n * n];
    for i in 0..n {
        for j in 0..=i {
            let rest = a[i * n + j] - (0..j).map(|k| l[i * n + k] * l[j * n + k]).sum::<f64>();
            l[i * n + j] = if i == j { (rest + 1.0).sqrt() } else { rest / l[j * n + j] };
        }
    }
    l
}

#[grad]
fn by_rows(x: &[f64]) -> f64 {
    cholesky(x, x.len().isqrt()).iter().sum()
}

#[grad]
fn by_columns(x: &[f64]) -> f64 {
    let n = x.len().isqrt();
    let mut l = vec![vec![0.0; n]; n];
    for j in 0..n {
        l[j][j] = (x[j * n + j] + 1.0 - (0..j).map(|k| l[j][k] * l[j][k]).sum::<f64>()).sqrt();
        for i in j + 1..n {
            l[i][j] = (x[i * n + j] - (0..j).map(|k| l[i][k] * l[j][k]).sum::<f64>()) / l[j][j];
        }
    }
    l[n - 1].iter().sum()
}

/// A swap may bring any row back, as far as the indexes show. Only the pivot row is sure to stay during its own step.
#[grad]
fn with_swaps(x: &[f64]) -> f64 {
    let (mut a, n) = (x.to_vec(), x.len().isqrt());
    for k in 0..n {
        for j in 0..n {
            a.swap(k / 2 * n + j, k / 3 * n + j);
        }
        for i in k + 1..n {
            let factor = a[i * n + k] / (1.0 + a[k * n + k].powi(2));
            for j in k + 1..n {
                a[i * n + j] -= factor * a[k * n + j];
            }
        }
    }
    a.iter().map(|it| it.sin()).sum()
}

/// The pivot row is one of those that change.
#[grad]
fn from_the_pivot_on(x: &[f64]) -> f64 {
    let (mut a, n) = (x.to_vec(), x.len().isqrt());
    for k in 0..n {
        for i in k..n {
            let factor = 0.1 * a[i * n + k].cos();
            for j in k..n {
                a[i * n + j] -= factor * a[k * n + j];
            }
        }
    }
    a.iter().sum()
}

/// The pivot row is one longer than the stride, so the next row overwrites its end.
#[grad]
fn with_rows_that_overlap(x: &[f64]) -> f64 {
    let n = x.len().isqrt();
    let mut a: Vec<f64> = [x, &[0.5]].concat();
    for k in 0..n {
        for i in k + 1..n {
            let factor = 0.1 * a[i * n + k].cos();
            for j in 0..=n {
                a[i * n + j] -= factor * a[k * n + j];
            }
        }
    }
    a.iter().sum()
}

tapes! {
    by_rows: 2,
    by_columns: 2,
    with_swaps: 2,
    from_the_pivot_on: 3,
    with_rows_that_overlap: 3,
}

#[grad]
fn growing(x: &[f64]) -> f64 {
    let mut series = vec![1.0];
    for n in 1..x.len() {
        let next = (0..n).map(|j| series[j] * series[n - 1 - j] * x[0]).sum::<f64>();
        series.push(next);
    }
    series[x.len() / 2]
}

#[grad]
fn downward(x: &[f64]) -> f64 {
    let mut solution = vec![0.0; ORDER];
    for i in (0..ORDER).rev() {
        solution[i] = x[i] - (i + 1..ORDER).map(|j| x[j - i] * solution[j]).sum::<f64>();
    }
    solution[0]
}

#[grad]
fn upward_over_later_ones(x: &[f64]) -> f64 {
    let mut solution = x.to_vec();
    for i in 0..ORDER {
        solution[i] = x[i] - (i + 1..ORDER).map(|j| x[j - i] * solution[j]).sum::<f64>();
    }
    solution[0] * solution[1]
}

#[grad]
fn in_several_sweeps(x: &[f64]) -> f64 {
    let mut solution = x.to_vec();
    for _ in 0..2 {
        for i in 1..ORDER {
            solution[i] += x[i] * solution[i - 1];
        }
    }
    solution[ORDER - 1]
}

#[grad]
fn with_an_offset_that_changes(x: &[f64]) -> f64 {
    let (mut values, mut offset) = (x.to_vec(), 2);
    for i in 0..3 {
        values[offset + i + 1] = x[i] * values[offset + i];
        offset -= offset.min(2);
    }
    values[1] * values[2] * values[3]
}

#[grad]
fn given_away_on_one_side(x: &[f64]) -> f64 {
    let mut values = x.to_vec();
    if x[0] > 0.0 {
        return std::convert::identity(tangent::constant(values))[0].signum() * x[1];
    }
    for i in 1..ORDER {
        values[i] = x[i] * values[i - 1];
    }
    values[ORDER - 1]
}

#[grad]
fn filled_again_after_a_move(x: &[f64]) -> f64 {
    let mut values = x.to_vec();
    for i in 1..ORDER {
        values[i] = x[i] * values[i - 1];
    }
    let earlier = values;
    values = x[1..].to_vec();
    values[0] * earlier[ORDER - 1]
}

check!("rt::Stack" applies: upward_over_later_ones in_several_sweeps with_an_offset_that_changes
    given_away_on_one_side filled_again_after_a_move; stays_out: downward;);

#[test]
fn a_vector_that_only_grows_is_not_recorded() {
    let bytes = |len| growing::forward(&vec![0.1; len]).1.size_in_bytes();
    assert!(bytes(400) < 3 * bytes(200), "{} and {}", bytes(200), bytes(400));
    let x = matrix(3);
    entry_points!(growing).check(&x, &differences(growing, &x), 1e-7);
}
