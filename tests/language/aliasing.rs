//! Values that change, move or are borrowed anew after a derivative has come to depend on them.
#![allow(clippy::self_assignment, clippy::unnecessary_literal_unwrap, clippy::useless_vec)]

use crate::mixing::digest;
use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct State {
    v: Vec<f64>,
    k: f64,
    n: usize,
}

#[grad]
impl State {
    fn get(&self) -> &[f64] {
        &self.v
    }
    fn bump(&mut self) -> f64 {
        self.k *= self.v[self.n];
        self.n += 1;
        self.k
    }
    fn energy(&self) -> f64 {
        let mut e = 0.0;
        for i in 0..self.v.len() {
            e += self.v[i] * self.v[i] * self.k;
        }
        e + digest(&self.v)
    }
    fn consume(self) -> f64 {
        self.energy()
    }
    fn me(&self) -> &State {
        self
    }
    fn is_done(&mut self) -> bool {
        self.k *= self.k;
        self.n > 0
    }
}

#[grad]
fn order_of_operands(x: &[f64]) -> f64 {
    let mut s = State { v: x.to_vec(), k: x[0], n: 0 };
    s.k * s.bump() + s.k * s.v[s.n] + s.bump() * s.k
}

#[grad]
fn compound_order(x: &[f64]) -> f64 {
    let mut s = State { v: x.to_vec(), k: x[0], n: 0 };
    s.k += s.bump();
    let mut a = [x[0], x[1], x[2]];
    a[s.n] *= s.bump();
    s.k * digest(&a)
}

#[grad]
fn borrowed_then_changed(x: &[f64]) -> f64 {
    let mut s = State { v: x.to_vec(), k: x[0], n: 0 };
    let r = s.get();
    let mut a = 0.0;
    for i in 0..3 {
        a += r[i] * r[i + 1];
    }
    let e = s.energy();
    s.v[1] = 3.0;
    s.k = 2.0;
    a * e * s.energy()
}

#[grad]
fn query_that_mutates(x: &[f64]) -> f64 {
    let mut s = State { v: x.to_vec(), k: x[0], n: 0 };
    if s.is_done() { 0.0 } else { s.k }
}

#[grad]
fn moved_after_use(x: &[f64]) -> f64 {
    let s = State { v: x.to_vec(), k: x[0], n: 0 };
    let mut a = 0.0;
    for i in 0..3 {
        a += s.v[i] * s.v[i];
    }
    let d = digest(&s.v);
    let State { v, .. } = s;
    let mut w = v;
    w[0] = 0.0;
    a * d * digest(&w)
}

#[grad]
fn consumed(x: &[f64]) -> f64 {
    let s = State { v: x.to_vec(), k: x[0], n: 0 };
    s.energy() * s.me().me().energy() * s.consume()
}

#[grad]
fn copy_then_mutate(x: &[f64]) -> f64 {
    let mut s = State { v: x.to_vec(), k: x[0], n: 0 };
    let k = s.k;
    let v0 = s.v[0];
    let r = &mut s;
    let j = r.k;
    r.k = x[3];
    r.v[0] = x[4];
    k * v0 * j * s.k * s.v[0]
}

#[grad]
fn through(s: &mut State) -> f64 {
    let old = s.k;
    let State { v, k, .. } = s;
    let first = v[0];
    *k = first * old;
    v[0] = old;
    let &mut State { k: now, .. } = s;
    s.k = 1.0;
    old * first * now
}

#[grad]
fn pattern_through_mut(x: &[f64]) -> f64 {
    let mut s = State { v: x.to_vec(), k: x[1], n: 0 };
    through(&mut s) * s.v[0]
}

#[grad]
fn refs_in_vec(x: &[f64]) -> f64 {
    let mut rows: Vec<&[f64]> = vec![&x[..2], &x[2..4]];
    let a = rows[0];
    let e = &rows[1][0];
    rows[0] = &x[4..];
    rows.swap(0, 1);
    a[0] * a[1] * e * rows[0][1] * rows[1][0]
}

#[grad]
fn cursor(x: &[f64]) -> f64 {
    let mut rest = x;
    let first = &rest[0];
    let head = &rest[..2];
    rest = &rest[2..];
    let (l, r) = rest.split_at(1);
    rest = r;
    first * head[1] * l[0] * rest[0]
}

