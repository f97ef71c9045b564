//! Readies a tangent function for emission: its calls name the callees' tangent functions.

use crate::ir::{Call, Callee, Code, Expr, Function, Kind, Level, Step, Vars, operator_trait};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

pub fn name_callees(function: &mut Function) {
    let (vars, level) = (&function.vars, function.level);
    for stmt in &mut function.body {
        stmt.visit_mut(&mut |inner| {
            if let Kind::Call(call) = &mut inner.kind {
                spell_call(vars, call, level, inner.span);
            }
        });
    }
    let span = vars[function.result].span;
    function.body.splice(0..0, crate::autodiff::derivative_paths::parts_item(&function.parts, span));
}

pub fn spell_call(vars: &Vars, call: &mut Call, level: Level, span: Span) {
    let all: Vec<TokenStream> =
        (0..call.arguments.len()).map(|at| Code::hole(at).into_token_stream()).collect();
    if let Some(text) = text(call, &all, level, Span::mixed_site().located_at(span)) {
        borrow_receiver(vars, call);
        call.spell(text);
    }
}

/// `rt::method_tangent!` must see the receiver as a place.
pub(super) fn borrow_receiver(vars: &Vars, call: &mut Call) {
    if let (true, Callee::Method(..), [receiver, ..]) =
        (call.may_be_plain, &call.callee, &mut call.arguments[..])
        && let Some(place) = receiver.place.clone()
    {
        let place = if vars.type_of(&place).is_ref() { place.then(Step::Deref) } else { place };
        receiver.expr = Expr::borrow(receiver.written, place);
    }
}

pub(super) fn text(call: &Call, all: &[TokenStream], level: Level, span: Span) -> Option<TokenStream> {
    let rest = all.get(1..).unwrap_or_default();
    let sibling = |name: &Ident| format_ident!("{}_{}", name, level.tangent(), span = name.span());
    let prefix = (level.0 > 1).then(|| Literal::usize_unsuffixed(level.0)).map(|level| quote!(#level;));
    Some(match &call.callee {
        _ if let Some(tangent) = call.in_companion(&level.tangent()) => {
            quote_spanned!(span=> #tangent(#(#all),*))
        }
        Callee::Function(path) if call.may_be_plain => {
            quote_spanned!(span=> rt::tangent!(#path, #prefix #(#all),*))
        }
        Callee::Function(path) => quote_spanned!(span=> rt::tangent_only!(#path, #prefix #(#all),*)),
        Callee::Associated(path) => {
            let mut path = path.clone();
            path.path.segments.last_mut().into_iter().for_each(|last| last.ident = sibling(&last.ident));
            quote_spanned!(span=> #path(#(#all),*))
        }
        Callee::Method(name, generics) => {
            let rule = sibling(name);
            match call.may_be_plain {
                true => quote_spanned!(span=> rt::method_tangent!(__0, #name, #rule, #prefix #(#rest),*)),
                false => quote_spanned!(span=> __0.#rule #generics(#(#rest),*)),
            }
        }
        Callee::Operator(name) => {
            let rules = format_ident!("{}Tangent", operator_trait(name), span = span);
            let rule = sibling(&Ident::new(name, span));
            quote_spanned!(span=> rt::#rules::#rule(#(#all),*))
        }
        Callee::Runtime(rule) => {
            let rule = sibling(&Ident::new(rule.name(), span));
            quote_spanned!(span=> rt::#rule(#(#all),*))
        }
        Callee::Closure(_) | Callee::Spelled { .. } => return None,
    })
}
