//! The bodies of an entry's functions. First order works on the slots themselves, and the rest on copies that
//! hold all the components of each scalar together.

use super::argument::{Argument, is_float};
use super::entry::{Entry, Kind, is_named};
use crate::runtime_macros::rules::{Form, Position};
use crate::syntax::written_types::{bare, peeled};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Type;

fn nested(items: impl DoubleEndedIterator<Item = impl ToTokens>) -> TokenStream {
    items.rfold(quote!(()), |rest, item| quote!((#item, #rest)))
}

impl Entry {
    pub(super) fn has_closure(&self) -> bool {
        self.arguments.iter().any(|argument| argument.inputs.is_some())
    }

    fn maps_scalars(&self) -> bool {
        let takes_float = |closure: &Argument| matches!(closure.inputs.as_deref(), Some([input]) if is_float(input, &self.float));
        !self.is_written && matches!(&self.arguments[..], [_, closure] if takes_float(closure))
    }

    /// Whether a boxed pullback changes nothing of its own, so that it can be called in place and its box used again.
    pub(super) fn is_pooled(&self, form: Form) -> bool {
        let is_unary = matches!(self.kind, Kind::Operator(_)) && self.arguments.len() == 1;
        form.level.0 == 0 && !is_unary && (!self.has_closure() || self.maps_scalars())
    }

    /// Whether it is of first order and calls no closure, and so works on the slots themselves.
    pub(super) fn is_direct(&self, form: Form) -> bool {
        !self.has_closure() && (form.level.0 == 0 || form.level.0 == 1 && !form.is_sweep)
    }

    pub(super) fn body(&self, form: Form, is_boxed: bool) -> TokenStream {
        let (forward, backward) = match () {
            _ if self.is_direct(form) => self.direct(form),
            _ if form.level.0 == 0 && self.maps_scalars() => self.mapped(),
            _ => self.stacked(form),
        };
        let (names, types) = self.pullback_parameters(form);
        let tail = match (form.is_sweep, is_boxed) {
            (false, _) => quote!(value),
            (true, false) => {
                quote!((value, #[cfg_attr(not(debug_assertions), inline(always))] move |#(#names: #types),*| { #backward }))
            }
            (true, true) if form.level.0 == 0 && self.record_type().is_some() => quote!((value, record)),
            (true, true) if self.is_pooled(form) => {
                let boxed = self.boxed_type(form);
                let block = if self.is_pooled(form) { quote!(headed) } else { quote!(boxed) };
                quote!((value, <#boxed>::new(__rt::#block(move |#(#names: #types),*| { #backward }))))
            }
            (true, true) => quote!((value, __rt::Box::new(move |#(#names),*| { #backward }))),
        };
        quote!({ #forward #tail })
    }

    fn direct(&self, form: Form) -> (TokenStream, TokenStream) {
        let may_be_handed = form.is_sweep && !self.is_written && matches!(self.kind, Kind::Method);
        let (mut operands, mut handed) = (Vec::new(), Vec::new());
        for (at, argument) in self.arguments.iter().enumerate() {
            let (operand, reread) = (argument.operand(), format_ident!("_reread{at}"));
            let is_array = matches!(argument.ty.as_ref().map(bare), Some(ty @ Type::Reference(_)) if is_named(peeled(ty), "ArrayRef"));
            let (is_handed, scalars) = match may_be_handed && is_array {
                true => (
                    quote!(_reread[#at] && (#operand).is_standard_layout()),
                    quote!(#reread.and_then(|array| array.as_slice())),
                ),
                false => (quote!(false), quote!(None)),
            };
            operands.push(quote!(__rt::libraries::Kept::operand(tie, #operand, #is_handed)));
            handed.push(scalars);
        }
        let operands = nested(operands.into_iter());
        let (steps, produced) = (self.steps(quote!()), self.produced());
        let record = quote! {
            let tie = ::core::marker::PhantomData::<(__Float, _)>;
            let operands = #operands;
            #steps
            let record = __rt::libraries::Record::<__Float, _, _, _>::new(tie, map, operands, #produced);
        };
        let slots = |component, name: fn(Position) -> Ident| {
            nested((0..self.arguments.len()).map(|at| name(Position { operand: Some(at), component })))
        };
        let (tangents, adjoints) = (slots(1, Position::tangent), slots(0, Position::adjoint));
        let out = Position { operand: None, component: 1 }.tangent();
        match (form.is_sweep, self.is_written) {
            (false, false) => (quote!(#record record.push(#tangents, #produced, #out);), quote!()),
            (false, true) => (quote!(#record record.push_in_place(#tangents, #produced);), quote!()),
            (true, false) => (record, quote!(record.pull(&[#(#handed),*], #adjoints, seed))),
            (true, true) => (record, quote!(record.pull_in_place(#adjoints))),
        }
    }

    /// A closure on each scalar of the receiver. It needs no stacks, since its seeds become the adjoints.
    fn mapped(&self) -> (TokenStream, TokenStream) {
        let (operand, steps) = (self.arguments[0].operand(), self.steps(quote!()));
        let [slot, pop] = [0, 1].map(|at| Position { operand: Some(at), component: 0 }.adjoint());
        (
            quote!(let port = __rt::libraries::Operand::<__Float>::form(#operand); #steps),
            quote!(map.pop_each(&port, #slot, #pop, seed)),
        )
    }

    fn stacked(&self, form: Form) -> (TokenStream, TokenStream) {
        let components = form.components();
        let of = |operand, first, name: fn(Position) -> Ident| -> Vec<Ident> {
            (first..components).map(|component| name(Position { operand, component })).collect()
        };
        let closure =
            self.arguments.iter().enumerate().find_map(|(at, it)| Some((at, &it.name, it.inputs.as_ref()?)));
        let (mut opened, mut lent, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for (at, argument) in self.arguments.iter().enumerate() {
            let (port, operand) = (format_ident!("port{at}"), argument.operand());
            let (tangents, adjoints) =
                (of(Some(at), 1, Position::tangent), of(Some(at), 0, Position::adjoint));
            if argument.ty.is_none() {
                opened.push(quote!(stacks.skip();));
                continue;
            }
            let (slots, backs) = (format_ident!("slots{at}"), format_ident!("backs{at}"));
            opened.push(
                quote!(let mut #slots = (#(#tangents,)*); let #port = stacks.open(#operand, &mut #slots);),
            );
            lent.push(quote!(let mut #backs = (#(#adjoints,)*);));
            added.push(quote!(stacks.add(&#port, #at, &map, &mut #backs);));
        }

        let (tangents, adjoints) = (of(None, 1, Position::tangent), of(None, 1, Position::adjoint));
        let (give, seed) = match self.is_written {
            true => (quote!(stacks.overwrite(&port, &mut slots0);), quote!(stacks.take(&port, &mut backs0);)),
            false => (
                quote!(stacks.give(&port, &mut (#(#tangents,)*));),
                quote!(stacks.seed(&port, seed, &mut (#(#adjoints,)*));),
            ),
        };

        let (calling, popping) = closure
            .map(|(at, name, inputs)| closures(at, name, inputs, &self.float, form))
            .unwrap_or_default();
        let (steps, produced, has_values) = (self.steps(calling), self.produced(), closure.is_none());
        let forward = quote! {
            let mut stacks = __rt::libraries::Stacks::<__Float, #components>::new(#has_values);
            #(#opened)*
            #steps
            let port = stacks.finish(&map, #produced);
            #give
        };
        (forward, quote!(#(#lent)* #seed #popping #(#added)*))
    }
}

/// Statements that give the library a plain closure, and that pop its calls.
fn closures(
    at: usize,
    name: &TokenStream,
    inputs: &[Type],
    float: &Ident,
    form: Form,
) -> (TokenStream, TokenStream) {
    let part = |position: Position| match position.operand {
        Some(input) if !is_float(&inputs[input], float) => quote!(&mut __rt::nothing()),
        _ => position.tangent().into_token_stream(),
    };
    let pattern = |operand| {
        let parts = (0..form.components()).map(|component| Position { operand, component }.tangent());
        quote!([#(#parts),*])
    };
    let floats =
        (0..inputs.len()).filter(|&input| is_float(&inputs[input], float)).map(|input| pattern(Some(input)));
    let output = pattern(None);
    let patterns = quote!([#(#floats),*], #output);
    let parts: Vec<TokenStream> = form.positions(inputs.len()).into_iter().map(part).collect();
    let names: Vec<Ident> = (0..inputs.len()).map(|input| format_ident!("input{input}")).collect();
    let (tangents, seed) = (&parts[inputs.len()..], Position { operand: None, component: 0 }.tangent());
    let pop = Position { operand: Some(at), component: 0 }.adjoint();
    (
        quote!(let #name = |#(#names: #inputs),*| stacks.call(&map, |#patterns| #name(#(#names,)* #(#tangents),*));),
        quote!(stacks.pop(&map, |#patterns| #pop(#(#parts,)* *#seed));),
    )
}
