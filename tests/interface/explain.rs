//! `explain` tells what is constant, what each statement became, and what happened to each loop.

use tangent::grad;

/// Without the line breaks and the columns.
fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(explanation: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(words(explanation).contains(phrase), "no `{phrase}` in:\n{explanation}");
    }
}

#[grad(wrt(w))]
fn recurrence(w: f64, inputs: &[f64], count: usize) -> f64 {
    let first = inputs[0] * 2.0;
    let frozen = tangent::constant(w);
    let _spare = w * 3.0;
    let mut h = first + frozen;
    for x in &inputs[..count] {
        h = (w * h + x).sin();
    }
    h
}

#[test]
fn each_constant_has_its_reason() {
    let reasons = [
        "varying `w` and `h`",
        "unused `_spare`",
        "`inputs`: not in `wrt`",
        "`count`: the type has no derivative",
        "`first`: computed only from the constant `inputs`",
        "`frozen`: takes no derivative from `w`",
    ];
    assert_says(recurrence::explain(), &reasons);
}

#[test]
fn a_statement_stands_beside_both_of_its_sweeps() {
    let text = recurrence::explain();
    let line =
        include_str!("explain.rs").lines().position(|it| it.trim() == "h = (w * h + x).sin();").unwrap() + 1;
    let entry = words(text.split("\n\n").find(|it| it.starts_with(&format!("line {line} "))).expect(text));
    let (forward, backward) = entry.split_once("backward").expect(text);
    assert!(forward.contains(".sin()") && !forward.contains("d_w") && backward.contains("d_w +="), "{text}");
}

#[test]
fn the_bytes_are_those_that_the_tape_takes() {
    assert_says(recurrence::explain(), &["16 bytes for each iteration: `h`, `(w * h + *x).cos()`"]);
    let bytes = |count| recurrence::forward(0.5, &[1.0; 2048], count).1.size_in_bytes();
    assert_eq!(bytes(2048) - bytes(1024), 1024 * 16);
}

#[test]
fn a_recurrence_is_not_fused() {
    assert_says(recurrence::explain(), &["fused no: `h` passes from one iteration to the next"]);
}

#[test]
fn the_rewrite_of_a_loop_that_stores_its_terms_is_fused() {
    #[grad]
    fn stored(x: &[f64]) -> f64 {
        let mut terms = vec![0.0; x.len()];
        for i in 0..x.len() {
            terms[i] = x[i].exp();
        }
        terms.iter().sum()
    }
    #[grad]
    fn summed(x: &[f64]) -> f64 {
        x.iter().map(|x| x.exp()).sum()
    }
    assert_says(stored::explain(), &["no: it fills `terms`", "help: if those values only go into a sum"]);
    assert_says(summed::explain(), &["records nothing", "fused yes"]);
}

#[test]
fn two_totals_and_a_late_exit_are_told_apart() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (mut a, mut b, mut c) = (0.0, 0.0, 0.0);
        for x in x {
            a += x.exp();
            b += x.ln();
        }
        for x in x {
            c += x.exp();
            if *x > 2.0 {
                break;
            }
        }
        a * b * c
    }
    assert_says(f::explain(), &["it adds to both `a` and `b`", "an iteration may leave after"]);
}

#[test]
fn a_call_keeps_a_loop_from_being_vectorised() {
    #[grad]
    #[inline(never)]
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[grad]
    fn f(x: &[f64], out: &mut [f64]) {
        for i in 0..x.len() {
            out[i] = 2.0 * x[i];
        }
        for i in 0..x.len() {
            out[i] += cube(x[i]);
        }
    }
    let phrases = [
        "vectorised yes",
        "what the call of `cube` records",
        "calls `cube`, at",
        "vectorised no: each iteration calls a derivative",
    ];
    assert_says(f::explain(), &phrases);
}

#[test]
fn a_method_and_a_closure_have_one_too() {
    #[derive(tangent::Differentiable)]
    struct Spring(f64);
    #[grad]
    impl Spring {
        fn energy(&self) -> f64 {
            self.0 * self.0
        }
    }
    assert_says(Spring::energy_explain(), &["self.0 * self.0", "backward"]);
    let cube = tangent::differentiate!(|x: f64| {
        let square = x * x;
        square * x
    });
    assert_says(cube.explain(), &["varying `x` and `square`", "let square = x * x;"]);
    assert!(
        cube.source().contains("d_square") && cube.jvp_source().contains("d_square"),
        "{}",
        cube.source()
    );
}
