//! A slice is found by its address only if it surely comes from one varying source.

use std::collections::{HashMap, VecDeque};
use tangent::{Differentiable, constant, grad};

const TIMES: [f64; 3] = [0.5, 1.5, 2.5];

#[derive(Clone, Copy, Differentiable)]
struct Pair<'a> {
    left: &'a [f64],
    right: &'a [f64],
}

#[grad(order = 2)]
#[inline(never)]
fn dot(pair: &Pair) -> f64 {
    pair.left.iter().zip(pair.right).map(|(a, b)| (a * b).sin()).sum()
}

#[grad]
#[inline(never)]
fn swapped<'a>(pair: Pair<'a>) -> Pair<'a> {
    if pair.left[0] > 0.0 { Pair { left: pair.right, right: &pair.left[1..] } } else { pair }
}

#[grad]
#[inline(never)]
fn or_times(values: &[f64]) -> &[f64] {
    if values[0] > 0.0 { &values[1..] } else { &TIMES }
}

#[grad]
#[inline(never)]
fn first_of_each(rows: &[&[f64]]) -> f64 {
    rows.iter().map(|row| row[0].cos()).product()
}

#[grad]
#[inline(never)]
fn number(rest: &mut &[f64]) -> Result<f64, String> {
    match **rest {
        [first, ref later @ ..] => {
            *rest = later;
            Ok(first)
        }
        [] => Err("no more".to_owned()),
    }
}

#[derive(Differentiable)]
struct Reader<'a, T> {
    rest: &'a [T],
    total: T,
}

#[grad]
impl<'a, T: num_traits::Float> Reader<'a, T> {
    #[inline(never)]
    fn new(values: &'a [T]) -> Self {
        Reader { rest: values, total: values[0] }
    }

    #[inline(never)]
    fn take(&mut self, count: usize) -> &'a [T] {
        let (taken, rest) = self.rest.split_at(count);
        (self.rest, self.total) = (rest, self.total * taken[0]);
        taken
    }
}

#[grad(order = 2)]
fn one_constant_field(x: &[f64]) -> f64 {
    dot(&Pair { left: &TIMES, right: &x[2..] }) * dot(&Pair { left: x, right: &TIMES[1..] })
        + dot(&Pair { left: &x[1..], right: x })
}

#[grad]
fn beside_a_base(x: &[f64]) -> f64 {
    let pair = Pair { left: x, right: &x[3..] };
    dot(&pair) * dot(&Pair { left: &TIMES, ..pair })
}

#[grad]
fn sides_change(x: &[f64]) -> f64 {
    dot(&swapped(swapped(Pair { left: x, right: &x[2..] })))
}

#[grad]
fn source_changes_between_calls(x: &[f64]) -> f64 {
    let mut state = x.to_vec();
    for at in 0..x.len() - 3 {
        state[at + 1] = dot(&Pair { left: &state[at..at + 2], right: &state[at + 1..at + 4] });
    }
    state.iter().sum()
}

#[grad]
fn rows_for_a_callee(x: &[f64]) -> f64 {
    let rows: Vec<&[f64]> = x.chunks(2).collect();
    first_of_each(&rows) + first_of_each(&[&x[1..], x])
}

#[grad]
fn rows_by_index(x: &[f64]) -> f64 {
    let (rows, mut total): (Vec<&[f64]>, f64) = (x.chunks_exact(2).collect(), 0.0);
    for i in 0..x.len() {
        for j in 0..2 {
            if i < rows.len() {
                total += (rows[i][j] * rows[j][1 - j]).sin();
            }
        }
    }
    total * first_of_each(&rows)
}

#[grad]
fn fallible_cursor(x: &[f64]) -> f64 {
    let (mut rest, mut state) = (x, 0.0_f64);
    while let Ok(value) = number(&mut rest) {
        state = (state + value).sin() * rest.first().unwrap_or(&0.5);
    }
    state
}

#[grad]
fn generic_reader(x: &[f64]) -> f64 {
    let mut reader = Reader::new(x);
    let (weights, bias) = (reader.take(3), reader.take(2));
    weights.iter().map(|it| it * bias[1]).sum::<f64>() * reader.total + reader.rest[0]
}

#[grad]
fn copied_out(x: &[f64]) -> f64 {
    let (mut work, mut all) = (VecDeque::new(), Vec::new());
    work.push_back(x);
    while let Some(part) = work.pop_front() {
        let mut copy = part.to_vec();
        copy[0] *= part[part.len() - 1];
        all.extend_from_slice(&copy[..1]);
        all.extend_from_slice(&part[..1]);
        if part.len() > 1 {
            work.push_back(&part[part.len() / 2..]);
        }
    }
    all.iter().map(|it| it.sin()).sum()
}

#[grad]
fn beside_a_shortcut(x: &[f64]) -> f64 {
    let pair = Pair { left: x, right: &x[1..] };
    let value = if x[1] == 0.0 { 0.0 } else { x[1] * x[2] };
    dot(&pair) * value
}

#[derive(Differentiable)]
struct State {
    values: Vec<f64>,
}

#[grad]
impl State {
    fn step(&mut self) {
        self.values[0] = dot(&Pair { left: &self.values, right: &self.values[1..] });
    }
}

#[grad]
fn through_a_mutable_borrow(x: &[f64]) -> f64 {
    let mut state = State { values: x.to_vec() };
    state.step();
    state.step();
    let (front, back) = state.values.split_at_mut(2);
    back[0] = dot(&Pair { left: &*front, right: x });
    state.values[0] * state.values[2]
}

