use super::*;
use crate::emit::Emitter;
use crate::ir::{FloatKind, Role, Ty, Var, Vars};
use proc_macro2::Span;

/// Integers and `bool`s travel as floats.
#[allow(deprecated)]
fn apply(name: &str, operands: &[f64]) -> f64 {
    use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
    macro_rules! methods {
        ($($operands:tt: $($method:ident)*;)*) => {$($(
            if name == stringify!($method) {
                return methods!(@call $method $operands);
            }
        )*)*};
        (@call $method:ident [$($at:tt)*]) => { f64::$method($(operands[$at]),*) };
    }
    methods! {
        [0]: neg recip to_degrees to_radians floor ceil round round_ties_even trunc signum fract next_up next_down;
        [0]: abs sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan;
        [0]: sinh cosh tanh asinh acosh atanh;
        [0 1]: add sub mul div rem midpoint rem_euclid div_euclid copysign abs_sub max min powf hypot log atan2;
        [0 1 2]: mul_add clamp;
    }
    match name {
        "powi" => operands[0].powi(i32::try_from(operands[1] as i64).unwrap()),
        "is_nan" => operands[0].is_nan().into(),
        "is_normal" => operands[0].is_normal().into(),
        "is_sign_negative" => operands[0].is_sign_negative().into(),
        "float_like" => operands[1],
        _ => panic!("no primitive is called `{name}`"),
    }
}

fn evaluate(expr: &Expr, values: &[f64]) -> f64 {
    let of = |expr| evaluate(expr, values);
    match expr {
        Expr::Neg(inner) => -of(inner),
        Expr::Not(inner) => 1.0 - of(inner),
        Expr::Op(op, operands) => apply(op.name(), &operands.iter().map(of).collect::<Vec<_>>()),
        Expr::Select(parts) => of(&parts[if of(&parts[0]) == 1.0 { 1 } else { 2 }]),
        Expr::Binary(op, left, right) => match (op, of(left), of(right)) {
            (BinOp::Eq, a, b) => (a == b).into(),
            (BinOp::Ne, a, b) => (a != b).into(),
            (BinOp::Lt, a, b) | (BinOp::Gt, b, a) => (a < b).into(),
            (BinOp::Le, a, b) | (BinOp::Ge, b, a) => (a <= b).into(),
            (BinOp::And, a, b) => a.min(b),
            (BinOp::Or, a, b) => a.max(b),
            (_, a, b) => apply(&format!("{op:?}").to_lowercase(), &[a, b]),
        },
        _ => fold::as_number(expr).unwrap_or_else(|| values[expr.as_var().unwrap().0 as usize]),
    }
}

fn partials(name: &str, point: &[f64], seed: f64) -> Vec<f64> {
    let values = [&[apply(name, point), seed], point].concat();
    let arguments: Vec<Expr> = (2..values.len()).map(|at| Var(at as u32).into()).collect();
    let all = lookup(name).unwrap().splice(&FloatKind::Concrete, Var(0).into(), &arguments, Var(1).into());
    all.iter().map(|part| part.as_ref().map_or(0.0, |part| evaluate(&part.expr, &values))).collect()
}

#[test]
fn every_template_parses_and_is_named_for_its_method() {
    for Entry { name, text } in entries().chain(internal_entries()) {
        parse::template(text).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(text.trim_start().starts_with(&format!("fn {name}(")));
    }
}

#[test]
fn every_template_agrees_with_finite_differences() {
    let points = [[0.3, 0.7, 1.9], [-0.8, -2.3, 0.4], [3.7, 1.1, 2.6], [-3.3, 2.1, 4.0], [1.3, 0.0, 2.0]];
    for name in names() {
        let template = lookup(name).unwrap();
        let mut checked = 0;
        for point in points {
            let mut point: Vec<f64> = point[..template.arity()].to_vec();
            if template.is_integer(1) {
                point[1] = point[1].round();
            }
            // `copysign` jumps where its second argument is 0.
            if !apply(name, &point).is_finite() || (name == "copysign" && point[1] == 0.0) {
                continue;
            }
            for at in (0..point.len()).filter(|at| !template.is_integer(*at)) {
                let moved = |step| {
                    let mut point = point.clone();
                    point[at] += step;
                    apply(name, &point)
                };
                let expected = -1.5 * (moved(1e-6) - moved(-1e-6)) / 2e-6;
                let found = partials(name, &point, -1.5)[at];
                if !expected.is_nan() {
                    assert!(
                        (found - expected).abs() <= 1e-7 * (1.0 + expected.abs()),
                        "{name}{point:?}: {found}, not {expected}"
                    );
                    checked += 1;
                }
            }
        }
        assert!(checked >= 2, "{name}");
    }
}