#[grad]
fn option_ref(x: &[f64]) -> f64 {
    let mut o = x.first();
    let a = o.unwrap();
    o = x.last();
    if let Some(b) = o {
        o = None;
        a * b * b * o.map_or(1.0, |v| *v)
    } else {
        0.0
    }
}

#[grad]
fn index_var_changes(x: &[f64]) -> f64 {
    let mut idx = [0usize, 1];
    let mut a = 0.0;
    for _ in 0..2 {
        for &i in &idx {
            a += x[i] * x[i] * (a + 1.0);
        }
        idx[0] += 2;
        idx.swap(0, 1);
    }
    a
}

#[grad]
fn constant_buffer_changes(x: &[f64]) -> f64 {
    let mut w = vec![1.0; 6];
    let mut a = 0.0;
    for i in 0..6 {
        a += w[i] * x[i];
    }
    fn scramble(w: &mut [f64]) {
        w[0] = 5.0;
    }
    scramble(&mut w);
    for (u, v) in w.iter().zip(x) {
        a *= u + v;
    }
    w.iter_mut().for_each(|u| *u *= 2.0);
    a + w[0] * x[1]
}

#[grad]
fn closure_changes_constant(x: &[f64]) -> f64 {
    let mut w = [1.0, 2.0];
    let a = w[0] * x[0] + digest(&[w[1] * x[1]]);
    let mut bump = || w[0] += 1.0;
    bump();
    bump();
    a * w[0]
}

#[grad]
fn shadow_in_loop(x: &[f64]) -> f64 {
    let mut keep = Vec::new();
    for i in 0..3 {
        let row = vec![x[i], x[i + 1] * x[i]];
        let d = digest(&row);
        keep.push((row, d));
    }
    keep.iter().map(|(r, d)| r[1] * d).sum()
}

#[grad]
fn axpy(y: &mut [f64], a: f64, v: &[f64]) {
    for (p, q) in y.iter_mut().zip(v) {
        *p += a * q;
    }
}

#[grad]
fn disjoint_args(x: &[f64]) -> f64 {
    let mut m = vec![x[..3].to_vec(), x[3..].to_vec()];
    let (top, bottom) = m.split_at_mut(1);
    let f = bottom[0][0] / top[0][0];
    axpy(&mut bottom[0], f, &top[0]);
    let mut flat = x.to_vec();
    let (l, r) = flat.split_at_mut(3);
    axpy(l, r[0], r);
    axpy(r, l[1], l);
    digest(&m[1]) * digest(&flat)
}

#[grad]
fn self_assign(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    v = v.clone();
    v[0] = v[0];
    let mut t = (x[0], x[1]);
    t = (t.1, t.0 * t.1);
    let mut a = [x[2], x[3]];
    a = [a[1], a[0]];
    v = vec![v[1], v[0] * a[0]];
    digest(&v) * t.0 * t.1
}

#[grad]
fn shrink_then_grow(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let a = v[5] * v[4];
    v.truncate(4);
    v.extend([a, 1.0]);
    let b = v[5] * v[4];
    v.clear();
    v.resize(6, b);
    v = vec![x[0]];
    v.push(2.0);
    v[1] * v[0] * b
}

#[grad]
fn none_after_some(x: &[f64]) -> f64 {
    let mut o = Some(x[0]);
    let a = o.unwrap() * x[1];
    o.take();
    let b = o.unwrap_or_default();
    let c = Some(x[2]).filter(|_| false).unwrap_or_default();
    let r: Result<f64, ()> = Err(());
    a + (b + c + r.unwrap_or_default()) * x[3]
}

check! {
    order_of_operands,
    compound_order,
    borrowed_then_changed,
    query_that_mutates,
    moved_after_use,
    consumed,
    copy_then_mutate,
    pattern_through_mut,
    refs_in_vec,
    cursor,
    option_ref,
    index_var_changes,
    constant_buffer_changes,
    closure_changes_constant,
    shadow_in_loop,
    disjoint_args,
    self_assign,
    shrink_then_grow,
    none_after_some,
}
