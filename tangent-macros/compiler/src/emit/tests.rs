use super::*;
use crate::ir::{BinOp::*, *};
use quote::quote;

fn add(vars: &mut Vars, name: &str, role: Role) -> Var {
    vars.add(name, role, Ty::FLOAT, Span::call_site())
}

fn named<const N: usize>(names: [&str; N]) -> (Vars, [Var; N]) {
    let mut vars = Vars::default();
    let all = names.map(|name| add(&mut vars, name, Role::Named));
    (vars, all)
}

fn block<const N: usize>(kinds: [Kind; N]) -> Block {
    kinds.map(|kind| kind.at(Span::call_site())).into()
}

fn code<const N: usize>(text: TokenStream, holes: [Expr; N]) -> Expr {
    Expr::pure(text, holes.into(), Span::call_site())
}

/// Compares tokens, since the formatter would supply missing parentheses.
#[track_caller]
fn same(tokens: TokenStream, expected: &str) {
    assert_eq!(tokens.to_string().replace(' ', ""), expected.replace([' ', '\n'], ""));
}

#[track_caller]
fn check(vars: &Vars, expr: Expr, expected: &str) {
    same(Emitter::new(vars, &BTreeSet::new(), false).expr(&expr), expected);
}

#[test]
fn the_users_names_come_first() {
    let (mut vars, [a, shadow, _, _, raw, this, taken]) =
        named(["a", "a", "a_2", "t1", "r#type", "self", "f"]);
    vars[this].pinned = true;
    let [hint, t, keyword] = ["a", "t", "loop"].map(|name| add(&mut vars, name, Role::Temporary));
    let [d_raw, d_this] = [raw, this].map(|of| add(&mut vars, "", Role::Adjoint(of)));
    let mut emitter = Emitter::new(&vars, &["f".to_owned()].into(), false);
    let names =
        [hint, a, shadow, t, keyword, raw, d_raw, d_this, taken].map(|var| emitter.name(var).to_string());
    assert_eq!(names, ["a_3", "a", "a_4", "t2", "loop_2", "r#type", "d_type", "d_self", "f_2"]);
}

#[test]
fn parentheses_keep_the_grouping() {
    let (vars, [a, b]) = named(["a", "b"]);
    let sum = || Expr::binary(Add, a, b);
    let cast = Expr::Cast(Box::new(b.into()), syn::parse_quote!(usize));
    check(&vars, Expr::binary(Add, sum(), sum()), "a + b + (a + b)");
    check(&vars, Expr::Neg(Box::new(Expr::binary(Mul, sum(), a))), "-((a + b) * a)");
    check(&vars, Expr::binary(Lt, Expr::binary(Add, a, cast), a), "(a + b as usize) < a");
    check(&vars, code(quote!(f(__0, __0.g())), [sum()]), "f(a + b, (a + b).g())");
    check(
        &vars,
        Expr::binary(Mul, code(quote!(__0 << 1), [a.into()]), code(quote!(f()), [])),
        "(a << 1) * f()",
    );
    check(&vars, Expr::binary(Eq, a, code(quote!(S { x: __0 }), [sum()])), "a == (S { x: a + b })");
}

#[test]
fn literals_fit_any_float() {
    let (vars, [a]) = named(["a"]);
    let float = |value| Expr::Float(value, FloatKind::Concrete);
    let method = |name, operands| Expr::Op(Op::float_method(name), operands);
    check(
        &vars,
        method("ln", vec![method("max", vec![float(-1e200), a.into()])]),
        "rt::Float::ln(rt::Float::max(-1e200, a))",
    );
    check(&vars, method("max", vec![Expr::Int(0), a.into()]), "0.max(a)");
    check(&vars, Expr::binary(Mul, a, float(f64::NEG_INFINITY)), "a * (-1.0 / 0.0)");
    check(&vars, Expr::Float(2.0, FloatKind::Generic("T".to_owned())), "T::literal(2.0)");
}

#[test]
fn stars_only_where_needed() {
    let (mut vars, [p, i, wrapper]) = named(["p", "i", "wrapper"]);
    vars[wrapper].ty = Ty::Named(None);
    let part = Place::from(p).then(Step::Deref).then(Step::Accessor("a".to_owned()));
    check(&vars, Expr::Read(part.clone()), "*p.a()");
    check(&vars, Expr::Read(part.clone().then(Step::Index(i.into()))), "p.a()[i]");
    check(&vars, Expr::Take(part), "rt::take(p.a())");
    check(&vars, Expr::Len(Place::from(wrapper).then(Step::Deref)), "(*wrapper).len()");
}

#[test]
fn labels_only_where_needed() {
    let (mut vars, [c]) = named(["c"]);
    let [outer, inner, scope] = ["outer", "inner", "scope"].map(|name| vars.label(name));
    let when =
        |then, otherwise| Kind::If { result: None, condition: c.into(), then: block([then]), otherwise };
    let repeat = |label, body| Kind::Loop { label, result: None, condition: None, body };
    let jumps =
        when(Kind::Continue(outer), block([Kind::Record(0), when(Kind::Break(scope, None), Vec::new())]));
    let body = block([jumps, repeat(inner, block([Kind::Break(inner, None)]))]);
    let all = block([repeat(
        outer,
        block([Kind::Scope { label: scope, result: None, body }, Kind::Break(outer, None)]),
    )]);
    same(
        Emitter::new(&vars, &BTreeSet::new(), false).block(&all),
        "'outer: loop { 'scope: { if c { continue 'outer; } else if c { break 'scope; } loop { break; } } break; }",
    );
}

#[test]
fn printing_shows_comments_and_flows() {
    let (mut vars, [x, y, stack]) = named(["x", "y", "stack"]);
    vars[y].varying = true;
    vars[y].mutable = true;
    let rule = Rule::Flows(vec![Flow { into: Vec::new(), source: x.into(), repeated: false }]);
    let all = block([
        Kind::Comment("let y = \"x\";".to_owned()),
        Kind::Let(y, Some(Value { expr: x.into(), rule })),
        Kind::Push(stack, vec![x.into()]),
        Kind::Yield(y, Value::passive(y)),
        Kind::Record(1),
    ]);
    let expected =
        "// let y = \"x\";\nlet mut y = x; // varying y; flows from x\nstack.push(x);\n// record 1\ny\n";
    assert_eq!(print(&vars, &all), expected);
}

#[test]
fn what_does_not_parse_is_plain_text() {
    let comment = format::comment("why");
    assert_eq!(format(quote!(a #comment b)), "a \n// why\n b\n");
}