#[grad]
fn source_moves_on(x: &[f64]) -> f64 {
    let first = x.to_vec();
    let before = dot(&Pair { left: &first, right: &first[1..] });
    let second = first;
    before * dot(&Pair { left: &second[2..], right: &second })
}

#[grad]
#[inline(never)]
fn twice(f: impl Fn(usize) -> f64) -> f64 {
    f(1) * f(2)
}

#[grad]
fn in_a_closure(x: &[f64]) -> f64 {
    let pair = Pair { left: x, right: &x[1..] };
    twice(|at| dot(&Pair { left: &pair.left[at..], ..pair }))
}

#[grad]
fn two_sources_in_a_list(x: &[f64]) -> f64 {
    let squares: Vec<f64> = x.iter().map(|it| it * it).collect();
    first_of_each(&[&x[1..], &squares])
}

#[grad]
fn two_sources_change_sides(x: &[f64]) -> f64 {
    let squares: Vec<f64> = x.iter().map(|it| it * it).collect();
    dot(&swapped(Pair { left: x, right: &squares }))
}

#[grad]
fn a_constant_in_a_list(x: &[f64]) -> f64 {
    let mut rows = vec![&x[1..]];
    rows.push(&TIMES);
    first_of_each(&rows) + first_of_each(&[x, &TIMES])
}

#[grad]
fn may_return_a_constant(x: &[f64]) -> f64 {
    or_times(x)[1] * or_times(&x[1..])[0] + or_times(&x[2..])[0]
}

#[grad]
fn from_an_array(x: &[f64]) -> f64 {
    let squares = [x[0] * x[0], x[1] * x[1], x[2]];
    let copy = squares;
    first_of_each(&[&copy[1..], &squares])
}

#[grad]
fn from_many_rows(x: &[f64]) -> f64 {
    let table: Vec<Vec<f64>> = x.chunks(2).map(|it| it.to_vec()).collect();
    first_of_each(&table.iter().map(|row| &row[..]).collect::<Vec<&[f64]>>())
}

#[grad]
fn joined(x: &[f64]) -> f64 {
    let rows: Vec<&[f64]> = x.windows(2).collect();
    rows.concat().iter().map(|it| it.sin()).sum::<f64>() * first_of_each(&rows)
}

#[grad]
fn in_a_map(x: &[f64]) -> f64 {
    let mut parts = HashMap::new();
    parts.insert(1, &x[1..]);
    parts.insert(2, &TIMES[..]);
    parts[&1][1] * parts[&2][0]
}

check!("within_" applies:
    one_constant_field sides_change source_changes_between_calls rows_for_a_callee rows_by_index fallible_cursor generic_reader
    beside_a_shortcut beside_a_base through_a_mutable_borrow source_moves_on in_a_closure;
    stays_out: copied_out two_sources_in_a_list two_sources_change_sides a_constant_in_a_list may_return_a_constant from_an_array
    from_many_rows joined in_a_map;
);

#[grad]
fn of_two(a: &[f64], b: &[f64], #[constant] c: &[f64]) -> f64 {
    let mut rows = vec![a];
    rows.push(b);
    dot(&Pair { left: a, right: b })
        + dot(&Pair { left: c, right: b })
        + first_of_each(&rows)
        + first_of_each(&[a, c])
}

#[test]
fn parameters_that_are_one_slice_keep_their_own_derivatives() {
    let x = [0.3, -0.8, 1.1];
    let (y, z) = (x, x);
    assert_eq!(of_two::grad(&x, &x, &x), of_two::grad(&x, &y, &z));
    assert_eq!(of_two::jvp(&x, &x, &x, &x, &TIMES), of_two::jvp(&x, &y, &z, &x, &TIMES));
}

#[test]
fn a_held_borrow_of_the_source_has_no_derivative() {
    #[grad]
    fn held(x: &[f64]) -> f64 {
        first_of_each(&[&x[1..], constant(x)])
    }
    assert_eq!(held::grad(&[0.0, 0.5]), [0.0, -(0.5_f64.sin())]);
}

#[test]
fn second_derivatives_pass_through_sources() {
    let (x, direction, step) = ([0.3, -0.8, 1.1, 0.4, 0.9], [1.0, 0.5, -2.0, 0.25, 1.5], 1e-6);
    let gradient =
        |by: f64| one_constant_field::grad(&std::array::from_fn::<_, 5, _>(|at| x[at] + by * direction[at]));
    let (above, below) = (gradient(step), gradient(-step));
    for (at, found) in one_constant_field::hvp(&x, &direction).into_iter().enumerate() {
        assert!((found - (above[at] - below[at]) / (2.0 * step)).abs() < 1e-7, "{at}: {found}");
    }
}

mod offered {
    tangent::differentiable!();

    pub struct Rows<'a> {
        entries: &'a [f64],
        width: usize,
    }

    impl<'a> Rows<'a> {
        #[inline(never)]
        fn row(&self, at: usize) -> &'a [f64] {
            &self.entries[at * self.width..(at + 1) * self.width]
        }
    }

    #[inline(never)]
    fn square(values: &[f64], width: usize) -> (Rows<'_>, &[f64]) {
        let (entries, rest) = values.split_at(width * width);
        (Rows { entries, width }, rest)
    }

    #[test]
    fn a_function_without_the_attribute_takes_sources() {
        let product = tangent::differentiate!(|x: &[f64]| {
            let (rows, rest) = square(x, 2);
            rows.row(1)[0] * rest[0]
        });
        assert_eq!(product.grad(&[1.0, 2.0, 3.0, 4.0, 5.0]), [0.0, 0.0, 5.0, 0.0, 3.0]);
    }
}
