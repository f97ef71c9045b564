//! The items that adaptors make and throw away, or leave unmade.

use super::draw;
use tangent::grad;

const SHORT: [f64; 2] = [1.5, -0.5];
const LONG: [f64; 8] = [0.3; 8];

#[grad]
fn take_then_rev(x: &[f64]) -> f64 {
    let mut level = 0.0;
    let levels = x.iter().map(|step| {
        level = 0.5 * level + step;
        level
    });
    levels.take(2).rev().sum::<f64>() + x.iter().map(|v| v * draw(1)).take(4).rev().skip(1).sum::<f64>()
}

#[grad]
fn zip_then_rev(x: &[f64]) -> f64 {
    let left = x.iter().map(|v| v * draw(1)).zip(x[..3].iter().map(|v| v * draw(2))).rev();
    let first: f64 = left.map(|(a, b)| a * b).sum();
    let right = x[..2].iter().zip(x.iter().rev().map(|v| v * draw(3))).rev();
    first + right.map(|(a, b)| a * b).sum::<f64>()
}

#[grad]
fn zip_of_slices_stops_at_the_shorter(x: &[f64]) -> f64 {
    let (mut level, mut total) = (0.0, 0.0);
    let levels = x.iter().map(|step| {
        level += step;
        level
    });
    for (reached, weight) in levels.zip(x[..2].iter()) {
        total += reached * weight;
    }
    total * level
}

#[grad]
fn zip_with_rev_overshoots_in_a_loop_but_not_in_a_sum(x: &[f64]) -> f64 {
    let mut total: f64 = x.iter().map(|v| v * draw(1)).zip(x[..2].iter().rev()).map(|(a, b)| a * b).sum();
    for (a, b) in x.iter().map(|v| v * draw(2)).zip(x[..2].iter().rev()) {
        total += a * b;
    }
    total * draw(3)
}

#[grad]
fn zip_overshoots_at_each_request(x: &[f64]) -> f64 {
    let mut pairs = x.iter().map(|v| v * draw(1)).zip(1..=2).map(|(v, _)| v);
    let mut total = 0.0;
    for _ in 0..8 {
        total += pairs.next().unwrap_or(0.0) * draw(2);
    }
    total
}

#[grad]
fn zip_with_constant_iterators(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for (a, b) in x.iter().map(|v| v * draw(1)).zip(SHORT.iter()) {
        total += a * b;
    }
    for (a, b) in x.iter().map(|v| v * draw(2)).zip(SHORT) {
        total += a * b;
    }
    let noise = LONG.iter().map(|size| size * draw(3));
    for (a, b) in noise.zip(x) {
        total += a * b;
    }
    total * draw(4)
}

#[grad]
fn zip_of_a_chain_is_collected_by_length(x: &[f64]) -> f64 {
    let both = x.iter().chain(x).map(|v| v * draw(1));
    let products: Vec<f64> = both.zip(x).map(|(a, b)| a * b).collect();
    products[5] * draw(2)
}

#[grad]
fn empty_skip(x: &[f64]) -> f64 {
    let folded: f64 = x.iter().map(|v| v * draw(1)).skip(9).take(2).sum();
    let constant: f64 = SHORT.iter().map(|v| v * x[0] * draw(2)).skip(9).take(2).sum();
    let zipped: f64 = x.iter().map(|v| v * draw(3)).skip(9).zip(x).map(|(a, b)| a * b).sum();
    let stepped = x.iter().map(|v| v * draw(4)).skip(9).take(2).next().unwrap_or(x[1]);
    folded + constant + zipped + stepped * draw(5)
}

#[grad]
fn empty_skip_beside_a_known_length(x: &[f64]) -> f64 {
    let zipped: f64 = x.iter().zip(x.iter().map(|v| v * draw(1)).skip(9)).map(|(a, b)| a * b).sum();
    let owned = vec![x[0], x[1]];
    let in_place: Vec<f64> = owned.into_iter().map(|v| v * draw(2)).skip(2).collect();
    (zipped + x[0] + in_place.len() as f64) * draw(3)
}

#[grad]
fn step_by_makes_its_tail_only_if_asked(x: &[f64]) -> f64 {
    let all: f64 = x.iter().map(|v| v * draw(1)).step_by(4).sum();
    let zipped: f64 = x.iter().map(|v| v * draw(2)).step_by(4).zip(x).map(|(a, b)| a * b).sum();
    all * zipped * draw(3)
}

#[grad]
fn chain_does_not_go_back(x: &[f64]) -> f64 {
    let positive = x.iter().map_while(|v| if *v > 0.0 { Some(v * draw(1)) } else { None });
    x.iter().zip(positive.chain(x.iter().copied())).map(|(a, b)| a * b).sum()
}

check_effects! {
    take_then_rev,
    zip_then_rev,
    zip_of_slices_stops_at_the_shorter,
    zip_with_rev_overshoots_in_a_loop_but_not_in_a_sum,
    zip_overshoots_at_each_request,
    zip_with_constant_iterators,
    zip_of_a_chain_is_collected_by_length,
    empty_skip,
    empty_skip_beside_a_known_length,
    step_by_makes_its_tail_only_if_asked,
    chain_does_not_go_back,
}

#[test]
fn a_closure_without_effects_leaves_one_loop_in_each_sweep() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut total = 1.0;
        for (a, b) in x.iter().map(|v| v.sin()).take(4).rev().zip(x) {
            total *= a + b;
        }
        total
    }
    assert_eq!(
        f::EMITTED.matches("sin()").count(),
        1 + f::EMITTED.matches("// for (a, b)").count(),
        "{}",
        f::EMITTED
    );
}
