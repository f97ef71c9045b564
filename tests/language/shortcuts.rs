//! Exact tests of varying values, at points where they come out equal.
#![allow(clippy::eq_op, clippy::manual_memcpy, clippy::needless_range_loop)]
#![allow(clippy::redundant_guards, clippy::useless_vec)]

use crate::support::{assert_close, assert_same_bits, differences, unit};
use std::sync::atomic::{AtomicUsize, Ordering};
use tangent::{Differentiable, grad};

/// The first and the last are tested for 0, and the second for 1.
const POINT: [f64; 5] = [0.0, 1.0, -0.7, 1.3, 0.0];

/// The gradient from each mode, whose values must be the plain function's.
macro_rules! gradients {
    ($name:ident) => {{
        let (value, gradient) = $name::value_and_grad(&POINT);
        let jvps = (0..POINT.len()).map(|at| $name::jvp(&POINT, &unit(POINT.len(), at)));
        let (values, slopes): (Vec<f64>, Vec<f64>) = jvps.unzip();
        values.into_iter().chain([value]).for_each(|it| assert_same_bits("the value", it, $name(&POINT)));
        [gradient, slopes]
    }};
}

/// `found` is NaN at the positions `unknown`, and otherwise `expected`.
#[track_caller]
fn assert_known(found: &[f64], expected: &[f64], unknown: impl Fn(usize) -> bool) {
    let nans: Vec<bool> = found.iter().map(|it| it.is_nan()).collect();
    assert_eq!(nans, (0..found.len()).map(&unknown).collect::<Vec<_>>(), "{found:?}");
    let known = |all: &[f64]| {
        (0..all.len()).filter(|&at| !unknown(at)).map(|at| all[at]).chain([1.0]).collect::<Vec<_>>()
    };
    assert_close("slopes", &known(found), &known(expected), 1e-7);
}

/// One test for each function: its slopes are NaN by the listed inputs, and right by the others.
macro_rules! slopes {
    ($($name:ident $unknown:tt,)*) => {
        mod slopes {
            use super::*;
            $(#[test]
            fn $name() {
                use super::$name;
                let unknown: &[usize] = &$unknown;
                for found in gradients!($name) {
                    assert_known(&found, &differences($name, &POINT), |at| unknown.contains(&at));
                }
            })*
        }
    };
}

#[grad(order = 3)]
fn early_return(x: &[f64]) -> f64 {
    let mut total = x[2];
    if x[0] == 0.0 {
        return 0.0;
    }
    total *= x[3];
    total * x[0].sin()
}

#[grad(order = 2)]
fn skipped_zeros(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for (i, &w) in x.iter().enumerate() {
        if w == 0.0 {
            continue;
        }
        total += w * (x[2] * i as f64).cos();
    }
    total + x.iter().filter(|v| **v != 0.0).map(|v| v * x[3]).sum::<f64>()
}

#[grad]
fn chains_and_patterns(x: &[f64]) -> f64 {
    let (base, p) = (x[3], x[1]);
    let power = if p == 0.0 {
        1.0
    } else if p == 1.0 {
        base
    } else {
        base.powf(p)
    };
    let by_literal = match (x[0], x[2]) {
        (0.0, _) | (_, 0.0) => 0.0,
        (a, b) => a * b,
    };
    let with_binding = match (x[4], x[3]) {
        (0.0, b) => b,
        (a, b) => b.mul_add(a, b),
    };
    let by_guard = match x[4] {
        v if v > 5.0 => 5.0,
        v if v == 0.0 => 0.0,
        v => v.tanh(),
    };
    power + by_literal + with_binding + by_guard
}

#[grad]
fn connectives(x: &[f64]) -> f64 {
    let (a, b) = (x[0], x[2]);
    let is_zero = x[4].abs() == 0.0;
    let product = if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
    let sum = if !(a == 0.0 && is_zero) { a + 2.0 * x[4] } else { 0.0 };
    // The ordering test decides this one at the points nearby too.
    let dead_zone = if a == 0.0 || a.abs() < 0.1 { 0.0 } else { a };
    product + sum + dead_zone + if !is_zero { x[4].exp() } else { 1.0 }
}

