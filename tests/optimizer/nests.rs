//! Sums that run ahead of their loops: as a matrix product, or with the loops interchanged.
//!
//! Each function is compared with its twin that is not tuned, at sizes on both sides of what counts as large.

#![allow(clippy::assign_op_pattern, reason = "that spelling is under test")]

use crate::support::assert_close;

macro_rules! twins {
    ($($mark:literal $applies:literal: fn $name:ident($x:ident, $n:ident) $body:block)*) => {$(
        mod $name {
            use tangent::grad;

            #[grad(wrt($x))]
            pub fn tuned($x: &[f64], $n: usize) -> f64 $body

            #[grad(wrt($x), tune = false)]
            pub fn as_written($x: &[f64], $n: usize) -> f64 $body

            #[test]
            fn agrees() {
                assert_eq!(tuned::EMITTED.contains($mark), $applies, "{}", tuned::EMITTED);
                for n in [1, 5, 17, 24] {
                    let (x, direction) = (super::numbers(2 * n * n, 0.0), super::numbers(2 * n * n, 1.0));
                    let ((value, gradient), (same, slope)) = (tuned::value_and_grad(&x, n), tuned::jvp(&x, n, &direction));
                    assert_eq!([value, same].map(f64::to_bits), [tuned(&x, n).to_bits(); 2]);
                    super::assert_close("grad", &gradient, &as_written::grad(&x, n), 1e-11);
                    super::assert_close("jvp", &[slope], &[as_written::jvp(&x, n, &direction).1], 1e-11);
                }
            }
        }
    )*};
}

fn numbers(len: usize, phase: f64) -> Vec<f64> {
    (0..len).map(|i| (1.7 * i as f64 + phase).sin()).collect()
}

twins! {
    "contract" true: fn by_index(x, n) {
        let (a, b) = x.split_at(n * n);
        let mut total = 0.0;
        for i in 0..n {
            for j in 0..n {
                let mut sum = 0.0;
                for k in 0..n {
                    sum = sum + a[i * n + k] * b[k * n + j];
                }
                total += (sum + j as f64).sin();
            }
        }
        total
    }

    "contract" true: fn rows_with_rows(x, n) {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b.exp()).sum::<f64>();
        let mut total = 0.0;
        for (i, a) in x.chunks_exact(n).enumerate() {
            for b in x[n..].chunks(n) {
                total += (dot(a, b) * i as f64).cos();
            }
        }
        total
    }

    "contract" true: fn rows_in_place(x, n) {
        let (a, mut c) = (&x[..n * n], x[n * n..].to_vec());
        for (a, c) in a.chunks(n).zip(c.chunks_mut(n)) {
            for (&factor, b) in a.iter().zip(x.chunks(n)) {
                for (c, b) in c.iter_mut().zip(b) {
                    *c -= factor * b;
                }
            }
        }
        c.iter().map(|c| c.sin()).sum()
    }

    "contract" true: fn outer_products(x, n) {
        let rows: Vec<Vec<f64>> = x.chunks(n).map(|row| row.to_vec()).collect();
        let mut gram = vec![vec![0.0_f64; n]; n];
        for row in &rows {
            for i in 0..n {
                for j in 0..n {
                    gram[i][j] += row[i] * row[j].abs();
                }
            }
        }
        gram.iter().flatten().map(|entry| entry.sin()).sum()
    }

    "contract" true: fn from_a_bias(x, n) {
        let mut total = 0.0;
        for i in 0..n {
            for j in 0..2 * n {
                let mut sum = x[j];
                for k in 0..n {
                    sum += (i * k) as f64 * x[j * n + k];
                }
                let mut other = x[i];
                for k in 0..n {
                    other += x[k * n + i] * x[j * n + k];
                }
                total += (sum * 0.01).sin() * other;
            }
        }
        total
    }

    "contract" true: fn ragged(x, n) {
        let mut total = 0.0;
        for i in 0..n {
            for j in 0..n {
                let mut sum = 0.0_f64;
                for k in 0..n - i * j / (n * n / 2 + 1) {
                    sum += x[i * n + k] * x[j * n + k];
                }
                total += sum.sin();
            }
        }
        total
    }

    "contract" false: fn overwritten_factor(x, n) {
        let mut a = x.to_vec();
        for i in 0..n {
            for j in 0..n {
                let mut sum = 0.0_f64;
                for k in 0..n {
                    sum += a[i * n + k] * a[k * n + j];
                }
                a[i * n + j] = (0.1 * sum).sin();
            }
        }
        a.iter().sum()
    }

    "contract" false: fn early_exit(x, n) {
        let mut total = 0.0;
        for i in 0..4 * n {
            if i == n {
                break;
            }
            for j in 0..n {
                let mut sum = 0.0_f64;
                for k in 0..n {
                    sum += x[i * n + k] * x[k * n + j];
                }
                total += sum.sin();
            }
        }
        total
    }

    "of_columns" true: fn column_sums(x, n) {
        let sums: Vec<f64> = (0..n).map(|j| (0..2 * n).map(|i| x[i * n + j].powi(2) * x[i]).sum()).collect();
        sums.iter().map(|sum| sum.sin()).sum()
    }

    "of_columns" false: fn row_sums(x, n) {
        let sums: Vec<f64> = (0..n).map(|i| (0..n).map(|j| x[i * n + j] * x[j]).sum()).collect();
        sums.iter().map(|sum| sum.sin()).sum()
    }
}

#[tangent::grad]
fn corner(x: &[f32], n: usize) -> f32 {
    let roots: Vec<f32> = x.iter().map(|x| x.sqrt()).collect();
    let mut c = vec![0.0; n * n];
    for i in 0..n {
        for j in 0..n {
            c[i * n + j] = (0..n).map(|k| roots[i * n + k] * roots[n * n + k * n + j]).sum();
        }
    }
    c[0]
}

/// The other rows and columns do not reach the result, so their infinite slopes and values must not show.
#[test]
fn a_product_keeps_the_edge_rules() {
    assert!(corner::EMITTED.contains("contract"));
    let n = 16;
    for far in [0.0, f32::INFINITY] {
        let is_used = |at: usize| at < n || at >= n * n && at.is_multiple_of(n);
        let x: Vec<f32> = (0..2 * n * n).map(|at| if is_used(at) { 4.0 } else { far }).collect();
        let expected: Vec<f32> = (0..2 * n * n).map(|at| if is_used(at) { 0.5 } else { 0.0 }).collect();
        assert_eq!(corner::grad(&x, n), expected);
        assert_eq!(corner::jvp(&x, n, &expected), (64.0, 8.0));
    }
}
