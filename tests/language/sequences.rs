//! Elements and methods of slices, arrays and `Vec`.

use crate::mixing::digest;
use tangent::grad;

#[grad]
fn coinciding_indices(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for (i, j) in [(0, 1), (2, 2), (1, 0), (0, 0)] {
        v[i] *= v[j];
        v[j] += v[i].sin();
    }
    digest(&v)
}

#[grad]
fn index_from_a_varying_value(x: &[f64]) -> f64 {
    let i = (x[0].abs() * 3.0) as usize;
    x[i] * x[0]
}

#[grad]
fn recurrence_in_place(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for i in 1..v.len() {
        v[i] *= v[i - 1];
    }
    digest(&v)
}

#[grad]
fn array_copy_is_independent(x: &[f64]) -> f64 {
    let mut a = [x[0], x[1]];
    let b = a;
    a[0] *= b[1];
    a[1] = 2.0;
    digest(&a) * digest(&b)
}

#[grad]
fn repeated_element(x: &[f64]) -> f64 {
    let mut a = [x[0] * x[1]; 3];
    let mut v = vec![x[2]; 3];
    a[1] *= v[0];
    v[2] = a[1];
    digest(&a) * digest(&v)
}

#[grad]
fn nested_arrays(x: &[f64]) -> f64 {
    let mut m = [[x[0], x[1]], [x[2], x[3]]];
    m[0][1] *= m[1][0];
    m[1] = m[0];
    m[0][0] *= x[4];
    digest(&m[0]) * digest(&m[1])
}

#[grad]
fn nested_vecs(x: &[f64]) -> f64 {
    let mut m = vec![vec![x[0]; 2]; 3];
    m[1][0] *= x[1];
    m[2].push(x[2]);
    m.swap(0, 2);
    m[2] = x.to_vec();
    digest(&m[0]) * digest(&m[1]) + m[2][4]
}

#[grad]
fn subslices(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let middle = &mut v[1..5];
    let inner = &mut middle[1..=2];
    inner[0] *= inner[1];
    middle[0] *= middle[1];
    digest(&v[..4]) * digest(&x[3..])
}

#[grad]
fn push_and_pop(x: &[f64]) -> f64 {
    let mut v = vec![x[0], x[1]];
    let before = v[1] * v[0];
    let top = v.pop().unwrap();
    v.push(top * before);
    v.pop();
    v.push(x[2] * top);
    digest(&v)
}

#[grad]
fn pop_until_empty(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut a = 0.5;
    while let Some(top) = v.pop() {
        a = (a * top).sin() + top;
    }
    a
}

#[grad]
fn clear(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = digest(&v);
    v.clear();
    v.push(before * x[0]);
    digest(&v)
}

#[grad]
fn fill(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = digest(&v);
    let filler = v[2];
    v[1..4].fill(filler * before);
    digest(&v)
}

#[grad]
fn clone(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let copy = v.clone();
    v[0] *= copy[1];
    digest(&v) * digest(&copy)
}

#[grad]
fn swap(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[0] * v[1];
    v.swap(0, 4);
    v.swap(1, 1);
    digest(&v) * before
}

#[grad]
fn insert(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[1] * v[2];
    v.insert(1, before);
    v.insert(v.len(), v[0]);
    digest(&v)
}

#[grad]
fn remove(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[1] * v[2];
    let removed = v.remove(1);
    v.remove(0);
    digest(&v) * removed + before
}

#[grad]
fn truncate(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[4] * v[5];
    v.truncate(9);
    v.truncate(3);
    v.push(before);
    digest(&v)
}

#[grad]
fn resize(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[4] * v[5];
    v.resize(2, x[0]);
    v.resize(5, before);
    digest(&v)
}

#[grad]
fn extend_from_slice(x: &[f64]) -> f64 {
    let mut v = Vec::with_capacity(8);
    v.extend_from_slice(&x[2..]);
    v.extend_from_slice(&[1.0, x[0]]);
    v.extend_from_slice(&x[..3]);
    digest(&v)
}

#[grad]
fn copy_from_slice(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = digest(&v);
    v[..3].copy_from_slice(&x[2..5]);
    v[5..].copy_from_slice(&[2.0]);
    digest(&v) * before
}

