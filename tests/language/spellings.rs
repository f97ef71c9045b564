//! The methods of std that are differentiated as simpler Rust, heaps, ranges of floats, and iterators of the crate's.

use crate::mixing::digest;
use std::cmp::{Ordering, Reverse};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::iter::{self, successors};
use std::ops::{Range, RangeInclusive};
use tangent::{Differentiable, grad};

#[grad]
fn copies_by_path(x: &[f64]) -> f64 {
    let rows: Vec<Vec<f64>> = x.chunks(2).map(<[f64]>::to_vec).collect();
    digest(&<[_]>::to_vec(&rows[0])) * rows[1][0]
}

#[derive(Clone, Copy, Differentiable)]
struct Sine(f64);

#[grad]
impl From<f64> for Sine {
    fn from(angle: f64) -> Sine {
        Sine(angle.sin())
    }
}

#[grad]
fn conversions_by_path(x: &[f64]) -> f64 {
    let sines: Vec<Sine> = x.iter().copied().map(Into::into).collect();
    let first: Sine = From::from(x[0] * x[1]);
    first.0 * sines[2].0
}

#[derive(Differentiable)]
struct Curve {
    #[constant]
    times: Vec<f64>,
    #[constant]
    span: f64,
    rates: VecDeque<f64>,
    squares: Box<[f64]>,
}

#[grad]
fn collected_into_fields(x: &[f64]) -> f64 {
    let mut curve = Curve {
        times: (0..x.len()).map(|i| i as f64).collect(),
        span: (0..x.len()).map(|i| i as f64).sum(),
        rates: x.iter().map(|it| it.sin()).collect(),
        squares: x.iter().map(|it| it * it).collect(),
    };
    curve.rates.pop_front().unwrap() * curve.rates[1] * curve.times[2] + curve.span * curve.squares[1]
}

#[grad]
fn collected_constants_that_come_to_vary(x: &[f64]) -> f64 {
    let mut grid: Vec<f64> = (0..x.len()).map(|i| i as f64).collect();
    let mut scale = 1.0;
    for k in 1..3 {
        let scaled: Vec<f64> = (0..x.len()).map(|i| i as f64 * scale).collect();
        grid[k] *= grid[k - 1] + scaled[k];
        scale *= x[k];
    }
    digest(&grid)
}

struct Table(Vec<f64>);

impl Table {
    fn new() -> Table {
        Table(vec![1.0, -2.0, 3.0])
    }

    fn tail(&self, start: usize) -> &[f64] {
        &self.0[start..]
    }

    fn into_cells(self) -> Vec<f64> {
        self.0
    }
}

#[grad]
fn zipped_temporaries(x: &[f64]) -> f64 {
    let mut total: f64 = Table::new().tail(1).iter().zip(x).map(|(cell, x)| cell * x * x).sum();
    for (x, cell) in x.iter().zip(Table::new().tail(0)) {
        total *= x + cell;
    }
    total + x.iter().zip(&Table::new().into_cells()).map(|(x, cell)| x * cell).sum::<f64>()
}

#[grad]
fn parts_of_a_slice(x: &[f64]) -> f64 {
    let mut total = x.split_at_checked(2).map_or(0.0, |(head, tail)| digest(head) * digest(tail));
    total += x.split_at_checked(9).map_or(1.0, |(head, _)| head[0]);
    for part in x.rchunks(4).chain(x.rchunks_exact(4)) {
        total = 0.5 * total + digest(part);
    }
    for run in x.chunk_by(|a, b| a < b) {
        total = 0.5 * total + digest(run);
    }
    total + x.split(|v| *v < 0.0).map(|part| part.iter().product::<f64>()).sum::<f64>()
}

#[grad]
fn filling(x: &[f64]) -> f64 {
    let (mut v, mut w, mut next) = (x[..2].repeat(2), vec![0.0; 2], x[2]);
    w.fill_with(|| {
        next *= x[3];
        next
    });
    v[1..3].swap_with_slice(&mut w);
    v.resize_with(6, || x[4] * x[5]);
    v.extend_from_within(1..=2);
    v.shrink_to_fit();
    v.reserve_exact(3);
    digest(&v) * digest(&w)
}

#[grad]
fn removing(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let drained: f64 = v.drain(1..3).map(|e| e * e).sum();
    v.drain(..1);
    v.retain_mut(|e| {
        *e *= drained;
        *e > 0.0
    });
    let popped = v.pop_if(|e| *e > 1.0).unwrap_or(0.5);
    digest(&v) + popped
}

