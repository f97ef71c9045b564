//! Recognises an exact test of a varying value in opaque code.

use super::iterates::Iterates;
use super::sources::{Source, sources};
use super::syntax::{Reader, hole, is_type_name, last_name, matched};
use crate::ir::{Code, Expr, Var};
use crate::syntax::bare;
use crate::syntax::exact_tests::{self, has_exact_float, has_float_literal, is_infinity};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

/// The constant closures that have an exact test.
pub type Closures = BTreeMap<Var, syn::Expr>;

pub struct Recogniser<'a> {
    pub reader: Reader<'a>,
    pub closures: &'a Closures,
    pub iterates: &'a Iterates,
}

/// What an exact test compares.
pub struct Comparison<'e> {
    /// It is true where the values differ.
    pub is_negated: bool,
    /// The operands of `==` or `!=`, unless one shows that both are finite floats.
    pub operands: Option<[&'e syn::Expr; 2]>,
    pub sources: Vec<Source>,
}

/// The parts of a matched value that a pattern compares with floats.
fn matched_parts(value: &syn::Expr, pattern: &syn::Pat) -> Vec<syn::Expr> {
    let is_rest = |it: &syn::Pat| matches!(it, syn::Pat::Rest(_));
    let parts: Vec<(syn::Expr, &syn::Pat)> = match (bare(value), pattern) {
        (_, syn::Pat::Tuple(tuple)) if tuple.elems.iter().any(is_rest) => Vec::new(),
        (syn::Expr::Tuple(values), syn::Pat::Tuple(tuple)) => {
            values.elems.iter().cloned().zip(&tuple.elems).collect()
        }
        (_, syn::Pat::Tuple(tuple)) => {
            (0..).map(syn::Index::from).map(|at| syn::parse_quote!((#value).#at)).zip(&tuple.elems).collect()
        }
        (_, syn::Pat::Slice(slice))
            if !slice.elems.iter().skip_while(|it| !is_rest(it)).any(has_exact_float) =>
        {
            (0_usize..).map(|at| syn::parse_quote!((#value)[#at])).zip(&slice.elems).collect()
        }
        _ => Vec::new(),
    };
    match parts.is_empty() {
        true => Vec::from_iter(has_exact_float(pattern).then(|| value.clone())),
        false => parts.iter().flat_map(|(value, pattern)| matched_parts(value, pattern)).collect(),
    }
}

impl Recogniser<'_> {
    /// Whether the look of an operand rules out a finite float.
    fn is_exempt(&self, operand: &syn::Expr, code: &Code) -> bool {
        let is_variant = |function: &syn::Expr| {
            matches!(function, syn::Expr::Path(it) if is_type_name(&last_name(&it.path)))
                && !has_float_literal(quote!(#operand))
        };
        is_infinity(operand)
            || is_variant(bare(operand))
            || self.reader.expr(operand, code).is_some_and(|it| self.reader.type_of(&it).is_discrete())
    }

    /// See [`exact_tests::usual_outcome`].
    fn usual_outcome(&self, function: &syn::Expr, code: &Code, takes_floats: bool) -> Option<bool> {
        let defined = hole(function, code).and_then(Expr::as_var).and_then(|var| self.closures.get(&var));
        match bare(defined.unwrap_or(function)) {
            syn::Expr::Closure(closure) => exact_tests::usual_outcome(&closure.body, takes_floats),
            syn::Expr::Path(path) => self.reader.types.site.callee_at(&path.path)?.findings().usual_outcome,
            _ => None,
        }
    }

    pub fn comparison<'e>(&self, expr: &'e syn::Expr, code: &Code) -> Option<Comparison<'e>> {
        let of = |is_negated, operands, tested: &[&syn::Expr]| {
            let is_exempt = tested.iter().any(|it| self.is_exempt(it, code));
            let sources = if is_exempt { Vec::new() } else { sources(self.reader, tested, code) };
            (!sources.is_empty()).then_some(Comparison { is_negated, operands, sources })
        };
        match bare(expr) {
            syn::Expr::Binary(binary) if matches!(binary.op, syn::BinOp::Eq(_) | syn::BinOp::Ne(_)) => {
                let operands = [&*binary.left, &*binary.right];
                let [left, right] = operands.map(|it| hole(it, code).and_then(Expr::as_var));
                if left.zip(right).is_some_and(|pair| self.iterates.contains(&pair)) {
                    return None;
                }
                let is_literal =
                    |it: &&syn::Expr| self.reader.expr(it, code).is_some_and(|it| it.as_float().is_some());
                let unseen = (!operands.iter().any(is_literal)).then_some(operands);
                of(matches!(binary.op, syn::BinOp::Ne(_)), unseen, &operands)
            }
            syn::Expr::MethodCall(call) => {
                let (receiver, name) = (&*call.receiver, call.method.to_string());
                let holds_floats = || {
                    let sources = sources(self.reader, &[receiver], code);
                    has_float_literal(call.args.to_token_stream())
                        || sources.iter().any(|it| self.reader.vars.type_of(&it.place).float_kind().is_some())
                };
                match (name.as_str(), call.args.first().map(bare)) {
                    ("is_zero" | "is_one", None) => of(false, None, &[receiver]),
                    ("eq" | "ne" | "contains", Some(other)) if holds_floats() => {
                        let is_range = name == "contains" && matches!(bare(receiver), syn::Expr::Range(_));
                        of(name == "ne", None, &[receiver, other]).filter(|_| !is_range)
                    }
                    ("all" | "any", Some(test)) => {
                        of(self.usual_outcome(test, code, holds_floats())?, None, &[receiver, test])
                    }
                    _ => of(
                        self.reader.types.site.callee(&name)?.findings().usual_outcome?,
                        None,
                        &Vec::from_iter([receiver].into_iter().chain(&call.args)),
                    ),
                }
            }
            syn::Expr::Call(call) => {
                let arguments: Vec<&syn::Expr> = call.args.iter().collect();
                let is_float = |it: &&syn::Expr| {
                    self.reader
                        .expr(it, code)
                        .is_some_and(|it| self.reader.type_of(&it).float_kind().is_some())
                };
                of(self.usual_outcome(&call.func, code, arguments.iter().all(is_float))?, None, &arguments)
            }
            syn::Expr::Macro(call) => {
                let (value, pattern) = matched(&call.mac)?;
                of(false, None, &Vec::from_iter(&matched_parts(&value, &pattern)))
            }
            _ => None,
        }
    }
}
