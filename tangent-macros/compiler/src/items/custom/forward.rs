//! The tangent function of a function that has templates.
//!
//! The adjoint's attribute defines it, and cannot see whether there is a tangent template too. So that one adds
//! inherent items to a type that both know, and they win over the stand-ins of a local trait.

use super::body::derivative;
use super::template::Template;
use crate::autodiff::forward::Outlet;
use crate::items::function::{Enclosure, Function};
use crate::items::names::{self, local};
use crate::items::{bounds, directions, tangent};
use crate::signature::{Form, Mode, Place};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

/// The signature and the block.
pub fn definition(
    template: &Template,
    function: &Function,
    errors: &mut Vec<Error>,
) -> (TokenStream, TokenStream) {
    let tangent = tangent::derived(function, &Outlet::Parameter, errors);
    let (head, names, rt) =
        (tangent::definition(&tangent, errors).head, tangent.parameter_names(), names::rt());
    let (holder, any) = (template.target.holder(), vec![quote!(_: impl ::core::marker::Sized); names.len()]);
    let stand_in = |body: TokenStream| {
        quote! {
            trait __NotGiven {
                fn given_tangent<R>(#(#any),*) -> R {
                    #body
                }
            }
            impl __NotGiven for #holder {}
        }
    };
    if !function.signature.result.is_float() {
        let (stand_in, rows) =
            (stand_in(quote!(::core::unreachable!())), by_rows(template, function, &names));
        let body = quote!({
            use #rt as rt;
            use rt::NoTangentGiven as _;
            #stand_in
            if #holder::IS_TANGENT_GIVEN { #holder::given_tangent(#(#names),*) } else { #rows }
        });
        return (head, body);
    }
    let (count, out, value) = (template.arguments().len(), names.last(), local("value", 0));
    let (mut prepare, mut slots, mut terms) = (Vec::new(), Vec::new(), Vec::new());
    for (at, parameter) in function.signature.parameters.iter().enumerate() {
        let Mode::Varying(form) = parameter.mode else {
            slots.push(quote!(rt::unlent()));
            continue;
        };
        let (name, slot, frame, partials) =
            (&names[at], &names[count + at], local("frame", at), local("partials", at));
        let zero = match form {
            Form::Slice => quote!(rt::Pooled::from(rt::zero_each(#name))),
            _ => quote!(rt::Parameter::zero_gradient(&#name)),
        };
        prepare.push(quote! {
            let #frame = #zero;
            let mut #partials = rt::Parameter::to_adjoint(&#frame);
            let #frame = rt::filled(#frame, rt::Parameter::to_adjoint(&#name));
        });
        slots.push(quote!(rt::lend(&mut #partials)));
        terms.push(match form {
            Form::Local => quote!(rt::contract_one(#slot.value(), #partials, #frame)),
            Form::Slice => {
                quote!(rt::contract(rt::Seq::copied(#slot.view(#frame.len())), #partials, #frame))
            }
            Form::Reference => quote!(rt::contract(#slot.value(), #partials, #frame)),
        });
    }
    let (sweep, generics) = (function.item("sweep"), function.generics());
    let (turbofish, rereads) =
        (bounds::arguments(&generics), vec![quote!(::core::option::Option::None); count]);
    let (leading, rest) = names[..count].split_at(usize::from(function.place() != Place::Free));
    let stand_in = stand_in(quote!(::core::unreachable!()));
    let body = quote!({
        use #rt as rt;
        use rt::NoTangentGiven as _;
        #stand_in
        if #holder::IS_TANGENT_GIVEN {
            return #holder::given_tangent(#(#names),*);
        }
        #(#prepare)*
        let (#value, pullback) = Self::#sweep::<#(#turbofish),*>(#(#leading,)* [false; #count], #(#rest),*);
        pullback(#(#rereads,)* #(#slots,)* rt::Scalar::literal(1.0));
        *#out = rt::contracted(0.0 #(+ #terms)*, &#value);
        #value
    });
    (head, body)
}

/// Forward mode for a result that is no float, from the adjoint template.
fn by_rows(template: &Template, function: &Function, names: &[proc_macro2::Ident]) -> TokenStream {
    let (count, out, value) = (template.arguments().len(), names.last(), local("value", 0));
    let (mut keep, mut directions) = (Vec::new(), Vec::new());
    for (at, (parameter, name)) in function.signature.parameters.iter().zip(template.arguments()).enumerate()
    {
        let (slot, kept) = (&names[count + at], local("kept", at));
        if !parameter.ty.is_ref() && (parameter.mode != Mode::Constant || template.body.mentions(name)) {
            keep.push(quote!(let #kept = rt::keep_owned(&#name);));
        }
        if let Mode::Varying(form) = parameter.mode {
            directions.push(direction(form, quote!(#name), quote!(#slot)));
        }
    }
    let ((_, rename), along) = (function.receiver(template.arguments()), local("direction", 0));
    let (result, call, row) = (template.result(), template.call(), super::rows::row(template, function));
    quote! {
        #rename
        #(#keep)*
        let #along = rt::concatenated([#(rt::Differentiable::to_scalars(&#directions)),*]);
        let #value: #result = #call;
        *#out = rt::along_rows(&#value, &#along, #row);
        #value
    }
}

/// The function of a free function's companion that takes several directions. A scalar adjoint of floats serves all
/// with one gradient.
pub fn directions(function: &Function) -> TokenStream {
    let parameters = &function.signature.parameters;
    let is_simple = |mode: &Mode| matches!(mode, Mode::Constant | Mode::Varying(Form::Local));
    if !function.signature.result.is_float() || !parameters.iter().all(|it| is_simple(&it.mode)) {
        let head = directions::stub_head(function);
        return quote!(#head { ::core::option::Option::None });
    }
    let wide = tangent::declared(function, &Outlet::Directions);
    let (names, count, generics) = (wide.parameter_names(), parameters.len(), function.generics());
    let varying = || (0..count).filter(|&at| parameters[at].mode != Mode::Constant);
    let (partials, directions): (Vec<_>, Vec<_>) =
        varying().map(|at| (local("partial", at), &names[count + at])).unzip();
    let floats = varying().map(|at| &names[at]);
    let slots =
        parameters.iter().enumerate().map(|(at, parameter)| match (&parameter.mode, local("partial", at)) {
            (Mode::Constant, _) => quote!(rt::unlent()),
            (_, partial) => quote!(rt::whole(&mut #partial)),
        });
    let (head, rt, turbofish) = (directions::head(&wide, &names), names::rt(), bounds::arguments(&generics));
    let (arguments, out, rereads) =
        (&names[..count], names.last(), vec![quote!(::core::option::Option::None); count]);
    let [value, pullback, nth] = ["value", "pullback", "nth"].map(|role| local(role, 0));
    quote!(#head {
        use #rt as rt;
        use rt::{AsFloat as _, NoTangentGiven as _};
        if Self::IS_TANGENT_GIVEN {
            return ::core::option::Option::None;
        }
        #(let mut #partials = rt::nothing();)*
        let (#value, #pullback) = Self::sweep::<#(#turbofish),*>([false; #count], #(#arguments),*);
        #pullback(#(#rereads,)* #(#slots,)* rt::Scalar::literal(1.0));
        *#out = rt::per_direction(|#nth| rt::contracted(0.0 #(+ rt::contract_one(#directions.0[#nth].value(), #partials, #floats.as_float_()))*, &#value));
        ::core::option::Option::Some(#value)
    })
}

/// What a slot lends, in the type of the gradient of `argument`.
pub fn direction(form: Form, argument: TokenStream, slot: TokenStream) -> TokenStream {
    let tangent = match form {
        Form::Local => return quote!(#slot.value()),
        Form::Slice => quote!(rt::Seq::copied(#slot.view(#argument.len()))),
        Form::Reference => quote!(#slot.value()),
    };
    quote!(rt::filled(rt::Parameter::zero_gradient(&#argument), #tangent))
}

/// What a tangent template adds to the holder.
pub fn given(template: &Template, errors: &mut Vec<Error>) -> Option<TokenStream> {
    let mut enclosure = Enclosure::default();
    enclosure.scope.place = Place::Inherent;
    let mut function = template.function(&enclosure, errors)?;
    function.name = names::parameter("given");
    let tangent = tangent::derived(&function, &Outlet::Parameter, errors);
    let (head, names, rt) =
        (tangent::definition(&tangent, errors).head, tangent.parameter_names(), names::rt());
    let (count, out, value) = (template.arguments().len(), names.last(), local("value", 0));
    let (mut before, mut after, mut directions) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (parameter, name)) in function.signature.parameters.iter().zip(template.arguments()).enumerate()
    {
        let (slot, kept, mutability) = (&names[count + at], local("kept", at), template.mutability(at + 1));
        if let Mode::Varying(form) = parameter.mode {
            let (variable, direction) = (derivative(name), direction(form, quote!(#name), quote!(#slot)));
            before.push(quote!(let #variable = #direction;));
            directions.push(variable);
        }
        if template.body.mentions(name) {
            before.push(quote!(let #kept = rt::keep_owned(&#name);));
            after.push(quote!(let #mutability #name = #kept;));
        }
    }
    let (y, declared, result, call) =
        (&template.names[0], &template.types[0], template.result(), template.call());
    let seen = if template.borrows_result() { quote!(&#value) } else { quote!(rt::keep_owned(&#value)) };
    let (d_result, mutability, block) = (derivative(y), template.mutability(0), template.body.as_written());
    let (attributes, holder) = (&function.attributes, template.target.holder());
    Some(quote! {
        #attributes
        impl #holder {
            const IS_TANGENT_GIVEN: bool = true;

            #[inline]
            #head {
                use #rt as rt;
                #(#before)*
                let #value: #result = #call;
                if false #(|| rt::moves(&#directions))* {
                    let mut #d_result = rt::Parameter::zero_gradient(&#value);
                    let #mutability #y: #declared = #seen;
                    #(#after)*
                    rt::run(|| #block);
                    *#out = rt::assigned(&#d_result, &#value);
                }
                #value
            }
        }
    })
}
