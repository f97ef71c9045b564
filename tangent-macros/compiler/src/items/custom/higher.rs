//! The higher orders of a template: it is written out as the source of a tangent function, and that is compiled.
//!
//! This differentiates the template's body, which first derivatives only run. So without `order` it is tried only
//! where it is sure to compile, and a failure leaves the template at order 1.

use super::body::derivative;
use super::template::{Kind, Template};
use crate::autodiff::forward::Outlet;
use crate::ir::Ty;
use crate::items::function::{Body, Function, guarded};
use crate::items::names::{self, rt};
use crate::items::{sweep, tangent};
use crate::pipeline;
use crate::signature::{Form, Mode, Parameter, Selection, Signature};
use crate::syntax::written_types::{bare, element, mentions, peeled};
use crate::types::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Block, Error, Expr, Result, Type, parse_quote};

/// How many templates without `order` are followed into each other.
const MAX_CHAIN: usize = 6;

/// The functions of orders 2 and 3.
#[derive(Default)]
pub struct Orders {
    pub declared: TokenStream,
    pub defined: TokenStream,
}

pub fn expand(template: &Template, function: &Function, errors: &mut Vec<Error>) -> Orders {
    let (asked, is_scalar) = (template.target.order, function.signature.result.is_float());
    let order = asked.unwrap_or(if is_scalar && template.kind == Kind::Adjoint { 3 } else { 1 });
    if order == 1 {
        return Orders::default();
    }
    let mut problems = Vec::new();
    let orders = if is_scalar == (template.kind == Kind::Adjoint) {
        compiled(template, function, order, &mut problems).map_err(|error| problems.push(error)).ok()
    } else {
        let home = if is_scalar {
            "a scalar result come from its `#[adjoint]`"
        } else {
            "this result come from its `#[tangent]`"
        };
        problems.push(Error::new_spanned(
            &template.types[0],
            format!("the higher orders of {home} template; put `order` there"),
        ));
        None
    };
    let orders = orders.filter(|_| problems.is_empty()).unwrap_or_default();
    errors.extend(problems.into_iter().filter(|_| asked.is_some()));
    orders
}

fn compiled(
    template: &Template,
    function: &Function,
    order: usize,
    errors: &mut Vec<Error>,
) -> Result<Orders> {
    let body = lowered(template, function)?;
    let order = if template.target.order.is_some() {
        order
    } else {
        implied_order(template, &body, function.site(), &[])
    };
    if order < 2 {
        return Ok(Orders::default());
    }
    let mut first = tangent::derived(function, &Outlet::Parameter, errors);
    // A trait's declaration then reads as its impl does.
    first.is_boxed = template.target.owner.is_some();
    let declared = from_first(&first, order, errors);
    let openers = function.signature.parameters.iter().map(opener).collect();
    first.body = Body::Compiled(Box::new(body.with_slots(&first.signature, openers)));
    Ok(Orders { declared, defined: from_first(&first, order, errors) })
}

fn lowered(template: &Template, function: &Function) -> Result<pipeline::Compiled> {
    let (sig, block) = source(template, function)?;
    let scope = crate::signature::Scope { site: function.site().clone(), ..function.enclosure.scope.clone() };
    let signature = Signature::new(&sig, &scope, &Selection::default());
    guarded(&sig.ident, || pipeline::function(&sig, &block, &signature, &pipeline::Effort::Usual, None))
        .flatten()
}

/// The order to which all that a template calls has rules. `outer` are the templates that wait for the answer.
fn implied_order(template: &Template, body: &pipeline::Compiled, site: &Site, outer: &[String]) -> usize {
    let outer = [outer, &[template.target.name.to_string()]].concat();
    let order_of = |found: &crate::index::Template| {
        let kind = if found.is_adjoint { Kind::Adjoint } else { Kind::Tangent };
        let other =
            Template::new(kind, syn::parse_str(&found.text.0).ok()?, syn::parse_str(&found.text.1).ok()?)
                .ok()?;
        let is_implied = found.is_adjoint
            && found.has_float_result
            && !outer.contains(&found.name)
            && outer.len() < MAX_CHAIN;
        if other.target.order.is_some() || !is_implied {
            return other.target.order;
        }
        let enclosure = other.enclosure(&site.in_module(found.module));
        let function = other.function(&enclosure, &mut Vec::new())?;
        Some(implied_order(&other, &lowered(&other, &function).ok()?, function.site(), &outer))
    };
    body.order_of_callees(&template.target.name, &|name| {
        site.templates_named(name).filter_map(order_of).max().unwrap_or(0)
    })
}