#[grad]
fn duplicates(x: &[f64]) -> f64 {
    let (mut same, mut merged, mut by_sign) = (vec![x[0], x[0], x[1]], x.to_vec(), x.to_vec());
    same.dedup();
    merged.dedup_by(|next, kept| {
        let is_near = (*next - *kept).abs() < 1.2;
        if is_near {
            *kept += 0.1 * *next;
        }
        is_near
    });
    by_sign.dedup_by_key(|e| *e > 0.0);
    digest(&same) + digest(&merged) * digest(&by_sign)
}

#[grad]
fn queues(x: &[f64]) -> f64 {
    let (mut queue, mut other): (VecDeque<f64>, VecDeque<f64>) = (VecDeque::new(), VecDeque::new());
    queue.extend(x.iter().map(|v| v * v));
    other.push_back(x[0]);
    queue.append(&mut other);
    queue.rotate_left(3);
    queue.rotate_right(1);
    queue.retain(|v| *v < 2.0);
    *queue.front_mut().unwrap() *= x[1];
    if let Some(back) = queue.back_mut() {
        *back += x[2].sin();
    }
    queue.iter().fold(0.0, |a, b| 0.5 * a + b)
}

#[grad]
fn options(x: &[f64]) -> f64 {
    let (a, b) = ((x[0] > 0.0).then_some(x[1]), (x[1] > 0.0).then_some(x[2] * x[3]));
    let mut total = a.and(b).unwrap_or(0.5) + a.xor(b).unwrap_or(0.25) * Some(a).flatten().unwrap_or(2.0);
    let (first, second) = a.zip(b).unzip();
    total += first.unwrap_or(1.0) * second.unwrap_or(3.0);
    let mut kept = a.inspect(|v| total += v * v);
    *kept.get_or_insert(x[4]) *= x[5];
    total += *kept.get_or_insert_with(|| x[0].exp());
    for v in kept.iter_mut() {
        *v *= x[0];
    }
    total += kept.take_if(|v| *v > 0.0).unwrap_or(0.0);
    *kept.insert(x[1]) += x[2];
    total + x[..2].iter().copied().chain(kept).chain(b).product::<f64>() + a.iter().sum::<f64>()
}

#[grad]
fn results(x: &[f64]) -> f64 {
    let positive = |v: f64| -> Result<f64, usize> { if v > 0.0 { Ok(v * v) } else { Err(1) } };
    let mut total = positive(x[0]).and(positive(x[1])).unwrap_or(0.5);
    let seen = positive(x[2]).inspect(|v| total *= v).inspect_err(|_| total += x[3]);
    let nested: Result<Option<f64>, usize> = Some(seen).transpose();
    total + nested.transpose().map_or(0.0, |it| it.unwrap_or(2.0))
}

#[grad]
fn consumers(x: &[f64]) -> f64 {
    let (above, below): (Vec<f64>, Vec<f64>) = x.iter().map(|v| v * x[0]).partition(|v| *v > 0.0);
    let mut total = 0.0;
    let stopped = x.iter().try_for_each(|v| {
        total += v * total + v;
        (*v < 1.5).then_some(())
    });
    digest(&above) * digest(&below) + total * if stopped.is_some() { 1.0 } else { 2.0 }
}

#[grad]
fn generators(x: &[f64]) -> f64 {
    let mut state = x[0];
    let orbit = iter::from_fn(|| {
        state = (state * x[1]).sin() + 0.1;
        (state > -0.5).then_some(state)
    });
    let total: f64 = orbit.take(4).sum();
    let powers: f64 = successors(Some(x[2]), |v| Some(v * x[3])).take(3).sum();
    let repeated =
        iter::repeat_with(|| x[4]).take(2).chain(iter::repeat_n(x[5], 2)).chain(iter::once_with(|| state));
    total * powers + repeated.product::<f64>()
}

#[derive(Clone, Copy, Differentiable)]
struct Event {
    time: f64,
    size: f64,
}

impl Ord for Event {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.time as i32).cmp(&(other.time as i32))
    }
}

