//! Macro calls: `vec!`, and those of std that only read their arguments.

use super::queries::macro_arguments;
use super::{Lower, Refusal, Val};
use crate::ir::{SeqKind, Ty};
use crate::syntax::effects::is_logger;
use crate::syntax::tokens::is_among;
use proc_macro2::TokenTree;
use quote::quote;
use syn::visit_mut::{self, VisitMut};

const READERS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne print println eprint \
    eprintln write writeln format format_args panic unreachable unimplemented todo matches \
    span trace_span debug_span info_span warn_span error_span";
/// Further macros of std's that never jump.
const HARMLESS: &str = "vec dbg cfg concat stringify line file column env pin include_str include_bytes";

pub fn name(call: &syn::Macro) -> String {
    super::queries::segments(&call.path).pop().unwrap_or_default()
}

/// Whether a macro neither jumps nor writes, unless its arguments do.
pub fn is_known(call: &syn::Macro) -> bool {
    let name = name(call);
    is_among(&name, READERS) || is_among(&name, HARMLESS) || is_logger(&name)
}

/// Whether a macro only reads its arguments, to print them or to make an error's text of them.
pub fn makes_message(call: &syn::Macro) -> bool {
    let name = name(call);
    is_among(&name, READERS) || is_logger(&name) || is_among(&name, "anyhow bail ensure eyre format_err")
}

/// `vec![element; count]`.
pub fn is_repeat(call: &syn::Macro) -> bool {
    call.tokens
        .clone()
        .into_iter()
        .any(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ';'))
}

/// The tokens of constant code in a differentiated loop. The backward sweep would not know of a `break` or `continue` that
/// a macro hides, so unknown macros go in a labelled block, where rustc refuses those.
pub fn without_jumps(expr: &syn::Expr) -> proc_macro2::TokenStream {
    struct Enclose;

    fn enclosed(call: &syn::Macro) -> Option<syn::Expr> {
        (!is_known(call))
            .then(|| syn::parse_quote!(('a_macro_cannot_jump_out_of_a_differentiated_loop: { #call })))
    }

    impl VisitMut for Enclose {
        fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
            match expr {
                syn::Expr::Macro(call) => {
                    if let Some(block) = enclosed(&call.mac) {
                        *expr = block
                    }
                }
                syn::Expr::Closure(_) | syn::Expr::ForLoop(_) | syn::Expr::Loop(_) | syn::Expr::While(_) => {}
                _ => visit_mut::visit_expr_mut(self, expr),
            }
        }

        fn visit_stmt_mut(&mut self, stmt: &mut syn::Stmt) {
            match stmt {
                // With braces and no `;` it may be a statement or the block's value.
                syn::Stmt::Macro(call @ syn::StmtMacro { semi_token: Some(_), .. }) => {
                    if let Some(block) = enclosed(&call.mac) {
                        *stmt = syn::Stmt::Expr(block, call.semi_token)
                    }
                }
                syn::Stmt::Item(_) => {}
                _ => visit_mut::visit_stmt_mut(self, stmt),
            }
        }
    }

    let mut expr = expr.clone();
    Enclose.visit_expr_mut(&mut expr);
    quote!(#expr)
}

impl Lower<'_> {
    pub(super) fn macro_call(&mut self, whole: &syn::Expr, call: &syn::Macro, expected: &Ty) -> Val {
        let (name, path) = (name(call), &call.path);
        let arguments = macro_arguments(call);
        let arguments: Option<Vec<&syn::Expr>> =
            arguments.as_ref().map(|arguments| arguments.iter().collect());
        let is_reader = is_among(&name, READERS) || is_logger(&name);
        match (name.as_str(), arguments.as_deref()) {
            ("vec", Some([element, count])) if is_repeat(call) => {
                let values = self.operands(2, |this, at| match at {
                    0 => this.expr(element, &expected.element()),
                    _ => this.discrete(count, Ty::Int).into(),
                });
                let mut terms: Vec<_> = values.into_iter().map(|value| self.stored(value)).collect();
                let count = terms.split_off(1).into_iter().map(|count| count.expr).collect();
                self.repeated(SeqKind::Vec, terms.remove(0), count, quote!(#path![__0; __1])).into()
            }
            ("vec", Some(elements)) => {
                self.listed(SeqKind::Vec, elements, expected, |holes| quote!(#path![#holes])).into()
            }
            ("dbg", Some([inner])) => {
                let inner = self.expr_term(inner, expected);
                let ty = inner.ty.clone();
                self.wrapped(quote!(#path!(__0)), inner, ty).into()
            }
            // Another macro may have a logger's name, so rustc confirms that it gives `()`.
            _ if is_logger(&name) && !self.is_passive(whole) && self.only_reads(whole, true) => {
                let logged = self.opaque(whole).expr;
                self.code(quote::quote_spanned!(self.span=> rt::logged(__0)), vec![logged], Ty::Unknown)
                    .into()
            }
            _ if self.is_passive(whole) || is_reader && self.only_reads(whole, true) => {
                self.opaque(whole).into()
            }
            ("assert", Some([condition, rest @ ..]))
                if rest.iter().all(|part| self.only_reads(part, true)) =>
            {
                let condition = self.discrete(condition, Ty::Bool);
                let holds = self.settle(condition.into());
                self.scoped(|this| {
                    let holds = this.quoted(holds);
                    this.opaque(&syn::parse_quote_spanned!(this.span=> #path!(#holds #(, #rest)*))).into()
                })
            }
            ("differentiate", _) => self.refused(self.span, Refusal::MovedCaptures).into(),
            _ if self.site().callee(&name).is_some() => self.refused(self.span, Refusal::OwnClone).into(),
            _ if is_reader => self.refused(self.span, Refusal::MacroArgument(name)).into(),
            _ => self.refused(self.span, Refusal::UnknownMacro(crate::syntax::marks::written(&name))).into(),
        }
    }
}
