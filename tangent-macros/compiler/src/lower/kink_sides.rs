//! Which side of a kink a function takes, where its body also orders the kink's operands or reads their sign.
//!
//! `z.max(0.0) + if z < 0.0 { z.exp_m1() } else { 0.0 }` is smooth at 0 only if `max` goes the way of the test.

use super::queries::as_local;
use super::{Context, Lower, Term};
use crate::ir::{BinOp, Expr, FloatKind, Op, Ty};
use crate::primitives;
use crate::syntax::bare;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::visit::{self, Visit};

/// A longer sum is not looked into, which keeps a chain of `let`s linear.
const MAX_TERMS: usize = 8;
const READS_SIGN: [&str; 3] = ["signum", "is_sign_negative", "is_sign_positive"];

/// A sum, as the count of each term's text.
type Sum = BTreeMap<String, i32>;

#[derive(Clone, Copy)]
enum Side {
    /// 1 if the sum counts as positive where it is 0, or -1.
    Fixed(f64),
    /// That of its sign bit.
    SignBit,
}

/// The side that a test takes, and whether it shows that its operands are floats.
type Test = (Side, bool);

#[derive(Default)]
pub struct Sides {
    /// What each immutable variable was set to.
    sums: BTreeMap<String, Sum>,
    /// The first test of each sum.
    tests: BTreeMap<Sum, Test>,
}

impl Sides {
    /// An inlined helper's variables have names of their own, so its tests stay apart from its caller's.
    pub fn of(body: &syn::Block, context: &Context) -> Sides {
        let mut sides = Sides::default();
        sides.visit_block(body);
        context.helpers.values().for_each(|helper| sides.visit_block(&helper.item.block));
        sides
    }

    fn add(&self, expr: &syn::Expr, sign: i32, sum: &mut Sum) {
        match bare(expr) {
            syn::Expr::Binary(it) if matches!(it.op, syn::BinOp::Add(_) | syn::BinOp::Sub(_)) => {
                self.add(&it.left, sign, sum);
                self.add(&it.right, if matches!(it.op, syn::BinOp::Add(_)) { sign } else { -sign }, sum);
            }
            syn::Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_)) => self.add(&it.expr, -sign, sum),
            syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. })
            | syn::Expr::Reference(syn::ExprReference { expr, .. }) => self.add(expr, sign, sum),
            other if number(other) == Some(0.0) => {}
            other if let Some(known) = as_local(other).and_then(|name| self.sums.get(&name.to_string())) => {
                known.iter().for_each(|(term, count)| *sum.entry(term.clone()).or_default() += sign * count);
            }
            other => {
                let text =
                    number(other).map_or_else(|| other.to_token_stream().to_string(), |it| it.to_string());
                *sum.entry(text).or_default() += sign;
            }
        }
    }

    fn difference(&self, left: &syn::Expr, right: Option<&syn::Expr>) -> Sum {
        let mut sum = Sum::new();
        self.add(left, 1, &mut sum);
        right.into_iter().for_each(|right| self.add(right, -1, &mut sum));
        sum.retain(|_, count| *count != 0);
        sum
    }

    fn note(&mut self, left: &syn::Expr, right: Option<&syn::Expr>, side: Side, is_float: bool) {
        let opposite = if let Side::Fixed(sign) = side { Side::Fixed(-sign) } else { side };
        let sum = self.difference(left, right);
        self.tests
            .entry(sum.iter().map(|(term, count)| (term.clone(), -count)).collect())
            .or_insert((opposite, is_float));
        self.tests.entry(sum).or_insert((side, is_float));
    }

    /// For each kink of a method, the test of its operands.
    fn tests(&self, name: &str, operands: &[&syn::Expr]) -> Vec<Option<Test>> {
        let test = |&(first, second): &(usize, Option<usize>)| {
            let sum = self.difference(operands.get(first)?, second.and_then(|at| operands.get(at).copied()));
            self.tests.get(&sum).copied().filter(|_| !sum.is_empty())
        };
        if self.tests.is_empty() { Vec::new() } else { kinks(name).iter().map(test).collect() }
    }

    /// Whether a method has a kink that is tested, and its result's type or a literal shows that it is a float's.
    pub fn shows_float(&self, name: &str, operands: &[&syn::Expr], expected: &Ty) -> bool {
        let is_shown = expected.is_float() || operands.iter().any(|operand| is_float_literal(operand));
        self.tests(name, operands).into_iter().flatten().any(|(_, is_float)| is_float || is_shown)
    }
}

fn is_float_literal(expr: &syn::Expr) -> bool {
    matches!(bare(expr), syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(_), .. }))
}