#[test]
fn values_at_the_edges() {
    let (nan, below_one) = (f64::NAN, 1.0 - 2f64.powi(-30));
    let gap = 2f64.powi(-29) - 2f64.powi(-60);
    let cases: &[(&str, &[f64], &[f64])] = &[
        ("abs", &[0.0], &[0.0]),
        ("hypot", &[0.0, 0.0], &[0.0, 0.0]),
        ("max", &[1.0, 1.0], &[0.5, 0.5]),
        ("min", &[1.0, 1.0], &[0.5, 0.5]),
        ("max", &[nan, 1.0], &[0.0, 1.0]),
        ("min", &[1.0, nan], &[1.0, 0.0]),
        ("clamp", &[1.0, 1.0, 1.0], &[0.0, 0.5, 0.5]),
        ("powi", &[0.0, 0.0], &[0.0, 0.0]),
        ("powi", &[0.0, 1.0], &[1.0, 0.0]),
        ("powi", &[1.0, i32::MIN as f64], &[i32::MIN as f64, 0.0]),
        ("powf", &[0.0, 2.0], &[0.0, 0.0]),
        ("powf", &[0.0, 1.0], &[1.0, 0.0]),
        ("sqrt", &[0.0], &[f64::INFINITY]),
        // In each of these, the textbook formula overflows, underflows or cancels.
        ("powf", &[1e-200, 2.0], &[2e-200, 0.0]),
        ("div", &[1e200, 1e200], &[1e-200, -1e-200]),
        ("rem", &[1.0, 0.1], &[1.0, -9.0]),
        ("hypot", &[3e200, 4e200], &[0.6, 0.8]),
        ("atan2", &[1e200, 1e200], &[5e-201, -5e-201]),
        ("atan2", &[1e-200, 1e-200], &[5e199, -5e199]),
        ("atan", &[2e154], &[2.5e-309]),
        ("asinh", &[-1e200], &[1e-200]),
        ("acosh", &[1e200], &[1e-200]),
        ("asin", &[below_one], &[gap.sqrt().recip()]),
        ("atanh", &[below_one], &[gap.recip()]),
        ("tanh", &[-30.0], &[30f64.cosh().powi(-2)]),
        ("exp_m1", &[-40.0], &[(-40f64).exp()]),
    ];
    for (name, point, expected) in cases {
        let found = partials(name, point, 1.0);
        let is_close =
            |at: usize| found[at] == expected[at] || (found[at] / expected[at] - 1.0).abs() < 1e-14;
        assert!((0..point.len()).all(is_close), "{name}{point:?}: {found:?}, not {expected:?}");
    }
}

#[test]
fn literals_fold() {
    let mut vars = Vars::default();
    let [y, d, x] = ["y", "d", "x"].map(|name| vars.add(name, Role::Named, Ty::FLOAT, Span::call_site()));
    let spliced = |name, literal| {
        let arguments = [x.into(), Expr::Lit(syn::parse_str(literal).unwrap())];
        let part =
            lookup(name).unwrap().splice(&FloatKind::Concrete, y.into(), &arguments, d.into()).remove(0)?;
        let text =
            |expr| Emitter::new(&vars, &Default::default(), false).expr(expr).to_string().replace(' ', "");
        Some((text(&part.expr), text(&part.careful()), part.finite))
    };
    assert_eq!(spliced("powi", "0"), None);
    for (name, literal, plain, careful, finite) in [
        ("sub", "1.0", "d", "d", true),
        ("powi", "2", "d*2.0*x", "rt::times(rt::unless_underflow(d,x,y)*2.0,x)", false),
        ("rem", "2.0", "d", "d", true),
        ("mul", "3.0", "d*3.0", "rt::unless_underflow(d,x,x*3.0)*3.0", true),
        ("div", "0.0", "d/0.0", "rt::over(rt::unless_underflow(d,x,y),0.0)", false),
        (
            "max",
            "0.0",
            "ifx>0.0{d}elseifx==0.0{d*0.5}else{0.0}",
            "ifx>0.0{d}elseifx==0.0{d*0.5}else{-0.0}",
            true,
        ),
    ] {
        assert_eq!(spliced(name, literal), Some((plain.to_owned(), careful.to_owned(), finite)));
    }
}
