use super::*;
use crate::ir::{Kind, Role};
use crate::optimize::testing::Builder;
use proc_macro2::Span;

/// `a`, `b`, `n` and `stack` are declared around the sweeps.
fn fault(forward: &str, backward: &str) -> Option<String> {
    let mut builder = Builder::default();
    let (forward, backward) = (builder.parse(forward), builder.parse(backward));
    let vars = &builder.vars;
    let given = vars.all().filter(|&var| ["a", "b", "n", "stack"].contains(&&*vars[var].name)).collect();
    sweeps(&Sweeps { vars, given, forward: &forward, backward: &backward }).err().map(|fault| fault.0)
}

#[track_caller]
fn fails(forward: &str, backward: &str, expected: &str) {
    assert_eq!(fault(forward, backward).as_deref(), Some(expected));
}

#[test]
fn mirrored_sweeps_pass() {
    let forward = "for i in 0..n { let x = a * b; if a < b { stack.push(x); } }";
    let backward = "for i in (0..n).rev() { if a < b { let x = stack.pop(); a += x; } }";
    assert_eq!(fault(forward, backward), None);
}

#[test]
fn a_name_must_be_in_scope() {
    let message = "`x` is used where it is not declared";
    fails("a += x; let x = b;", "", message);
    fails("let x = x;", "", message);
    fails("if a < b { let x = b; } else { a += x; }", "", message);
    fails("for i in 0..n { let x = b; }", "for i in (0..n).rev() { a += x; }", message);
}

#[test]
fn a_jump_must_be_inside_its_target() {
    let mut builder = Builder::default();
    let label = builder.vars.label("outer");
    let result = builder.vars.add("result", Role::Named, crate::ir::Ty::FLOAT, Span::call_site());
    let body = vec![Kind::Break(label, None).at(Span::call_site())];
    let broken = Function {
        vars: builder.vars,
        parameters: Vec::new(),
        body,
        result,
        choices: Default::default(),
        level: Default::default(),
        parts: Default::default(),
        precision: Default::default(),
    };
    assert_eq!(function(&broken).unwrap_err().0, "a jump to `'outer` is outside it");
}

#[test]
fn a_push_needs_one_pop() {
    fails("stack.push(a);", "", "`stack` is pushed but never popped");
    fails("", "let x = stack.pop();", "`stack` is popped but never pushed");
    let twice = "let x = stack.pop(); let y = stack.pop();";
    fails("stack.push(a);", twice, "`stack` is pushed or popped in several places");
    let message = "`stack` is pushed and popped with different numbers of values";
    fails("stack.push(a, b);", "let x = stack.pop();", message);
}

#[test]
fn a_pop_must_run_as_often_as_its_push() {
    let (pop, message) =
        ("let x = stack.pop();", "`stack` is pushed and popped inside different numbers of loops");
    fails("for i in 0..n { stack.push(a); }", pop, message);
    fails("if a < b { stack.push(a); }", pop, "`stack` is popped on a path that does not push it");
}

fn after(pass: fn(&mut Block)) {
    let mut builder = Builder::default();
    let mut block = builder.parse("let a = b; for i in 0..n { stack.push(a); }");
    super::pass("faulty", &mut builder.vars, &mut block, |_, block| pass(block));
}

#[test]
#[should_panic = "after the pass `faulty`, `a` is used where it is not declared"]
fn a_pass_must_keep_what_is_used() {
    after(|block| _ = block.remove(0));
}

#[test]
#[should_panic = "the pass `faulty` has moved a push or a pop"]
fn a_pass_must_leave_a_push_in_its_loop() {
    after(|block| block[1] = block[1].blocks()[0][0].clone());
}