#[grad]
fn scaled_in_place(x: &[f64]) -> f64 {
    let (mut y, mut pushed) = (x.to_vec(), Vec::new());
    for i in 0..y.len() {
        if x[0] == 0.0 {
            y[i] = 0.0
        } else {
            y[i] *= x[0]
        }
        if x[i] == 0.0 { pushed.push(1.0) } else { pushed.push(x[i].exp()) }
    }
    let mut z = x.to_vec();
    for v in z.iter_mut() {
        if *v == 1.0 {
            continue;
        }
        *v *= *v;
    }
    y[2] + y[3] + pushed[4] + z[1]
}

#[derive(Clone, Copy, Differentiable)]
struct Spring {
    stiffness: f64,
    length: f64,
    id: usize,
}

#[grad(order = 2)]
impl Spring {
    fn stretch(&mut self, other: &Spring) {
        if self.id == other.id {
            return;
        }
        if self.stiffness != 0.0 {
            self.length += self.stiffness * other.length.sin();
        }
    }

    fn length_at(&self, time: f64) -> f64 {
        self.length * time
    }

    fn relaxed(&self) -> Spring {
        if self.stiffness == 0.0 {
            return *self;
        }
        Spring { length: self.length / (1.0 + self.stiffness), ..*self }
    }

    fn swing(&self) -> Option<(f64, f64)> {
        if self.stiffness == 0.0 {
            return Some((1.0, self.length));
        }
        Some((self.stiffness.exp_m1() / self.stiffness, self.length))
    }
}

#[grad(order = 2)]
fn fields(x: &[f64]) -> f64 {
    let mut spring = Spring { stiffness: x[0], length: x[2], id: 0 };
    let other = Spring { stiffness: x[4], length: x[3], id: 1 };
    spring.stretch(&other);
    spring.stretch(&Spring { id: 0, ..other });
    let relaxed = if x[1] == 1.0 { other.length } else { other.length_at(x[1]) };
    spring.length * other.relaxed().length + relaxed
}

#[grad(order = 2)]
fn limit_in_a_field(x: &[f64]) -> f64 {
    let (ratio, length) = Spring { stiffness: x[0], length: x[2], id: 0 }.swing().unwrap();
    ratio * length
}

#[grad]
fn generic<T: num_traits::Float>(v: T) -> Vec<T> {
    if v.is_zero() { vec![T::zero(), T::one()] } else { vec![v.sin(), v.exp()] }
}

#[grad]
fn rounded(x: &[f64]) -> f64 {
    let angle = x[1] * std::f64::consts::PI;
    let single = x[0] as f32;
    let narrow = if single == 0.0 { 0.1 } else { 0.1 + (single - single) };
    f64::from(narrow) + generic(x[4])[1] + if angle == std::f64::consts::PI { 0.0 } else { angle.sin() }
}

#[grad(order = 3)]
fn removable(x: &[f64]) -> f64 {
    let ratio = if x[0] == 0.0 { x[2] } else { (x[0] * x[2] * x[3]).exp_m1() / x[0] / x[3] };
    ratio + x[1] * x[1] * x[2]
}

#[grad]
fn nonzero(x: &[f64]) -> Vec<f64> {
    let mut kept = Vec::new();
    for &v in x {
        if v != 0.0 {
            kept.push(v);
        }
    }
    kept
}

#[grad]
fn fewer_pushes(x: &[f64]) -> f64 {
    let mut kept = x.to_vec();
    kept.retain(|v| *v != 1.0);
    nonzero(x).iter().sum::<f64>() + kept.iter().map(|v| (v - 1.0).powi(3)).sum::<f64>()
}

#[grad]
fn product(factors: &[f64]) -> f64 {
    let mut product = 1.0;
    for &factor in factors {
        if factor == 0.0 {
            return 0.0;
        }
        product *= factor;
    }
    product
}

