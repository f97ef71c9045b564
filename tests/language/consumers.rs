//! The ways in which an iterator ends.

use crate::mixing::{digest, stir};
use tangent::grad;

#[grad]
fn sum(x: &[f64]) -> f64 {
    x.iter().sum::<f64>() * x.iter().map(|v| v.sin()).sum::<f64>()
}

#[grad]
fn empty_sum_keeps_its_negative_zero(x: &[f64]) -> f64 {
    x[..0].iter().sum()
}

#[grad]
fn product(x: &[f64]) -> f64 {
    x.iter().product::<f64>() + x[..0].iter().product::<f64>()
}

#[grad]
fn product_through_a_zero(x: &[f64]) -> f64 {
    let anchor = [0.7, -0.8, 1.45].into_iter().find(|a| (a - x[0]).abs() < 0.1).unwrap_or(0.0);
    [x[1], x[0] - anchor, x[2]].iter().product()
}

#[grad]
fn fold_with_a_tuple(x: &[f64]) -> f64 {
    let (a, b) = x.iter().fold((x[0], 1.0), |(a, b), v| (b * v, a + b));
    a * b
}

#[grad]
fn fold_with_a_vec(x: &[f64]) -> f64 {
    let v = x.iter().fold(vec![1.0], |mut v, item| {
        v.push(v[v.len() - 1] * item);
        v
    });
    digest(&v)
}

#[grad]
fn fold_with_a_function_name(x: &[f64]) -> f64 {
    x.iter().copied().fold(f64::NEG_INFINITY, f64::max) * x[0]
}

#[grad]
fn reduce(x: &[f64]) -> f64 {
    x.iter().copied().reduce(|a, b| a.sin() * b).unwrap()
        + x[..0].iter().copied().reduce(f64::min).unwrap_or(x[1])
}

#[grad]
fn for_each(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut a = 0.5;
    v.iter_mut().for_each(|slot| {
        a = stir(a, *slot);
        *slot *= a;
    });
    digest(&v) * a
}

#[grad]
fn collect(x: &[f64]) -> f64 {
    let mut v: Vec<f64> = x.iter().map(|v| v * x[0]).collect();
    v = v.iter().rev().map(|item| item * v[1]).collect();
    digest(&v)
}

#[grad]
fn collect_rows(x: &[f64]) -> f64 {
    let rows: Vec<Vec<f64>> = (1..4).map(|i| x[..i].iter().map(|v| v * x[i]).collect()).collect();
    rows.iter().map(|row| digest(row)).fold(0.5, stir)
}

#[grad]
fn collect_references(x: &[f64]) -> f64 {
    let positive: Vec<&f64> = x.iter().filter(|v| **v > 0.0).collect();
    positive[0] * positive[2]
}

#[grad]
fn unzip(x: &[f64]) -> f64 {
    let (sines, squares): (Vec<f64>, Vec<f64>) = x.iter().map(|v| (v.sin(), v * v)).unzip();
    digest(&sines) * digest(&squares)
}

#[grad]
fn extend(x: &[f64]) -> f64 {
    let mut v = vec![x[0]];
    v.extend(x.iter().map(|v| v * v).take(2));
    v.extend(&x[4..]);
    v.extend([x[1], 2.0]);
    digest(&v)
}

#[grad]
fn min_by(x: &[f64]) -> f64 {
    x.iter().map(|v| v * x[0]).min_by(|a, b| a.total_cmp(b)).unwrap()
}

#[grad]
fn max_by(x: &[f64]) -> f64 {
    let (i, largest) = x.iter().enumerate().max_by(|a, b| a.1.partial_cmp(b.1).unwrap()).unwrap();
    largest * x[i - 1]
}

#[grad]
fn ties_go_to_the_first_minimum_and_the_last_maximum(x: &[f64]) -> f64 {
    let keyed = [(1, x[0]), (0, x[1]), (1, x[2]), (0, x[3])];
    let least = keyed.iter().min_by(|a, b| a.0.cmp(&b.0)).unwrap();
    let greatest = keyed.iter().max_by(|a, b| a.0.cmp(&b.0)).unwrap();
    least.1 * greatest.1
}

