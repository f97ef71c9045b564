//! Writes a sealed closure, which owns its captures in two tuples and shows them when it is asked.

use super::{Rewriter, runtime, unnameable};
use crate::index::{Head, Type};
use crate::types::Site;
use crate::types::closures::family::spelled;
use crate::types::closures::members::Fault;
use crate::types::closures::relocation;
use crate::types::kept::{Family, Member};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, parse_quote_spanned};

/// As many as a tuple with an adjoint has room for.
const MAX_VARYING: usize = 11;

/// Whether a sealed closure can answer with a default value, and so need not run.
fn has_default(site: &Site, ty: &Type) -> bool {
    match (&ty.head, site.index().std_name(ty)) {
        (Head::Primitive(_), _) | (_, Some("Option" | "String" | "Vec")) => true,
        (Head::Tuple, _) => ty.arguments.len() <= 12 && ty.arguments.iter().all(|it| has_default(site, it)),
        (Head::Array, _) => {
            matches!(&ty.arguments[1].head, Head::Constant(it) if it.parse::<usize>().is_ok_and(|it| it <= 32))
                && has_default(site, &ty.arguments[0])
        }
        _ => false,
    }
}

/// `(inputs) -> output`.
fn signature(site: &Site, family: &Family) -> Option<TokenStream> {
    let inputs = family.inputs().iter().map(|it| spelled(site, it)).collect::<Option<Vec<_>>>()?;
    spelled(site, family.output()).map(|output| quote!((#(#inputs),*) -> #output))
}

/// The `dyn Fn(..)` that fits every place of a family.
pub fn object(site: &Site, family: &Family) -> Option<TokenStream> {
    let markers = ["Send", "Sync"].into_iter().filter(|it| family.markers.contains(*it));
    let markers = markers.map(|it| quote::format_ident!("{it}"));
    let call = if family.is_mutable { quote!(FnMut) } else { quote!(Fn) };
    signature(site, family).map(|it| quote!(dyn ::core::ops::#call #it #(+ ::core::marker::#markers)*))
}

fn sealed_type(site: &Site, family: &Family, is_pointer: bool) -> Option<TokenStream> {
    let tangent = crate::syntax::crate_name::ident(Span::call_site());
    match is_pointer {
        true => signature(site, family).map(|it| quote!(fn #it)),
        false => object(site, family).map(|it| quote!(::#tangent::__private::Box<#it>)),
    }
}

impl Rewriter<'_> {
    /// The positions of the captures that vary, and of the others.
    pub(super) fn halves(&self, member: &Member) -> [Vec<usize>; 2] {
        let varies = |at: &usize| self.site.plan.closures.varying.contains(&(member.fingerprint, *at));
        (0..member.captures.len()).partition(varies).into()
    }

    /// The types of the two tuples. A tuple of nothing would be taken for a value that no derivative can pass.
    pub(super) fn tuples(&self, member: &Member) -> Option<[syn::Type; 2]> {
        let [varying, constant] = self.halves(member).map(|half| {
            half.iter().map(|&at| self.site.as_syntax(&member.captures[at])).collect::<Option<Vec<_>>>()
        });
        let (varying, constant) = (varying?, constant?);
        Some([syn::parse_quote!((#(#varying,)* bool,)), syn::parse_quote!((#(#constant,)*))])
    }

    /// For each capture, its place in the tuples.
    pub(super) fn places(&self, member: &Member, tuples: [TokenStream; 2]) -> Vec<TokenStream> {
        let mut places = vec![TokenStream::new(); member.captures.len()];
        for (half, tuple) in self.halves(member).into_iter().zip(tuples) {
            half.into_iter()
                .zip((0..).map(syn::Index::from))
                .for_each(|(capture, at)| places[capture] = quote!((#tuple.#at)));
        }
        places
    }

    pub(super) fn sealed(
        &mut self,
        family: &Family,
        member: &Member,
        values: Vec<Expr>,
        span: Span,
    ) -> Result<Expr, Fault> {
        let refuse = |problem: &str, rewrite: &str| Err((problem.to_owned(), rewrite.to_owned()));
        let (halves, is_pointer) = (self.halves(member), family.has_pointer && values.is_empty());
        if let Some(name) = &family.constant_field {
            let problem = format!(
                "this closure is called on a varying value, or captures one, and the field `{name}` keeps it as a constant"
            );
            return refuse(&problem, &format!("take `#[constant]` off `{name}`"));
        }
        if !is_pointer && (family.markers.contains("Clone") || family.markers.contains("Copy")) {
            return refuse(
                "the derivatives keep this closure in a `Box`, and a bound asks it for `Clone`",
                "drop that bound, and keep the closure in an `Rc<dyn Fn(..)>`",
            );
        }
        if halves[0].len() > MAX_VARYING {
            return refuse(
                "this stored closure captures too many varying values",
                "put them in an array or a struct",
            );
        }
        let has_default = has_default(self.site, family.output());
        if member.has_effects && !has_default {
            return refuse(
                "this stored closure has effects, and its derivatives would run it twice",
                "let it return numbers, a tuple, an array or a `Vec`",
            );
        }
        let (rt, state, id, number) =
            (runtime(span), self.name("state", span), member.fingerprint, self.number());
        let places = self.places(member, [quote!(#state.0), quote!(#state.1)]);
        let (Some([varying, constant]), Some(ty), Some(closure)) = (
            self.tuples(member),
            sealed_type(self.site, family, is_pointer),
            member.closure(&places, number, span),
        ) else {
            return Err(unnameable(member));
        };
        let closure = relocation::moved(self.site, family, member, closure)?;
        let (body, capture) = (&closure.body, (!is_pointer).then(|| quote!(move)));
        let shown = if is_pointer { quote!(&#rt::nothing()) } else { quote!(&#state) };
        let answer = has_default.then(|| quote!(return ::core::default::Default::default();));
        let own =
            (family.is_mutable && !is_pointer).then(|| quote!(let #state = #rt::Arc::make_mut(&mut #state);));
        let run = quote_spanned!(span=> { if #rt::answers(#id, #shown) { #answer } #own #body });
        let (inputs, output, tangent) =
            (&closure.inputs, &closure.output, crate::syntax::crate_name::ident(span));
        let closure = quote_spanned!(span=> #capture |#inputs| #output #run);
        let value = if is_pointer {
            quote!((#closure) as #ty)
        } else {
            quote!(::#tangent::__private::Box::new(#closure) as #ty)
        };
        let [first, second] =
            halves.map(|half| half.into_iter().map(|at| values[at].clone()).collect::<Vec<_>>());
        let (kept, numbers) = (self.name("captures", span), &self.halves(member)[1]);
        Ok(parse_quote_spanned!(span=> ({
            let #kept: #varying = (#(#first,)* true,);
            #rt::sealed::<#varying, #constant, _>(#kept, (#(#rt::constant(#id, #numbers, #second),)*), |mut #state| #value)
        })))
    }
}