/// The value of a literal, or of `T::zero()` and `T::one()`.
fn number(expr: &syn::Expr) -> Option<f64> {
    match expr {
        syn::Expr::Lit(literal) => Expr::Lit(literal.lit.clone()).as_float(),
        syn::Expr::Call(call) if let (syn::Expr::Path(path), true) = (&*call.func, call.args.is_empty()) => {
            let name = &path.path.segments.last()?.ident;
            [("zero", 0.0), ("one", 1.0)].into_iter().find(|(known, _)| name == known).map(|(_, value)| value)
        }
        _ => None,
    }
}

impl Visit<'_> for Sides {
    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        let pattern = if let syn::Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
        if let (syn::Pat::Ident(syn::PatIdent { ident, mutability: None, .. }), Some(init)) =
            (pattern, &local.init)
            && matches!(
                bare(&init.expr),
                syn::Expr::Binary(_)
                    | syn::Expr::Unary(_)
                    | syn::Expr::Path(_)
                    | syn::Expr::Index(_)
                    | syn::Expr::Field(_)
            )
            && let sum = self.difference(&init.expr, None)
            && sum.len() <= MAX_TERMS
            && sum.values().all(|count| count.unsigned_abs() as usize <= MAX_TERMS)
        {
            self.sums.insert(ident.to_string(), sum);
        }
    }

    fn visit_expr_binary(&mut self, binary: &syn::ExprBinary) {
        let sign = match binary.op {
            syn::BinOp::Lt(_) | syn::BinOp::Ge(_) => Some(1.0),
            syn::BinOp::Le(_) | syn::BinOp::Gt(_) => Some(-1.0),
            _ => None,
        };
        if let Some(sign) = sign {
            let is_float = is_float_literal(&binary.left) || is_float_literal(&binary.right);
            self.note(&binary.left, Some(&binary.right), Side::Fixed(sign), is_float);
        }
        visit::visit_expr_binary(self, binary);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        match call.args.first() {
            Some(sign) if call.method == "copysign" => self.note(sign, None, Side::SignBit, true),
            // Integers have a `signum` too.
            None if READS_SIGN.iter().any(|name| call.method == name) => {
                self.note(&call.receiver, None, Side::SignBit, call.method != "signum");
            }
            _ => {}
        }
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        visit::visit_expr_call(self, call);
        if let (syn::Expr::Path(function), Some(last)) = (&*call.func, call.args.last())
            && function.path.segments.len() > 1
            && let Some(name) = function.path.segments.last()
            && (name.ident == "copysign" || READS_SIGN.iter().any(|known| name.ident == known))
        {
            self.note(last, None, Side::SignBit, false);
        }
    }

    /// The elements of a `vec!` are ordinary code. A test in an assertion takes no side.
    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.segments.last().is_some_and(|name| name.ident == "vec") {
            crate::lower::queries::macro_arguments(call)
                .iter()
                .flatten()
                .for_each(|element| self.visit_expr(element));
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

impl Lower<'_> {
    /// A lean for each kink of a method, or none if the body tests none. `operands` are `written`, lowered and settled.
    pub(super) fn leans(
        &mut self,
        name: &str,
        kind: &FloatKind,
        written: &[&syn::Expr],
        operands: &[Term],
    ) -> Vec<Term> {
        let tests = self.sides.tests(name, written);
        if tests.iter().all(Option::is_none) || !operands.iter().any(|operand| self.varies(operand)) {
            return Vec::new();
        }
        let signum = |at: usize| Expr::Op(Op::Primitive("signum"), vec![operands[at].expr.clone()]);
        let lean = |(test, &(first, second)): (Option<Test>, &(usize, Option<usize>))| match (test, second) {
            (None, _) => Expr::Float(0.0, kind.clone()),
            (Some((Side::Fixed(sign), _)), _) => Expr::Float(sign, kind.clone()),
            (_, Some(second)) if number(bare(written[first])) == Some(0.0) => {
                Expr::Neg(Box::new(signum(second)))
            }
            (_, Some(second)) if number(bare(written[second])) != Some(0.0) => {
                let gap =
                    Expr::binary(BinOp::Sub, operands[first].expr.clone(), operands[second].expr.clone());
                Expr::Op(Op::Primitive("signum"), vec![gap])
            }
            _ => signum(first),
        };
        let kinks = kinks(name);
        let leans = tests.into_iter().zip(&kinks).map(lean);
        leans.map(|lean| Term::constant(lean, Ty::Float(kind.clone()))).collect()
    }
}

fn kinks(method: &str) -> Vec<(usize, Option<usize>)> {
    primitives::lookup(method).map_or(Vec::new(), |template| template.kinks.clone())
}
