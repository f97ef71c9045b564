//! Values that reach the result on some paths only, and ways of leaving a loop or a closure.
#![allow(clippy::eq_op, clippy::never_loop)]

use crate::mixing::{digest, stir};
use tangent::grad;

#[grad]
fn dead_in_callee(x: &[f64]) -> f64 {
    #[grad]
    fn both(v: f64) -> (f64, f64) {
        (v * v, (v - v).sqrt())
    }
    #[grad]
    fn bad(v: f64) -> f64 {
        (v - v).sqrt()
    }
    let _u = bad(x[1]);
    both(x[0]).0 + bad(x[2]).max(1.0)
}

#[grad]
fn dead_by_loop(x: &[f64]) -> f64 {
    let mut a = (x[0] - x[0]).sqrt();
    for i in 0..2 {
        a = if i == 0 { (a + x[1] - x[1]).sqrt() } else { x[2] * x[2] };
    }
    a
}

#[grad]
fn dead_by_return(x: &[f64]) -> f64 {
    let mut a = 0.0;
    for v in x {
        a += (v - v).sqrt();
        if *v > 1.5 {
            return v * v;
        }
    }
    a
}

#[grad]
fn dead_in_condition(x: &[f64]) -> f64 {
    let r = (x[0] - x[0]).sqrt();
    let m = x[1] / (x[2] - x[2]);
    if r < 1.0 && m.is_infinite() { x[3] * x[4] } else { r + m }
}

#[grad]
fn dead_while(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut err = 1.0;
    let mut n = 0;
    while err >= 0.0 && n < 3 {
        let next = a.cos();
        err = ((next - next) * a).sqrt();
        a = next;
        n += 1;
    }
    a
}

#[grad]
fn two_loops_share_closure(x: &[f64]) -> f64 {
    let mut t = 0.0;
    let mut f = |i: usize| {
        t += x[i];
        if t > 1.0 {
            return t * t;
        }
        t.sin()
    };
    let a: f64 = (0..3).map(&mut f).sum();
    let b = f(4);
    a * b * t
}

#[grad]
fn apply_n(n: usize, f: &mut dyn FnMut(f64) -> Option<f64>, mut v: f64) -> f64 {
    for _ in 0..n {
        match f(v) {
            Some(w) => v = w,
            None => break,
        }
    }
    v
}

#[grad]
fn closure_with_exits(x: &[f64]) -> f64 {
    let mut c = 0;
    let mut t = 0.0;
    for k in 0..2 {
        t += apply_n(
            4,
            &mut |v| {
                c += 1;
                for w in &x[..2] {
                    if *w > 1.0 {
                        return Some(v * w);
                    }
                }
                if c == 3 {
                    return None;
                }
                Some((v * x[k]).sin())
            },
            x[5],
        );
    }
    t
}

#[grad]
fn rec(f: &dyn Fn(f64) -> f64, a: f64, b: f64, d: u32) -> f64 {
    let m = 0.5 * (a + b);
    if d == 0 { (b - a) * f(m) } else { rec(f, a, m, d - 1) + rec(f, m, b, d - 1) }
}

#[grad]
fn recursive_quadrature(x: &[f64]) -> f64 {
    rec(&|t| (t * x[0]).sin(), x[1], x[2], 2)
}

#[grad]
fn labelled_block(x: &[f64]) -> f64 {
    let mut t = 0.0;
    'a: for i in 0..3 {
        let v = 'b: {
            for j in 0..3 {
                if x[i + j] < 0.0 {
                    break 'b x[j] * t;
                }
                if x[j] > 1.5 {
                    continue 'a;
                }
                t += x[j] * x[i];
            }
            x[i].exp()
        };
        t += v * loop {
            if t > 3.0 {
                break 'a;
            }
            break t.sin();
        };
    }
    t
}

#[grad]
fn big_literal_range(x: &[f64]) -> f64 {
    let mut t = 0.0;
    for i in 0..4 {
        let _: u64 = i;
        t += ((i * 3_000_000_000) as f64 * 1e-9 * x[0]).sin();
    }
    t
}

#[grad]
fn negative_range(x: &[f64]) -> f64 {
    let mut t = 0.0;
    for k in (-3..4).step_by(2).rev() {
        t = stir(t, x[0].powi(k) * k as f64);
    }
    for (i, k) in (-2i64..2).enumerate() {
        t += x[i] * k as f64;
    }
    t
}

#[grad]
fn static_table(x: &[f64]) -> f64 {
    const T: [(f64, i32); 2] = [(0.5, 2), (1.5, 3)];
    T.iter().map(|&(c, p)| c * x[0].powi(p)).sum::<f64>()
        + T.into_iter().zip(x).map(|((c, _), v)| c * v * v).sum::<f64>()
}

#[grad]
fn tuple_mut_items(x: &[f64]) -> f64 {
    let mut p: Vec<(f64, f64)> = x.iter().map(|&v| (v, 1.0)).collect();
    for (a, b) in p.iter_mut() {
        *b *= *a;
        *a += *b;
    }
    for (i, e) in p.iter_mut().enumerate().filter(|(i, _)| i % 2 == 0) {
        e.0 *= x[i];
    }
    p.iter().map(|&(a, b)| a * b).sum()
}

#[grad]
fn chain_mut(x: &[f64]) -> f64 {
    let (mut a, mut b) = (x[..2].to_vec(), [x[2], x[3]]);
    for v in a.iter_mut().chain(b.iter_mut()) {
        *v *= *v;
    }
    digest(&a) * digest(&b)
}

#[grad]
fn unwrap_tuple(x: &[f64]) -> f64 {
    let (lo, hi) = x.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(l, h), &v| (l.min(v), h.max(v)));
    (hi - lo).ln()
}

check! {
    dead_in_callee,
    dead_by_loop,
    dead_by_return,
    dead_in_condition,
    dead_while,
    two_loops_share_closure,
    closure_with_exits,
    recursive_quadrature,
    labelled_block,
    big_literal_range,
    negative_range,
    static_table,
    tuple_mut_items,
    chain_mut,
    unwrap_tuple,
}
