//! Calls that carry several directions.
//!
//! Every free function and operator has a function for that, if only one that gives `None`. A method may be of a
//! trait or of a library and have none, so a local trait stands in for it.

use super::{Widening, hidden};
use crate::autodiff::forward::call_syntax;
use crate::ir::{
    Argument, Call, Callee, Code, Expr, Level, Op, Place, Root, RuntimeRule, Step, Vars, operator_trait,
};
use crate::primitives::std_methods;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

/// The name of the function, or the suffix of a method's. Were it like `tangent`, rustc would suggest the stand-in.
pub const SEVERAL_ROLE: &str = "several_directions";

pub fn fits(vars: &Vars, call: &Call) -> bool {
    let are_typed = call.arguments.iter().all(|argument| has_own_type(&argument.expr));
    call.arguments.iter().all(|argument| argument.closure.is_none())
        && match &call.callee {
            Callee::Function(_) | Callee::Operator(_) => true,
            Callee::Method(_, generics) => is_std(vars, call) || generics.is_none() && are_typed,
            Callee::Associated(path) => are_typed && has_plain_owner(path, call),
            Callee::Runtime(rule) => *rule == RuntimeRule::Doubt,
            Callee::Closure(_) | Callee::Spelled { .. } => false,
        }
}

fn is_std(vars: &Vars, call: &Call) -> bool {
    matches!(&call.callee, Callee::Method(name, _) if std_methods::takes_directions(&name.to_string()))
        && call.arguments[0].place.as_ref().is_some_and(|receiver| vars.type_of(receiver).is_seq())
}

/// Whether a path starts with a type that a stand-in can be called on: no trait, and with nothing to infer.
fn has_plain_owner(function: &syn::ExprPath, call: &Call) -> bool {
    let segments: Vec<_> = function.path.segments.iter().collect();
    matches!(segments[..], [.., owner, last] if function.qself.is_none()
        && last.arguments.is_none()
        && (owner.ident == "Self" || call.target.has_plain_owner))
}

