//! `differentiate!`: a struct that holds what a closure captures, with the closure as its method.

use crate::index::{Head, Owner, Position, Type};
use crate::items::function::{Function, Host, Source, Wanted};
use crate::items::{entry, inherited, methods, sweep};
use crate::signature::Place;
use crate::syntax::options::Options;
use crate::syntax::tokens::{fingerprint, map_leaves};
use crate::syntax::written_types::mentions;
use crate::syntax::{desugar, nesting};
use crate::types::{Called, Closure, Site};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Result, parse_quote};

/// What the method's body calls a captured `self`.
const THIS: &str = "__this";

/// The struct, its impl with the method `closure`, and a value of it.
struct Parts {
    definition: TokenStream,
    block: syn::ItemImpl,
    value: TokenStream,
}

pub fn differentiate(input: TokenStream) -> TokenStream {
    let expansion = || {
        nesting::check(input.clone())?;
        let usage = "`differentiate!` takes a closure, as in `differentiate!(|x: &[f64]| loss(x, &data))`";
        let closure: syn::ExprClosure =
            syn::parse2(input.clone()).map_err(|error| Error::new(error.span(), usage))?;
        let Some((site, holder, at)) = find(&input) else {
            return match Span::call_site().local_file() {
                // An editor may not say which file it expands. rustc does.
                None => Ok(quote!(::core::unreachable!())),
                Some(_) => Err(Error::new(
                    Span::call_site(),
                    "`differentiate!` reads the function that it stands in, so it must be written there, and not by a macro\n\
                     help: make the closure a `#[grad]` function",
                )),
            };
        };
        expand(closure, super::planned(site).called(holder), at)
    };
    expansion().unwrap_or_else(Error::into_compile_error)
}

/// The function that holds the macro being expanded, and the macro's number there.
fn find(input: &TokenStream) -> Option<(Site, crate::index::FunctionId, usize)> {
    let (span, wanted) = (Span::call_site(), fingerprint(input.clone()));
    let search = |site: &Site, is_doctest: bool| {
        let is_it = |holder: Called, closure: &Closure| {
            let Some(Position { file, line, column }) = holder.source.as_ref().map(|it| it.start) else {
                return false;
            };
            let bang = (
                line + closure.position.line - 1,
                closure.position.column + if closure.position.line == 1 { column } else { 0 },
            );
            let is_here = file == site.index()[site.module()].file
                && ((span.start().line, span.start().column)..(span.end().line, span.end().column))
                    .contains(&bang);
            if is_doctest { closure.text.parse().is_ok_and(|it| fingerprint(it) == wanted) } else { is_here }
        };
        let holders = site.index().function_ids().map(|id| site.called(id));
        let mut holders =
            holders.filter(|it| it.source.as_ref().is_some_and(|it| it.text.contains("differentiate")));
        holders.find_map(|holder| {
            Some((
                site.clone(),
                holder.id,
                holder.findings().closures.iter().position(|it| is_it(holder, it))?,
            ))
        })
    };
    Site::around(span)
        .and_then(|site| search(&site, false))
        .or_else(|| Site::doctests("differentiate").find_map(|site| search(&site, true)))
}

/// The highest derivative that the function around a closure may ask of it.
fn order(holder: Called) -> usize {
    let asks = |role: &str| wanted(holder).has(role);
    if asks("third") {
        3
    } else if ["hessian", "hvp", "sparse_hessian"].into_iter().any(asks) {
        2
    } else {
        1
    }
}

