//! The function that differentiated callers call: the forward sweep, which returns the backward one.
//!
//! `sweep(reread, arguments..)` gives `(value, pullback)`, and `pullback(reread.., slots.., seed)` adds to the
//! adjoints in the slots. `reread[i]` promises that the pullback will be handed argument `i` unchanged.

use super::bounds;
use super::function::{Body, Function};
use super::kinds::is_mutable_getter;
use super::names::{self, local, rt};
use super::normalize::{spell_out_self, with_lifetimes};
use crate::autodiff::reverse::Motion;
use crate::index::Owner;
use crate::pipeline::Sweeps;
use crate::signature::{Form, Mode, Parameter, Place};
use crate::syntax::written_types::{bare, element, last_segment, peeled};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Error, Type, parse_quote};

/// The sweep, or for a getter of a `&mut` the lens, of a function that is not one of std's operators.
pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let Function { attributes, visibility, .. } = function;
    let fingerprint = fingerprint(function);
    if is_mutable_getter(&function.signature) {
        return [fingerprint, lens(function, errors)].into_iter().collect();
    }
    let (sweep, inline) = (Sweep::new(function, errors), inline(function));
    let (head, body) = (sweep.head(function), &sweep.body);
    quote! {
        #fingerprint
        #attributes #[doc(hidden)] #inline #visibility #head #body
    }
}

