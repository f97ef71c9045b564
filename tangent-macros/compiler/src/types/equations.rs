//! Spells a macro of `implicit` as a call of `solved`, which gets the equation with its products by the Jacobian.

use super::lifting::Lifted;
use crate::syntax::equations::{Arguments, Kind};
use crate::syntax::written_types::{bare, mentions, owned, peeled, shows_lifetime};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, Expr, Result, Type};

impl Lifted {
    /// `captured` has the captures' variables, as the code around the call names them.
    pub fn solved(&self, kind: Kind, arguments: Arguments, captured: &[Ident], span: Span) -> Result<Expr> {
        let Lifted { generics, captures, inputs, result, body } = self;
        let [syn::Pat::Type(syn::PatType { ty, .. })] = &inputs[..] else {
            return Err(Error::new(span, "the equation takes one parameter, which holds all the unknowns"));
        };
        if matches!(bare(ty), Type::Reference(it) if it.mutability.is_some()) {
            return Err(Error::new_spanned(ty, "the equation only reads the unknowns; take them by `&`"));
        }
        let Arguments { solution, mut equation, right } = arguments;
        if let Expr::Closure(closure) = &mut equation {
            closure.capture = None;
        }
        let (tangent, here) = (crate::syntax::crate_name::ident(span), Span::mixed_site().located_at(span));
        let (module, unknowns) = (quote!(::#tangent::__implicit), peeled(ty));
        let (function, variant) = (Ident::new("__equation", span), format_ident!("{kind:?}"));
        let entries = if kind == Kind::Minimum { quote!(grad, hvp) } else { quote!(jvp, vjp) };
        let (order, where_clause) = (Literal::usize_unsuffixed(kind.order()), &generics.where_clause);
        // Tuning takes long, and pays only for a large system, whose unknowns are borrowed.
        let is_tuned = matches!(bare(ty), Type::Reference(_));
        let (names, types) =
            (captures.iter().map(|it| &it.name), Vec::from_iter(captures.iter().map(|it| &it.ty)));

        let locals: Vec<Ident> =
            (0..captures.len()).map(|at| format_ident!("captured{at}", span = here)).collect();
        let values = captures
            .iter()
            .zip(captured)
            .map(|(it, name)| if it.is_copied { quote!(#name) } else { quote!(&#name) });
        let (answer, keep) =
            (self.answer(kind, ty, &function, &locals, &module, here), self.keep(&locals, &module, here));
        let (owned, right) = (owned(ty), right.map_or(quote!(None), |right| quote!(Some(&(#right)))));
        let answers = if kind == Kind::Minimum { &owned } else { result };
        let kept = keep.map_or(quote!(::core::option::Option::None), |(copies, loans)| {
            quote_spanned!(here=> #copies #module::kept::<#owned, #answers>(move |point, request| { #loans #answer }))
        });
        syn::parse2(quote_spanned!(here=> #module::solved::<#unknowns, #answers, _>(
            &(#solution),
            ::core::option::Option::#right,
            {
                #[::#tangent::grad(order = #order, tune = #is_tuned, __entry(#entries))]
                fn #function #generics(#(#[constant] #names: #types,)* #(#inputs),*) -> #result #where_clause { #body }
                #(let #locals: #types = #values;)*
                #module::Equation::<#owned, #answers>::new(#module::Kind::#variant, move |point, request| #answer, move || { #kept })
            },
            &(#equation),
        )))
    }

    /// What the equation says to a `request` at a `point`.
    fn answer(
        &self,
        kind: Kind,
        ty: &Type,
        function: &Ident,
        locals: &[Ident],
        module: &TokenStream,
        span: Span,
    ) -> TokenStream {
        let passed = |value: TokenStream| match bare(ty) {
            Type::Reference(_) => value,
            _ => quote!(::core::clone::Clone::clone(#value)),
        };
        let [point, direction, lent_seed] =
            [quote_spanned!(span=> point), quote_spanned!(span=> direction), quote_spanned!(span=> &seed)]
                .map(passed);
        let at = quote!(#(#locals,)* #point);
        let [value, tangent, adjoint] = match kind {
            Kind::Minimum => [
                quote!(#function::grad(#at)),
                quote!(#function::hvp(#at, #direction)),
                quote!(#function::hvp(#at, #lent_seed)),
            ],
            _ => [
                quote!(#function(#at)),
                quote!(#function::jvp(#at, #direction).1),
                quote_spanned!(span=> #function::vjp(#at, seed).1),
            ],
        };
        quote_spanned!(span=> match request {
            #module::Request::Value => #module::Answer::Values(#value),
            #module::Request::Tangent(direction) => #module::Answer::Values(#tangent),
            #module::Request::Adjoint(seed) => #module::Answer::Unknowns(#adjoint),
        })
    }

    /// The statements that copy the borrowed captures, and those that borrow the copies. `None` if a copy could itself
    /// hold a borrow.
    fn keep(&self, locals: &[Ident], module: &TokenStream, span: Span) -> Option<(TokenStream, TokenStream)> {
        let (mut copies, mut loans) = (TokenStream::new(), TokenStream::new());
        for (capture, local) in self.captures.iter().zip(locals) {
            let ty = if let Type::Reference(it) = bare(&capture.ty) { &it.elem } else { &capture.ty };
            if shows_lifetime(ty) || self.generics.type_params().any(|it| mentions(ty, &it.ident)) {
                return None;
            }
            if let Type::Reference(_) = bare(&capture.ty) {
                copies.extend(quote_spanned!(span=> let #local = {
                    use #module::{ByClone as _, ByDerive as _, NoCopy as _};
                    (&&#module::Captured::<#ty>(#local)).copy()?
                };));
                loans.extend(
                    quote_spanned!(span=> let #local: &#ty = ::core::borrow::Borrow::borrow(&*#local);),
                );
            }
        }
        Some((copies, loans))
    }
}