/// The value has a type without a name, so only that function can call its methods.
fn wanted(holder: Called) -> Wanted {
    let words = holder.source.iter().flat_map(|it| it.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    Wanted::Only(words.map(str::to_owned).collect())
}

fn host(block: &syn::ItemImpl, holder: Called, at: usize) -> Host {
    let site = holder.site().in_module(holder.findings().closures[at].module).inside(&block.generics, None);
    Host { is_closure: true, ..methods::host(block, Place::Inherent, &site) }
}

pub fn for_planning(holder: Called, at: usize) -> Option<(syn::ItemFn, Host, usize)> {
    let closure = syn::parse_str(&holder.findings().closures[at].text).ok()?;
    let Parts { block, .. } = parts(closure, holder, at).ok()?;
    Some((syn::parse2(block.items.first()?.to_token_stream()).ok()?, host(&block, holder, at), order(holder)))
}

fn expand(closure: syn::ExprClosure, holder: Called, at: usize) -> Result<TokenStream> {
    let Parts { definition, mut block, value } = parts(closure, holder, at)?;
    let (host, mut errors) = (host(&block, holder, at), Vec::new());
    let mut options = Options::default().with(TokenStream::new(), &mut errors);
    options.order = order(holder);
    let mut derivatives = TokenStream::new();
    for syn::ImplItemFn { attrs, vis, sig, block, .. } in methods::methods(&mut block.items) {
        let source = Source { attributes: attrs, visibility: vis, sig, body: Some(block) };
        if let Some(mut function) = Function::new(source, &host, &options, &mut errors) {
            function.wanted = wanted(holder);
            derivatives
                .extend([sweep::expand(&function, &mut errors), entry::expand(&function, &mut errors)]);
        }
    }
    block.items.push(syn::ImplItem::Verbatim(derivatives));
    let (attributes, errors) = (inherited(&[]), errors.iter().map(Error::to_compile_error));
    Ok(quote!({ #(#errors)* #attributes #definition #attributes #block #value }))
}

/// Dereferences the variables that are captured by reference.
struct Dereference(Vec<Ident>);

impl VisitMut for Dereference {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match &*expr {
            Expr::Path(it) if it.path.get_ident().is_some_and(|name| self.0.contains(name)) => {
                *expr = parse_quote!((*#it))
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        desugar::visit_macro_arguments(call, self);
    }
}

/// Those of the function around the closure, if the closure needs any.
fn generics(holder: Called, is_needed: impl Fn(&Ident) -> bool) -> syn::Generics {
    let site = holder.site();
    let outer = if let Owner::Impl(id) = holder.owner {
        syn::parse_str::<syn::ItemImpl>(&site.index()[id].header).ok()
    } else {
        None
    };
    let own = holder.source.as_ref().and_then(|it| syn::parse_str::<syn::ItemFn>(&it.text).ok());
    let mut all = syn::Generics::default();
    for list in outer.map(|it| it.generics).into_iter().chain(own.map(|it| it.sig.generics)) {
        all.params.extend(list.params.into_iter().filter(|it| !matches!(it, syn::GenericParam::Lifetime(_))));
        all.make_where_clause().predicates.extend(list.where_clause.into_iter().flat_map(|it| it.predicates));
    }
    if crate::items::bounds::arguments(&all).any(is_needed) { all } else { syn::Generics::default() }
}

fn parts(closure: syn::ExprClosure, holder: Called, at: usize) -> Result<Parts> {
    let found = &holder.findings().closures[at];
    let site = holder.site().in_module(found.module);
    let spelled = |ty: &Type| site.spelled(ty).and_then(|text| syn::parse_str::<syn::Type>(&text).ok());
    let this = holder.site().context.this.as_ref().and_then(spelled);
    let (mut names, mut types, mut values, mut borrowed) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (name, ty) in &found.captures {
        // The closure's own token has the variable's hygiene. A format string has none.
        let mut written = crate::syntax::identifier(name, closure.or1_token.span);
        map_leaves(closure.to_token_stream(), &mut |token| {
            matches!(&token, TokenTree::Ident(it) if *it == written).then(|| written.set_span(token.span()));
            token
        });
        let problem = format!(
            "`differentiate!` cannot tell the type of `{name}`, which the closure captures\n\
             help: write its type where it is declared, as in `let {name}: Vec<f64> = ..`; for a closure, write it inside this one"
        );
        let known = spelled(ty).ok_or_else(|| Error::new(written.span(), problem))?;
        let is_copied = matches!(ty.head, Head::Primitive(_) | Head::Reference { mutable: false });
        let local = if name == "self" { Ident::new(THIS, written.span()) } else { written.clone() };
        borrowed.extend((!is_copied).then_some(names.len()));
        types.push(if is_copied { known } else { parse_quote!(&#known) });
        values.push(if is_copied { quote!(#written) } else { quote!(&#written) });
        names.push(local);
    }
    let closure: syn::ExprClosure =
        syn::parse2(map_leaves(closure.into_token_stream(), &mut |token| match token {
            TokenTree::Ident(name) if name == "self" && names.iter().any(|it| it == THIS) => {
                Ident::new(THIS, name.span()).into()
            }
            TokenTree::Ident(name)
                if name == "Self"
                    && let Some(syn::Type::Path(this)) = &this =>
            {
                this.path.segments.last().map_or(name, |last| last.ident.clone()).into()
            }
            other => other,
        }))?;
    if let Some(untyped) = closure.inputs.iter().find(|it| !matches!(it, syn::Pat::Type(_))) {
        return Err(Error::new_spanned(untyped, "write this parameter's type, as in `|x: &[f64]|`"));
    }
    let result = match &closure.output {
        syn::ReturnType::Type(_, ty) => (**ty).clone(),
        syn::ReturnType::Default => spelled(&found.result).unwrap_or(parse_quote!(f64)),
    };
    let (inputs, body) = (closure.inputs.iter(), &closure.body);
    // Unique names tell a captured variable from one that hides it.
    let mut scoped: syn::ItemFn = parse_quote!(fn f(#(#names: ()),*) { #closure });
    if !borrowed.is_empty() {
        desugar::run_from(&mut scoped.sig, &mut scoped.block, 0);
    }
    let unique = |at: &usize| match &scoped.sig.inputs[*at] {
        syn::FnArg::Typed(it) if let syn::Pat::Ident(it) = &*it.pat => Some(it.ident.clone()),
        _ => None,
    };
    Dereference(borrowed.iter().filter_map(unique).collect()).visit_block_mut(&mut scoped.block);
    let body = match scoped.block.stmts.last() {
        Some(syn::Stmt::Expr(Expr::Closure(it), None))
            if !borrowed.is_empty()
                && it.inputs.iter().zip(inputs.clone()).all(|(a, b)| {
                    desugar::with_written_names(quote!(#a)).to_string() == quote!(#b).to_string()
                }) =>
        {
            desugar::with_written_names(it.body.to_token_stream())
        }
        _ if borrowed.is_empty() => body.to_token_stream(),
        _ => {
            return Err(Error::new_spanned(
                &closure.inputs,
                "give each parameter a name, and take it apart inside the closure",
            ));
        }
    };
    let mut generics =
        generics(holder, |name| mentions(&closure, name) || types.iter().any(|it| mentions(it, name)));
    let arguments: Vec<Ident> = crate::items::bounds::arguments(&generics).cloned().collect();
    let parameters: Vec<Ident> = generics.type_params().map(|it| it.ident.clone()).collect();
    generics.params.insert(0, parse_quote!('__captured));
    let fields: Vec<Ident> = (0..names.len()).map(|at| format_ident!("captured{at}")).collect();
    let stored =
        types.iter().map(|it| crate::items::normalize::with_lifetimes(it, |_| parse_quote!('__captured)));
    let (declared, _, where_clause) = generics.split_for_impl();
    Ok(Parts {
        definition: quote! {
            #[derive(Clone, Copy)]
            struct Differentiated #declared #where_clause {
                #(#fields: #stored,)*
                marker: ::core::marker::PhantomData<(&'__captured (), fn(#(&#parameters),*))>,
            }
        },
        block: parse_quote! {
            impl #declared Differentiated<'__captured, #(#arguments),*> #where_clause {
                fn closure(#[constant] &self, #(#inputs),*) -> #result {
                    #(let #names: #types = self.#fields;)*
                    #body
                }
            }
        },
        value: quote!(Differentiated::<#(#arguments),*> { #(#fields: #values,)* marker: ::core::marker::PhantomData }),
    })
}