#[grad]
fn loops_cut_short(x: &[f64]) -> f64 {
    let mut survival = 1.0;
    for &share in &x[2..] {
        if share == 0.0 {
            survival = 0.0;
            break;
        }
        survival *= share;
    }
    product(&x[..3]) + survival + x[1] * x[3]
}

#[derive(Differentiable, Clone, Copy)]
struct Arrow {
    across: f64,
    up: f64,
}

#[grad]
impl Arrow {
    fn length(&self) -> f64 {
        self.across.hypot(self.up)
    }
}

#[grad]
impl std::ops::Add for Arrow {
    type Output = Arrow;

    fn add(self, other: Self) -> Self::Output {
        Self::Output { across: self.across + other.across, up: self.up + other.up }
    }
}

#[grad]
impl std::ops::Mul<&Arrow> for f64 {
    type Output = Arrow;

    fn mul(self, arrow: &Arrow) -> Arrow {
        Arrow { across: self * arrow.across, up: self * arrow.up }
    }
}

#[grad]
impl std::ops::Neg for Arrow {
    type Output = Arrow;

    fn neg(self) -> Arrow {
        -1.0 * &self
    }
}

#[grad]
fn toward(start: Arrow, end: Arrow, distance: f64) -> Arrow {
    if distance == 0.0 {
        return start;
    }
    let gap = end + -start;
    start + distance / gap.length() * &gap
}

#[grad]
fn own_operators(x: &[f64]) -> f64 {
    let moved = toward(Arrow { across: x[1], up: x[2] }, Arrow { across: x[3], up: x[4] }, x[0]);
    moved.across * moved.up
}

#[grad]
fn unsafe_sides(x: &[f64]) -> f64 {
    let mut total = x[2];
    if x[0] != 0.0 {
        assert!(x[0].abs() > 0.0);
        total += x[0];
    }
    if x[1] != 1.0 {
        total += (x[1] - 1.0) * x[(1e-9 / (x[1] - 1.0).abs()) as usize];
    }
    if x[4] != 0.0 {
        let mut size = x[4].abs();
        while size < 1.0 {
            size *= 2.0;
        }
        total += x[4];
    }
    total
}

#[grad]
fn apply(v: f64, f: impl Fn(f64) -> f64) -> f64 {
    f(v)
}

#[grad]
fn in_closures(x: &[f64]) -> f64 {
    let is_zero = |v: f64| v == 0.0;
    let by_closure = if is_zero(x[0]) { 0.0 } else { x[0] };
    // Its doubt does not reach the result.
    let _unused = if x[1] == 1.0 { 1.0 } else { x[1].ln() / (x[1] - 1.0) };
    let same = by_closure + apply(x[0], |v| if v == 0.0 { 0.0 } else { v * x[2] });
    same + apply(x[4], |v| if v == 0.0 { 1.0 } else { v.sin() / v })
}

const COEFFICIENTS: [f64; 3] = [0.3, -0.5, 1.1];

#[grad]
fn polynomial(z: f64, coefficients: &[f64]) -> f64 {
    let mut sum = *coefficients.last().unwrap();
    for c in coefficients[..coefficients.len() - 1].iter().rev() {
        sum = c + z * sum;
    }
    sum
}

#[grad]
fn odd(z: f64) -> f64 {
    if z < 0.0 { -odd(-z) } else { z * polynomial(z * z, &COEFFICIENTS) }
}

#[grad]
fn bottomless(z: f64) -> f64 {
    if z.abs() > 1.0 { z } else { bottomless(2.0 * z) / 2.0 }
}

#[grad]
fn helpers(x: &[f64]) -> f64 {
    let harmless = if x[0] == 0.0 { 0.0 } else { odd(x[0]) };
    harmless * x[2] + if x[4] == 0.0 { 0.0 } else { bottomless(x[4]) }
}

