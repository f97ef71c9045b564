//! The runtime's rules for the methods of floats, spliced from the same templates as inline derivatives.

use crate::emit::Emitter;
use crate::ir::{Expr, FloatKind, Op, Role, Ty, Vars};
use crate::primitives::{self, INHERENT, Template};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeSet;

/// They have traits of their own.
pub const OPERATORS: [&str; 6] = ["add", "sub", "mul", "div", "rem", "neg"];

pub fn expand() -> TokenStream {
    let (mut generic, mut declared, mut inherent) = (Vec::new(), Vec::new(), Vec::new());
    for name in primitives::names().into_iter().filter(|name| !OPERATORS.contains(name)) {
        let Some(template) = primitives::lookup(name) else { continue };
        let (head, body) = rule(name, &template);
        let (in_trait, in_impl) = (head(quote!(Self)), head(quote!()));
        if INHERENT.contains(&name) {
            declared.push(in_trait);
            inherent.push(quote!(#[inline(always)] #in_impl #body));
        } else {
            generic.push(quote!(#[inline(always)] #[track_caller] #in_trait #body));
        }
    }
    quote! {
        pub trait FloatRules: Scalar { #(#generic)* }
        impl<T: Scalar> FloatRules for T {}

        #[cfg(feature = "std")]
        pub trait InherentFloatRules: Scalar { #(#declared;)* }
        #[cfg(feature = "std")]
        impl InherentFloatRules for f64 { #(#inherent)* }
        #[cfg(feature = "std")]
        impl InherentFloatRules for f32 { #(#inherent)* }
    }
}

/// The signature, given what its pullback captures, and the body.
fn rule(name: &str, template: &Template) -> (impl Fn(TokenStream) -> TokenStream + use<>, TokenStream) {
    let kind = FloatKind::Generic("Self".to_owned());
    let mut vars = Vars::default();
    let mut declare = |name: &str| vars.add(name, Role::Named, Ty::Float(kind.clone()), Span::call_site());
    let (result, seed) = (declare("y"), declare("d_y"));
    let operands: Vec<_> = (0..template.arity()).map(|at| declare(&format!("x{at}"))).collect();
    let values: Vec<Expr> = operands.iter().map(|&operand| operand.into()).collect();
    let slope = declare("slope");
    let mut contributions = template.splice(&kind, result.into(), &values, seed.into());
    // A sine and a cosine at once cost little more than one, so the sweep computes both.
    let mut early = None;
    if let ("sin" | "cos", [Some(only)]) = (name, &mut contributions[..]) {
        only.expr.rewrite(&mut |part| {
            if matches!(part, Expr::Op(Op::Sin | Op::Cos, _)) {
                early = Some(std::mem::replace(part, slope.into()));
            }
        });
    }

    let mut emitter = Emitter::new(&vars, &BTreeSet::new(), false);
    let (result, seed) = (emitter.name(result), emitter.name(seed));
    let early = early.map(|value| {
        let (slope, value) = (emitter.name(slope), emitter.expr(&value));
        quote!(let #slope = #value;)
    });
    let (mut names, mut types, mut slots, mut slot_types, mut additions) =
        (vec![], vec![], vec![], vec![], vec![]);
    for (at, (operand, contribution)) in operands.into_iter().zip(contributions).enumerate() {
        let (ty, adjoint) = if template.is_integer(at) {
            (quote!(i32), quote!(rt::Inert))
        } else {
            (quote!(Self), quote!(Self))
        };
        let slot = format_ident!("_d_x{at}");
        additions.extend(contribution.map(|contribution| {
            let value = emitter.expr(&contribution.careful());
            quote!(#slot.add(#value);)
        }));
        names.push(emitter.name(operand));
        types.push(ty);
        slots.push(slot);
        slot_types.push(quote!(Slot<'_, #adjoint>));
    }

    let (method, rule, arity) = (format_ident!("{name}"), format_ident!("{name}_sweep"), template.arity());
    let (receiver, rest, types) = (&names[0], &names[1..], &types[1..]);
    let reread = vec![quote!(Reread<'_>); arity];
    let body = quote!({
        let #receiver = self;
        let #result = #receiver.#method(#(#rest),*);
        #early
        (#result, move |#(_: #reread,)* #(#slots: #slot_types,)* #seed: Self| { #(#additions)* })
    });
    let start = quote!(fn #rule(self, _: [bool; #arity], #(#rest: #types),*));
    let pullback = quote!(impl FnOnce(#(#reread,)* #(#slot_types,)* Self) + 'static);
    (move |captured| quote!(#start -> (Self, #pullback + use<#captured>)), body)
}
