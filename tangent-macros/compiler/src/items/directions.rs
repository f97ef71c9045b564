//! The tangent function that carries several directions: `several_directions(arguments.., slots.., d_result)`.
//!
//! It takes `rt::Directions` of what the tangent function takes, and gives `None` if it, or a callee, cannot.

use super::function::{Body, Function};
use super::{names, sweep, tangent};
use crate::autodiff::forward::{Outlet, SEVERAL_ROLE};
use crate::autodiff::reverse::Arithmetic;
use crate::ir::Ty;
use crate::pipeline::TangentBody;
use crate::signature::{Form, Mode, Place};
use crate::syntax::written_types::{element, peeled};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, parse_quote};

/// In statements.
const MAX_INLINED: usize = 150;

/// Whether it has one scalar for its only output.
pub fn is_scalar(function: &Function) -> bool {
    let signature = &function.signature;
    let value = if let Ty::Maybe(inner, _) = &signature.result { inner } else { &signature.result };
    let is_written = signature.parameters.iter().any(|it| it.ty.lends_mutably() && it.mode != Mode::Constant);
    function.extras.is_some() || value.is_float() && !is_written
}

/// Unless it is tuned, only a function of plain floats that calls nothing has one.
pub fn has_body(function: &Function) -> bool {
    let (Body::Compiled(compiled), is_scalar) = (&function.body, is_scalar(function)) else { return false };
    function.site().wants_tangents()
        && (compiled.is_tuned() || !is_scalar && has_plain_floats(function) && !compiled.has_calls())
        && compiled.takes_directions(is_scalar)
        && function.signature.parameters.iter().all(|parameter| parameter.callable.is_none())
}

fn has_plain_floats(function: &Function) -> bool {
    let signature = &function.signature;
    (is_floats(&signature.result) || function.result() == parse_quote!(()))
        && signature.parameters.iter().all(|it| it.mode == Mode::Constant || is_floats(&it.ty))
}

pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let Function { attributes, visibility, .. } = function;
    let (head, block) = match (function.place(), &function.body) {
        (Place::Trait | Place::TraitImpl, _) => return TokenStream::new(),
        _ if super::kinds::is_mutable_getter(&function.signature) => return TokenStream::new(),
        (_, Body::Idle) => {
            let wide = tangent::declared(function, &Outlet::Directions);
            let names = wide.parameter_names();
            let call = wide.plain_call(&names);
            (head(&wide, &names), quote!({ ::core::option::Option::Some(#call) }))
        }
        _ if has_body(function) => {
            let wide = tangent::derived(function, &Outlet::Directions, errors);
            let Some(TangentBody { parameters, statements, result, .. }) =
                wide.compiled(errors, |it| it.tangent_body(Arithmetic::Careful))
            else {
                return TokenStream::new();
            };
            let (imports, (_, rename)) = (names::imports(), wide.receiver(&parameters));
            let guard = wide.guards.pass(false, &parameters);
            (
                head(&wide, &parameters),
                quote!({ #imports #rename #guard #statements ::core::option::Option::Some(#result) }),
            )
        }
        (Place::Free, _) => (stub_head(function), quote!({ ::core::option::Option::None })),
        _ => return TokenStream::new(),
    };
    // Once it is inlined, LLVM sees which directions are zero and may use wide registers.
    let is_short =
        matches!(&function.body, Body::Compiled(compiled) if compiled.statement_count() <= MAX_INLINED);
    let inline =
        if is_short && !function.is_boxed { quote!(#[inline(always)]) } else { sweep::inline(function) };
    quote!(#attributes #[doc(hidden)] #inline #visibility #head #block)
}

/// `wide` comes from [`Outlet::Directions`].
pub fn head(wide: &Function, names: &[Ident]) -> TokenStream {
    let result = wide.result();
    tangent::head(wide, SEVERAL_ROLE, names, parse_quote!(::core::option::Option<#result>))
}

/// The signature, for a body that reads no argument.
pub fn stub_head(function: &Function) -> TokenStream {
    let wide = tangent::declared(function, &Outlet::Directions);
    head(&wide, &vec![names::parameter("_"); wide.signature.parameters.len()])
}

/// The name of the function that [`with_wide_floats`] gives.
pub const WIDE_ROLE: &str = "tangent_of_wide_floats";

pub fn is_floats(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { to: inner, .. } | Ty::Seq(_, inner) | Ty::Maybe(inner, _) => is_floats(inner),
        Ty::Tuple(parts) => parts.iter().all(is_floats),
        other => other.is_float(),
    }
}

/// A faster version for the function's own Jacobian, in which each float of a tangent has directions. Only a tuned
/// function has it.
pub fn with_wide_floats(function: &Function, errors: &mut Vec<Error>) -> Option<TokenStream> {
    let (rt, signature, adjoints) = (names::rt(), &function.signature, function.adjoints());
    let varying = || signature.parameters.iter().enumerate().filter(|(_, it)| it.mode != Mode::Constant);
    let fits = matches!(&function.body, Body::Compiled(compiled) if compiled.is_tuned())
        && has_plain_floats(function);
    let mut wide = fits.then(|| tangent::derived(function, &Outlet::Parameter, errors))?;
    let Body::Compiled(compiled) = &mut wide.body else { return None };
    compiled.widen_floats().then_some(())?;

    for (at, parameter) in varying() {
        let access = parameter.ty.is_mut_ref().then(|| quote!(#rt::Write));
        let is_slice = parameter.mode == Mode::Varying(Form::Slice);
        let tangent =
            adjoints.of(if is_slice { element(peeled(&parameter.written))? } else { &parameter.written });
        let lent = if is_slice { quote!([#rt::Wide<#tangent>]) } else { quote!(#rt::Wide<#tangent>) };
        wide.signature.parameters[signature.parameters.len() + at].written =
            parse_quote!(#rt::Slot<'_, #lent, #access>);
    }
    let seed_type = function.seed_type();
    wide.signature.parameters.last_mut()?.written = parse_quote!(&mut #rt::Wide<#seed_type>);
    let TangentBody { parameters, statements, result, .. } =
        wide.compiled(errors, |it| it.tangent_body(Arithmetic::Careful))?;
    let (attributes, imports, (_, rename)) =
        (&function.attributes, names::imports(), wide.receiver(&parameters));
    let head = tangent::head(&wide, WIDE_ROLE, &parameters, wide.result());
    let guard = wide.guards.pass(false, &parameters);
    Some(quote!(#attributes #[inline(always)] #head { #imports #rename #guard #statements #result }))
}
