//! The signatures of an entry's functions: its sweep, and at each higher level a tangent function and its sweep.

use super::argument::{Argument, is_float};
use super::entry::{Entry, Kind};
use crate::runtime_macros::rules::{Form, Position};
use crate::syntax::written_types::bare;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Type;

/// What a closure is lent, for each of its positions.
fn closure_parts(inputs: &[Type], float: &Ident, form: Form) -> Vec<TokenStream> {
    let part = |position: Position| match position.operand.map(|at| &inputs[at]) {
        Some(input) if !is_float(input, float) => quote!(&mut __rt::AdjointOf<#input>),
        _ => quote!(&mut __Float),
    };
    form.positions(inputs.len()).into_iter().map(part).collect()
}

/// Only arrays are read again, but a caller may offer any argument, and an unsized one cannot be made a `dyn`.
fn reread(argument: &Argument) -> Option<TokenStream> {
    let Some(Type::Reference(reference)) = argument.ty.as_ref().map(bare) else { return None };
    let pointee = &reference.elem;
    argument.is_unsized().then(|| quote!(Option<&#pointee>))
}

impl Entry {
    fn slot(&self, position: Position) -> TokenStream {
        let lent = position.operand.map_or(&self.seed, |at| &self.arguments[at].lent);
        match position.operand {
            Some(at) if at > 0 || !self.is_written => quote!(__rt::Slot<'_, #lent>),
            _ => quote!(__rt::Slot<'_, #lent, __rt::Write>),
        }
    }

    /// The names and types of what the pullback takes.
    pub(super) fn pullback_parameters(&self, form: Form) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let positions = form.positions(self.arguments.len());
        let written = |position: &Position| {
            position.operand.filter(|_| position.component == 0).map(|at| &self.arguments[at])
        };
        let rereads = positions.iter().filter(|_| matches!(self.kind, Kind::Method));
        let rereads = rereads.enumerate().map(|(at, position)| {
            let name = format_ident!("_reread{at}");
            (quote!(#name), written(position).and_then(reread).unwrap_or(quote!(__rt::Reread<'_>)))
        });
        let slots = positions.iter().map(|position| {
            let (name, inputs) = (position.adjoint(), written(position).and_then(|it| it.inputs.as_ref()));
            let popping = inputs.map(|inputs| closure_parts(inputs, &self.float, form));
            let popping = popping.map(|parts| quote!(&mut dyn FnMut(#(#parts,)* __Float)));
            (quote!(mut #name), popping.unwrap_or_else(|| self.slot(*position)))
        });
        rereads.chain(slots).chain([(quote!(seed), self.seed.clone())]).unzip()
    }

    pub(super) fn boxed_type(&self, form: Form) -> TokenStream {
        let (_, types) = self.pullback_parameters(form);
        match self.is_pooled(form) {
            true => quote!(__rt::ThinBox<dyn Fn(#(#types),*)>),
            false => quote!(__rt::Box<dyn FnOnce(#(#types),*)>),
        }
    }

    /// The pullback is opaque if there is a list of what it captures, and otherwise a record or a box.
    pub(super) fn head(&self, form: Form, captured: Option<&TokenStream>) -> TokenStream {
        let declare = |Argument { name, declaration, inputs, .. }: &Argument| match inputs {
            Some(inputs) => {
                let tangents = &closure_parts(inputs, &self.float, form)[inputs.len()..];
                let bound = quote!(FnMut(#(#inputs,)* #(#tangents),*) -> __Float);
                // By its own type the closure inlines into the library's loop, but an opaque pullback would capture it.
                match captured {
                    None if form.level.0 == 0 => quote!(#name: &mut (impl #bound + ?Sized)),
                    _ => quote!(#name: &mut dyn #bound),
                }
            }
            None => declaration.clone(),
        };
        let (mut declarations, seed): (Vec<TokenStream>, _) =
            (self.arguments.iter().map(declare).collect(), &self.seed);
        let positions = form.positions(self.arguments.len());
        declarations.extend(positions[self.arguments.len()..].iter().map(|&position| {
            let (name, slot) = (position.tangent(), self.slot(position));
            let is_bare = position.operand.is_none() && position.component.is_power_of_two();
            if is_bare { quote!(#name: &mut #seed) } else { quote!(#name: #slot) }
        }));
        if form.is_sweep && matches!(self.kind, Kind::Method) {
            let count = positions.len();
            declarations.insert(1.min(self.arguments.len()), quote!(_reread: [bool; #count]));
        }
        let (result, (_, types)) = (&self.result, self.pullback_parameters(form));
        let output = match captured {
            _ if !form.is_sweep => quote!(#result),
            Some(captured) => quote!((#result, impl FnOnce(#(#types),*) + 'static + use<#captured>)),
            None if let Some(record) = self.record_type().filter(|_| form.level.0 == 0) => {
                quote!((#result, #record))
            }
            None => {
                let boxed = self.boxed_type(form);
                quote!((#result, #boxed))
            }
        };
        let role = if form.is_sweep { form.level.sweep() } else { form.level.tangent() };
        let (name, generics) = (format_ident!("{}_{role}", self.sig.ident), &self.sig.generics);
        let bounds = &generics.where_clause;
        quote!(fn #name #generics(#(#declarations),*) -> #output #bounds)
    }
}
