//! Turns the closure of a `differentiate!` into the parts of a function that takes its captures as parameters.

use super::findings::Closure;
use super::site::Site;
use crate::index::{Head, Owner, Type};
use crate::syntax::desugar;
use crate::syntax::equations::Kind;
use crate::syntax::tokens::map_leaves;
use crate::syntax::written_types::{last_segment, mentions, owned};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Error, Expr, Result, parse_quote};

/// What the function's body calls a captured `self`.
const THIS: &str = "__this";

pub struct Lifted {
    /// Those of the function around the closure, if the closure needs any.
    pub generics: syn::Generics,
    pub captures: Vec<Capture>,
    pub inputs: Vec<syn::Pat>,
    pub result: syn::Type,
    pub body: TokenStream,
}

pub struct Capture {
    /// The variable, with its hygiene.
    pub written: Ident,
    /// In the lifted body.
    pub name: Ident,
    /// Of the parameter.
    pub ty: syn::Type,
    /// Otherwise the parameter borrows the variable.
    pub is_copied: bool,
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
        // That one borrows its own captures.
        if last_segment(&call.path).0 != "differentiate" && Kind::of(call).is_none() {
            desugar::visit_macro_arguments(call, self);
        }
    }
}

impl Site {
    /// `closure` has the user's names, and stands in the function here.
    pub fn lifted(&self, closure: syn::ExprClosure, found: &Closure) -> Result<Lifted> {
        let site = self.in_module(found.module);
        let captures = found.captures.iter().map(|(name, ty)| site.capture(&closure, found, name, ty));
        let captures: Vec<Capture> = captures.collect::<Result<_>>()?;
        let this = self.context.this.as_ref().and_then(|it| site.as_syntax(it));
        let closure: syn::ExprClosure =
            syn::parse2(map_leaves(closure.into_token_stream(), &mut |token| match (token, &this) {
                (TokenTree::Ident(name), _)
                    if name == "self" && captures.iter().any(|it| it.name == THIS) =>
                {
                    Ident::new(THIS, name.span()).into()
                }
                (TokenTree::Ident(name), Some(syn::Type::Path(this))) if name == "Self" => {
                    this.path.segments.last().map_or(name, |last| last.ident.clone()).into()
                }
                (other, _) => other,
            }))?;
        if let Some(untyped) = closure.inputs.iter().find(|it| !matches!(it, syn::Pat::Type(_))) {
            return Err(Error::new_spanned(untyped, "write this parameter's type, as in `|x: &[f64]|`"));
        }
        let result = match &closure.output {
            syn::ReturnType::Type(_, ty) => (**ty).clone(),
            syn::ReturnType::Default => {
                site.as_syntax(&found.result).unwrap_or_else(|| match closure.inputs.first() {
                    // An equation has as many values as unknowns.
                    Some(syn::Pat::Type(it)) if found.equation.is_some_and(|it| it != Kind::Minimum) => {
                        owned(&it.ty)
                    }
                    _ => parse_quote!(f64),
                })
            }
        };
        let is_needed =
            |name: &Ident| mentions(&closure, name) || captures.iter().any(|it| mentions(&it.ty, name));
        let (generics, body) = (self.generics_if(is_needed), body(&closure, &captures)?);
        Ok(Lifted { generics, captures, inputs: closure.inputs.into_iter().collect(), result, body })
    }

    fn capture(&self, closure: &syn::ExprClosure, found: &Closure, name: &str, ty: &Type) -> Result<Capture> {
        // The closure's own token has the variable's hygiene. A format string has none.
        let mut written = crate::syntax::identifier(name, closure.or1_token.span);
        map_leaves(closure.to_token_stream(), &mut |token| {
            matches!(&token, TokenTree::Ident(it) if *it == written).then(|| written.set_span(token.span()));
            token
        });
        let called = found.equation.map_or("differentiate", Kind::name);
        let problem = format!(
            "`{called}!` cannot tell the type of `{name}`, which the closure captures\n\
             help: write its type where it is declared, as in `let {name}: Vec<f64> = ..`; for a closure, write it inside this one"
        );
        // An equation only reads what a `&mut` refers to.
        let shared = (found.equation.is_some() && ty.is_mutable_reference())
            .then(|| Type::reference(false, ty.argument(0)));
        let ty = shared.as_ref().unwrap_or(ty);
        let known = self.as_syntax(ty).ok_or_else(|| Error::new(written.span(), problem))?;
        let is_copied = matches!(ty.head, Head::Primitive(_) | Head::Reference { mutable: false });
        Ok(Capture {
            name: if name == "self" { Ident::new(THIS, written.span()) } else { written.clone() },
            written,
            ty: if is_copied { known } else { parse_quote!(&#known) },
            is_copied,
        })
    }

    /// The type and const parameters of the function here and of its impl, if one of them passes the test.
    fn generics_if(&self, is_needed: impl Fn(&Ident) -> bool) -> syn::Generics {
        let (index, mut all) = (self.index(), syn::Generics::default());
        let Some(function) = self.function.map(|id| &index[id]) else { return all };
        let outer = match function.owner {
            Owner::Impl(id) => syn::parse_str::<syn::ItemImpl>(&index[id].header).ok(),
            _ => None,
        };
        let own = function.source.as_ref().and_then(|it| syn::parse_str::<syn::ItemFn>(&it.text).ok());
        for list in outer.map(|it| it.generics).into_iter().chain(own.map(|it| it.sig.generics)) {
            all.params
                .extend(list.params.into_iter().filter(|it| !matches!(it, syn::GenericParam::Lifetime(_))));
            all.make_where_clause()
                .predicates
                .extend(list.where_clause.into_iter().flat_map(|it| it.predicates));
        }
        let is_wanted = all
            .type_params()
            .map(|it| &it.ident)
            .chain(all.const_params().map(|it| &it.ident))
            .any(is_needed);
        if is_wanted { all } else { syn::Generics::default() }
    }
}

fn body(closure: &syn::ExprClosure, captures: &[Capture]) -> Result<TokenStream> {
    let borrowed: Vec<&Ident> = captures.iter().filter(|it| !it.is_copied).map(|it| &it.name).collect();
    if borrowed.is_empty() {
        return Ok(closure.body.to_token_stream());
    }
    // Unique names tell a captured variable from one that hides it.
    let mut scoped: syn::ItemFn = parse_quote!(fn f(#(#borrowed: ()),*) { #closure });
    desugar::run(&mut scoped.sig, &mut scoped.block);
    let unique = |input: &syn::FnArg| match input {
        syn::FnArg::Typed(it) if let syn::Pat::Ident(it) = &*it.pat => Some(it.ident.clone()),
        _ => None,
    };
    Dereference(scoped.sig.inputs.iter().filter_map(unique).collect()).visit_block_mut(&mut scoped.block);
    let is_kept = |(now, before): (&syn::Pat, &syn::Pat)| {
        desugar::with_written_names(quote!(#now)).to_string() == quote!(#before).to_string()
    };
    match scoped.block.stmts.last() {
        Some(syn::Stmt::Expr(Expr::Closure(it), None))
            if it.inputs.iter().zip(&closure.inputs).all(is_kept) =>
        {
            Ok(desugar::with_written_names(it.body.to_token_stream()))
        }
        _ => Err(Error::new_spanned(
            &closure.inputs,
            "give each parameter a name, and take it apart inside the closure",
        )),
    }
}
