//! Each rule over its whole domain, in both precisions and every mode, to third order.
//!
//! First derivatives answer to differences of the function, and each higher order to differences of the one below.
//! Differences cannot see a slope that is tiny beside the value, so `f32` also answers to `f64`: what cancels or
//! overflows in one does so much later in the other.

use crate::differences::{Estimate, slope};
use crate::domain::Domain;
use crate::rule::{Form, Row, Rule};
use crate::{methods, operators};

const POINTS: usize = 300;
/// Fewer, at some order, would mean that the differences are too vague to test the rule.
const SHARP_POINTS: usize = 20;

fn rows() -> impl Iterator<Item = &'static Row> {
    [methods::ROWS, methods::irregular::ROWS, operators::ROWS].into_iter().flatten()
}

struct Precision {
    tolerance: f64,
    least: f64,
    most: f64,
}

impl Precision {
    fn holds(&self, estimate: Estimate) -> bool {
        estimate.value.abs() + estimate.error < self.most
    }
}

const DOUBLE: Precision = Precision { tolerance: 1e-12, least: f64::MIN_POSITIVE, most: f64::MAX };
const SINGLE: Precision =
    Precision { tolerance: 1e-4, least: f32::MIN_POSITIVE as f64, most: f32::MAX as f64 };

/// Each array has an entry for each order.
#[derive(Default)]
struct Tally {
    compared: [usize; 3],
    /// Those whose expected value is not zero, and is known to six digits.
    sharp: [usize; 3],
    /// The points at which some differences are good to six digits or to 1e-7.
    sharp_points: [usize; 3],
    failures: Vec<String>,
}

fn moved(point: &[f64], at: usize, x: f64) -> Vec<f64> {
    [&point[..at], &[x], &point[at + 1..]].concat()
}

/// The function itself, or its derivative by one or two arguments.
fn derivative(form: &Form, point: &[f64], by: &[usize]) -> f64 {
    match by.split_last() {
        None => (form.plain)(point),
        Some((&last, [])) => (form.vjp)(point, 1.0).1[last],
        Some((&last, rest)) => {
            form.higher_gradient(point, rest).expect("the first form has every order")[last]
        }
    }
}

/// The gradient of that, by each mode.
fn gradients(form: &Form, point: &[f64], by: &[usize]) -> Vec<(String, Vec<f64>)> {
    if by.is_empty() {
        return form.gradients(point, 1.0).into();
    }
    form.higher_gradient(point, by).map(|gradient| (form.name.to_owned(), gradient)).into_iter().collect()
}

/// What `f64` gives, and how far that moves when the arguments are off by a few roundings to `f32`.
fn in_double(form: &Form, point: &[f64], by: &[usize]) -> Estimate {
    let value = derivative(form, point, by);
    let shift = |at: usize| {
        let nudged = moved(point, at, point[at] * (1.0 - 8.0 * f64::from(f32::EPSILON)));
        (derivative(form, &nudged, by) - value).abs()
    };
    Estimate { value, error: (0..point.len()).map(shift).sum() }
}

impl Tally {
    fn of(row: &Row) -> Tally {
        let (rule, domain, mut state, mut tally) = ((row.rule)(), Domain::of(row.name), 1, Tally::default());
        for _ in 0..POINTS {
            let mut point = domain.point(row.arity, &mut state);
            if row.name == "clamp" {
                // It panics if a step takes one bound past the other.
                (point[1], point[2]) = (-point[1].abs(), point[2].abs());
            }
            if (rule.double[0].plain)(&point).is_finite() {
                tally.check(&rule, domain, &point);
            }
        }
        tally
    }

