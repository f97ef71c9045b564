//! The rules of `grad`, `value_and_grad` and `jvp` themselves, for a `#[grad]` function that calls them.
//!
//! All come from the functions of the next order. The inner derivative is complete before the outer one sees it, so the
//! two cannot be confused.

use super::Entry;
use crate::ir::Level;
use crate::items::function::{Body, Function};
use crate::items::names::{self, local, rt};
use crate::items::{bounds, sweep};
use crate::signature::{Mode, Parameter};
use crate::syntax::written_types::{peeled, shows_lifetime};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::{Generics, Type};

/// Tokens whose variables no name of the user's can hide.
macro_rules! quote {
    ($($tokens:tt)*) => { quote_spanned!(Span::mixed_site()=> $($tokens)*) };
}

mod grad;
mod jvp;
mod second;

/// What the rules take for one argument of the entry point.
#[derive(Clone)]
struct Operand {
    slot: Ident,
    slot_type: TokenStream,
    reread: Ident,
    reread_type: TokenStream,
}

/// An entry point, as its rules repeat it.
#[derive(Clone)]
struct Call {
    /// How often it has been through forward mode.
    level: Level,
    role: &'static str,
    generics: Generics,
    /// After the receiver.
    declarations: Vec<TokenStream>,
    operands: Vec<Operand>,
    output: TokenStream,
    seed_type: TokenStream,
}

impl Entry<'_> {
    /// Whether the value must come from a call of its own: the next order takes one side of a kink, where the first
    /// splits a tie.
    fn may_meet_kink(&self) -> bool {
        matches!(&self.function.body, Body::Compiled(compiled) if compiled.has_kinks() || compiled.has_calls())
    }

    pub(super) fn nested(&self) -> TokenStream {
        let Function { signature, order, extras, enclosure, .. } = self.function;
        let is_plain = |it: &Parameter| {
            (it.reread || !shows_lifetime(&it.written))
                && !matches!(peeled(&it.written), Type::TraitObject(_))
        };
        let borrows = enclosure.scope.this.as_ref().is_some_and(shows_lifetime);
        if *order < 2 || extras.is_some() || borrows || !signature.parameters.iter().all(is_plain) {
            return TokenStream::new();
        }
        let gradients = signature.result.is_float().then(|| [false, true].map(|it| self.nested_grad(it)));
        gradients.into_iter().flatten().chain([self.nested_jvp()]).collect()
    }

    fn parameters(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.function.signature.parameters.iter().enumerate()
    }

    fn varying(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.parameters().filter(|(_, parameter)| parameter.mode != Mode::Constant)
    }

    /// For each parameter, `slot` of its number among the varying ones, or no slot.
    fn spread(&self, slot: impl Fn(usize) -> TokenStream) -> Vec<TokenStream> {
        let number = |at| self.varying().position(|(other, _)| other == at);
        self.parameters().map(|(at, _)| number(at).map_or(quote!(rt::unlent()), &slot)).collect()
    }

    fn operands(&self) -> Vec<Operand> {
        let (types, count) = (sweep::pullback_parameters(self.function), self.names.len());
        let operand = |at: usize| Operand {
            slot: local("slot", at),
            slot_type: types[count + at].clone(),
            reread: local("handed", at),
            reread_type: types[at].clone(),
        };
        (0..count).map(operand).collect()
    }

    fn invoke(&self, role: &str, arguments: TokenStream) -> TokenStream {
        let (name, turbofish) = (self.function.item(role), bounds::arguments(&self.generics));
        quote!(Self::#name::<#(#turbofish),*>(#arguments))
    }

    /// The call of the tangent function's sweep, with the tangent of the result in `d_value`.
    fn second_sweep(&self, names: &[Ident], flags: &[TokenStream], slots: &[TokenStream]) -> TokenStream {
        self.sweep_at(Level(1), names, flags, &[slots, &[quote!(&mut d_value)]].concat())
    }

    /// `added` are the arguments after the function's own.
    fn sweep_at(
        &self,
        level: Level,
        names: &[Ident],
        flags: &[TokenStream],
        added: &[TokenStream],
    ) -> TokenStream {
        let (leading, rest) =
            names.split_at(usize::from(self.function.place() != crate::signature::Place::Free));
        let unread = vec![quote!(false); added.len()];
        self.invoke(&level.sweep(), quote!(#(#leading,)* [#(#flags,)* #(#unread),*], #(#rest,)* #(#added),*))
    }

    /// The call of that sweep's pullback. `slots` are for the arguments and then for their tangents.
    fn second_pullback(
        rereads: &[TokenStream],
        slots: &[TokenStream],
        seeds: [TokenStream; 2],
    ) -> TokenStream {
        let (unread, [of_value, of_tangent]) =
            (vec![quote!(::core::option::Option::None); rereads.len() + 1], seeds);
        quote!(pullback(#(#rereads,)* #(#unread,)* #(#slots,)* rt::whole(&mut #of_tangent), #of_value);)
    }

    /// The tangent function and the sweep of an entry point. `forward` declares `value`.
    fn rules(
        &self,
        call: &Call,
        tangent: TokenStream,
        forward: TokenStream,
        backward: TokenStream,
    ) -> TokenStream {
        let Call { role, generics, declarations, operands, output, seed_type, .. } = call;
        let (rt, imports, Function { attributes, visibility, .. }) = (rt(), names::imports(), self.function);
        let [of_tangent, of_sweep] = [call.level.next().tangent(), call.level.sweep()]
            .map(|it| self.function.item(&format!("{role}_{it}")));
        let (receiver, _) = self.function.receiver(&self.names);
        let (leading, rest) = declarations.split_at(usize::from(receiver.is_empty()));
        let (slots, slot_types): (Vec<_>, Vec<_>) =
            operands.iter().map(|it| (&it.slot, &it.slot_type)).unzip();
        let (rereads, reread_types): (Vec<_>, Vec<_>) =
            operands.iter().map(|it| (&it.reread, &it.reread_type)).unzip();
        let inline = crate::items::gradient::inline(self.function);
        let (count, where_clause) = (operands.len(), &generics.where_clause);
        let closure = quote!(move |#(#rereads: #reread_types,)* #(#slots: #slot_types,)* seed: #seed_type| { #backward });
        let signature = quote!(::core::ops::FnOnce(#(#reread_types,)* #(#slot_types,)* #seed_type));
        let (pullback_type, pullback) = if self.function.is_boxed {
            (quote!(#rt::Box<dyn #signature>), quote!(rt::boxed(#closure)))
        } else {
            let captured =
                bounds::arguments(&self.function.enclosure.scope.generics).chain(bounds::arguments(generics));
            (quote!(impl #signature + 'static + use<#(#captured),*>), closure)
        };
        quote! {
            #attributes
            #[doc(hidden)]
            #inline
            #visibility fn #of_tangent #generics(
                #receiver #(#declarations,)* #(#slots: #slot_types,)* d_result: &mut #seed_type
            ) -> #output #where_clause {
                #imports
                #tangent
            }

            #attributes
            #[doc(hidden)]
            #inline
            #visibility fn #of_sweep #generics(#receiver #(#leading,)* flags: [bool; #count], #(#rest),*)
                -> (#output, #pullback_type) #where_clause
            {
                #imports
                #forward
                (value, #pullback)
            }
        }
    }
}
