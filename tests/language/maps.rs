//! Maps: entries, iteration, and keys that are borrowed.

use std::collections::{BTreeMap, HashMap};
use tangent::{Differentiable, grad};

fn by_position(x: &[f64]) -> impl Iterator<Item = usize> {
    (0..x.len()).map(|at| at % 3)
}

#[grad]
fn entries_accumulate(x: &[f64]) -> f64 {
    let (mut sums, mut products) = (HashMap::new(), BTreeMap::<usize, f64>::new());
    for (group, v) in tangent::constant(by_position(x)).zip(x) {
        *sums.entry(group).or_insert(0.0) += v * v;
        let product = products.entry(group).or_insert_with(|| x[0] * v);
        *product *= v;
    }
    sums[&0] * sums[&1] + products[&2] * products[&0]
}

#[grad]
fn entries_of_vectors(x: &[f64]) -> f64 {
    let mut groups: BTreeMap<bool, Vec<f64>> = BTreeMap::new();
    for v in x {
        groups.entry(*v > 0.0).or_default().push(v.sin());
    }
    groups.values().map(|group| group.iter().product::<f64>()).sum()
}

#[grad]
fn entries_are_modified(x: &[f64]) -> f64 {
    let mut last: BTreeMap<usize, f64> = BTreeMap::new();
    for (at, v) in x.iter().enumerate() {
        last.entry(at % 2).and_modify(|old| *old *= v).or_insert(v.cos());
        last.entry(at).and_modify(|old| *old += 1.0);
    }
    if let Some(first) = last.get_mut(&0) {
        *first *= x[3];
    }
    if let Some(missing) = last.get_mut(&9) {
        *missing = 0.0;
    }
    last[&0] + 2.0 * last[&1]
}

#[grad]
fn iteration(x: &[f64]) -> f64 {
    let mut map: BTreeMap<usize, f64> = x.iter().copied().enumerate().collect();
    let mut total = 0.0;
    for (key, value) in &map {
        total = 0.5 * total + *key as f64 * value * value;
    }
    for value in map.values_mut() {
        *value *= total;
    }
    for (key, value) in &mut map {
        *value += x[*key].sin();
    }
    total += map.range(2..4).map(|(_, value)| value.sin()).sum::<f64>();
    map.retain(|key, value| key % 2 == 0 && *value < 100.0);
    total + map.into_iter().map(|(key, value)| value * key as f64).sum::<f64>()
}

#[grad]
fn ends(x: &[f64]) -> f64 {
    let mut map = BTreeMap::new();
    map.extend(x.iter().map(|v| ((v * 2.0) as i32, v * v)));
    let (first, last) = (*map.first_key_value().unwrap().1, map.pop_last().unwrap().1);
    first * last
        + map.pop_first().map_or(0.0, |(_, v)| v)
        + map.into_values().rev().fold(0.0, |a, b| 0.5 * a + b)
}

#[derive(Differentiable)]
struct Rates {
    by_name: HashMap<String, f64>,
}

#[grad]
impl Rates {
    fn raise(&mut self, name: &str, by: f64) {
        *self.by_name.entry(name.to_owned()).or_insert(1.0) *= by;
    }

    fn norm(&self) -> f64 {
        self.by_name.iter().map(|(name, rate)| name.len() as f64 * rate * rate).sum()
    }
}

#[grad]
fn in_a_field(x: &[f64]) -> f64 {
    let mut rates = Rates { by_name: HashMap::new() };
    for (name, v) in ["a", "bb", "a"].into_iter().zip(x) {
        rates.raise(name, *v);
    }
    let norm = rates.norm();
    norm + rates.by_name.drain().map(|(_, rate)| rate).sum::<f64>()
}

#[grad]
fn borrowed_keys(x: &[f64]) -> f64 {
    let text = String::from("north south north east");
    let effects: BTreeMap<&str, f64> = text.split(' ').zip(x.iter().map(|z| z.exp())).collect();
    let mut totals: BTreeMap<&str, f64> = text.split(' ').take(1).map(|name| (name, 1.0)).collect();
    for (name, v) in text.split(' ').zip(x) {
        *totals.entry(name).or_default() += v * effects[name];
    }
    totals.insert(&text[..1], x[5]);
    totals.values().map(|total| total * total).sum::<f64>() * effects.get("east").unwrap()
}

#[grad]
fn constant_map(x: &[f64]) -> f64 {
    let weights = BTreeMap::from([(0, 2.0), (3, 5.0)]);
    let mut counts = BTreeMap::new();
    for v in x {
        *counts.entry(*v > 0.0).or_insert(0) += 1;
    }
    weights.iter().map(|(at, weight)| weight * x[*at]).sum::<f64>()
        * weights.values().map(|w| w * x[1]).sum::<f64>()
        * f64::from(counts[&true])
}

#[grad]
fn interpolated(x: &[f64]) -> f64 {
    let knots: BTreeMap<u32, f64> = [1, 5, 9].into_iter().zip(x.iter().copied()).collect();
    let (&left, &low) = knots.range(..=6).next_back().unwrap();
    let (&right, &high) = knots.range(6..).next().unwrap();
    low + (high - low) * f64::from(6 - left) / f64::from(right - left) * x[3]
}

check! {
    entries_accumulate,
    entries_of_vectors,
    entries_are_modified,
    iteration,
    ends,
    in_a_field,
    borrowed_keys,
    constant_map,
    interpolated,
}
