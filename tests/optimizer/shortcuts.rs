//! Spellings that get to an element without a walk or a copy give what the walk gives.

use std::collections::VecDeque;
use tangent::{Differentiable, grad};

#[grad]
#[allow(clippy::double_ended_iterator_last, reason = "the spelling is what is tested")]
fn skipping(x: &[f64]) -> f64 {
    let mut total = x.iter().last().unwrap() * x[..0].iter().last().unwrap_or(&x[1]);
    for i in [0, 1, 5, x.len() - 1, x.len(), 2 * x.len(), usize::MAX] {
        let mut both = x.iter().chain(&x[2..]);
        total += both.nth(i).map_or(0.5, |it| it.sin()) * both.next().unwrap_or(&x[0]);
        let mut pairs = x.chunks(2).rev();
        total += pairs.by_ref().nth(i).map_or(x[2], |it| it[0]) * pairs.last().map_or(x[3], |it| it[0]);
    }
    let (mut spent, mut lent) = (x.iter(), x.iter());
    total += spent.by_ref().last().unwrap() * spent.next().unwrap_or(&x[4]);
    total + (&mut lent).last().unwrap() * lent.next().unwrap_or(&x[3])
}

#[grad]
fn queue_range(x: &[f64]) -> f64 {
    let mut queue: VecDeque<f64> = x.iter().copied().collect();
    queue.push_front(x[0] * x[1]);
    (0..x.len()).map(|i| queue.range(i..).take(2).product::<f64>()).sum()
}

#[derive(Differentiable)]
struct Curve {
    rates: Vec<f64>,
    scale: f64,
}

#[grad]
impl Curve {
    #[inline(never)]
    fn against(&self, other: &[f64], at: usize) -> f64 {
        (self.scale * self.rates[at] * other[0]).sin()
    }
}

#[grad]
fn a_struct_and_its_field(x: &[f64]) -> f64 {
    let curve = Curve { rates: x.to_vec(), scale: x[1] };
    (0..x.len()).map(|i| curve.against(&curve.rates, i) * curve.against(&curve.rates[i..], 1)).sum()
}

#[grad]
#[inline(never)]
fn ends(a: &[f64], b: &[f64]) -> f64 {
    a[0] * b[b.len() - 1].sin()
}

#[grad]
fn rows_that_may_be_one(x: &[f64]) -> f64 {
    let rows: Vec<Vec<f64>> = vec![x.to_vec(), x.iter().map(|it| it * it).collect()];
    (0..x.len()).map(|i| ends(&rows[i % 2], &rows[i / 2 % 2]) * ends(&rows[i % 2][i..], &rows[0][..=i])).sum()
}

#[grad]
fn chosen_struct(x: &[f64]) -> f64 {
    let (near, far) =
        (Curve { rates: x.to_vec(), scale: x[0] }, Curve { rates: x[1..].to_vec(), scale: x[2] });
    let mut total = 0.0;
    for i in 1..x.len() {
        let curve = if i == 2 {
            &far
        } else if total > 0.1 {
            &near
        } else {
            &far
        };
        total += curve.scale * curve.rates[i - 1];
    }
    total
}

/// The names that the branches bind must not hide those of the code after them.
#[grad]
fn chosen_by_patterns(x: &[f64]) -> f64 {
    let (squares, at): (Vec<f64>, usize) = (x.iter().map(|it| it * it).collect(), 4);
    let mut total = 0.0;
    for choice in [Some(1), None, Some(2)] {
        total += {
            let source: &[f64] = if let Some(at) = choice { &x[at..] } else { &squares };
            source[0] * x[at]
        };
        total += {
            let source: &[f64] = match choice {
                Some(at) => &squares[at..],
                None => x,
            };
            source[1] * x[at]
        };
    }
    total
}

#[test]
fn agree_with_differences() {
    macro_rules! agree {
        ($($f:ident)*) => {$(
            for x in crate::points() {
                crate::support::entry_points!($f).check(&x, &crate::support::differences($f, &x), 1e-7);
            }
        )*};
    }
    agree!(skipping queue_range a_struct_and_its_field rows_that_may_be_one chosen_struct chosen_by_patterns);
}