#[grad]
fn is_nil(v: f64) -> bool {
    v == 0.0
}

#[grad]
fn through_bools(x: &[f64]) -> f64 {
    let mut is_one = false;
    if x[1] == 1.0 {
        is_one = true;
    }
    let by_flag = if is_one { 1.0 } else { x[1] };
    let by_helper = if is_nil(x[0]) { 0.0 } else { x[0] };
    by_flag + by_helper + if x[4..].iter().all(|v| *v == 0.0) { 0.0 } else { x[4] }
}

#[grad]
fn scratch_and_tally(x: &[f64]) -> f64 {
    let (mut pair, mut total, mut skipped) = ([0.0; 2], 0.0, 0);
    for &w in x {
        if w == 0.0 {
            skipped += 1;
            continue;
        }
        for k in 0..2 {
            pair[k] = x[k + 2];
        }
        total += w * pair[0] * pair[1];
    }
    assert!(skipped < x.len());
    total
}

#[grad]
fn borrowed_rows(x: &[f64]) -> f64 {
    let mut rows = vec![x.to_vec(), x.to_vec()];
    let (top, rest) = rows.split_at_mut(1);
    for row in rest.iter_mut() {
        let factor = row[0];
        if factor == 0.0 {
            row[4..].fill(0.0);
            continue;
        }
        row.iter_mut().zip(top[0].iter()).take(4).for_each(|(entry, above)| *entry -= factor * above);
        row[4] *= factor;
    }
    // One side ends the borrow that the other needs.
    let first = &mut rows[0];
    if x[4] == 0.0 {
        rows[1][2]
    } else {
        first[2] += x[4] - x[0] * x[2];
        first[2]
    }
}

#[grad]
fn checked_ratio(a: f64, b: f64) -> Result<f64, String> {
    if a == 0.0 {
        return Ok(0.0);
    }
    if b < 0.0 {
        return Err(format!("{b} is negative"));
    }
    Ok(a / b)
}

#[grad]
fn whole_values(x: &[f64]) -> f64 {
    let mut scaled = x.to_vec();
    if x[1] != 1.0 {
        scaled = scaled.iter().map(|v| v * x[1]).collect();
    }
    let (sin, cos) = if x[4] == 0.0 { (0.0, 1.0) } else { x[4].sin_cos() };
    scaled[2] + checked_ratio(x[0], x[3]).unwrap() + sin * cos
}

#[grad]
fn unless_one(v: f64) -> Option<f64> {
    (v != 1.0).then(|| v.ln())
}

#[grad]
fn nothing_left(x: &[f64]) -> f64 {
    let mut kept = nonzero(&x[4..]);
    kept.extend_from_slice(&x[2..4]);
    kept.iter().sum::<f64>() + unless_one(x[1]).unwrap_or(0.0)
}

slopes! { early_return [],
    skipped_zeros [],
    chains_and_patterns [],
    connectives [],
    scaled_in_place [],
    fields [],
    rounded [],
    limit_in_a_field [0],
    removable [0],
    fewer_pushes [0, 1, 4],
    unsafe_sides [0, 1, 4],
    in_closures [4],
    helpers [4],
    whole_values [],
    through_bools [1],
    nothing_left [1, 4],
    scratch_and_tally [],
    borrowed_rows [4],
    loops_cut_short [0, 4],
    own_operators [],
}

#[grad]
fn sides_taken(x: &[f64]) -> f64 {
    let jump = if x[0] == 0.0 { x[2] } else { 1.0 + x[0] };
    let tiny_jump = if x[1] == 1.0 { 0.0 } else { 1e-30 * x[1] };
    let held = if tangent::constant(x[4]) == 0.0 { 0.0 } else { x[4] };
    let (far, bound) = (x[3] * f64::MAX, f64::INFINITY);
    let infinite = if far == bound { x[3] } else { far / far };
    let mut total = 0.0;
    for v in &x[3..] {
        if *v == 0.0 {
            break;
        }
        total += v;
    }
    jump + 1e30 * tiny_jump + held + infinite + total
}

