//! A call whose seed is known beforehand runs both its sweeps at once.

use crate::support::{assert_close, differences};
use tangent::{Differentiable, grad};

#[grad]
#[inline(never)]
fn energy(x: &[f64], scale: f64) -> f64 {
    if x.len() < 3 {
        return scale * x[0];
    }
    x.windows(2).map(|pair| (scale * pair[0] - pair[1]).sin()).sum()
}

#[grad]
#[inline(never)]
fn overlap<T: num_traits::Float>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).fold(T::zero(), |sum, (&a, &b)| sum + (a * b).cos())
}

#[grad]
fn weighted_terms(x: &[f64]) -> f64 {
    x[0].cos() * energy(&x[1..], x[2]) - 0.5 * energy(&x[..2], 2.0)
}

#[grad]
fn divided_afterwards(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for start in 0..4 {
        total -= energy(&x[start..], x[start] * x[0]);
    }
    let count = x.len() as f64;
    total / count
}

#[grad]
fn factor_that_changes(x: &[f64]) -> f64 {
    let (mut total, mut sign) = (0.0, 1.0);
    for start in 0..4 {
        total += energy(&x[start..], 0.7) * sign;
        sign = -sign;
    }
    total
}

#[grad]
fn of_a_local_that_changes_later(x: &[f64]) -> f64 {
    let (mut state, mut total) = (x.to_vec(), 0.0);
    for step in 0..3 {
        for part in 0..2 {
            total += energy(&state[part..], 0.3);
        }
        state[step] = state[step + 1].sin();
    }
    total
}

#[grad]
fn one_slice_twice(x: &[f64]) -> f64 {
    overlap(x, &x[1..]) + overlap(x, x)
}

#[grad]
fn beside_a_constant(x: &[f64]) -> f64 {
    overlap(x, &[0.5, 1.5, 2.5])
}

#[grad]
fn in_branches(x: &[f64]) -> f64 {
    if x.len() == 6 {
        return energy(x, x[0]);
    }
    if x[0] > 0.0 { -energy(x, 1.0) } else { x[1] + energy(x, x[1]) }
}

#[grad]
fn not_linear(x: &[f64]) -> f64 {
    energy(x, 0.5).exp()
}

#[grad]
fn used_twice(x: &[f64]) -> f64 {
    let once = energy(x, 0.5);
    once * x[0] + once
}

#[grad]
fn factor_found_later(x: &[f64]) -> f64 {
    let first = energy(x, 0.5);
    first * x.iter().sum::<f64>()
}

#[grad]
fn total_that_decays(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for start in 0..3 {
        total += energy(&x[start..], 0.5);
        total *= 0.5;
    }
    total
}

#[grad]
fn sometimes_unused(x: &[f64]) -> f64 {
    let first = energy(x, 0.5);
    if x.len() == 7 { first } else { x[0] }
}

#[grad]
fn argument_that_changes_between_calls(x: &[f64]) -> f64 {
    let (mut state, mut total) = (x.to_vec(), 0.0);
    for step in 0..3 {
        total += energy(&state, 0.3);
        state[step] = state[step + 1].sin();
    }
    total
}

check! {
    "seeded"
    applies: weighted_terms divided_afterwards factor_that_changes one_slice_twice beside_a_constant in_branches;
    stays_out: not_linear used_twice factor_found_later total_that_decays sometimes_unused
        of_a_local_that_changes_later argument_that_changes_between_calls;
}

/// Its own exit comes after a call, and after a loop. A callee cannot take back what those have added.
#[grad]
fn gives_up_late(x: &[f64]) -> f64 {
    let mut total = energy(x, 0.5);
    for v in x {
        total += v.exp();
    }
    if x.len() == 7 {
        return x[0] * x[1];
    }
    if x.len() < 3 { total } else { total + gives_up_late(&x[x.len() / 2..]) }
}

#[grad]
fn after_other_terms(x: &[f64]) -> f64 {
    energy(x, 0.2) + gives_up_late(x)
}

#[test]
fn a_callee_keeps_what_its_caller_has_added() {
    for x in crate::points() {
        crate::support::entry_points!(after_other_terms).check_against_differences(&x);
    }
}

#[derive(Clone, Differentiable)]
enum Tree {
    Leaf(f64),
    Branch(f64, Box<Tree>, Box<Tree>),
}

#[grad]
impl Tree {
    fn of(x: &[f64]) -> Tree {
        let (left, right) = x[1..].split_at(x.len() / 2);
        if x.len() < 3 {
            Tree::Leaf(x[0])
        } else {
            Tree::Branch(x[0], Box::new(Tree::of(left)), Box::new(Tree::of(right)))
        }
    }

    fn expectation(&self, rate: f64) -> f64 {
        match self {
            Tree::Leaf(payoff) => payoff * rate,
            Tree::Branch(up, left, right) => {
                *up * left.expectation(rate) + (1.0 - up) * Tree::expectation(right, rate * rate)
            }
        }
    }
}

#[grad]
fn price(x: &[f64]) -> Option<f64> {
    let rate = *x.last()?;
    Some(2.0 * Tree::of(x).expectation(rate))
}

#[test]
fn methods_recurse_over_a_local() {
    assert!(price::EMITTED.contains("expectation_seeded"));
    for x in crate::points() {
        assert_close(
            "the gradient",
            &price::grad(&x).unwrap(),
            &differences(|x| price(x).unwrap(), &x),
            1e-8,
        );
    }
}

#[grad]
#[inline(never)]
fn roots(x: &[f64]) -> f64 {
    x.iter().map(|v| v.sqrt()).sum()
}

#[grad]
fn switched(x: &[f64], #[constant] weight: f64) -> f64 {
    weight * roots(x) + x[0]
}

#[test]
fn a_computed_zero_does_not_hide_a_pole() {
    assert!(switched::EMITTED.contains("seeded"));
    assert_eq!(switched::grad(&[4.0, 1.0], 0.0), [1.0, 0.0]);
    assert!(switched::grad(&[4.0, 0.0], 0.0)[1].is_nan());
}