fn from_first(first: &Function, order: usize, errors: &mut Vec<Error>) -> TokenStream {
    let (sweep, mut second) =
        (sweep::expand(first, errors), tangent::derived(first, &Outlet::Parameter, errors));
    let (tangent::Definition { head, body, .. }, imports) =
        (tangent::definition(&second, errors), names::imports());
    let (visibility, inline) = (&first.visibility, sweep::inline(&second));
    let block = body.map_or(quote!(;), |body| quote!({ #imports #body }));
    tangent::flatten(&mut second);
    let third = (order == 3).then(|| sweep::expand(&second, errors));
    quote!(#sweep #inline #visibility #head #block #third)
}

/// A statement that turns the slot `__0` into a value like the argument `__1`.
fn opener(parameter: &Parameter) -> Option<TokenStream> {
    let Mode::Varying(form) = parameter.mode else { return None };
    let (value, borrow) =
        (super::forward::direction(form, quote!(__1), quote!(__0)), parameter.ty.is_ref().then(|| quote!(&)));
    Some(quote!(let __0 = #borrow #value;))
}

fn direction(at: usize) -> Ident {
    format_ident!("__direction{at}")
}

/// The tangent function, with values for its slots.
fn source(template: &Template, function: &Function) -> Result<(syn::Signature, Block)> {
    if mentions(&template.item.block, "return") {
        let problem = "higher orders cannot follow a `return` in a template; write `if` and `else`";
        return Err(Error::new_spanned(&template.item.sig.ident, problem));
    }
    let (mut sig, result, parameters) =
        (template.signature(function.enclosure), template.result(), &function.signature.parameters);
    for (at, parameter) in parameters.iter().enumerate() {
        let (name, ty) = (direction(at), &template.types[at + 1]);
        sig.inputs.push(if parameter.mode == Mode::Constant {
            parse_quote!(#name: ())
        } else {
            parse_quote!(#name: #ty)
        });
    }
    sig.inputs.push(parse_quote!(__tangent: &mut #result));

    let (super::Target { path, name, owner, is_renamed, .. }, names) =
        (&template.target, template.arguments());
    let mut imported = path.path.clone();
    imported.segments.iter_mut().for_each(|segment| segment.arguments = Default::default());
    // The call must find the companion beside the function, and the template's path may lead to neither.
    let import =
        (owner.is_none() && !is_renamed && imported.segments.len() > 1).then(|| quote!(use #imported;));
    let callee = owner.as_ref().map_or(quote!(#name), |owner| quote!(<#owner>::#name));
    let arguments = parameters.iter().zip(names).map(|(parameter, name)| {
        match parameter.ty.is_ref() || parameter.ty.is_copy() {
            true => quote!(#name),
            false if parameter.mode == Mode::Constant && !template.body.mentions(name) => quote!(#name),
            false => quote!(#name.clone()),
        }
    });
    let receiver = sig
        .receiver()
        .map(|receiver| receiver.self_token)
        .into_iter()
        .zip(names)
        .map(|(this, name)| quote!(let #name = #this;));
    let mutable = names
        .iter()
        .enumerate()
        .filter(|(at, _)| template.mutability(at + 1).is_some())
        .map(|(_, name)| name);
    let (y, mutability) = (&template.names[0], template.mutability(0));
    let seen = if template.borrows_result() { quote!(&__value) } else { quote!(__value.clone()) };
    let statements = match template.kind {
        Kind::Adjoint => contracted(template, function)?,
        Kind::Tangent => assigned(template, function),
    };
    let block = parse_quote!({
        #import
        #(#receiver)*
        let __value: #result = #callee(#(#arguments),*);
        let #mutability #y = #seen;
        #(let mut #mutable = #mutable;)*
        #statements
        __value
    });
    Ok((sig, block))
}

/// A variable that starts as the zero of the gradient of `value`.
fn zero(variable: &Ident, ty: &Type, value: &Ident) -> TokenStream {
    let rt = rt();
    let tangent = crate::syntax::crate_name::ident(proc_macro2::Span::call_site());
    quote!(let mut #variable: #ty = #tangent::constant(#rt::Parameter::zero_gradient(&#value));)
}

/// Runs a tangent template.
fn assigned(template: &Template, function: &Function) -> TokenStream {
    let (d_result, block) = (derivative(&template.names[0]), template.body.as_written());
    let start = zero(&d_result, &template.result(), &format_ident!("__value"));
    let varying = template
        .arguments()
        .iter()
        .enumerate()
        .filter(|(at, _)| function.signature.parameters[*at].mode != Mode::Constant);
    let (variables, directions): (Vec<_>, Vec<_>) =
        varying.map(|(at, name)| (derivative(name), direction(at))).unzip();
    quote!(#start #(let #variables = #directions;)* #block; *__tangent = rt::as_tangent(#d_result);)
}

/// Runs an adjoint template from the seed 1, and sums the products of its gradient with the direction. Floats and
/// sequences of them have a variable for that gradient. The parts of anything else go straight into the sum.
fn contracted(template: &Template, function: &Function) -> Result<TokenStream> {
    let (rt, float, parameters) = (rt(), template.result(), &function.signature.parameters);
    let is_result_type = |ty: &Type| quote!(#ty).to_string() == quote!(#float).to_string();
    let stored = |at: usize| -> Option<Type> {
        let ty = peeled(&template.types[at + 1]);
        match (bare(ty), element(ty)) {
            (_, Some(element)) if is_result_type(element) => Some(parse_quote!(#rt::Vec<#element>)),
            (Type::Array(array), _) if is_result_type(&array.elem) => Some(ty.clone()),
            _ => is_result_type(ty).then(|| ty.clone()),
        }
    };
    let term = |partial: TokenStream, direction: TokenStream, argument: TokenStream| {
        quote!({
            let (__partial, __along, __argument): (#float, #float, #float) = (#partial, #direction, #argument);
            __sum += (__partial * __along).along_(__along, __argument);
        })
    };
    let block = template.body.adding(&mut |at, place, value| match (stored(at - 1), place) {
        (Some(ty), Expr::Path(_)) if parameters[at - 1].ty.is_seq() => Some(parse_quote!({
            let __whole: #ty = #value;
            for __at in 0..#place.len() {
                #place[__at] += __whole[__at];
            }
        })),
        (Some(_), _) => Some(parse_quote!(#place += #value)),
        (None, Expr::Path(_)) => None,
        (None, _) if is_plainly_no_float(value) || parameters[at - 1].ty.peeled().element().is_float() => {
            None
        }
        (None, _) => {
            let (direction, steps) = (direction(at - 1), quote!(#place).into_iter().skip(1));
            // The body may have hidden the argument's name.
            syn::parse2(term(
                quote!(#value),
                quote!(#direction #(#steps)*),
                quote!(#rt::Scalar::literal(0.0)),
            ))
            .ok()
        }
    });

    let (mut start, mut end) = (TokenStream::new(), TokenStream::new());
    for (at, (parameter, name)) in parameters.iter().zip(template.arguments()).enumerate() {
        let (variable, direction) = (derivative(name), direction(at));
        let Some(ty) = stored(at).filter(|_| parameter.mode != Mode::Constant) else {
            if mentions(&block, &variable) {
                let problem = format!(
                    "higher orders need `d[{name}]` to be assigned one `{}` at a time",
                    quote!(#float)
                );
                return Err(Error::new_spanned(&template.types[at + 1], problem));
            }
            continue;
        };
        start.extend(zero(&variable, &ty, name));
        end.extend(match (&parameter.mode, &parameter.ty) {
            (Mode::Varying(Form::Local), Ty::Ref { .. }) => {
                term(quote!(#variable), quote!(*#direction), quote!(*#name))
            }
            (Mode::Varying(Form::Local), _) => term(quote!(#variable), quote!(#direction), quote!(#name)),
            _ => {
                let term = term(quote!(#variable[__at]), quote!(#direction[__at]), quote!(#name[__at]));
                quote!(for __at in 0..#variable.len() #term)
            }
        });
    }
    let seed = derivative(&template.names[0]);
    Ok(quote! {
        let #seed: #float = #rt::Scalar::literal(1.0);
        let mut __sum: #float = #rt::Scalar::literal(0.0);
        #start #block; #end
        *__tangent = __sum;
    })
}

fn is_plainly_no_float(value: &Expr) -> bool {
    match value {
        Expr::MethodCall(call) => {
            ["collect", "map", "to_vec", "clone"].iter().any(|name| call.method == name)
        }
        other => matches!(
            other,
            Expr::Array(_) | Expr::Repeat(_) | Expr::Struct(_) | Expr::Tuple(_) | Expr::Macro(_)
        ),
    }
}