#[test]
fn a_jump_a_constant_an_infinity_and_an_exit_take_their_side() {
    assert_eq!(gradients!(sides_taken), [[0.0, 0.0, 1.0, 2.0, 0.0]; 2]);
}

static CALLS: AtomicUsize = AtomicUsize::new(0);

#[grad]
fn counted(x: f64, y: f64) -> f64 {
    if x == 0.0 {
        return y;
    }
    CALLS.fetch_add(1, Ordering::Relaxed);
    x + y
}

#[test]
fn a_side_with_an_effect_is_not_tried() {
    let (by_x, by_y) = counted::grad(0.0, 2.0);
    assert!(by_x.is_nan() && by_y == 1.0);
    assert_eq!(CALLS.load(Ordering::Relaxed), 0);
}

#[grad]
fn add_scaled(y: &mut [f64], a: f64, x: &[f64]) {
    if a != 0.0 {
        y.iter_mut().zip(x).for_each(|(y, x)| *y += a * x);
    }
}

#[test]
fn the_sign_of_a_zero_is_that_of_the_side_taken() {
    let mut y = [-0.0, 2.0];
    let (_, tangents) = add_scaled::jvp(&mut y, 0.0, &[3.0, 4.0], &[0.0; 2], 1.0, &[0.0; 2]);
    assert_same_bits("`y[0]`", y[0], -0.0);
    assert_eq!(tangents, [3.0, 4.0]);
}

#[test]
fn higher_orders_are_right_or_unknown_in_the_tested_row_and_column() {
    macro_rules! check_hessians {
        ($($name:ident $unknown:expr),*) => {$(
            let second = |i| differences(|x| differences($name, x)[i], &POINT);
            let expected: Vec<f64> = (0..POINT.len()).flat_map(second).collect();
            let is_unknown = |at: usize| [at / POINT.len(), at % POINT.len()].map(Some).contains(&$unknown);
            assert_known($name::hessian(&POINT).as_slice(), &expected, is_unknown);
        )*};
    }
    check_hessians!(early_return None, skipped_zeros None, fields None, removable Some(0), limit_in_a_field Some(0));

    let [first, second, third] = [0, 1, 2].map(|at| unit(POINT.len(), at));
    assert_eq!(early_return::third(&POINT, &first, &third), [0.0, 0.0, 0.0, 1.0, 0.0]);
    assert_known(&removable::third(&POINT, &second, &second), &[0.0, 0.0, 2.0, 0.0, 0.0], |at| at == 0);
    assert!(removable::third(&POINT, &first, &third).iter().all(|it| it.is_nan()));
}

/// The secant method, which guards against a step between an iterate and its own copy.
#[grad]
fn cube_root(target: f64) -> f64 {
    let mut latest = 2.0 * target;
    let mut earlier = latest;
    loop {
        let slope = if earlier == latest {
            3.0 * latest * latest
        } else {
            (latest.powi(3) - earlier.powi(3)) / (latest - earlier)
        };
        earlier = latest;
        latest -= (latest.powi(3) - target) / slope;
        if (latest - earlier).abs() < 1e-13 {
            return latest;
        }
    }
}

#[test]
fn a_solver_that_compares_an_iterate_with_its_copy_takes_no_shortcut() {
    assert_close("the slope", &[cube_root::grad(8.0)], &[1.0 / 12.0], 1e-6);
}

#[grad]
fn product_unless_zero<T: Copy + PartialEq + std::ops::Mul<Output = T>>(
    a: T,
    b: T,
    #[constant] zero: T,
) -> T {
    if a == zero { tangent::constant(zero) } else { a * b }
}

#[test]
fn a_shortcut_on_a_generic_type_hides_no_slope() {
    let (by_a, _): (f64, f64) = product_unless_zero::grad(0.0, 3.0, 0.0);
    assert!(by_a == 3.0 || by_a.is_nan(), "{by_a}");
}
