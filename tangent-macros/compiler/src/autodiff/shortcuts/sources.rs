//! Finds the varying places that a tested value is computed from.
//!
//! The value itself stays opaque. It may call functions that have no derivative, and its own slope may be zero
//! just where the test holds, as that of `x.abs()` is.

use super::syntax::{Reader, hole, is_constant_call, macro_arguments};
use crate::ir::{Code, Expr, Place, Step, Ty};
use crate::syntax::exact_tests::is_step;
use syn::visit::{self, Visit};

#[derive(Clone)]
pub struct Source {
    pub place: Place,
    /// The test may have moved it.
    pub may_be_moved: bool,
}

pub fn sources(reader: Reader, tested: &[&syn::Expr], code: &Code) -> Vec<Source> {
    let mut search = Search { reader, code, found: Vec::new(), conditional: 0, is_borrowed: false };
    for expr in tested {
        search.is_borrowed = true;
        search.visit_expr(expr);
    }
    search.found
}

struct Search<'a> {
    reader: Reader<'a>,
    code: &'a Code,
    found: Vec<Source>,
    /// Above zero in code that may not have run, whose indices may be out of range.
    conditional: usize,
    /// The next expression is surely not taken by value.
    is_borrowed: bool,
}

impl Search<'_> {
    fn add(&mut self, mut place: Place, is_borrowed: bool) {
        let vars = self.reader.vars;
        let is_index = |step: &Step| matches!(step, Step::Index(_) | Step::Keyed { .. } | Step::Range(..));
        if self.conditional > 0 {
            place.path.truncate(place.path.iter().position(is_index).unwrap_or(usize::MAX));
        }
        let (Some(root), ty) = (place.root_var(), vars.type_of(&place)) else { return };
        if !vars.is_varying(&place) || ty.is_discrete() || self.found.iter().any(|it| it.place == place) {
            return;
        }
        let stays = is_borrowed || ty.is_copy() || vars[root].ty.is_ref() || place.path.iter().any(is_index);
        self.found.push(Source { place, may_be_moved: !stays });
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        let is_borrowed = std::mem::take(&mut self.is_borrowed);
        if let Some(Expr::Borrow { place, .. }) = hole(expr, self.code) {
            return self.add(place.clone(), true);
        }
        if let Some(place) = self.reader.place(expr, self.code) {
            return self.add(place, is_borrowed);
        }
        match expr {
            syn::Expr::Call(call) if is_constant_call(call) => {}
            syn::Expr::Cast(cast) if self.reader.types.of(&cast.ty) == Ty::Int => {}
            syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
            | syn::Expr::Reference(syn::ExprReference { expr: inner, .. }) => {
                self.is_borrowed = true;
                self.visit_expr(inner);
            }
            syn::Expr::Paren(_) | syn::Expr::Group(_) => {
                self.is_borrowed = is_borrowed;
                visit::visit_expr(self, expr);
            }
            syn::Expr::MethodCall(call) => {
                let name = call.method.to_string();
                let callee = self.reader.types.site.callee(&name);
                if name.starts_with("is_") || is_step(&name) || callee.is_some_and(|it| !it.may_give_floats())
                {
                    return;
                }
                self.is_borrowed = name == "iter"
                    || callee.is_some_and(|it| !it.consumes_receiver())
                    || !name.starts_with("into")
                        && self
                            .reader
                            .place(&call.receiver, self.code)
                            .is_some_and(|it| matches!(self.reader.vars.type_of(&it), Ty::Seq(..)));
                self.visit_expr(&call.receiver);
                call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            syn::Expr::Closure(_) | syn::Expr::If(_) | syn::Expr::Match(_) | syn::Expr::Block(_) => {
                self.conditional += 1;
                visit::visit_expr(self, expr);
                self.conditional -= 1;
            }
            syn::Expr::Macro(call) => {
                macro_arguments(&call.mac).iter().flatten().for_each(|argument| self.visit_expr(argument))
            }
            _ => visit::visit_expr(self, expr),
        }
    }
}