    fn check(&mut self, rule: &Rule, domain: Domain, point: &[f64]) {
        let (double, arguments) = (&rule.double[0], 0..point.len());
        let is_single =
            point.iter().all(|&x| f64::from(x as f32) == x) && (rule.single[0].plain)(point).is_finite();
        let ratio = point[0] / point[point.len() - 1];
        let size = (double.plain)(point).abs().min(ratio.powi(2)).min(ratio.powi(-2));
        let mut is_in_range = [DOUBLE, SINGLE].map(|it| it.least < size);
        let mut lists = vec![Vec::new()];
        for order in 0..3 {
            let gradient = |by: &Vec<usize>| -> Vec<_> {
                let partial = |at| slope(|x| derivative(double, &moved(point, at, x), by), point[at], domain);
                arguments.clone().map(partial).collect()
            };
            let expected: Vec<_> = lists.iter().map(gradient).collect();
            let all = || expected.iter().flatten();
            self.sharp_points[order] +=
                usize::from(all().flatten().any(|it| it.error < 1e-6 * it.value.abs().max(1e-1)));
            for (is_in_range, precision) in is_in_range.iter_mut().zip([DOUBLE, SINGLE]) {
                *is_in_range &= all().all(|it| it.is_some_and(|it| precision.holds(it)));
            }
            let applies = is_in_range.map(|it| it || order == 0 || domain != Domain::Coupled);
            for (by, expected) in lists.iter().zip(&expected) {
                if applies[0] {
                    self.compare(&rule.double, &DOUBLE, point, by, expected);
                }
                if applies[1] && is_single {
                    self.check_single(rule, domain, point, by, expected);
                }
            }
            lists =
                lists.iter().flat_map(|by| arguments.clone().map(|at| [&by[..], &[at]].concat())).collect();
        }
    }

    fn check_single(
        &mut self,
        rule: &Rule,
        domain: Domain,
        point: &[f64],
        by: &[usize],
        expected: &[Option<Estimate>],
    ) {
        let terms = domain.size_of_terms() * point[0].abs().min(1.0).powi(-1 - by.len() as i32);
        let wide = |at| {
            let Estimate { value, error } = in_double(&rule.double[0], point, &[by, &[at]].concat());
            let rounding = if terms > 0.0 { 16.0 * f64::from(f32::EPSILON) * terms } else { 0.0 };
            Some(Estimate { value, error: error + rounding })
        };
        let wide: Vec<_> = (0..point.len()).map(wide).collect();
        self.compare(&rule.single, &SINGLE, point, by, &wide);
        if by.is_empty() {
            self.compare(&rule.single, &SINGLE, point, by, expected);
        } else {
            // A higher derivative can be far more sensitive to its arguments' rounding than the value is.
            let widened = expected.iter().zip(wide.iter().flatten());
            let widened =
                widened.map(|(it, wide)| it.map(|it| Estimate { error: it.error + wide.error, ..it }));
            self.compare(&rule.single, &SINGLE, point, by, &widened.collect::<Vec<_>>());
        }
    }

    fn compare(
        &mut self,
        forms: &[Form],
        precision: &Precision,
        point: &[f64],
        by: &[usize],
        expected: &[Option<Estimate>],
    ) {
        let Precision { tolerance, least, .. } = precision;
        for (what, found) in forms.iter().flat_map(|form| gradients(form, point, by)) {
            for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
                let Some(Estimate { value, error }) = expected.filter(|&it| precision.holds(it)) else {
                    continue;
                };
                self.compared[by.len()] += 1;
                self.sharp[by.len()] += usize::from(error < 1e-6 * value.abs() && value.abs() > *least);
                let is_close = (found - value).abs() <= 2.0 * error + tolerance * value.abs() + least;
                if !is_close {
                    let by = [by, &[at]].concat();
                    self.failures.push(format!(
                        "by {by:?} at {point:?}, {what} has {found:e}, not {value:e} ± {error:.1e}"
                    ));
                }
            }
        }
    }
}

#[test]
fn every_rule_agrees_with_differences() {
    let (mut total, mut problems) = (Tally::default(), Vec::new());
    for row in rows() {
        let Tally { compared, sharp, sharp_points, failures } = Tally::of(row);
        if let Some(first) = failures.first() {
            problems.push(format!("`{}` fails {} times, first {first}", row.name, failures.len()));
        }
        if sharp_points.iter().any(|&count| count < SHARP_POINTS) {
            problems.push(format!("`{}` has sharp differences at only {sharp_points:?} points", row.name));
        }
        for order in 0..3 {
            total.compared[order] += compared[order];
            total.sharp[order] += sharp[order];
        }
    }
    println!("by order, {:?} comparisons, of which {:?} are sharp", total.compared, total.sharp);
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert!(total.sharp.iter().sum::<usize>() >= 100_000 && total.sharp.iter().all(|&count| count >= 20_000));
}

#[test]
fn every_template_has_a_row() {
    let templates = include_str!("../../tangent-macros/compiler/src/primitives/templates.rs");
    let names: Vec<&str> = templates
        .lines()
        .filter_map(|line| line.strip_prefix("#[adjoint(f64::")?.strip_suffix(")]"))
        .collect();
    assert!(names.len() > 50);
    for name in names {
        assert!(rows().any(|row| row.name == name), "`{name}` has none");
    }
}
