use super::site::{Known, Site};
use crate::index::{ModuleId, Root};

fn site(items: &str) -> Site {
    Site::new(Known::read(Root::Doctest(format!("{items} fn main() {{}}"))), ModuleId::ROOT)
}

fn function<'a>(site: &'a Site, name: &str) -> super::Called<'a> {
    site.called(site.index().namesakes(name).last().unwrap())
}

/// The type of the variable `it` in the function `f`.
fn type_of_it(items: &str) -> Option<String> {
    let site = site(items);
    let locals = &function(&site, "f").findings().locals;
    site.spelled(locals.iter().find(|(name, _)| name.starts_with("it__")).unwrap().1)
}

/// The crate's functions that `f` calls.
fn callees(items: &str) -> Vec<String> {
    let site = site(items);
    function(&site, "f").findings().calls.iter().map(|&id| site.called(id).title()).collect()
}

#[test]
fn types_follow_from_signatures_and_later_uses() {
    for (items, expected) in [
        (
            "fn f(x: &[f32]) { let it = x.iter().zip(0..3_u8).map(|(a, _)| a * 2.0).collect::<Vec<_>>(); }",
            "Vec<f32>",
        ),
        ("fn f(x: f32) { let mut it = Vec::new(); it.push((1.0 + x, true)); }", "Vec<(f32,bool,)>"),
        (
            "type Pair<T> = [T; 2]; struct S<T> { p: Pair<T> } fn f(s: &S<f64>) { let S { p: it } = s; }",
            "&[f64; 2]",
        ),
        ("fn g() -> Option<u8> { None } fn f() -> Option<()> { let it = g()?; None }", "u8"),
        (
            "struct V; impl std::ops::Mul for V { type Output = f32; fn mul(self, _: V) -> f32 { 0.0 } } fn f() { let it = V * V; }",
            "f32",
        ),
    ] {
        assert_eq!(type_of_it(items).as_deref(), Some(expected), "{items}");
    }
    assert_eq!(type_of_it("fn f() { let it = other::g(); }"), None);
}

#[test]
fn methods_are_looked_up_as_rustc_does() {
    let items = "struct S; impl S { fn m(&self) {} } trait Near { fn m(self) {} } impl Near for S {}
        mod far { pub trait Far { fn len(self) {} } impl Far for Vec<f64> {} }";
    assert_eq!(callees(&format!("{items} fn f(s: S, r: &S) {{ r.m(); s.m(); }}")), ["S::m", "Near::m"]);
    assert!(callees(&format!("{items} fn f(v: Vec<f64>) {{ v.len(); }}")).is_empty());
    assert_eq!(callees(&format!("{items} fn f(v: Vec<f64>) {{ use far::Far; v.len(); }}")), ["Far::len"]);
}

#[test]
fn a_type_that_doubles_is_cut_off() {
    let doubling = "let a = (a, a);".repeat(100);
    assert_eq!(type_of_it(&format!("fn f(a: f64) {{ {doubling} let it = a; }}")), None);
}

#[test]
fn pullbacks_are_boxed_in_cycles_and_now_and_then_in_a_long_chain() {
    let link = |at: usize| format!("#[grad] fn f{at}(x: f64) -> f64 {{ f{}(x) }}", at + 1);
    let chain = site(&((0..100).map(link).collect::<String>() + "#[grad] fn f100(x: f64) -> f64 { x }"));
    let count = |site: &Site| site.index().function_ids().filter(|&id| site.called(id).is_boxed()).count();
    assert_eq!(count(&chain), 8);
    assert_eq!(count(&site(&(link(0) + &link(1) + "#[grad] fn f2(x: f64) -> f64 { f0(x) }"))), 1);
}

#[test]
fn a_float_in_a_cell_is_seen_through_calls() {
    let site = site(
        "struct Log(std::cell::Cell<f64>); fn note(log: &Log, x: f64) { log.0.set(x) }
        fn keeps(log: &Log, x: f64) -> bool { note(log, x); true } fn reads(x: f64) -> bool { x > 0.0 }",
    );
    assert_eq!(["keeps", "reads"].map(|name| function(&site, name).is_query()), [false, true]);
}
