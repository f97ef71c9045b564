//! Queues and maps.

use std::collections::{BTreeMap, HashMap, VecDeque};
use tangent::grad;

#[grad]
fn deque_as_a_delay_line(x: &[f64]) -> f64 {
    let mut line = VecDeque::from(vec![x[0], 0.5]);
    for &v in x {
        let oldest = line.pop_front().unwrap();
        line.push_back((oldest * v).sin() + line[0]);
    }
    line[0] * line[1]
}

#[grad]
fn deque_at_both_ends(x: &[f64]) -> f64 {
    let mut queue = VecDeque::new();
    queue.push_back(x[0]);
    queue.push_front(x[1]);
    queue.push_front(x[2]);
    queue[1] *= x[3];
    let last = queue.pop_back().unwrap();
    last * queue.front().unwrap() + queue.back().unwrap() * queue.iter().sum::<f64>()
}

#[grad]
fn hash_map_lookup(x: &[f64]) -> f64 {
    let mut map = HashMap::new();
    map.insert("mass", x[0]);
    map.insert("speed", x[1] * x[2]);
    map["mass"] * map.get("speed").unwrap().sin() + map.get("drag").copied().unwrap_or(x[3])
}

#[grad]
fn insert_replaces_a_used_value(x: &[f64]) -> f64 {
    let mut map = HashMap::new();
    map.insert(1, x[0]);
    let square = map[&1] * map[&1];
    let old = map.insert(1, square * x[1]).unwrap();
    old * map[&1]
}

#[grad]
fn map_from_an_array(x: &[f64]) -> f64 {
    let map = BTreeMap::from([(3, x[0]), (1, x[1]), (2, x[2])]);
    let mut a = 0.5;
    for key in map.keys() {
        a = (a * map[key]).sin() + f64::from(*key);
    }
    a
}

#[grad]
fn collect_into_a_map_with_repeated_keys(x: &[f64]) -> f64 {
    let map: BTreeMap<usize, f64> = x.iter().enumerate().map(|(i, v)| (i % 4, v * v)).collect();
    map[&0] * map[&2] + map[&1]
}

check! {
    deque_as_a_delay_line,
    deque_at_both_ends,
    hash_map_lookup,
    insert_replaces_a_used_value,
    map_from_an_array,
    collect_into_a_map_with_repeated_keys,
}
