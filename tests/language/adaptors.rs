//! Iterator sources and adaptors. Most end in a fold, where the order of the items matters.

use crate::mixing::{digest, stir};
use tangent::grad;

#[grad]
fn iter(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for v in x.iter() {
        a = stir(a, *v);
    }
    a
}

#[grad]
fn iter_mut(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut carry = x[5];
    for slot in v.iter_mut() {
        *slot *= carry;
        carry = slot.sin();
    }
    digest(&v)
}

#[grad]
fn into_iter(x: &[f64]) -> f64 {
    let v = vec![x[0] * x[1], x[2], x[0]];
    v.into_iter().fold(0.5, stir)
}

#[grad]
fn into_iter_of_rows(x: &[f64]) -> f64 {
    let rows = vec![x[..2].to_vec(), x[1..].to_vec()];
    rows.into_iter().map(|row| digest(&row)).fold(0.5, stir)
}

#[grad]
fn range(x: &[f64]) -> f64 {
    (1..5).map(|i| x[i] * x[i - 1]).fold(0.5, stir)
}

#[grad]
fn open_range(x: &[f64]) -> f64 {
    (1..).zip(x).map(|(n, v)| v.powi(n)).sum()
}

#[grad]
fn map(x: &[f64]) -> f64 {
    x.iter().map(|v| v * x[0]).map(|v| v.sin() * v).fold(0.5, stir)
}

#[grad]
fn zip_of_unequal_lengths(x: &[f64]) -> f64 {
    x.iter().zip(&x[2..]).map(|(a, b)| a * b).fold(0.5, stir)
}

#[grad]
fn zip_with_itself(x: &[f64]) -> f64 {
    x.iter().zip(x).zip(x.iter().rev()).map(|((a, b), c)| a * b * c).sum()
}

#[grad]
fn zip_mutable(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for (slot, factor) in v.iter_mut().zip(&x[1..]) {
        *slot *= factor;
    }
    digest(&v)
}

#[grad]
#[allow(clippy::manual_inspect)]
fn zip_pulls_an_extra_item_from_the_left(x: &[f64]) -> f64 {
    let mut pulled = 0.0;
    let total: f64 = x
        .iter()
        .map(|v| {
            pulled += v * v;
            v
        })
        .zip([1.0, 2.0].iter().filter(|w| **w > 0.0))
        .map(|(v, w)| v * w)
        .sum();
    total * pulled
}

#[grad]
fn enumerate(x: &[f64]) -> f64 {
    x.iter().enumerate().map(|(i, v)| v * x[(2 * i) % 6] + i as f64).fold(0.5, stir)
}

#[grad]
fn enumerate_before_and_after_rev(x: &[f64]) -> f64 {
    let before: f64 = x.iter().enumerate().rev().map(|(i, v)| v * i as f64).fold(0.5, stir);
    let after: f64 = x.iter().rev().enumerate().map(|(i, v)| v * i as f64).sum();
    before * after
}

#[grad]
fn rev_of_an_unequal_zip(x: &[f64]) -> f64 {
    x.iter().zip(&x[2..]).rev().map(|(a, b)| a * b).fold(0.5, stir)
}

#[grad]
fn skip(x: &[f64]) -> f64 {
    x.iter().skip(2).copied().fold(0.5, stir) + x.iter().skip(9).sum::<f64>()
}

#[grad]
fn skip_runs_the_skipped_closures(x: &[f64]) -> f64 {
    let mut a = 0.5;
    x.iter()
        .map(|&v| {
            a = stir(a, v);
            a
        })
        .skip(4)
        .sum()
}

#[grad]
fn take(x: &[f64]) -> f64 {
    x.iter().take(3).copied().fold(0.5, stir) * x.iter().take(9).sum::<f64>()
}

#[grad]
fn take_pulls_no_extra_item(x: &[f64]) -> f64 {
    let mut a = 0.5;
    let total: f64 = x
        .iter()
        .map(|&v| {
            a = stir(a, v);
            a
        })
        .take(2)
        .sum();
    total * a
}

#[grad]
fn step_by(x: &[f64]) -> f64 {
    x.iter().skip(1).step_by(2).copied().fold(0.5, stir) * x.iter().step_by(4).rev().copied().fold(0.5, stir)
}

#[grad]
fn chain(x: &[f64]) -> f64 {
    x[3..].iter().chain(&[2.0]).chain(&x[..4]).copied().fold(0.5, stir)
}

#[grad]
fn chain_under_zip(x: &[f64]) -> f64 {
    x[4..].iter().chain(x).zip(x).map(|(a, b)| a * b).fold(0.5, stir)
}

#[grad]
fn filter(x: &[f64]) -> f64 {
    x.iter().filter(|v| **v > 0.0).map(|v| v.ln()).fold(0.5, stir)
}

#[grad]
fn filter_under_enumerate_and_zip(x: &[f64]) -> f64 {
    x.iter().filter(|v| **v > 0.0).enumerate().zip(x).map(|((i, a), b)| a * b * x[i]).sum()
}

#[grad]
fn filter_map(x: &[f64]) -> f64 {
    x.iter()
        .filter_map(|&v| {
            let shifted = v + x[0];
            if shifted > 0.0 { Some(shifted.sqrt()) } else { None }
        })
        .fold(0.5, stir)
}