/// Whether an argument has a type without its parameter's help, as `None` and `x.into()` do not.
fn has_own_type(argument: &Expr) -> bool {
    fn is_arithmetic(text: TokenStream) -> bool {
        let tokens: Vec<TokenTree> = text.into_iter().collect();
        let is_dot = |at: usize| matches!(&tokens[at], TokenTree::Punct(it) if it.as_char() == '.');
        tokens.iter().enumerate().all(|(at, token)| match token {
            TokenTree::Group(group) => !group.stream().is_empty() && is_arithmetic(group.stream()),
            TokenTree::Punct(punct) => !"|!:".contains(punct.as_char()),
            TokenTree::Literal(_) => true,
            TokenTree::Ident(name) => {
                let (name, next) = (name.to_string(), tokens.get(at + 1));
                !matches!(next, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
                    && (at > 0 && is_dot(at - 1)
                        || !name.contains(char::is_lowercase)
                        || ["as", "f32", "f64", "usize", "true", "false"].contains(&name.as_str()))
            }
        })
    }
    let mut is_typed = true;
    argument.visit(&mut |part| match part {
        Expr::Code(code) => is_typed &= is_arithmetic(code.text.clone()),
        Expr::Read(Place { root: Root::Item(path), .. }) => is_typed &= is_arithmetic(quote!(#path)),
        _ => {}
    });
    is_typed
}

pub(super) fn widen(widening: &Widening, call: &mut Call, span: Span) {
    let (count, here) = (Level(1).written(call.arguments.len()), hidden(span));
    call.arguments[count..2 * count]
        .iter_mut()
        .for_each(|slot| slot.expr = slots(widening, &slot.expr, span));
    let all: Vec<Ident> = (0..call.arguments.len()).map(Code::hole).collect();
    let sibling = |name: &Ident| format_ident!("{name}_{SEVERAL_ROLE}", span = hidden(name.span()));
    let (rest, any) = (&all[1..], vec![quote!(_: impl Sized); count]);
    let text = match &call.callee {
        _ if let Some(rule) = call.in_companion(SEVERAL_ROLE) => quote_spanned!(here=> #rule(#(#all),*)?),
        Callee::Function(path) => {
            let may_be_plain = call.may_be_plain;
            quote_spanned!(here=> rt::tangent_directions!(#may_be_plain, #path, #(#all),*))
        }
        Callee::Operator(name) => {
            let (rules, rule) = (
                format_ident!("{}Tangent", operator_trait(name), span = here),
                sibling(&Ident::new(name, span)),
            );
            quote_spanned!(here=> rt::#rules::#rule(#(#all),*)?)
        }
        Callee::Method(name, _) if is_std(widening.vars, call) => {
            let rule = format_ident!("{name}_per_direction", span = here);
            quote_spanned!(here=> __0.#rule(#(#rest),*)?)
        }
        Callee::Method(name, _) => {
            let Argument { expr, place, written, .. } = call.arguments[0].clone();
            // Method lookup would reach the stand-in before it looked behind a reference, or borrowed mutably.
            let is_reference = |place: &Place| widening.vars.type_of(place).is_ref();
            let receiver =
                place.filter(is_reference).map_or(expr, |place| Expr::Read(place.then(Step::Deref)));
            let mutates = written && call.target.mutates_receiver;
            let (mutability, any, rule) = (mutates.then(|| quote!(mut)), &any[1..], sibling(name));
            let this = Code::hole(all.len());
            let directions = quote_spanned!(here=> #this.#rule(#(#rest),*));
            let text = beside_single(
                widening.vars,
                call,
                &rule,
                quote_spanned!(here=> &#mutability self, #(#any,)*),
                directions,
                span,
            );
            call.arguments.push(Argument { expr: receiver, ..call.arguments[0].clone() });
            text
        }
        Callee::Associated(path) => {
            let mut path = path.clone();
            let Some(last) = path.path.segments.last_mut() else { return };
            last.ident = sibling(&last.ident);
            let rule = last.ident.clone();
            beside_single(
                widening.vars,
                call,
                &rule,
                quote!(#(#any,)*),
                quote_spanned!(here=> #path(#(#all),*)),
                span,
            )
        }
        Callee::Runtime(_) => quote_spanned!(here=> rt::doubt_per_direction(#(#all),*)),
        Callee::Closure(_) | Callee::Spelled { .. } => return,
    };
    call.spell(text);
}

/// The call with several directions, with a stand-in. The call with one direction gives it its type, and runs if the receiver
/// turns out to be constant.
fn beside_single(
    vars: &Vars,
    call: &mut Call,
    rule: &Ident,
    written: TokenStream,
    directions: TokenStream,
    span: Span,
) -> TokenStream {
    let (count, here) = (Level(1).written(call.arguments.len()), hidden(span));
    call_syntax::borrow_receiver(vars, call);
    // The stand-in's parameters would move a `&mut`, where the callee's borrow it anew.
    let receivers = usize::from(matches!(call.callee, Callee::Method(..)));
    for argument in &mut call.arguments[receivers..count] {
        if let Expr::Read(place) = &argument.expr
            && vars.type_of(place).is_mut_ref()
        {
            argument.expr = Expr::borrow(true, place.clone().then(Step::Deref));
        }
    }
    let out = Code::hole(2 * count);
    let mut arguments: Vec<TokenStream> = (0..count).map(Code::hole).map(|hole| quote!(#hole)).collect();
    arguments.extend(vec![quote_spanned!(here=> rt::unlent()); count]);
    arguments.push(quote_spanned!(here=> &mut #out.0[0]));
    let single = call_syntax::text(call, &arguments, Level(1), here);
    let is_plain = match call.may_be_plain {
        true => {
            quote_spanned!(here=> { use rt::Side as _; !(&&&&rt::probe(&*__0)).side_of_receiver().is_ruled() })
        }
        false => quote!(false),
    };
    let slots = vec![quote_spanned!(here=> _: rt::Directions<rt::Slot<'_, rt::Ignored>>); count];
    quote_spanned! {here=> if #is_plain { #single } else {
        #[allow(dead_code, non_snake_case, clippy::all)]
        trait __NoDirections {
            fn #rule(#written #(#slots,)* _: impl Sized) -> rt::NoDirections {
                rt::NoDirections
            }
        }
        impl<__T: ?Sized> __NoDirections for __T {}
        rt::Answer::value(#directions)?
    }}
}

/// A slot in each direction, from the expression for one.
fn slots(widening: &Widening, slot: &Expr, span: Span) -> Expr {
    let here = hidden(span);
    let Some(root) = slot.mentions().into_iter().find(|&var| widening.is_tangent(var)) else {
        return Expr::effect(quote_spanned!(here=> rt::per_direction(|_| __0)), vec![slot.clone()], span);
    };
    // Inside the closure the variable is a reference to its direction.
    let mut slot = slot.clone();
    slot.rewrite(&mut |part| {
        if let Some(place) = part.place_mut().filter(|place| place.root_var() == Some(root)) {
            place.root = Root::Deref(Box::new(root.into()));
        }
    });
    // The part that a mutable view opens is a temporary, and so may be what is lent. It must outlive the closure.
    let mut temporary = None;
    slot.rewrite(&mut |part| {
        if matches!(part, Expr::Op(Op::Open, _)) {
            let held = crate::ir::Place { root: Root::Deref(Box::new(root.into())), path: Vec::new() };
            temporary = Some((quote_spanned!(here=> each_mut), std::mem::replace(part, Expr::Read(held))));
        }
    });
    if let (None, Expr::Op(Op::Lend, lent)) = (&temporary, &mut slot)
        && let [Expr::Op(Op::BorrowTemporary | Op::BorrowCopy, value)] = &lent[..]
    {
        temporary = Some((quote_spanned!(here=> each_ref), value[0].clone()));
        lent[0] = root.into();
    }
    match temporary {
        Some((each, temporary)) => Expr::effect(
            quote_spanned!(here=> __0.#each().map(|__0| __1).each_mut().map(|__0| __2)),
            vec![root.into(), temporary, slot],
            span,
        ),
        None => Expr::effect(
            quote_spanned!(here=> __0.each_mut().map(#[inline(always)] |__0| __1)),
            vec![root.into(), slot],
            span,
        ),
    }
}
