//! Writes in the places that have no derivative of their own: conditions, indices, assertions and predicates.

use tangent::{Differentiable, grad};

#[grad]
fn put(slots: &mut [f64], value: f64) -> bool {
    slots[0] += value * value;
    value > 0.0
}

#[grad]
fn position(total: &mut f64, value: f64) -> usize {
    *total += value.sin();
    usize::from(value > 0.0)
}

#[grad]
fn weight(total: &mut f64, value: f64) -> f64 {
    *total *= value;
    value.abs()
}

#[grad]
fn put_in(slot: Option<usize>, slots: &mut [f64], value: f64) -> bool {
    slots[slot.unwrap_or(0)] = value.cos();
    slot.is_some()
}

#[derive(Differentiable)]
struct Tally {
    sum: f64,
    count: usize,
}

#[grad]
impl Tally {
    fn admit(&mut self, value: f64) -> bool {
        self.sum += value * value;
        value > 0.0
    }

    fn is_record(&mut self, value: f64) -> bool {
        let is_record = value > self.sum;
        self.sum = self.sum.max(value) * 0.9;
        is_record
    }

    fn advance(&mut self) -> usize {
        self.sum = self.sum.sin();
        self.count += 1;
        self.count
    }

    fn is_below(&self, limit: f64, excess: &mut f64) -> bool {
        *excess = limit * self.sum;
        self.sum < limit
    }

    fn settle(&mut self, value: f64) -> f64 {
        while self.advance() < 3 && self.admit(value) {}
        self.sum
    }
}

/// Defines functions of `x` in which the given variables start as constants, and checks each.
macro_rules! cases {
    ($x:ident, $total:ident, $slots:ident, $tally:ident; $($name:ident $body:block)*) => {
        $(
            #[grad]
            #[allow(unused_mut, unused_assignments, clippy::all)]
            fn $name($x: &[f64]) -> f64 {
                let (mut $total, mut $slots) = (0.5_f64, vec![0.25; 4]);
                let mut $tally = Tally { sum: 0.1, count: 0 };
                let value: f64 = $body;
                value + $total * $x[5] + $slots[0] * $slots[1] + $slots[2] * $tally.sum
            }
        )*
        check! { $($name,)* }
    };
}

