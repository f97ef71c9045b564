//! `#[rules]`: turns a table of another crate's functions into rules of the runtime.
//!
//! Each entry repeats the function's signature, and its body names the *map* that is its derivative. The body
//! runs before the function does, unless it ends in a closure, which runs afterwards on the result.
//! `#[constant]` marks an argument with no derivative, and `#[value(..)]` replaces the call. A parameter of
//! type `fn(..) -> T` stands for a closure. The scalar type is always named `T`, and `rt` must be in scope.

mod bodies;
mod entry;
mod signatures;

use super::{FORMS, Form, attributes};
use crate::ir::Level;
use entry::{Entry, Kind};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{
    Error, FnArg, GenericParam, Generics, ImplItem, ImplItemFn, ItemImpl, Result, Token, Type, parse_quote,
};

const FIRST: Form = Form { level: Level(0), is_sweep: true };

/// Up to order 2. The sweeps for order 3 would be the largest functions by far, for every user to compile.
fn higher() -> impl Iterator<Item = Form> {
    FORMS.into_iter().filter(|form| form.level.0 + usize::from(form.is_sweep) <= 2)
}

/// The options are the name of the trait to declare, for an inherent block, and `inline`, which also lets
/// an operator's float be borrowed.
///
/// Without `inline` the pullback is boxed: an opaque one would capture the lifetime in a view's storage type.
pub fn expand(options: TokenStream, block: TokenStream) -> Result<TokenStream> {
    let options = Punctuated::<Ident, Token![,]>::parse_terminated.parse2(options)?;
    let is_inline = options.iter().any(|option| option == "inline");
    let block: ItemImpl = syn::parse2(block)?;
    let functions = block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(function) => Some(function),
        _ => None,
    });
    match (&block.trait_, options.first()) {
        (Some((_, path, _)), _) => {
            functions.map(|function| operators(&block, path, function, is_inline)).collect()
        }
        (None, Some(name)) => methods(&block, name, functions, is_inline),
        (None, None) => Err(Error::new_spanned(&block.self_ty, "name the trait of these rules")),
    }
}

fn arguments(generics: &Generics) -> Vec<TokenStream> {
    let argument = |param: &GenericParam| match param {
        GenericParam::Type(syn::TypeParam { ident, .. })
        | GenericParam::Const(syn::ConstParam { ident, .. }) => Some(quote!(#ident)),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(argument).collect()
}

fn definition(entry: &Entry, form: Form, captured: Option<&TokenStream>) -> TokenStream {
    let (attributes, head, body) =
        (attributes(), entry.head(form, captured), entry.body(form, captured.is_none()));
    quote!(#attributes #head #body)
}

fn methods<'a>(
    block: &ItemImpl,
    name: &Ident,
    functions: impl Iterator<Item = &'a ImplItemFn>,
    is_inline: bool,
) -> Result<TokenStream> {
    let (this, (parameters, names, bounds)) = (&block.self_ty, block.generics.split_for_impl());
    let (mut declared, mut defined) = (TokenStream::new(), TokenStream::new());
    for function in functions {
        let entry = Entry::new(function, this, Kind::Method)?;
        let captured = [arguments(&block.generics), arguments(&function.sig.generics)].concat();
        let (own, of_trait) = (quote!(#(#captured),*), quote!(Self, #(#captured),*));
        for form in [FIRST].into_iter().chain(higher()) {
            let is_opaque = is_inline && form.level.0 == 0;
            let head = entry.head(form, is_opaque.then_some(&of_trait));
            declared.extend(quote!(#head;));
            defined.extend(definition(&entry, form, is_opaque.then_some(&own)));
        }
    }
    Ok(quote! {
        #[allow(clippy::all)]
        pub trait #name #parameters #bounds { #declared }
        impl #parameters #name #names for #this #bounds { #defined }
    })
}

/// An operator gets a rule for each way to borrow its operands. Those that the library lacks never apply.
fn operators(
    block: &ItemImpl,
    path: &syn::Path,
    function: &ImplItemFn,
    is_inline: bool,
) -> Result<TokenStream> {
    let operator = &path.segments[0].ident;
    let right = function.sig.inputs.iter().find_map(|input| match input {
        FnArg::Typed(typed) => Some((*typed.ty).clone()),
        FnArg::Receiver(_) => None,
    });
    let is_conversion = operator == "From";
    let gives_result = !is_conversion && !operator.to_string().ends_with("Assign");
    let lefts = if gives_result {
        borrowed(&block.self_ty, "'left", is_inline)
    } else {
        vec![(*block.self_ty).clone()]
    };
    let rights: Vec<Option<Type>> = match right {
        Some(right) if !is_conversion => {
            borrowed(&right, "'right", is_inline).into_iter().map(Some).collect()
        }
        right => vec![right],
    };

    let mut rules = TokenStream::new();
    for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
        let (mut generics, mut function) = (block.generics.clone(), function.clone());
        for ty in [Some(left), right.as_ref()].into_iter().flatten().filter(|_| !is_conversion) {
            if let Type::Reference(syn::TypeReference { lifetime: Some(lifetime), .. }) = ty {
                generics.params.insert(0, parse_quote!(#lifetime));
            }
        }
        if let (Some(FnArg::Typed(typed)), Some(right)) = (function.sig.inputs.last_mut(), right) {
            *typed.ty = right.clone();
        }
        let right: Vec<&Type> = right.iter().collect();
        let mut bound = quote!(#operator<#(#right),*>);
        if gives_result {
            generics.params.push(parse_quote!(Y: rt::libraries::Operand<T>));
            function.sig.output = parse_quote!(-> Y);
            bound = quote!(#operator<#(#right,)* Output = Y>);
        }
        generics.make_where_clause().predicates.push(parse_quote!(#left: #bound));

        let entry = Entry::new(&function, left, Kind::Operator(operator.clone()))?;
        let (captured, (parameters, _, bounds)) = (arguments(&generics), generics.split_for_impl());
        let first = definition(&entry, FIRST, is_inline.then_some(&quote!(#(#captured),*)));
        let higher = higher().map(|form| definition(&entry, form, None)).collect();
        for (role, types, items) in [
            ("Rule", entry.associated_types(), first),
            (
                "Tangent",
                quote!(
                    type Order = rt::Order<2>;
                ),
                higher,
            ),
        ] {
            let name = format_ident!("{operator}{role}");
            rules.extend(quote! {
                #[diagnostic::do_not_recommend]
                impl #parameters rt::#name<#(#right),*> for #left #bounds { #types #items }
            });
        }
    }
    Ok(rules)
}

fn borrowed(ty: &Type, lifetime: &str, with_floats: bool) -> Vec<Type> {
    let lifetime = syn::Lifetime::new(lifetime, proc_macro2::Span::call_site());
    let ty = crate::syntax::written_types::bare(ty);
    match ty {
        Type::Path(_) if signatures::is_float(ty) && !with_floats => vec![ty.clone()],
        Type::Reference(syn::TypeReference { elem, .. }) => vec![parse_quote!(&#lifetime #elem)],
        _ => vec![ty.clone(), parse_quote!(&#lifetime #ty)],
    }
}
