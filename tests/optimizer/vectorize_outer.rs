//! Fused loops that run four iterations at a time.

use std::cell::RefCell;
use tangent::grad;

/// Makes a function of each body, tuned as in a release build.
macro_rules! tuned {
    ($(fn $name:ident($x:ident) $body:block)*) => {$(
        #[grad(tune = true)]
        fn $name($x: &[f64]) -> f64 $body
    )*};
}

tuned! {
    fn powers(x) {
        let mut total = 0.0;
        for i in 1..x.len() {
            let (t, mut fit) = (0.3 + 0.01 * i as f64, 0.0);
            let mut power = 1.0;
            let mut sum = fit;
            for j in 0..x.len() {
                sum += x[j] * power;
                power *= t;
            }
            fit = sum - x[i];
            total += fit * fit;
        }
        total.sqrt()
    }

    fn pairs(x) {
        let mut energy = 0.0;
        for i in 0..x.len() / 2 {
            for j in i + 1..x.len() / 2 {
                let dx = x[2 * i] - x[2 * j];
                let dy = x[2 * i + 1] - x[2 * j + 1];
                energy += 1.0 / (1.0 + dx * dx + dy * dy);
            }
        }
        energy
    }

    fn signed_index(x) {
        let mut total = 0.0;
        for i in -5..9_i32 {
            total -= x[0] / (3.0 + x[1] * f64::from(i).sin());
        }
        total * x[2]
    }

    fn coinciding_elements(x) {
        let mut total = 0.0;
        for i in 0..3 * x.len() {
            total += x[i / 8] / (2.0 + x[i * i % 3]);
        }
        total
    }

    fn scratch_space(x) {
        let mut scores = vec![0.25; 4];
        let mut total = 0.0;
        for i in 0..x.len() {
            for c in 0..3 {
                scores[c] = x[i] * x[c];
            }
            let mut top = scores[0];
            for c in 1..scores.len() {
                top = top.max(scores[c]);
            }
            let mut sum = 0.0;
            for c in 0..scores.len() {
                sum += (scores[c] - top).exp();
            }
            total += top + sum.ln();
        }
        if scores[2] > 0.0 { total } else { -total }
    }

    fn scratch_with_an_element_that_stays(x) {
        let mut row = [x[1]; 3];
        let mut total = 0.0;
        for i in 0..x.len() {
            for c in 0..2 {
                row[c] = x[i] + x[c];
            }
            let mut product = 1.0;
            for c in 0..row.len() {
                product *= row[c];
            }
            total += product.sin();
        }
        total
    }

    fn buffer_of_each_iteration(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            let mut hidden = vec![0.0; 5];
            for c in 0..hidden.len() {
                hidden[c] = (x[i] * x[c]).tanh();
            }
            let mut out = 0.0;
            for c in 0..hidden.len() {
                out += hidden[c] * x[c + 1];
            }
            total += out * out;
        }
        total
    }

    fn branches(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            let mut sum = 0.0;
            for j in 0..x.len() {
                sum += x[j] * x[i];
            }
            let loss = if x[i] > 0.2 { sum.exp() * sum } else { sum * sum };
            if x[i] < 0.8 {
                total += loss.sin();
            }
        }
        total
    }

    fn unused_singularity(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            let root = (x[i] - x[2]).abs().sqrt() / 3.0;
            total += if i == 2 { 0.0 } else { root };
        }
        total
    }

    fn rows_with_a_short_last_one(x) {
        let rows: Vec<f64> = (0..39).map(|i| f64::from(i).cos()).collect();
        rows.chunks(5).map(|row| row.iter().zip(x).map(|(a, b)| a * b).sum::<f64>().sin()).sum()
    }

    fn rows_that_stop_being_equal(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            let mut product = 1.0;
            for j in 0..x.len() / 2 {
                product *= 1.0 + 0.1 * x[j] * x[i];
            }
            let row = &x[..3 + i / 5 % 2];
            let mut sum = 0.0;
            for j in 0..row.len() {
                sum += row[j] * product;
            }
            total += sum.sin();
        }
        total
    }

    fn two_additions(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            total += x[i] / 3.0;
            total += 1e3 / (2.0 + x[i]);
        }
        total
    }

    fn carried_counter(x) {
        let (mut total, mut at) = (0.0, 0);
        for i in 0..x.len() {
            total += x[at] / (2.0 + x[i]);
            at = (at + i) % 5;
        }
        total
    }

    fn compares_the_last_iteration_s_scratch(x) {
        let mut row = vec![0.0; 2];
        let mut total = 0.0;
        for i in 0..x.len() {
            let sign = if row[0] > 0.0 { 1.0 } else { -1.0 };
            for c in 0..2 {
                row[c] = x[i] + 0.1 * x[c];
            }
            total += sign * row[0] / (3.0 + row[1]);
        }
        total
    }

    fn triangle(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            let mut sum = 0.0;
            for j in 0..i {
                sum += x[j] * x[i];
            }
            total += sum.sin();
        }
        total
    }

    fn logs(x) {
        let mut total = 0.0;
        for i in 0..x.len() {
            log(i);
            let v = x[i];
            log(100 + i);
            total += 1.0 / (2.0 + v);
        }
        total
    }

    fn draws(x) {
        let (mut total, mut state) = (0.0, 1);
        for i in 0..x.len() {
            let noise: f64 = draw(&mut state);
            let v = x[i];
            total += v / (3.0 + noise * v);
        }
        total + draw(&mut state)
    }

    fn methods(x) {
        let points: Vec<Point> = x.windows(2).map(|pair| Point { x: pair[0], y: pair[1] }).collect();
        let mut total = 0.0;
        for (i, &a) in points.iter().enumerate() {
            for &b in &points[i..] {
                let square: f64 = (a - b).dot(b - points[0]);
                total += 0.1 / (9.0 + square);
            }
        }
        total
    }
}

