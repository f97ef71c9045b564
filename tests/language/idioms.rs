//! Ways in which numerical code combines the constructs.

use crate::mixing::{digest, stir};
use std::collections::{HashMap, VecDeque};
use tangent::grad;

#[grad]
fn rhs(t: f64, y: f64) -> f64 {
    t * y.sin()
}

#[grad]
fn euler(f: impl Fn(f64, f64) -> f64, y0: f64) -> f64 {
    let mut y = y0;
    for i in 0..3 {
        y += 0.1 * f(i as f64, y);
    }
    y
}

#[grad]
fn two_argument_name(x: &[f64]) -> f64 {
    euler(rhs, x[0])
}

#[grad]
fn sde(a: impl Fn(f64) -> f64, b: &dyn Fn(f64) -> f64, y: f64) -> f64 {
    a(b(y)) + b(a(y))
}

#[grad]
fn two_closures(x: &[f64]) -> f64 {
    let k = x[2];
    sde(|y| y * x[0] * k, &|y| y.sin() * x[1] + k, x[3])
}

#[grad(wrt(y))]
fn forced(forcing: impl Fn(f64) -> f64, y: f64) -> f64 {
    y * forcing(0.5)
}

#[grad]
fn constant_closure(x: &[f64]) -> f64 {
    let k = 2.0;
    forced(|t| t * k, x[0]) * forced(f64::sin, x[1])
}

#[grad]
fn alias_of_function(x: &[f64]) -> f64 {
    let f = f64::sin;
    let g = stir;
    g(f(x[0]), x[1])
}

#[grad]
fn history(x: &[f64]) -> f64 {
    let mut h = VecDeque::new();
    for &v in x {
        h.push_back(v * v);
        if h.len() > 2 {
            h.pop_front();
        }
    }
    h.iter().sum::<f64>() * h[0]
}

#[grad]
fn reference_patterns(x: &[f64]) -> f64 {
    x.iter().enumerate().filter(|&(i, &v)| i > 0 && v > 0.0).map(|(_, v)| v * v).sum()
}

#[grad]
fn nested_vec_build(x: &[f64]) -> f64 {
    let mut t = vec![vec![0.0; 3]; 3];
    for i in 0..3 {
        for (j, c) in t[i].iter_mut().enumerate() {
            *c = x[i] * x[j + 3];
        }
    }
    let last = t.last().unwrap();
    t.iter().map(|r| r[0] * r[2]).sum::<f64>() + last[1]
}

#[grad]
fn max_fold(x: &[f64]) -> f64 {
    let m = x.iter().fold(f64::NEG_INFINITY, |a, &b| a.max(b));
    let s: f64 = x.iter().map(|v| (v - m).exp()).sum();
    m + s.ln()
}

#[grad]
fn tuple_state(x: &[f64]) -> f64 {
    let (mut s, mut c) = x[0].sin_cos();
    for _ in 0..2 {
        (s, c) = (s * c, c - s);
    }
    s * c
}

#[grad]
fn option_best(x: &[f64]) -> f64 {
    let mut best: Option<(usize, f64)> = None;
    for (i, &v) in x.iter().enumerate() {
        match best {
            Some((_, b)) if b >= v => {}
            _ => best = Some((i, v)),
        }
    }
    let (i, b) = best.unwrap();
    b * x[i]
}

#[grad]
fn hashmap_get(x: &[f64]) -> f64 {
    let mut m = HashMap::new();
    m.insert("a".to_string(), x[0]);
    m.insert("b".to_string(), x[1]);
    m["a"] * m.get("b").copied().unwrap_or(1.0) * m.get("c").unwrap_or(&2.0)
}

#[grad]
fn integer_casts(x: &[f64]) -> f64 {
    let n = x.len() as f64;
    let k = (x[0] * 3.0).floor();
    let w = if x[1] > 0.0 { 1 } else { 2 };
    (x[0] * 3.0 - k) * w as f64 / n
}

#[grad]
fn closure_returning_ref(x: &[f64]) -> f64 {
    let at = |i: usize| &x[i];
    let row = |i: usize| &x[2 * i..2 * i + 2];
    at(0) * at(1) + digest(row(1))
}

#[grad]
fn array_from_iter(x: &[f64]) -> f64 {
    let mut a = [0.0; 3];
    a.iter_mut().zip(x.iter().skip(1)).for_each(|(p, q)| *p = q * q);
    let [p, q, r] = a;
    p * q + r
}

#[grad]
fn sort_pairs(x: &[f64]) -> f64 {
    let mut p: Vec<(f64, f64)> = x.iter().map(|&v| (v, v * v)).collect();
    p.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
    p[0].1 * p[5].0
}

#[grad]
fn argsort(x: &[f64]) -> f64 {
    let mut idx: Vec<usize> = (0..x.len()).collect();
    idx.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    idx.iter().enumerate().map(|(r, &i)| r as f64 * x[i]).sum()
}

#[grad]
fn filter_indices(x: &[f64]) -> f64 {
    let idx: Vec<usize> = (0..x.len()).filter(|&i| x[i] > 0.0).collect();
    let k = idx[0];
    x[k] * x[idx[1]]
}

#[grad]
fn argmax(x: &[f64]) -> f64 {
    let k = x.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).map(|(i, _)| i).unwrap();
    x[k] * x[(k + 1) % 6]
}

#[grad]
fn try_fold(x: &[f64]) -> f64 {
    x.iter().try_fold(1.0, |a, &v| if v < 1.8 { Some(a * v) } else { None }).unwrap_or(x[0])
}

#[grad]
fn while_let_pop(x: &[f64]) -> f64 {
    let mut s = vec![(x[0], 0)];
    let mut t = 0.0;
    while let Some((v, d)) = s.pop() {
        if d < 2 {
            s.push((v * x[1], d + 1));
            s.push((v + x[2], d + 1));
        } else {
            t += v * v;
        }
    }
    t
}

#[grad]
fn cycle(x: &[f64]) -> f64 {
    x.iter().zip(x.iter().cycle().skip(1)).map(|(a, b)| a * b).sum()
}

#[grad]
fn rfold(x: &[f64]) -> f64 {
    x.iter().rfold(0.0, |a, c| a * x[0] + c)
}

#[grad]
fn horner(t: f64, c: impl IntoIterator<Item = f64>) -> f64 {
    c.into_iter().fold(0.0, |a, c| a * t + c)
}

#[grad]
fn into_iterator_argument(x: &[f64]) -> f64 {
    horner(x[0], [1.0, 2.0]) * horner(x[1], vec![x[2], x[0]])
}

#[grad]
fn reseated_while_iterating(x: &[f64]) -> f64 {
    let mut rest = x;
    let mut a = 0.5;
    for v in rest.iter().take(3) {
        rest = &rest[1..];
        a = stir(a, v * rest[1]);
    }
    a
}

#[grad]
fn closure_in_condition_stores(x: &[f64]) -> f64 {
    let mut seen = Vec::new();
    if x.iter().any(|&v| {
        seen.push(v);
        v > 1.65
    }) {
        digest(&seen)
    } else {
        seen[0]
    }
}

check! {
    two_argument_name,
    two_closures,
    constant_closure,
    alias_of_function,
    history,
    reference_patterns,
    nested_vec_build,
    max_fold,
    tuple_state,
    option_best,
    hashmap_get,
    integer_casts,
    closure_returning_ref,
    array_from_iter,
    sort_pairs,
    argsort,
    filter_indices,
    argmax,
    try_fold,
    while_let_pop,
    cycle,
    rfold,
    into_iterator_argument,
    reseated_while_iterating,
    closure_in_condition_stores,
}
