//! Records functions of a slice, and checks every sweep of a recording.

use crate::support::{assert_close, assert_same_bits, differences, unit};
use tangent::tape::{Tape, Var};

pub fn record<O: IntoIterator<Item = Var>>(f: impl FnOnce(&[Var]) -> O, x: &[f64]) -> Tape {
    let mut tape = Tape::new();
    tape.record(|inputs| f(&inputs.watch_all(x)));
    tape
}

/// Row by row, for a tape with one output and `n` inputs.
pub fn hessian(tape: &Tape, n: usize) -> Vec<f64> {
    (0..n).flat_map(|i| tape.hvp(&[1.0], &unit(n, i))).collect()
}

fn assert_near(what: &str, found: &[f64], expected: &[f64], scale: f64) {
    // Differences are noisy in proportion to the value, even where the derivative is 0.
    let padded = |entries: &[f64]| [entries, &[scale.abs()]].concat();
    assert_close(what, &padded(found), &padded(expected), 1e-7);
}

/// Checks the values against `plain`, first and second derivatives against differences, and that the sparsity
/// patterns miss nothing. The tape must be at `x`.
pub fn check(name: &str, tape: &Tape, plain: impl Fn(&[f64]) -> Vec<f64>, x: &[f64]) {
    let (values, n) = (plain(x), x.len());
    assert_eq!(tape.values().len(), values.len());
    let (first, second) = (tape.jacobian_pattern(), tape.hessian_pattern());
    for (row, &value) in values.iter().enumerate() {
        let what = |part: &str| format!("the {part} of {name}[{row}] at {x:?}");
        assert_same_bits(&what("value"), tape.values()[row], value);
        let seed = unit(values.len(), row);
        let gradient = tape.vjp(&seed);
        assert_near(&what("gradient"), &gradient, &differences(|x| plain(x)[row], x), value);
        let tangents: Vec<f64> = (0..n).map(|i| tape.jvp(&unit(n, i))[row]).collect();
        assert_near(&what("tangents"), &tangents, &gradient, value);
        for (i, &slope) in gradient.iter().enumerate() {
            assert!(slope == 0.0 || entries(&first).contains(&(row, i)), "{}", what("Jacobian pattern"));
            let moved_slope = |x: &[f64]| {
                let mut moved = tape.clone();
                moved.replay(x).unwrap();
                moved.vjp(&seed)[i]
            };
            let curvature = tape.hvp(&seed, &unit(n, i));
            assert_near(&what("Hessian"), &curvature, &differences(moved_slope, x), slope);
            let is_covered = |j: usize| curvature[j] == 0.0 || entries(&second).contains(&(j, i));
            assert!((0..n).all(is_covered), "{}", what("Hessian pattern"));
        }
    }
}

/// The `(row, column)` pairs, sorted.
pub fn entries(pattern: &tangent::Pattern) -> Vec<(usize, usize)> {
    let columns = pattern.column_starts().windows(2).map(|ends| &pattern.row_indices()[ends[0]..ends[1]]);
    let mut pairs: Vec<_> =
        columns.enumerate().flat_map(|(col, rows)| rows.iter().map(move |&row| (row, col))).collect();
    pairs.sort_unstable();
    pairs
}