impl PartialOrd for Event {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Event {}

/// Many events are tied, so the derivative is right only if it follows std's own order.
#[grad]
fn heaps(x: &[f64]) -> f64 {
    let (mut heap, mut total) = (BinaryHeap::new(), 0.0);
    for at in 0..40 {
        heap.push(Reverse(Event { time: x[at % 6] * (1 + at % 4) as f64 + 0.013, size: x[at % 5] }));
        if at % 3 == 2 {
            total = 0.9 * total + heap.pop().map_or(0.0, |Reverse(event)| event.time * event.size);
        }
    }
    total += heap.peek().unwrap().0.size;
    while let Some(Reverse(event)) = heap.pop() {
        total = 0.9 * total + event.time * event.size;
    }
    total
}

#[grad]
fn swept(span: Range<f64>, bounds: &RangeInclusive<f64>) -> f64 {
    let Range { start, .. } = span;
    let inside = if bounds.contains(&start) { 2.0 } else { 3.0 };
    inside * (span.end.powi(3) - start) * bounds.start() + bounds.end().sin()
}

#[grad]
fn ranges_of_floats(x: &[f64]) -> f64 {
    let mut span = x[0]..x[1] * x[2];
    span.end += x[3];
    swept(span.clone(), &(x[4]..=2.0)) * swept(0.5..span.start, &(0.0..=x[5]))
}

#[test]
fn a_gradient_by_a_range_is_a_range() {
    assert_eq!(swept::grad(1.0..2.0, &(1.0..=0.0)), (-3.0..36.0, 21.0..=1.0));
}

#[derive(Differentiable)]
struct Orbit {
    state: f64,
    rate: f64,
    left: usize,
}

#[grad(foreign)]
impl Iterator for Orbit {
    type Item = f64;

    fn next(&mut self) -> Option<f64> {
        self.left = self.left.checked_sub(1)?;
        self.state = (self.rate * self.state).sin();
        Some(self.state)
    }
}

#[grad]
fn own_iterator(x: &[f64]) -> f64 {
    let mut orbit = Orbit { state: x[0], rate: x[1], left: 9 };
    let mut total = orbit.next().unwrap() * orbit.by_ref().take(2).sum::<f64>();
    total += orbit.find(|v| *v < 0.95).unwrap_or(0.0);
    for (v, weight) in orbit.zip(x) {
        total = 0.5 * total + v * weight;
    }
    for v in (Orbit { state: x[2], rate: x[3], left: 2 }) {
        total *= v;
    }
    total + Orbit { state: x[4], rate: 2.0, left: 3 }.map(|v| v * v).sum::<f64>()
}

#[grad]
fn peeked(x: &[f64]) -> f64 {
    let mut total = 0.0;
    let mut pairs = x.iter().peekable();
    while let Some(first) = pairs.next() {
        if let Some(second) = pairs.peek() {
            total = 0.5 * total + first * *second;
        }
    }
    let mut squares = x.iter().map(|v| v * v).peekable();
    while let Some(small) = squares.next_if(|square| *square < 1.0) {
        total *= small;
    }
    total * squares.next().unwrap()
}

#[grad]
fn from_the_back(x: &[f64]) -> f64 {
    x[x.iter().rposition(|v| *v < 0.0).unwrap()] * x.iter().rfind(|v| **v > 1.0).unwrap()
}

#[grad]
fn partitioned_references(x: &[f64]) -> f64 {
    let (positive, negative): (Vec<f64>, Vec<f64>) = x.iter().partition(|v| **v > 0.0);
    positive.iter().product::<f64>() * negative[0]
}

#[grad]
fn selected(x: &[f64]) -> f64 {
    let mut squares: Vec<f64> = x.iter().map(|v| v * v).collect();
    let (_, median, above) = squares.select_nth_unstable_by(2, f64::total_cmp);
    *median *= above[0];
    crate::mixing::digest(&squares)
}

#[grad]
fn ends_split_off(x: &[f64]) -> f64 {
    let mut values = x.to_vec();
    let (first, rest) = values.split_first_mut().unwrap();
    *first *= rest[1];
    let (last, rest) = values.split_last_mut().unwrap();
    *last *= rest[0];
    values[5]
}

#[grad]
fn sliding_window(x: &[f64]) -> f64 {
    let (mut total, first) = (0.0, x[0]);
    let mut window = std::collections::VecDeque::with_capacity(3);
    for v in x {
        if window.len() == 3 {
            window.pop_front();
        }
        window.push_back(v * first);
        total += window.iter().sum::<f64>().sin();
    }
    window.swap(0, 1);
    total * window.range(1..).sum::<f64>() * window.drain(1..2).sum::<f64>() + window[0] * window[1]
}

/// Many are equal in this order, so the derivatives must follow std through its ties.
#[derive(PartialEq, tangent::Differentiable)]
struct Banded(f64, f64);

impl Eq for Banded {}

impl Ord for Banded {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.floor().total_cmp(&other.0.floor())
    }
}

