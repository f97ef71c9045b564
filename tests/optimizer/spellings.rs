//! Spellings that become the loops and straight-line code of a function that is written with indices.

use std::array::from_fn;
use tangent::grad;

mod walks {
    use super::*;

    #[grad]
    fn pairs(x: &[f64]) -> f64 {
        let (mut rest, mut total) = (x, 0.0);
        while let [a, b, later @ ..] = rest {
            total += (a * b).sin();
            rest = later;
        }
        total
    }

    #[grad]
    fn from_both_ends(x: &[f64]) -> f64 {
        let (mut rest, mut state) = (&x[1..], x[0]);
        while let Some((&first, tail)) = rest.split_first() {
            let Some((last, middle)) = tail.split_last() else { break };
            state = (state * first + last).sin();
            rest = middle;
        }
        state + rest.iter().sum::<f64>()
    }

    #[grad]
    fn through_a_copy(x: &[f64]) -> f64 {
        let mut copy = x.to_vec();
        copy[2] *= x[0];
        let (mut rest, mut total) = (&copy[..], 0.0);
        for width in 1..4 {
            let (row, later) = rest.split_at(width);
            let (first, others) = row.split_first().unwrap();
            total += first * others.iter().product::<f64>();
            rest = if later.len() > 100 { return 0.0 } else { later };
        }
        rest = &copy[1..];
        total * rest[0]
    }

    #[grad]
    fn restarted(x: &[f64]) -> f64 {
        let (mut rest, mut total) = (&x[2..], 0.0);
        for _ in 0..9 {
            if rest.len() < 2 {
                rest = x;
            }
            let before = rest;
            let moved = move || rest[1];
            rest = &rest[2..];
            total += before[0] * moved() + rest.len() as f64;
        }
        total
    }

    #[grad]
    fn between_two_slices(x: &[f64]) -> f64 {
        let doubled: Vec<f64> = x.iter().map(|v| 2.0 * v).collect();
        let mut rest = &x[1..];
        let first = rest[0];
        rest = &doubled[2..];
        first * rest[0]
    }

    #[grad]
    fn swapped(x: &[f64]) -> f64 {
        let (mut front, mut back) = (&x[..3], &x[3..]);
        std::mem::swap(&mut front, &mut back);
        front[0] * back[1].sin()
    }

    check!("let mut start: usize" applies: pairs from_both_ends restarted through_a_copy swapped; stays_out: between_two_slices;);

    #[test]
    fn a_while_let_loop_is_fused() {
        assert!(pairs::EMITTED.contains("followed by its adjoint"), "{}", pairs::EMITTED);
    }
}

mod short_arrays {
    use super::*;

    type Real = f64;
    type Point = [Real; 3];

    #[grad]
    fn turned(p: Point, by: &Point, scale: Real) -> Point {
        from_fn(|i| if i == 0 { scale * p[0] } else { p[i] * by[i - 1].cos() })
    }

    #[grad]
    fn through_aliases(x: &[f64]) -> Real {
        let p = turned(from_fn(|i| x[i] - x[i + 3]), &[x[0], x[1], 0.5], x[2]);
        p.map(f64::sin).map(|it| it * x[5]).iter().sum()
    }

    #[grad]
    fn in_order(x: &[f64]) -> f64 {
        let (mut state, mut powers) = (x[0], [x[1], x[2], x[3]]);
        let states = powers.map(|power| {
            powers[2] *= 2.0;
            state = (state * power).sin();
            state
        });
        let grid: [[f64; 2]; 3] = from_fn(|i| from_fn(|j| states[i] * powers[j + 1]));
        grid[1][0] * grid[2][1]
    }

    #[grad]
    fn too_long(x: &[f64]) -> f64 {
        let many: [f64; 40] = from_fn(|i| x[i % 6] * i as f64);
        many[7] * many[39]
    }

    check!("_sweep" applies: too_long; stays_out: through_aliases in_order;);
}

mod collected {
    use super::*;

    #[grad]
    fn mapped(x: &[f64]) -> f64 {
        let all: Vec<f64> = std::iter::once(x[0]).chain(x.windows(2).map(|it| it[0] * it[1])).collect();
        all.iter().zip(x).map(|(a, b)| (a * b).sin()).sum()
    }

    #[grad]
    fn appended(x: &[f64]) -> f64 {
        let mut all = vec![x[1]];
        for round in 0..2_u8 {
            for k in 2..5_i32 {
                all.push(x[round as usize] * f64::from(k).sqrt());
            }
            all.pop();
        }
        all.iter().product()
    }

    #[grad]
    fn read_again(x: &[f64]) -> f64 {
        let mut states = vec![x[0]];
        for i in 1..x.len() {
            states.push((states[i - 1] * x[i]).cos());
        }
        states.iter().sum()
    }

    #[grad]
    fn filtered(x: &[f64]) -> f64 {
        let positive: Vec<f64> = x.iter().copied().filter(|it| *it > 0.0).collect();
        positive[0] * positive[1]
    }

    check!("rt::lengthen" applies: mapped appended; stays_out: read_again filtered;);
}

mod closures_and_items {
    use super::*;

    #[grad]
    fn step(slope: &impl Fn(f64, &[f64]) -> Vec<f64>, y: &mut [f64], h: f64) {
        let k = slope(h, y);
        y.iter_mut().zip(&k).for_each(|(y, k)| *y += h * k);
    }

    #[grad]
    fn integrate(slope: impl Fn(f64, &[f64]) -> Vec<f64>, start: &[f64]) -> Vec<f64> {
        const STEPS: usize = 3;
        const SIZES: [f64; STEPS] = [0.1, 0.2, 0.3];
        let mut y = start.to_vec();
        for at in 0..STEPS {
            step(&slope, &mut y, SIZES[at] * start[0]);
        }
        y
    }

    #[grad]
    fn with_a_closure(x: &[f64]) -> f64 {
        integrate(|t, y| y.iter().map(|v| (v * t + x[5]).sin()).collect(), &x[..3]).iter().product()
    }

    const SIZES: f64 = 2.0;

    #[grad]
    fn with_a_namesake(x: &[f64]) -> f64 {
        integrate(|_, y| y.iter().map(|v| SIZES * v * v).collect(), &x[..3]).iter().product()
    }

    check!("::sweep" applies: with_a_namesake; stays_out: with_a_closure;);
}
