//! Makes the invisible groups around `macro_rules` fragments visible, since rustc ignores them in a macro's
//! output: `$e * 2.0` would otherwise regroup. Where no regrouping is possible, the group just goes.

use super::macro_arguments;
use crate::syntax::tokens::has_invisible_group;
use std::mem::replace;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Type, token};

pub fn run(sig: &mut syn::Signature, body: &mut syn::Block) {
    Groups.visit_signature_mut(sig);
    Groups.visit_block_mut(body);
}

/// For the user's own item, which keeps its meaning with no more parentheses than it needs: syn prints those by itself.
pub fn in_item(item: &mut syn::Item) {
    struct Open;

    impl VisitMut for Open {
        fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
            if has_invisible_group(call.tokens.clone()) && !call.path.is_ident("macro_rules") {
                macro_arguments::visit(call, self);
            }
        }

        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            visit_mut::visit_expr_mut(self, expr);
            if let Expr::Group(group) = expr
                && group.attrs.is_empty()
            {
                *expr = replace(&mut *group.expr, Expr::PLACEHOLDER);
            }
        }
    }

    if has_invisible_group(quote::ToTokens::to_token_stream(item)) {
        Open.visit_item_mut(item);
    }
}

struct Groups;

impl VisitMut for Groups {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        macro_arguments::visit(call, self);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let Expr::Group(group) = expr else { return };
        *expr = match replace(&mut *group.expr, Expr::PLACEHOLDER) {
            // A format string or a callee must not gain parentheses.
            inner @ (Expr::Lit(_)
            | Expr::Path(_)
            | Expr::Macro(_)
            | Expr::Paren(_)
            | Expr::Tuple(_)
            | Expr::Array(_)) => inner,
            inner => Expr::Paren(syn::ExprParen {
                attrs: std::mem::take(&mut group.attrs),
                paren_token: token::Paren(group.group_token.span),
                expr: Box::new(inner),
            }),
        };
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        let Type::Group(group) = ty else { return };
        *ty = match replace(&mut *group.elem, Type::Verbatim(Default::default())) {
            inner @ (Type::TraitObject(_) | Type::ImplTrait(_) | Type::BareFn(_)) => {
                Type::Paren(syn::TypeParen {
                    paren_token: token::Paren(group.group_token.span),
                    elem: Box::new(inner),
                })
            }
            inner => inner,
        };
    }
}