impl PartialOrd for Banded {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[grad]
fn heap_in_bulk(x: &[f64]) -> f64 {
    let mut heap =
        std::collections::BinaryHeap::from(vec![Banded(x[0], x[1]), Banded(x[2], x[3]), Banded(x[3], x[0])]);
    heap.extend(x.iter().map(|v| Banded(*v, v * v)));
    let mut total = 0.0;
    while let Some(Banded(a, b)) = heap.pop() {
        total = 0.7 * total + a * b;
    }
    total
}

#[grad]
fn operators_by_path(x: &[f64]) -> f64 {
    use std::ops::{Mul, Sub};
    Sub::sub(x.iter().copied().fold(1.0, Mul::mul), x[0]).sin()
}

#[grad]
fn arrays_in_a_slice(x: &[f64]) -> f64 {
    let Some([a, b]) = x.first_chunk() else { return 0.0 };
    let (pairs, rest) = x[1..].as_chunks::<2>();
    let rows = [[x[0], a * b], *x.last_chunk::<2>().unwrap()];
    pairs.iter().map(|[p, q]| p * q.sin()).sum::<f64>() * rest[0] + digest(rows.as_flattened())
}

#[grad]
fn contiguous_queue(x: &[f64]) -> f64 {
    let mut queue: VecDeque<f64> = x.iter().copied().collect();
    queue.push_front(x[0] * x[1]);
    queue.make_contiguous().sort_by(f64::total_cmp);
    queue.make_contiguous()[1] *= x[2];
    digest(queue.make_contiguous())
}

#[grad]
fn collected_heap(x: &[f64]) -> f64 {
    let mut heap: BinaryHeap<Event> = x.iter().map(|&time| Event { time, size: time.sin() }).collect();
    let mut total = 0.0;
    while let Some(event) = heap.pop() {
        total = 0.5 * total + event.time * event.size;
    }
    total
}

#[grad]
fn matched_entries(x: &[f64]) -> f64 {
    let (mut totals, mut taken) = (BTreeMap::<usize, f64>::new(), 0.0);
    for (at, &value) in x.iter().chain(x).enumerate() {
        match totals.entry(at % 3) {
            Entry::Occupied(mut entry) => match at % 4 {
                0 => taken += entry.remove(),
                1 => taken *= entry.insert(value.sin()),
                _ => *entry.get_mut() *= value + entry.get(),
            },
            Entry::Vacant(entry) => *entry.insert(value) += x[0],
        }
    }
    if let Entry::Vacant(entry) = totals.entry(7) {
        entry.insert(x[1]);
    }
    taken + totals.values().product::<f64>()
}

#[grad]
fn moved_on_one_side(x: &[f64]) -> f64 {
    let (values, scale) = (x.to_vec(), x[0]);
    let scaled = if scale > 1.0 { values } else { values.into_iter().map(|it| it * scale).collect() };
    digest(&scaled)
}

#[grad]
fn scaled_unless_large(values: Vec<f64>, scale: f64) -> Vec<f64> {
    if scale > 1.0 { values } else { values.into_iter().map(|it| it * scale).collect() }
}

#[grad]
fn argument_moved_on_one_side(x: &[f64]) -> f64 {
    digest(&scaled_unless_large(x.to_vec(), x[0]))
}

check! {
    arrays_in_a_slice,
    contiguous_queue,
    collected_heap,
    matched_entries,
    moved_on_one_side,
    argument_moved_on_one_side,
    parts_of_a_slice,
    filling,
    removing,
    duplicates,
    queues,
    options,
    results,
    consumers,
    generators,
    heaps,
    ranges_of_floats,
    own_iterator,
    peeked,
    from_the_back,
    partitioned_references,
    selected,
    ends_split_off,
    sliding_window,
    heap_in_bulk,
    operators_by_path,
    copies_by_path,
    conversions_by_path,
    collected_into_fields,
    collected_constants_that_come_to_vary,
    zipped_temporaries,
}
