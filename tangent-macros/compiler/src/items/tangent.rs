//! The functions that differentiated callers call in forward mode and at higher orders.
//!
//! `tangent(arguments.., slots.., d_result)` gives the value, and leaves its tangent in `d_result`, which must be
//! zero. The slots are those of the pullback. A closure takes a `&mut` to the tangent of each input and of its output.
//!
//! A tangent function is a [`Function`] like any other, so order 2 is its sweep and its own tangent function.

use super::elision::{name_closure_lifetime, name_result_lifetime};
use super::function::{Body, Function};
use super::kinds::is_mutable_getter;
use super::names::{self, rt};
use super::sweep;
use crate::autodiff::forward::Outlet;
use crate::autodiff::reverse::Arithmetic;
use crate::ir::Ty;
use crate::pipeline::TangentBody;
use crate::signature::{Form, Mode, Parameter};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, Type, parse_quote};

#[derive(Default)]
pub struct Expansion {
    pub items: TokenStream,
    /// The first tangent function as `JVP_EMITTED` shows it.
    pub shown: Option<TokenStream>,
}

/// Every function up to the order that was asked for, but for the first sweep.
pub fn expand(function: &Function, errors: &mut Vec<Error>) -> Expansion {
    let mut expansion = Expansion::default();
    if is_mutable_getter(&function.signature) {
        return expansion;
    }
    if !function.site().wants_tangents() && matches!(function.body, Body::Compiled(_)) {
        return Expansion { items: unreached(function), shown: None };
    }
    let mut tangent = derived(function, &Outlet::Parameter, errors);
    loop {
        let Definition { head, body, names } = definition(&tangent, errors);
        let (Function { attributes, visibility, .. }, inline) = (&tangent, sweep::inline(&tangent));
        let imports = names::imports();
        let mut block = body.as_ref().map_or(quote!(;), |body| quote!({ #imports #body }));
        if tangent.level.0 == 1 && is_dispatched(function) {
            let inner = self::head(&tangent, INLINED_ROLE, &names, tangent.result());
            expansion.items.extend(quote!(#attributes #[doc(hidden)] #[inline(always)] #inner #block));
            block = dispatch(&tangent, &names);
        }
        expansion.items.extend(quote!(#attributes #[doc(hidden)] #inline #visibility #head #block));
        expansion.shown.get_or_insert(quote!(#head { #body }));
        if tangent.level.0 == function.order {
            return expansion;
        }
        if tangent.level.0 == 1 && matches!(&function.body, Body::Compiled(compiled) if compiled.has_kinks())
        {
            tangent = derived(function, &Outlet::Inner, errors);
        }
        flatten(&mut tangent);
        expansion.items.extend(sweep::expand(&tangent, errors));
        // Nothing calls a third tangent function.
        if tangent.level.0 == 2 {
            return expansion;
        }
        tangent = derived(&tangent, &Outlet::Parameter, errors);
    }
}

/// The tangent function that an impl must have, in a crate that runs none.
fn unreached(function: &Function) -> TokenStream {
    let tangent = declared(function, &Outlet::Parameter);
    let (Function { attributes, visibility, .. }, names) = (&tangent, tangent.parameter_names());
    let head = head(&tangent, &tangent.level.tangent(), &names, tangent.result());
    let problem = "tangent: forward mode was left out, since the crate names no `jvp`, `jacobian` or `check`";
    quote!(#attributes #[doc(hidden)] #visibility #head { ::core::panic!(#problem) })
}

/// Readies a tangent function to be differentiated again.
pub fn flatten(function: &mut Function) {
    if let Body::Compiled(compiled) = &mut function.body {
        compiled.flatten();
    }
}

pub struct Definition {
    pub head: TokenStream,
    /// The statements, unless the function is only declared.
    pub body: Option<TokenStream>,
    names: Vec<Ident>,
}

pub fn definition(function: &Function, errors: &mut Vec<Error>) -> Definition {
    definition_in(Arithmetic::Careful, function, errors)
}

fn definition_in(arithmetic: Arithmetic, function: &Function, errors: &mut Vec<Error>) -> Definition {
    let compiled = function.compiled(errors, |compiled| compiled.tangent_body(arithmetic));
    let names = compiled.as_ref().map_or_else(|| function.parameter_names(), |it| it.parameters.clone());
    let (_, rename) = function.receiver(&names);
    let mut guard = function.guards.pass(false, &names);
    guard.extend(sweep::confirm_unlent(function, &names));
    let body = match (&compiled, &function.body) {
        (Some(TangentBody { statements, result, .. }), _) => Some(quote!(#rename #guard #statements #result)),
        (None, Body::Idle) => Some(function.plain_call(&names)),
        (None, Body::Declared) => None,
        (None, _) => Some(function.failure()),
    };
    Definition { head: head(function, &function.level.tangent(), &names, function.result()), body, names }
}

/// The tangent function's body, for its callers to compile for wide registers too.
pub const INLINED_ROLE: &str = "tangent_body";

/// Whether there is such a function.
pub fn is_dispatched(function: &Function) -> bool {
    matches!(&function.body, Body::Compiled(compiled) if compiled.is_tuned() && (!function.is_small || compiled.has_loops()))
        && !(function.is_boxed && may_recurse(function) || function.follows_trait())
        && function.signature.parameters.iter().all(|parameter| parameter.callable.is_none())
}

fn may_recurse(function: &Function) -> bool {
    let site = function.site();
    site.index().is_detached || site.function.is_none_or(|it| site.called(it).calls_itself())
}

/// The same without the edge rules, which `jvp` tries first.
pub const PLAIN_ROLE: &str = "tangent_plain";

/// That function, if this one can be repeated and has a loop to pay for it.
pub fn plain(function: &Function) -> Option<TokenStream> {
    let Body::Compiled(compiled) = &function.body else { return None };
    (is_dispatched(function) && compiled.arithmetic() == Arithmetic::Plain && compiled.has_loops())
        .then_some(())?;
    // The careful version reports the errors.
    let errors = &mut Vec::new();
    let tangent = derived(function, &Outlet::Parameter, errors);
    let Definition { body, names, .. } = definition_in(Arithmetic::Plain, &tangent, errors);
    let (attributes, imports, head) =
        (&tangent.attributes, names::imports(), head(&tangent, PLAIN_ROLE, &names, tangent.result()));
    Some(quote!(#attributes #[doc(hidden)] #[inline(always)] #head { #imports #body }))
}

/// A block that calls it, with wide registers if a long slice or a loop of a library's operators pays for that.
fn dispatch(tangent: &Function, names: &[Ident]) -> TokenStream {
    let (rt, (_, rename), generics) = (rt(), tangent.receiver(names), tangent.generics());
    let is_slice = |it: &Parameter| it.origin.is_none() && it.mode == Mode::Varying(Form::Slice);
    let slices =
        tangent.signature.parameters.iter().zip(names).filter(|(it, _)| is_slice(it)).map(|(_, name)| name);
    let (callee, arguments) = (tangent.item(INLINED_ROLE), super::bounds::arguments(&generics));
    let is_busy = matches!(&tangent.body, Body::Compiled(compiled) if compiled.has_operators_in_loop());
    quote!({
        #rename
        #rt::wide_if(#is_busy || #rt::is_long([#(#slices.len()),*]), #[inline(always)] move || Self::#callee::<#(#arguments),*>(#(#names),*))
    })
}

/// From `fn` to the `where` clause.
pub fn head(function: &Function, role: &str, names: &[Ident], result: Type) -> TokenStream {
    let (name, generics, (receiver, _)) =
        (function.item(role), function.generics(), function.receiver(names));
    let (declarations, where_clause) = (function.declarations(names), &generics.where_clause);
    quote!(fn #name #generics(#receiver #(#declarations),*) -> #result #where_clause)
}

/// The tangent function of `function`.
pub fn derived<'a>(function: &Function<'a>, outlet: &Outlet, errors: &mut Vec<Error>) -> Function<'a> {
    let mut tangent = declared(function, outlet);
    let openers: Vec<TokenStream> = (function.signature.parameters.iter())
        .map(|parameter| sweep::opener(function, function.origin(parameter)))
        .collect();
    tangent.body = match (
        function.compiled(errors, |it| it.tangent(&tangent.signature, &openers, outlet)),
        &function.body,
    ) {
        (Some(compiled), _) => Body::Compiled(Box::new(compiled)),
        (None, Body::Idle) => Body::Idle,
        (None, Body::Declared) => Body::Declared,
        (None, _) => Body::Failed,
    };
    tangent
}

/// The same without its body.
pub fn declared<'a>(function: &Function<'a>, outlet: &Outlet) -> Function<'a> {
    let (mut sig, mut signature) = (function.sig.clone(), function.signature.clone());
    name_result_lifetime(&mut sig, &mut signature);
    let (rt, adjoints) = (rt(), function.adjoints());
    let lent = |tangent: TokenStream| -> Type { parse_quote!(&mut #rt::Tangent<#tangent>) };
    for call in signature.parameters.iter_mut().flat_map(|parameter| &mut parameter.callable) {
        name_closure_lifetime(call);
        let tangents: Vec<Type> =
            call.inputs.iter().chain([&call.output]).map(|ty| lent(adjoints.of(ty))).collect();
        call.inputs.extend(tangents);
    }
    let parameters = function.signature.parameters.iter().enumerate();
    signature.parameters.extend(parameters.map(|(at, parameter)| slot(function, at, parameter, outlet)));
    if outlet.is_parameter() {
        let ty = Ty::reference(!function.ignores_parameters(), signature.result.clone());
        signature.parameters.push(added(ty, Mode::Varying(Form::Reference), lent(function.seed_type())));
    }
    if let Outlet::Directions = outlet {
        for Parameter { written, .. } in &mut signature.parameters[function.signature.parameters.len()..] {
            *written = match &*written {
                Type::Reference(syn::TypeReference { elem, .. }) => parse_quote!(&mut #rt::Directions<#elem>),
                slot => parse_quote!(#rt::Directions<#slot>),
            };
        }
    }
    function.at_next_level(sig, signature, Body::Declared)
}

fn added(ty: Ty, mode: Mode, written: Type) -> Parameter {
    let (is_receiver, is_held, is_out, reread) = (false, false, false, false);
    Parameter {
        ty,
        mode,
        reread,
        name: None,
        written,
        is_receiver,
        is_held,
        is_unvaried: false,
        is_out,
        callable: None,
        origin: None,
    }
}

/// The parameter that lends the tangent of another.
fn slot(function: &Function, at: usize, parameter: &Parameter, outlet: &Outlet) -> Parameter {
    let rt = rt();
    if parameter.callable.is_some() {
        let written = parse_quote!(#rt::Slot<'_, #rt::Constant>);
        return Parameter { is_held: true, ..added(Ty::Discrete, Mode::Constant, written) };
    }
    let (ty, origin) = (sweep::slot_type(function, parameter), parameter.origin.or(Some(at)));
    let is_constant = !outlet.has_varying_direction() && !parameter.ty.lends_mutably();
    let mode = if is_constant { Mode::Constant } else { parameter.mode.clone() };
    Parameter { origin, ..added(parameter.ty.clone(), mode, parse_quote!(#ty)) }
}