cases! {
    x, total, slots, tally;
    index { x[position(&mut total, x[0])] }
    index_block { x[{ total *= x[1]; 2 }] }
    index_of_a_target { slots[position(&mut total, x[0])] = x[1]; 0.0 }
    index_by_a_method { tally.sum = x[0]; x[tally.advance()] * x[tally.advance()] }
    slice_bounds { x[position(&mut total, x[0])..2 + position(&mut total, x[1])].iter().sum::<f64>() }
    loop_bound { let mut s = 0.0; for i in 0..1 + position(&mut total, x[2]) { s += x[i]; } s }
    length_of_a_vec { vec![x[0]; 1 + position(&mut total, x[1])].iter().product::<f64>() }
    exponent { x[0].powi(2 + position(&mut total, x[1]) as i32) }
    count_of_take { x.iter().skip(position(&mut total, x[0])).take(2 + position(&mut total, x[1])).sum::<f64>() }
    argument_of_get { x.get(position(&mut total, x[0])).copied().unwrap_or(0.0) }
    argument_of_swap { slots[0] = x[3]; slots.swap(position(&mut total, x[0]), 2); 0.0 }
    argument_of_a_query { f64::from(u8::from(x.contains(&weight(&mut total, x[1])))) }
    cast_to_an_integer { (weight(&mut total, x[0]) as usize) as f64 * x[1] }
    cast_of_a_bool { put(&mut slots, x[0]) as u8 as f64 * x[1] }
    comparison { if weight(&mut total, x[0]) > weight(&mut total, x[1]) { x[2] } else { x[3] } }
    both_operands { if put(&mut slots, x[0]) && tally.admit(x[1]) || !tally.is_record(x[2]) { x[3] } else { x[4] } }
    bit_operator { if put(&mut slots, x[0]) & tally.admit(x[1]) { x[3] } else { x[4] } }
    while_condition { let mut i = 0; while i < 5 && tally.admit(x[i]) { i += 1; } x[i] }
    while_on_self { tally.sum = x[1]; tally.settle(x[0]) }
    scrutinee { match position(&mut total, x[0]) { 0 => x[1], _ => x[2] } }
    assertion { assert!(put(&mut slots, x[0].abs()), "it is positive"); 0.0 }
    assertion_by_a_method { assert!(tally.admit(x[0]) || x[0] < 0.0); 0.0 }
    reborrow { let all = &mut slots; let again = &mut **all; if put(again, x[0]) { x[1] } else { x[2] } }
    reborrow_twice { let mut all = &mut slots[1..]; let outer = &mut all; if put(*outer, x[0]) { x[1] } else { x[2] } }
    unwrapped_borrow { slots[0] = x[3]; let slot = slots.first_mut(); x[position(slot.unwrap(), x[0])] }
    matched_borrow {
        slots[0] = x[3];
        let slot = slots.first_mut();
        if match slot { Some(first) => position(first, x[0]) > 0, None => false } { x[1] } else { x[2] }
    }
    borrow_bound_in_a_condition { let all = &mut slots[..]; if { let same = all; put(same, x[0]) } { x[1] } else { x[2] } }
    borrow_beside_an_option { if put_in(Some(1), &mut slots, x[0]) { x[1] } else { x[2] } }
    borrow_lent_to_a_query { if tally.is_below(x[0], &mut total) { x[1] } else { x[2] } }
    chunks_in_a_predicate { if slots.chunks_mut(2).all(|pair| put(pair, x[0])) { x[1] } else { x[2] } }
    chunks_in_a_loop { for pair in slots.chunks_mut(2) { if put(pair, x[0]) { total += 1.0; } } 0.0 }
    zipped_borrows { x.iter().zip(slots.iter_mut()).filter(|(v, _)| **v > 0.0).any(|(v, slot)| position(slot, *v) > 1) as u8 as f64 }
    method_in_any { if x.iter().any(|v| !tally.admit(*v)) { x[0] } else { x[1] } }
    query_in_count { x.iter().filter(|v| tally.is_record(**v)).count() as f64 * x[0] }
    named_in_any { let test = |v: &f64| { total += v * v; *v < 0.0 }; if x.iter().any(test) { x[0] } else { x[1] } }
    named_in_all { let mut test = |v: &f64| tally.admit(*v); if x.iter().all(&mut test) { x[0] } else { x[1] } }
    named_in_position { let test = |v: &f64| !put(&mut slots, *v); x[x.iter().position(test).unwrap_or(0)] }
    named_query_in_count { let test = |v: &&f64| tally.is_record(**v); x.iter().filter(test).count() as f64 * x[0] }
    named_in_another {
        let mut add = |v: f64| total += v * v;
        let test = |v: &f64| { add(*v); *v < 0.0 };
        if x.iter().any(test) { x[0] } else { x[1] }
    }
    named_over_indices { let test = |i: usize| { total *= x[i]; x[i] < 0.0 }; x[(0..6).position(test).unwrap_or(0)] }
    named_in_an_index { let mut pick = |v: f64| { total *= v; usize::from(v > 0.0) }; x[pick(x[0])] }
    named_in_a_while { let mut more = |v: f64| { total += v * v; total < 3.0 }; while more(x[1]) {} 0.0 }
    is_some_and { if x.first().is_some_and(|v| { total *= v; *v > 0.0 }) { x[1] } else { x[2] } }
    named_in_is_none_or { let test = |v: &f64| tally.admit(*v); if x.last().is_none_or(test) { x[1] } else { x[2] } }
    map_or { if x.first().map_or(false, |v| put(&mut slots, *v)) { x[1] } else { x[2] } }
    option_replace { let mut best = Some(1.0); if best.replace(x[0]).is_some() { best.unwrap_or(0.0) } else { 0.0 } }
    replace_in_a_condition { if std::mem::replace(&mut total, x[0]) > 0.0 { x[1] } else { x[2] } }
    pop_in_a_condition { slots.push(x[0]); slots.push(x[1]); if slots.pop().is_some() { slots.push(x[2]); } slots[5] * slots[4] }
    name_from_a_generator {
        let mut state = 7_u32;
        let draw = next_draw(&mut state);
        if is_under(draw, x[0]) && x.iter().any(|v| is_under(*v, draw)) { x[1] } else { x[2] }
    }
}

fn next_draw(state: &mut u32) -> f64 {
    *state += 1;
    1.0 / f64::from(*state)
}

fn is_under(a: f64, b: f64) -> bool {
    a < b
}