pub fn fingerprint(function: &Function) -> TokenStream {
    let Function { attributes, visibility, .. } = function;
    let (fingerprint, mark) = (function.fingerprint.into_iter(), function.item("FINGERPRINT"));
    quote!(#(#attributes #[doc(hidden)] #visibility const #mark: u64 = #fingerprint;)*)
}

pub fn inline(function: &Function) -> TokenStream {
    match function.body {
        Body::Declared => quote!(),
        _ if function.is_small => quote!(#[inline(always)]),
        _ => quote!(#[inline]),
    }
}

pub struct Sweep {
    pub receiver: TokenStream,
    /// The declaration of the flags with its comma. An operator has none.
    pub flags: TokenStream,
    pub declarations: Vec<TokenStream>,
    pub output: TokenStream,
    /// A block, or `;`.
    pub body: TokenStream,
}

impl Sweep {
    /// From `fn` to the `where` clause.
    pub fn head(&self, function: &Function) -> TokenStream {
        self.head_as(function, &function.level.sweep())
    }

    pub fn head_as(&self, function: &Function, role: &str) -> TokenStream {
        let Sweep { receiver, flags, declarations, output, .. } = self;
        let (name, generics) = (function.item(role), function.generics());
        let where_clause = &generics.where_clause;
        // A caller that writes `Type::name(a, b)` cannot tell whether `a` is a receiver.
        let leading =
            usize::from(receiver.is_empty() && function.place() != Place::Free).min(declarations.len());
        let (leading, declarations) = declarations.split_at(leading);
        quote!(fn #name #generics(#receiver #(#leading,)* #flags #(#declarations),*) -> #output #where_clause)
    }

    pub fn new(function: &Function, errors: &mut Vec<Error>) -> Sweep {
        let (parameters, types) = (&function.signature.parameters, pullback_parameters(function));
        let has_flags = function.place() != Place::Operator;

        let sweeps = function.compiled(errors, |compiled| compiled.sweeps(Motion::Split));
        let (names, flags) = match &sweeps {
            Some(sweeps) => (sweeps.parameters.clone(), sweeps.flags.clone()),
            None => (function.parameter_names(), local("reread", 0)),
        };
        let (receiver, rename) = function.receiver(&names);
        let (imports, plain) = (names::imports(), function.plain_call(&names));
        let idle = wrap(function, quote!(|#(_: #types),*| {}));
        let body = match (&sweeps, &function.body) {
            (Some(sweeps), _) => {
                let statements = statements(function, sweeps, &types);
                let guard = function.guards.pass(function.level.0 == 0, &names);
                let confirmations = confirm_unlent(function, &names);
                quote!({ #imports #rename #guard #confirmations #statements })
            }
            (None, Body::Idle) if super::kinds::assumes_constant_error(&function.signature) => {
                let (rt, value) = (names::rt(), local("value", 0));
                let confirm =
                    quote::quote_spanned!(function.name.span()=> #rt::constant_error!(#rt::probe(&#value)););
                quote!({ let #value = #plain; #confirm (#value, #idle) })
            }
            (None, Body::Idle) => quote!({ (#plain, #idle) }),
            (None, Body::Declared) => quote!(;),
            (None, _) => {
                let failure = function.failure();
                quote!({ (#failure, #idle) })
            }
        };

        let pullback = pullback_type(function);
        let (result, count) = (function.result(), parameters.len());
        Sweep {
            receiver,
            flags: if has_flags { quote!(#flags: [bool; #count],) } else { quote!() },
            declarations: function.declarations(&names),
            output: quote!((#result, #pullback)),
            body,
        }
    }
}

/// Checks the slots for the tangents of a receiver that is taken to be constant. `names` are those of all parameters.
pub fn confirm_unlent(function: &Function, names: &[Ident]) -> TokenStream {
    let parameters = function.signature.parameters.iter().zip(names);
    let slots =
        parameters.filter(|(it, _)| it.origin.is_some() && function.origin(it).is_unvaried).map(|it| it.1);
    quote!(#(rt::confirm_unlent(&#slots);)*)
}

/// The types of what the pullback takes.
pub fn pullback_parameters(function: &Function) -> Vec<TokenStream> {
    let (parameters, has_flags) = (&function.signature.parameters, function.place() != Place::Operator);
    let rereads = parameters.iter().filter(|_| has_flags).map(|parameter| reread_type(function, parameter));
    let slots = parameters.iter().map(|parameter| slot_type(function, parameter));
    rereads.chain(slots).chain([function.seed_type()]).collect()
}

pub fn pullback_type(function: &Function) -> TokenStream {
    pullback_capturing(function, quote!())
}

pub fn pullback_type_in_trait(function: &Function) -> TokenStream {
    pullback_capturing(function, quote!(Self,))
}

/// Whether the pullback's box is used again. Such a pullback can be called, but is no `FnOnce`, as the runtime's traits ask.
pub fn is_pooled(function: &Function) -> bool {
    function.is_boxed && function.place() != Place::Operator
}

pub fn boxed_type(function: &Function) -> TokenStream {
    let (rt, types) = (rt(), pullback_parameters(function));
    quote!(#rt::Box<dyn ::core::ops::FnOnce(#(#types),*)>)
}

fn pullback_capturing(function: &Function, this: TokenStream) -> TokenStream {
    let (rt, types) = (rt(), pullback_parameters(function));
    if is_pooled(function) {
        quote!(#rt::ThinBox<dyn ::core::ops::Fn(#(#types),*)>)
    } else if function.is_boxed {
        boxed_type(function)
    } else {
        let own = function.generics();
        let captured = bounds::arguments(&function.enclosure.scope.generics).chain(bounds::arguments(&own));
        quote!(impl ::core::ops::FnOnce(#(#types),*) + 'static + use<#this #(#captured),*>)
    }
}

/// A closure that hands its arguments to a `pullback`.
pub fn forwarding(function: &Function, pullback: TokenStream) -> TokenStream {
    let types = pullback_parameters(function);
    let names: Vec<Ident> = (0..types.len()).map(|at| local("handed", at)).collect();
    quote_spanned!(Span::mixed_site()=> move |#(#names: #types),*| #pullback(#(#names),*))
}

/// The type of that closure in a function with these generics. It holds the box, so it lives only as long as they do.
pub fn forwarding_type(function: &Function, generics: &syn::Generics) -> TokenStream {
    let types = pullback_parameters(function);
    let captured = bounds::arguments(&function.enclosure.scope.generics).chain(bounds::arguments(generics));
    quote!(impl ::core::ops::FnOnce(#(#types),*) + use<#(#captured),*>)
}

fn wrap(function: &Function, closure: TokenStream) -> TokenStream {
    let rt = rt();
    match (function.is_boxed, function.is_small) {
        (true, _) if is_pooled(function) => {
            let (ty, pending) = (pullback_type(function), local("pending", 0));
            let forwarding = forwarding(function, quote!(#pending.take()));
            quote!({ let #pending = #rt::Pending::new(#[inline(always)] #closure); <#ty>::new(#rt::headed(#forwarding)) })
        }
        (true, _) => quote!(#rt::boxed(#closure)),
        (false, true) => quote!(#[inline(always)] #closure),
        (false, false) => closure,
    }
}

/// `types` are those of the pullback's parameters.
fn statements(function: &Function, sweeps: &Sweeps, types: &[TokenStream]) -> TokenStream {
    let Sweeps { flags, result, seed, owned, forward, backward, .. } = sweeps;
    let parameters = &function.signature.parameters;
    let (mut before, mut prologue, mut epilogue) = (Vec::new(), Vec::new(), Vec::new());
    let mut patterns = Vec::new();
    if function.place() == Place::Operator {
        let count = parameters.len();
        before.push(quote!(let #flags = [false; #count];));
        for (parameter, reread) in parameters.iter().zip(&sweeps.reread) {
            let ty = reread_type(function, parameter);
            prologue.push(quote!(let #reread: #ty = ::core::option::Option::None;));
        }
    } else {
        patterns.extend(sweeps.reread.iter().map(|reread| quote!(#reread)));
    }
    for (at, parameter) in parameters.iter().enumerate() {
        let (slot, spare, len) = (local("slot", at), local("spare", at), local("len", at));
        let (value, adjoint) = (&sweeps.parameters[parameter.origin.unwrap_or(at)], &sweeps.adjoints[at]);
        let parameter = function.origin(parameter);
        if parameter.is_unvaried {
            patterns.push(quote!(#slot));
            prologue.push(quote!(rt::confirm_unlent(&#slot);));
            continue;
        }
        let (Mode::Varying(form), Some(adjoint)) = (&parameter.mode, adjoint) else {
            patterns.push(adjoint.as_ref().map_or(quote!(_), |popping| quote!(#popping)));
            continue;
        };
        patterns.push(quote!(#slot));
        // A tangent's slot is a second seed.
        if function.level.0 > 0 {
            prologue.push(function.guards.pass(false, std::slice::from_ref(&slot)));
        }
        // An impl of a trait may be for a type with nothing to differentiate by.
        if !is_erased(function, parameter) && !function.is_offered {
            before.push(function.adjoints().require(&parameter.written));
        }
        let open = opener(function, parameter);
        match form {
            Form::Local if is_erased(function, parameter) => {
                epilogue.push(quote!(rt::accumulate(#slot.#open(&mut rt::nothing()), #adjoint);));
            }
            Form::Local => epilogue.push(quote!(#slot.add(#adjoint);)),
            Form::Slice => {
                before.push(quote!(let #len = #value.len();));
                prologue.push(quote!(let #adjoint = #slot.open_slice(#len);));
            }
            Form::Reference => {
                prologue
                    .push(quote!(let mut #spare = rt::nothing(); let #adjoint = #slot.#open(&mut #spare);));
            }
        }
    }
    patterns.push(quote!(mut #seed));
    // A closure would hide from LLVM that a struct behind a reference does not change, and could reorder drops.
    let is_flat = |it: &Parameter| it.ty.is_scalar() || it.ty.is_ref() && it.ty.is_seq();
    let is_flat = !function.is_boxed && parameters.iter().all(is_flat);
    let [wide_forward, wide_backward] = sweeps.is_wide.map(|is_wide| is_wide && is_flat);
    let slices = parameters
        .iter()
        .zip(&sweeps.parameters)
        .filter(|(it, _)| it.origin.is_none() && it.mode == Mode::Varying(Form::Slice))
        .map(|(_, name)| name);
    let is_long = local("is_long", 0);
    let measure =
        (wide_forward || wide_backward).then(|| quote!(let #is_long = rt::is_long([#(#slices.len()),*]);));
    let widened = |is_wide: bool, body: TokenStream| match is_wide {
        true => {
            quote_spanned!(Span::mixed_site()=> rt::wide_if(#is_long, #[inline(always)] move || { #body }))
        }
        false => body,
    };
    let guard = function.guards.pass_seed(function.level.0 == 0, seed);
    let backward = widened(wide_backward, quote!(#guard #(#prologue)* #backward #(#epilogue)*));
    // The macro's own span gives the closure edition 2024's captures in a user's older crate.
    let closure = quote_spanned!(Span::mixed_site()=> move |#(#patterns: #types),*| { #backward });
    let pullback = wrap(function, closure);
    let body =
        widened(wide_forward, quote!(#(#before)* #forward #(rt::meter(&#owned);)* (#result, #pullback)));
    quote!(#measure #body)
}

/// The method that opens a parameter's slot, unless that is a slice's.
pub fn opener(function: &Function, parameter: &Parameter) -> TokenStream {
    let site = function.site();
    let is_forwarded = || matches!(site.function.map(|it| site.index()[it].owner), Some(Owner::Impl(id)) if site.forwarded_parameter(id).is_some());
    match function.place() {
        Place::Trait if parameter.is_receiver => quote!(open_any),
        Place::TraitImpl if parameter.is_receiver && is_forwarded() => quote!(open_any),
        Place::TraitImpl if parameter.is_receiver => {
            let this = function.adjoints().of(&parameter.written);
            quote!(open_as::<#this>)
        }
        _ => quote!(open),
    }
}

fn is_erased(function: &Function, parameter: &Parameter) -> bool {
    parameter.is_receiver && matches!(function.place(), Place::Trait | Place::TraitImpl)
}

fn reread_type(function: &Function, parameter: &Parameter) -> TokenStream {
    let (rt, this) = (rt(), function.enclosure.scope.this.as_ref());
    let is_inherent = function.place() == Place::Inherent;
    let pointee = match bare(&parameter.written) {
        _ if parameter.is_receiver => {
            let has_lifetimes = this.is_some_and(crate::syntax::written_types::shows_lifetime);
            (is_inherent && !has_lifetimes).then(|| parse_quote!(Self))
        }
        _ if function.signature.types.may_be_view(&parameter.written) => None,
        // The trait knows it only as a type parameter.
        _ if function
            .enclosure
            .of_trait
            .iter()
            .any(|of| last_segment(of).1.contains(&&parameter.written)) =>
        {
            None
        }
        Type::Reference(shared) if shared.mutability.is_none() && parameter.callable.is_none() => {
            Some((*shared.elem).clone())
        }
        _ => None,
    };
    match pointee.map(|pointee| with_lifetimes(&spell_out_self(&pointee, this), |_| parse_quote!('_))) {
        Some(pointee) => quote!(::core::option::Option<&#pointee>),
        None => quote!(#rt::Reread<'_>),
    }
}

/// What a parameter's slot lends.
pub fn lent_type(function: &Function, parameter: &Parameter) -> TokenStream {
    let (rt, adjoints, parameter) = (rt(), function.adjoints(), function.origin(parameter));
    let written = spell_out_self(&parameter.written, function.enclosure.scope.this.as_ref());
    match element(peeled(&written)) {
        _ if parameter.is_held => quote!(#rt::Constant),
        _ if is_erased(function, parameter) => quote!(dyn #rt::AnyAdjoint),
        // A trait's `X` may be an impl's `u32`, so there even a discrete parameter has its own adjoint.
        _ if parameter.mode == Mode::Constant && !has_own_slot(function, parameter) => quote!(#rt::Constant),
        _ if function.ignores_parameters() => quote!(#rt::Ignored),
        Some(element)
            if Form::of(&parameter.ty) == Form::Slice && parameter.mode != Mode::Varying(Form::Reference) =>
        {
            let element = adjoints.of(element);
            quote!([#element])
        }
        _ => adjoints.of(&written),
    }
}

fn has_own_slot(function: &Function, parameter: &Parameter) -> bool {
    let is_iterator = || parameter.mode == Mode::Constant && !parameter.ty.is_discrete_but_for_errors();
    !parameter.is_held && (parameter.mode != Mode::Constant || (function.follows_trait() && !is_iterator()))
}

pub fn slot_type(function: &Function, parameter: &Parameter) -> TokenStream {
    let (rt, adjoints, parameter) = (rt(), function.adjoints(), function.origin(parameter));
    if let Some(call) = &parameter.callable {
        let (inputs, seed) = (call.inputs.iter().map(|ty| adjoints.of(ty)), adjoints.of(&call.output));
        return quote!(&mut dyn ::core::ops::FnMut(#(&mut #inputs,)* #seed));
    }
    let lent = lent_type(function, parameter);
    // The traits of the assigning operators fix the access to their receiver.
    let is_assigned = parameter.is_receiver && function.place() == Place::Operator;
    let writes = match is_assigned {
        true => {
            function.sig.receiver().is_some_and(|this| this.reference.is_some() && this.mutability.is_some())
        }
        false => parameter.ty.lends_mutably() && has_own_slot(function, parameter),
    };
    if writes { quote!(#rt::Slot<'_, #lent, #rt::Write>) } else { quote!(#rt::Slot<'_, #lent>) }
}

/// The type of the key that leads from the receiver's adjoint to that of the function's result.
pub fn lens_type(function: &Function) -> TokenStream {
    let (rt, adjoints, result) = (rt(), function.adjoints(), function.result());
    let part = match peeled(&result) {
        Type::Slice(slice) => {
            let element = adjoints.of(&slice.elem);
            quote!([#element])
        }
        other => adjoints.of(other),
    };
    let whole = adjoints.of(&parse_quote!(Self));
    quote!(#rt::Lens<#whole, #part>)
}

/// The names of the parameters, and the statements that give the lens.
pub fn lens_body(function: &Function, errors: &mut Vec<Error>) -> (Vec<Ident>, TokenStream) {
    let lens = function.compiled(errors, |compiled| compiled.lens());
    let lens = lens.and_then(|lens| lens.map_err(|error| errors.push(error)).ok());
    let (names, body) = lens.unwrap_or_else(|| (function.parameter_names(), function.failure()));
    let (_, rename) = function.receiver(&names);
    (names, quote!(#rename #body))
}

fn lens(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let Function { attributes, visibility, .. } = function;
    let (name, generics, lens) = (function.item("lens"), function.generics(), lens_type(function));
    let (names, body) = lens_body(function, errors);
    let (declarations, imports, where_clause) =
        (function.declarations(&names), names::imports(), &generics.where_clause);
    let this = function.sig.receiver().map(|receiver| receiver.self_token);
    quote! {
        #attributes
        #[doc(hidden)]
        #[inline(always)]
        #visibility fn #name #generics(&#this, #(#declarations),*) -> #lens #where_clause {
            #imports
            #body
        }
    }
}