#[grad]
fn last(x: &[f64]) -> f64 {
    x.iter()
        .scan(0.5, |a, &v| {
            *a = stir(*a, v);
            Some(*a)
        })
        .last()
        .unwrap()
}

#[grad]
fn count(x: &[f64]) -> f64 {
    x.iter().filter(|v| **v > 0.6).count() as f64 * x[0]
}

#[grad]
fn any_stops_early(x: &[f64]) -> f64 {
    let mut a = 0.5;
    let found = x.iter().any(|&v| {
        a = stir(a, v);
        v > 1.65
    });
    if found { a } else { a * a }
}

#[grad]
fn all_stops_early(x: &[f64]) -> f64 {
    let mut a = 0.5;
    let small = x.iter().all(|&v| {
        a = stir(a, v);
        v < 1.65
    });
    if small { a } else { a * a }
}

#[grad]
fn position(x: &[f64]) -> f64 {
    let i = x.iter().position(|v| *v < 0.0).unwrap();
    x[i] * x[i + 1]
}

#[grad]
fn find(x: &[f64]) -> f64 {
    x.iter().map(|v| v * x[1]).find(|v| *v > 0.0).unwrap().ln()
}

#[grad]
fn next(x: &[f64]) -> f64 {
    let mut items = x.iter().map(|v| v * v);
    let first = items.next().unwrap();
    items.next();
    let third = items.next().unwrap();
    first * third + items.fold(0.5, stir)
}

#[grad]
fn next_in_pairs(x: &[f64]) -> f64 {
    let mut items = x[1..].iter();
    let mut a = 0.5;
    while let Some(v) = items.next() {
        a = stir(a, v * items.next().unwrap_or(&2.0));
    }
    a
}

#[grad]
fn small_square(v: f64) -> Result<f64, &'static str> {
    if v < 1.8 { Ok(v * v) } else { Err("too large") }
}

#[grad]
fn sum_into_result(x: &[f64]) -> f64 {
    x.iter().map(|&v| small_square(v)).sum::<Result<f64, _>>().unwrap_or(x[0] * x[1])
}

#[grad]
fn collect_into_result(x: &[f64]) -> f64 {
    match x.iter().map(|&v| small_square(v)).collect::<Result<Vec<f64>, _>>() {
        Ok(v) => digest(&v),
        Err(_) => x[0] * x[1],
    }
}

#[grad]
fn collect_into_option(x: &[f64]) -> f64 {
    let roots: Option<Vec<f64>> = x[..2].iter().map(|&v| (v > 0.0).then(|| v.sqrt())).collect();
    roots.map_or(x[2], |roots| digest(&roots))
}

#[grad]
fn array_from_fn(x: &[f64]) -> f64 {
    let mut a = 0.5;
    let stirred: [f64; 4] = std::array::from_fn(|i| {
        a = stir(a, x[i]);
        a
    });
    digest(&stirred)
}

#[grad]
fn array_map(x: &[f64]) -> f64 {
    digest(&[x[0], x[1], x[0]].map(|v| v * x[2]).map(f64::sin))
}

check! {
    sum,
    empty_sum_keeps_its_negative_zero,
    product,
    product_through_a_zero,
    fold_with_a_tuple,
    fold_with_a_vec,
    fold_with_a_function_name,
    reduce,
    for_each,
    collect,
    collect_rows,
    collect_references,
    unzip,
    extend,
    min_by,
    max_by,
    ties_go_to_the_first_minimum_and_the_last_maximum,
    last,
    count,
    any_stops_early,
    all_stops_early,
    position,
    find,
    next,
    next_in_pairs,
    sum_into_result,
    collect_into_result,
    collect_into_option,
    array_from_fn,
    array_map,
}
