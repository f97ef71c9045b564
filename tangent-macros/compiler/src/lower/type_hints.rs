//! Carries a written type to the call that takes its own type from it.

use super::method_names::has_iterator_method;
use crate::syntax::written_types::is_float_type;
use syn::parse_quote;

/// Writes the type of an expression onto the `collect`, `sum` or `fold` that gives its value.
pub fn spell_out(expr: &mut syn::Expr, ty: &syn::Type) {
    match expr {
        syn::Expr::MethodCall(call) if call.method == "collect" => {
            call.turbofish.get_or_insert_with(|| parse_quote!(::<#ty>));
        }
        // A matrix of the user's may have a `sum` of its own.
        syn::Expr::MethodCall(call)
            if (call.method == "sum" || call.method == "product") && has_iterator_method(&call.receiver) =>
        {
            call.turbofish.get_or_insert_with(|| parse_quote!(::<#ty>));
        }
        // Otherwise a method of the accumulator would be called on a float of unknown width.
        syn::Expr::MethodCall(call) if call.method == "fold" && is_float_type(ty) => {
            if let Some(syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(start), .. })) =
                call.args.first_mut()
            {
                *start = syn::LitFloat::new(
                    &format!("{}{}", start.base10_digits(), quote::quote!(#ty)),
                    start.span(),
                );
            }
        }
        syn::Expr::Block(block) => spell_tail(&mut block.block, ty),
        syn::Expr::If(branch) => {
            spell_tail(&mut branch.then_branch, ty);
            branch.else_branch.iter_mut().for_each(|(_, otherwise)| spell_out(otherwise, ty));
        }
        syn::Expr::Match(branch) => branch.arms.iter_mut().for_each(|arm| spell_out(&mut arm.body, ty)),
        _ => {}
    }
}

pub fn spell_tail(block: &mut syn::Block, ty: &syn::Type) {
    if let Some(syn::Stmt::Expr(tail, None)) = block.stmts.last_mut() {
        spell_out(tail, ty);
    }
}
