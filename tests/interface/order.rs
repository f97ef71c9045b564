//! Operands are evaluated in Rust's order, also where one changes what another reads.

use std::ops::{AddAssign, Mul};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Pair(f64, f64);

#[grad(order = 2)]
impl Pair {
    fn line_at(self, at: f64) -> f64 {
        self.0 * at + self.1
    }

    fn lift(&mut self, by: f64) -> f64 {
        self.1 += 4.0 * by;
        self.1
    }

    fn weigh(&self, weight: f64, other: Pair) -> f64 {
        self.0 * weight + other.0 * other.1
    }
}

#[grad(order = 2)]
impl Mul for Pair {
    type Output = Pair;

    fn mul(self, other: Pair) -> Pair {
        Pair(self.0 * other.0, other.1)
    }
}

#[grad(order = 2)]
impl AddAssign for Pair {
    fn add_assign(&mut self, other: Pair) {
        self.1 += other.0 * other.1;
    }
}

#[grad(order = 2)]
fn scaled(factor: f64, pair: (f64, f64)) -> f64 {
    factor * pair.0 + pair.1
}

fn next(count: &mut usize) -> usize {
    *count += 1;
    *count
}

fn ones(count: usize) -> Vec<f64> {
    vec![1.0; count]
}

/// Each row gives a function's value and its first two derivatives at 2.
macro_rules! cases {
    ($($name:ident($x:ident) $body:block == $expected:expr;)*) => {$(
        #[test]
        fn $name() {
            #[grad(order = 2)]
            fn f($x: f64) -> f64 $body
            let [value, first, second] = $expected;
            assert_eq!(f(2.0), value);
            assert_eq!((f::value_and_grad(2.0), f::jvp(2.0, 1.0)), ((value, first), (value, first)));
            assert_eq!(f::hvp(2.0, 1.0), second);
        }
    )*};
}

cases! {
    an_effect_comes_before_that_in_a_later_tuple(x) {
        let mut count = 0;
        scaled(next(&mut count) as f64, (x, next(&mut count) as f64))
    } == [4.0, 1.0, 0.0];

    a_read_comes_before_an_effect_in_a_later_argument(x) {
        let (mut count, pair) = (1, Pair(x, x));
        pair.weigh(count as f64, Pair(x, next(&mut count) as f64))
    } == [6.0, 3.0, 0.0];

    a_constant_left_operand_comes_first(x) {
        let mut count = 0;
        let product = Pair(next(&mut count) as f64, 0.0) * Pair(x, next(&mut count) as f64);
        product.0 + product.1
    } == [4.0, 1.0, 0.0];

    a_receiver_is_copied_before_an_argument_assigns_to_it(x) {
        let mut pair = Pair(x, 1.0);
        pair.line_at({
            pair.1 = 5.0 * x;
            x
        }) + pair.1
    } == [15.0, 9.0, 2.0];

    a_receiver_is_copied_from_behind_a_reference(x) {
        let mut pair = Pair(x, 1.0);
        let lent = &mut pair;
        lent.line_at(lent.lift(x))
    } == [19.0, 17.0, 8.0];

    a_field_is_copied_before_an_argument_changes_it(x) {
        let mut pair = Pair(x, x);
        pair.1.min(pair.lift(x))
    } == [2.0, 1.0, 0.0];

    a_method_defined_later_may_have_an_argument_that_reads_its_receiver(x) {
        let mut pair = Pair(x, x);
        pair.stretch(pair.product())
    } == [8.0, 12.0, 12.0];

    an_update_of_a_struct_finds_its_place_first(x) {
        let (mut count, mut pairs) = (0, [Pair(x, 0.0); 3]);
        pairs[next(&mut count)] += Pair(x, next(&mut count) as f64);
        pairs[1].1
    } == [4.0, 2.0, 0.0];

    an_update_of_a_float_finds_its_place_last(x) {
        let (mut count, mut numbers) = (0, [0.0; 3]);
        numbers[next(&mut count)] += x * next(&mut count) as f64;
        numbers[2]
    } == [2.0, 1.0, 0.0];

    the_method_of_an_update_finds_its_place_first(x) {
        let (mut count, mut numbers) = (0, [0.0; 3]);
        numbers[next(&mut count)].add_assign(x * next(&mut count) as f64);
        numbers[1]
    } == [4.0, 2.0, 0.0];

    a_closure_overwrites_the_array_that_it_maps(x) {
        let mut numbers = [x, 2.0 * x];
        let mapped = numbers.map(|number| {
            numbers[1] = x * x;
            number
        });
        mapped[1] + numbers[1]
    } == [8.0, 6.0, 2.0];

    a_chained_iterator_is_made_before_the_first_item(x) {
        let (mut last, mut total) = (1.0, 0.0);
        for item in [x].into_iter().chain([last]) {
            last += 1.0;
            total = total * x + item;
        }
        total + last
    } == [8.0, 4.0, 2.0];

    an_iterator_is_made_before_the_start_of_its_fold(x) {
        let mut count = 0;
        (0..next(&mut count)).map(|at| at as f64).fold(x * next(&mut count) as f64, |total, at| total * x + at)
    } == [8.0, 8.0, 4.0];

    an_iterator_is_made_before_its_partner(x) {
        let mut count = 0;
        let pairs = std::iter::once(next(&mut count) as f64).zip([x * next(&mut count) as f64]);
        pairs.map(|(a, b)| a + b).sum::<f64>()
    } == [5.0, 2.0, 0.0];

    each_key_is_computed_once(x) {
        let mut count = 0;
        let first = [x, x * x, x].into_iter().min_by_key(|_| next(&mut count) % 2).unwrap_or(0.0);
        let last = [x, x, x * x].into_iter().max_by_key(|_| next(&mut count) / 5).unwrap_or(0.0);
        first + last * count as f64
    } == [28.0, 28.0, 14.0];

    an_iterator_that_is_made_early_keeps_its_temporary(x) {
        let mut count = 0;
        let total = ones(next(&mut count)).iter().fold(x * next(&mut count) as f64, |total, one| total + one);
        [x].iter().chain(&ones(count)).fold(total, |total, item| total * item)
    } == [10.0, 9.0, 4.0];
}

#[grad(order = 2)]
impl Pair {
    fn stretch(&mut self, factor: f64) -> f64 {
        self.0 *= factor;
        self.0
    }

    fn product(&self) -> f64 {
        self.0 * self.1
    }
}