#[grad]
fn flat_map(x: &[f64]) -> f64 {
    (0..4).flat_map(|i| x[..i].iter().map(move |v| v * x[i])).fold(0.5, stir)
}

#[grad]
fn flat_map_of_arrays_cut_short(x: &[f64]) -> f64 {
    x.iter().flat_map(|&v| [v, v * v]).take(5).fold(0.5, stir)
}

#[grad]
fn flatten(x: &[f64]) -> f64 {
    let rows = [x[..2].to_vec(), Vec::new(), x[1..].to_vec()];
    rows.iter().flatten().copied().fold(0.5, stir)
}

#[grad]
fn flatten_options(x: &[f64]) -> f64 {
    let options = [Some(x[0]), None, Some(x[1] * x[0])];
    options.into_iter().flatten().fold(0.5, stir)
}

#[grad]
fn take_while(x: &[f64]) -> f64 {
    x.iter().take_while(|v| **v < 1.5).copied().fold(0.5, stir)
}

#[grad]
fn skip_while(x: &[f64]) -> f64 {
    x.iter().skip_while(|v| **v < 1.5).copied().fold(0.5, stir)
}

#[grad]
fn scan(x: &[f64]) -> f64 {
    x.iter()
        .scan(x[5], |state, v| {
            *state *= v;
            Some(state.sin())
        })
        .fold(0.5, stir)
}

#[grad]
fn scan_that_stops(x: &[f64]) -> f64 {
    x.iter()
        .scan(0.0, |total, v| {
            *total += v * v;
            if *total < 4.0 { Some(*total) } else { None }
        })
        .fold(0.5, stir)
}

#[grad]
fn windows(x: &[f64]) -> f64 {
    x.windows(3).map(|w| w[0] * w[1].sin() * w[2]).fold(0.5, stir)
}

#[grad]
fn chunks_with_a_short_last_one(x: &[f64]) -> f64 {
    x.chunks(4).map(digest).fold(0.5, stir)
}

#[grad]
fn chunks_exact(x: &[f64]) -> f64 {
    x.chunks_exact(4).map(digest).sum::<f64>() * x.chunks_exact(2).rev().map(|c| c[0] * c[1]).fold(0.5, stir)
}

#[grad]
fn chunks_mut(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for chunk in v.chunks_mut(4) {
        chunk[0] *= chunk[chunk.len() - 1];
    }
    digest(&v)
}

#[grad]
fn chunks_exact_mut(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for chunk in v[1..].chunks_exact_mut(2) {
        chunk[0] *= chunk[1];
        chunk[1] *= chunk[0];
    }
    digest(&v)
}

#[grad]
fn cloned(x: &[f64]) -> f64 {
    let rows = [x[..2].to_vec(), x[2..].to_vec()];
    let doubled = rows
        .iter()
        .cloned()
        .map(|mut row| {
            row[0] *= row[1];
            digest(&row)
        })
        .fold(0.5, stir);
    doubled * rows[0][0] * x.iter().cloned().fold(0.5, stir)
}

#[grad]
fn chain_kept_in_a_let(x: &[f64]) -> f64 {
    let squares = x.iter().map(|v| v * v);
    let shifted = squares.zip(&x[1..]);
    let mut a = 0.5;
    for (square, v) in shifted {
        a = stir(a, square * v);
    }
    a
}

#[grad]
fn by_ref(x: &[f64]) -> f64 {
    let mut items = x.iter().map(|v| v * x[0]);
    let head: f64 = items.by_ref().take(2).sum();
    head * items.fold(0.5, stir)
}

#[grad]
fn by_ref_loses_the_item_that_failed(x: &[f64]) -> f64 {
    let mut items = x.iter().copied();
    let head: f64 = items.by_ref().take_while(|v| *v < 1.5).sum();
    head + items.fold(0.5, stir)
}

#[grad]
fn stir_all(items: impl Iterator<Item = f64>) -> f64 {
    items.fold(0.5, stir)
}

#[grad]
fn chain_passed_to_a_callee(x: &[f64]) -> f64 {
    stir_all(x.iter().skip(1).map(|v| v * x[0]))
}

check! {
    iter,
    iter_mut,
    into_iter,
    into_iter_of_rows,
    range,
    open_range,
    map,
    zip_of_unequal_lengths,
    zip_with_itself,
    zip_mutable,
    zip_pulls_an_extra_item_from_the_left,
    enumerate,
    enumerate_before_and_after_rev,
    rev_of_an_unequal_zip,
    skip,
    skip_runs_the_skipped_closures,
    take,
    take_pulls_no_extra_item,
    step_by,
    chain,
    chain_under_zip,
    filter,
    filter_under_enumerate_and_zip,
    filter_map,
    flat_map,
    flat_map_of_arrays_cut_short,
    flatten,
    flatten_options,
    take_while,
    skip_while,
    scan,
    scan_that_stops,
    windows,
    chunks_with_a_short_last_one,
    chunks_exact,
    chunks_mut,
    chunks_exact_mut,
    cloned,
    chain_kept_in_a_let,
    by_ref,
    by_ref_loses_the_item_that_failed,
    chain_passed_to_a_callee,
}
