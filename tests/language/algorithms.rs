//! Small algorithms as they are commonly written.

use crate::mixing::digest;
use tangent::{Differentiable, grad};

#[grad]
fn match_strings(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for (i, name) in ["a", "b", "c"].iter().enumerate() {
        a += match *name {
            "a" => x[i],
            "b" | "c" if i > 1 => x[i] * a,
            _ => continue,
        };
    }
    a
}

#[grad]
fn local_struct(x: &[f64]) -> f64 {
    const N: usize = 2;
    #[derive(Differentiable)]
    struct Local {
        a: f64,
    }
    let q = Local { a: x[N] };
    q.a * q.a
}

#[grad]
fn two_halves(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let (a, b) = {
        let (l, r) = v.split_at_mut(3);
        (&mut l[0], &mut r[0])
    };
    *a *= *b;
    *b += *a;
    digest(&v)
}

#[grad]
fn two_d_array(x: &[f64]) -> f64 {
    let m = [[x[0], x[1]], [x[2], x[3]]];
    let t: [[f64; 2]; 2] = std::array::from_fn(|i| std::array::from_fn(|j| m[j][i]));
    t.iter().flatten().zip(m.iter().flatten().copied().collect::<Vec<_>>()).map(|(a, b)| a * b).sum()
}

#[grad]
fn windows_pattern(x: &[f64]) -> f64 {
    x.windows(2)
        .map(|w| match w {
            [a, b] => (b - a).abs(),
            _ => unreachable!(),
        })
        .sum::<f64>()
        + x.chunks_exact(2)
            .map(|c| {
                let &[a, b] = c else { panic!() };
                a * b
            })
            .sum::<f64>()
}

#[grad]
#[allow(clippy::assign_op_pattern, clippy::unnecessary_cast)]
fn untyped_sum(x: &[f64]) -> f64 {
    let mut s = 0.;
    let mut k = 1.;
    for v in x {
        s = s + k * v;
        k /= 2.;
    }
    let m = s / 6 as f64;
    let d = x.iter().map(|v| v - m).map(|d| d * d).sum::<f64>();
    d.sqrt()
}

#[grad]
fn while_index(x: &[f64]) -> f64 {
    let (mut lo, mut hi) = (0, x.len() - 1);
    let mut a = 0.0;
    while hi - lo > 1 {
        let mid = (lo + hi) >> 1;
        a += x[mid] * x[lo];
        if x[mid] > 0.5 { hi = mid } else { lo = mid }
    }
    a * x[hi]
}

#[grad]
fn median(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v.retain(|a| *a > -0.5);
    v.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let n = v.len();
    let med = if n.is_multiple_of(2) { (v[n / 2 - 1] + v[n / 2]) / 2.0 } else { v[n / 2] };
    med * v.iter().rev().nth(1).unwrap()
}

#[grad]
fn nested_option(x: &[f64]) -> f64 {
    let mut best = None;
    for &v in x {
        if best.is_none_or(|b| v > b) {
            best = Some(v);
        }
    }
    let w = best.map(|b: f64| b * b).unwrap_or(0.0);
    x.get(9).or(x.first()).map_or(0.0, |v| v * w)
}

check! {
    match_strings,
    local_struct,
    two_halves,
    two_d_array,
    windows_pattern,
    untyped_sum,
    while_index,
    median,
    nested_option,
}