#[derive(Clone, Copy, tangent::Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[grad]
impl std::ops::Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { x: self.x - other.x, y: self.y - other.y }
    }
}

#[grad]
impl Point {
    fn dot(self, other: Point) -> f64 {
        self.x * other.x + self.y * other.y
    }
}

fn draw(state: &mut u32) -> f64 {
    *state = *state * 75 % 65_537;
    f64::from(*state) / 65_537.0
}

thread_local!(static LOG: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });

fn log(entry: usize) {
    LOG.with_borrow_mut(|log| log.push(entry));
}

check! {
    "rt::each_lane"
    applies: powers pairs coinciding_elements scratch_space scratch_with_an_element_that_stays
        buffer_of_each_iteration branches unused_singularity rows_with_a_short_last_one rows_that_stop_being_equal
        signed_index logs draws methods;
    stays_out: two_additions carried_counter compares_the_last_iteration_s_scratch triangle;
}

#[test]
fn effects_keep_their_order() {
    logs::grad(&[1.0; 5]);
    assert_eq!(LOG.take(), [0, 100, 1, 101, 2, 102, 3, 103, 4, 104]);
}

#[test]
fn single_precision_and_any_index() {
    #[grad(tune = true)]
    fn f(x: &[f32], last: i8) -> f32 {
        let mut total = 0.0;
        for i in 117..last {
            total += x[0] / (x[1] + i as f32);
        }
        total
    }
    assert!(f::EMITTED.contains("rt::each_lane"));
    for last in [-128, 117, 120, 121, 127] {
        let terms = (117..last).map(|i| 1.0 / (f32::from(i) - 100.0));
        let (value, gradient) = f::value_and_grad(&[1.0, -100.0], last);
        assert_eq!(value, f(&[1.0, -100.0], last));
        assert!((gradient[0] - terms.clone().sum::<f32>()).abs() < 1e-6);
        assert!((gradient[1] + terms.map(|it| it * it).sum::<f32>()).abs() < 1e-6);
    }
}

#[test]
fn each_iteration_drops_its_own_values() {
    struct Tick;

    impl Drop for Tick {
        fn drop(&mut self) {
            log(0);
        }
    }

    #[grad(tune = true)]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for i in 0..x.len() {
            let _tick = Tick;
            total += 1.0 / x[i];
        }
        total
    }
    f::grad(&[1.0; 9]);
    assert_eq!(LOG.take().len(), 9);
}

#[test]
fn an_unused_sum_of_infinities_adds_nothing() {
    #[grad(tune = true, wrt(w))]
    fn f(w: &[f64], rows: &[f64]) -> f64 {
        let mut total = 0.0;
        for row in rows.chunks_exact(w.len()) {
            let score: f64 = w.iter().zip(row).map(|(w, v)| w * v).sum();
            total += score.min(9.0);
        }
        total
    }
    assert!(f::EMITTED.contains("rt::each_lane"), "{}", f::EMITTED);
    let mut rows = [1.0; 16];
    rows[11] = f64::INFINITY;
    assert_eq!(f::grad(&[1.0, 2.0], &rows), [7.0, 7.0]);
}

#[test]
fn no_effect_follows_a_panic() {
    #[grad(tune = true)]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for i in 0..8 {
            log(i);
            let v = x[i];
            total += 1.0 / v;
        }
        total
    }
    assert!(f::EMITTED.contains("rt::each_lane"));
    assert!(std::panic::catch_unwind(|| f::grad(&[1.0])).is_err());
    assert_eq!(LOG.take(), [0, 1]);
}
