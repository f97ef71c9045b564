//! Recursive functions and recursive types.

use crate::mixing::{digest, stir};
use tangent::{Differentiable, grad};

#[grad]
fn power(base: f64, exponent: u32) -> f64 {
    if exponent == 0 {
        return 1.0;
    }
    let half = power(base, exponent / 2);
    if exponent % 2 == 1 { half * half * base } else { half * half }
}

#[grad]
fn pairwise(values: &[f64]) -> f64 {
    if values.len() == 1 {
        return values[0];
    }
    let middle = values.len() / 2;
    stir(pairwise(&values[..middle]), pairwise(&values[middle..]))
}

#[grad]
fn ping(v: f64, depth: usize) -> f64 {
    if depth == 0 { v } else { v * pong(v.sin(), depth - 1) }
}

#[grad]
fn pong(v: f64, depth: usize) -> f64 {
    if depth == 0 { 1.0 } else { v + ping(v * v, depth - 1) }
}

#[grad]
fn sweep(values: &mut [f64]) {
    if values.len() > 1 {
        values[1] *= values[0];
        sweep(&mut values[1..]);
        values[0] *= values[1].cos();
    }
}

#[grad]
fn halve_until_small(v: f64) -> f64 {
    if v.abs() < 0.13 { v } else { v * halve_until_small(0.5 * v).cos() }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Tree {
    weight: f64,
    children: Vec<Tree>,
}

#[grad]
impl Tree {
    fn leaf(weight: f64) -> Self {
        Self { weight, children: Vec::new() }
    }

    fn value(&self) -> f64 {
        self.weight * self.children.iter().map(|child| child.value()).sum::<f64>().cos()
    }

    fn scale(&mut self, factor: f64) {
        self.weight *= factor;
        for child in &mut self.children {
            child.scale(self.weight);
        }
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
enum List {
    End,
    Item(f64, Box<List>),
}

#[grad]
fn direct(x: &[f64]) -> f64 {
    power(x[0] * x[1], 5)
}

#[grad]
fn two_calls_on_subslices(x: &[f64]) -> f64 {
    pairwise(x)
}

#[grad]
fn mutual(x: &[f64]) -> f64 {
    ping(x[0], 4) * pong(x[1], 3)
}

#[grad]
fn writes_before_and_after_the_call(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    sweep(&mut v);
    digest(&v)
}

#[grad]
fn depth_depends_on_a_varying_value(x: &[f64]) -> f64 {
    halve_until_small(x[0] * x[1])
}

#[grad]
fn tree(x: &[f64]) -> f64 {
    let branch = Tree { weight: x[0], children: vec![Tree::leaf(x[1]), Tree::leaf(x[2])] };
    let mut root = Tree { weight: x[3], children: vec![branch.clone(), Tree::leaf(x[4]), branch] };
    let before = root.value();
    root.scale(x[5]);
    before + root.value()
}

#[grad]
fn list_built_and_walked_in_loops(x: &[f64]) -> f64 {
    let mut list = List::End;
    for &v in x {
        list = List::Item(v * x[0], Box::new(list));
    }
    let mut a = 0.5;
    let mut rest = &list;
    while let List::Item(v, tail) = rest {
        a = stir(a, *v);
        rest = tail;
    }
    a
}

check! {
    direct,
    two_calls_on_subslices,
    mutual,
    writes_before_and_after_the_call,
    depth_depends_on_a_varying_value,
    tree,
    list_built_and_walked_in_loops,
}
