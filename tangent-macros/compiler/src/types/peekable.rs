//! Spells a local `Peekable` as its iterator and a variable for the item that was peeked at.

use super::site::Site;
use crate::index::ModuleId;
use crate::syntax::desugar::{self, numbered};
use crate::syntax::written_types::mentions;
use proc_macro2::Ident;
use quote::quote_spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt, parse_quote_spanned};

/// Its variables are numbered from here, above those of any function.
const FIRST: usize = usize::MAX / 16;

impl Site {
    /// `body` has been desugared, so a name means one variable.
    pub(super) fn spell_out_peekables(&self, body: &mut syn::Block) {
        let index = self.index();
        if mentions(body, "peekable")
            && index.namesakes("peekable").all(|it| index[it].module == ModuleId::STD)
        {
            Peekables { count: FIRST }.visit_block_mut(body);
        }
    }
}

struct Peekables {
    count: usize,
}

impl VisitMut for Peekables {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        for at in (0..block.stmts.len()).rev() {
            let Stmt::Local(syn::Local { pat: Pat::Ident(binding), init: Some(init), .. }) = &block.stmts[at]
            else {
                continue;
            };
            let Expr::MethodCall(call) = &*init.expr else { continue };
            if call.method != "peekable" {
                continue;
            }
            let (name, inner, span) = (binding.ident.clone(), call.receiver.clone(), call.method.span());
            let [peeked, item] =
                [("peeked", 0), ("item", 1)].map(|(stem, by)| numbered(stem, self.count + by, span));
            let mut uses = Uses { name: &name, peeked: &peeked, item: &item, has_others: false };
            let mut rest = block.stmts[at + 1..].to_vec();
            rest.iter_mut().for_each(|stmt| uses.visit_stmt_mut(stmt));
            if !uses.has_others {
                let start: [Stmt; 2] = [
                    parse_quote_spanned!(span=> let mut #name = #inner;),
                    parse_quote_spanned!(span=> let mut #peeked = None;),
                ];
                block.stmts.splice(at.., start.into_iter().chain(rest));
                self.count += 2;
            }
        }
    }
}

struct Uses<'a> {
    name: &'a Ident,
    peeked: &'a Ident,
    item: &'a Ident,
    /// Some use needs the `Peekable` itself.
    has_others: bool,
}

impl VisitMut for Uses<'_> {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        self.has_others |= name == self.name;
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.has_others |= mentions(&call.tokens, self.name)
            && !(call.path.is_ident("vec") && desugar::visit_macro_arguments(call, self));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Uses { name, peeked, item, .. } = *self;
        let Expr::MethodCall(call) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        if !matches!(&*call.receiver, Expr::Path(it) if it.path.is_ident(name)) {
            return visit_mut::visit_expr_mut(self, expr);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        let span = call.method.span();
        let fill = quote_spanned!(span=> if #peeked.is_none() { #peeked = Some(#name.next()); });
        let (look, take) = (
            quote_spanned!(span=> #peeked.as_ref().unwrap().as_ref()),
            quote_spanned!(span=> #peeked.take().unwrap()),
        );
        *expr = match (&*call.method.to_string(), call.args.first()) {
            ("next", None) => parse_quote_spanned!(span=> ({ #fill #take })),
            ("peek", None) => parse_quote_spanned!(span=> ({ #fill #look })),
            ("next_if", Some(test)) => {
                parse_quote_spanned!(span=> ({ #fill let #item = #look.is_some_and(#test); if #item { #take } else { None } }))
            }
            _ => return self.has_others = true,
        };
    }
}
