//! `grid[(i, j)]` on a type of the user's, as the place that its `Index` impl names.

use super::inline::Helper;
use super::{Lower, Term};
use crate::ir::Ty;
use crate::syntax::tokens::{map_leaves, respanned};
use proc_macro2::{Delimiter, Group, TokenTree};
use quote::ToTokens;

impl<'a> Lower<'a> {
    /// The impl that indexes a varying value, if its body can stand here.
    pub(super) fn index_helper(&self, index: &syn::ExprIndex) -> Option<&'a Helper> {
        let mut helpers = self
            .context
            .helpers
            .values()
            .filter(|it| it.is_index && !self.facts.called.contains(&it.key))
            .peekable();
        // The body repeats the base, which must therefore be cheap and have no effect.
        helpers.peek().filter(|_| is_path_of_fields(&index.expr) && self.mentions_varying(&index.expr))?;
        let base = self.type_of(&index.expr);
        helpers.find(|it| base.record().is_some() && it.parameters[0].0.record() == base.record())
    }

    pub(super) fn inlined_index(&mut self, helper: &Helper, index: &syn::ExprIndex) -> Option<Term> {
        let sig: syn::Signature =
            syn::parse2(respanned(helper.item.sig.to_token_stream(), self.span)).ok()?;
        let typed = |input| if let syn::FnArg::Typed(typed) = input { Some(typed) } else { None };
        let parameters: Vec<syn::PatType> = sig.inputs.into_iter().filter_map(typed).collect();
        let (this, positions) = parameters.split_first()?;
        let whole = &index.index;
        let arguments: Vec<syn::Expr> = match crate::syntax::bare(whole) {
            _ if positions.len() == 1 => vec![(**whole).clone()],
            syn::Expr::Tuple(tuple) if tuple.elems.len() == positions.len() => {
                tuple.elems.iter().cloned().collect()
            }
            _ if is_path_of_fields(whole) => {
                (0..positions.len()).map(syn::Index::from).map(|at| syn::parse_quote!(#whole.#at)).collect()
            }
            _ => return None,
        };
        let (this, base) = (this.pat.to_token_stream().to_string(), index.expr.to_token_stream());
        let body =
            map_leaves(respanned(helper.item.block.to_token_stream(), self.span), &mut |token| match token {
                TokenTree::Ident(name) if name == this => match super::queries::as_local(&index.expr) {
                    Some(local) => local.clone().into(),
                    None => Group::new(Delimiter::Parenthesis, base.clone()).into(),
                },
                other => other,
            });
        let block: syn::Block = syn::parse2(body).ok()?;
        let (syn::Stmt::Expr(syn::Expr::Reference(element), None), before) = block.stmts.split_last()? else {
            return None;
        };
        let values = self
            .operands(arguments.len(), |this, at| this.expr(&arguments[at], &helper.parameters[at + 1].0));
        Some(self.scoped(|this| {
            for (position, value) in positions.iter().zip(values) {
                this.bind(&syn::Pat::Type(position.clone()), value);
            }
            for stmt in before {
                match stmt {
                    syn::Stmt::Local(local) => this.local(local),
                    other => _ = this.statements(&syn::parse_quote!({ #other }), None),
                }
            }
            this.expr_term(&element.expr, &Ty::Unknown)
        }))
    }
}

fn is_path_of_fields(expr: &syn::Expr) -> bool {
    match crate::syntax::bare(expr) {
        syn::Expr::Field(field) => is_path_of_fields(&field.base),
        other => matches!(other, syn::Expr::Path(_)),
    }
}