#[grad]
fn reverse(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[0] * v[1];
    v.reverse();
    v[1..4].reverse();
    digest(&v) * before
}

#[grad]
fn sort_by(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let before = v[0] * v[1];
    v.sort_by(|a, b| b.partial_cmp(a).unwrap());
    digest(&v) * before
}

#[grad]
fn sort_by_function_name(x: &[f64]) -> f64 {
    let mut v = vec![x[3], x[0], x[1], x[0]];
    v.sort_by(f64::total_cmp);
    digest(&v)
}

#[grad]
fn split_at(x: &[f64]) -> f64 {
    let (left, right) = x.split_at(2);
    digest(left) * digest(right) * x[0]
}

#[grad]
fn split_at_mut(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let (left, right) = v.split_at_mut(2);
    left[1] *= right[0];
    right[0] *= left[1];
    digest(&v)
}

#[grad]
fn first_and_last(x: &[f64]) -> f64 {
    x.first().unwrap() * x.last().unwrap().sin() + x[2..3].first().unwrap() * x[2..3].last().unwrap()
}

#[grad]
fn split_last(x: &[f64]) -> f64 {
    let (last, rest) = x.split_last().unwrap();
    last * digest(rest)
}

#[grad]
fn get(x: &[f64]) -> f64 {
    let mut a = 1.0;
    for i in [1, 9, 1, 4] {
        if let Some(v) = x.get(i) {
            a = a * v + 0.5;
        }
    }
    a * digest(x.get(2..4).unwrap())
}

#[grad]
fn try_into(x: &[f64]) -> f64 {
    let owned: [f64; 2] = x[..2].try_into().unwrap();
    let borrowed: &[f64; 3] = x[1..4].try_into().expect("three entries");
    digest(&owned) * borrowed[0]
}

#[grad]
fn mem_swap(x: &[f64]) -> f64 {
    let (mut a, mut b) = (x[..2].to_vec(), x[2..].to_vec());
    for _ in 0..3 {
        b[0] *= a[1];
        std::mem::swap(&mut a, &mut b);
    }
    digest(&a) * b[0]
}

#[grad]
fn mem_replace(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let product = v[0] * v[1];
    let old = std::mem::replace(&mut v[0], product);
    old * digest(&v)
}

#[grad]
fn mem_take(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let first = std::mem::take(&mut v[0]);
    let all = std::mem::take(&mut v);
    v.push(first);
    digest(&all) * digest(&v)
}

#[grad]
fn boxed(x: &[f64]) -> f64 {
    let mut a = Box::new(x[0]);
    *a *= x[1];
    let mut v: Box<[f64]> = x.to_vec().into_boxed_slice();
    v[2] *= *a;
    digest(&v)
}

#[grad]
fn weighted_pairs(pairs: &[[f64; 2]], weight: f64) -> f64 {
    pairs[0][1] * pairs[1][0] * weight
}

#[grad]
fn nested_slice_that_may_be_constant(x: &[f64]) -> f64 {
    weighted_pairs(&[[0.5, 1.5], [2.5, 3.5]], x[0]) + weighted_pairs(&[[x[1], x[2]], [x[3], x[4]]], x[5])
}

#[grad]
fn written_at_an_index_from_its_own_length(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    *v.last_mut().unwrap() = x[0] * x[1];
    *v.last_mut().unwrap() += x[2] * x[3];
    *v.get_mut(x.len() / 2).unwrap() = x[4].sin();
    digest(&v)
}

check! {
    nested_slice_that_may_be_constant,
    written_at_an_index_from_its_own_length,
    coinciding_indices,
    index_from_a_varying_value,
    recurrence_in_place,
    array_copy_is_independent,
    repeated_element,
    nested_arrays,
    nested_vecs,
    subslices,
    push_and_pop,
    pop_until_empty,
    clear,
    fill,
    clone,
    swap,
    insert,
    remove,
    truncate,
    resize,
    extend_from_slice,
    copy_from_slice,
    reverse,
    sort_by,
    sort_by_function_name,
    split_at,
    split_at_mut,
    first_and_last,
    split_last,
    get,
    try_into,
    mem_swap,
    mem_replace,
    mem_take,
    boxed,
}
