//! The forms of nalgebra and ndarray that no rule picked by type can serve: their macros, free functions and
//! iterators. They are known by name, and only with one of those features on.

use super::method_names::is_library_iterator as is_iterator;
use super::queries::segments;
use super::value::Iter;
use super::{Lower, Val, macros};
use crate::ir::{Callee, Ty};
use crate::syntax::{bare, crate_name};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Token, parse_quote_spanned};

fn is_listed(name: impl ToString, list: &str) -> bool {
    super::method_names::is_of_library(&name.to_string(), list)
}

/// Whether a method's closure takes an element of an array by value, which is then a float.
pub fn maps_floats(name: &str) -> bool {
    is_listed(name, "mapv mapv_into mapv_inplace")
}

/// Whether the target of `+= 1.0`, whose type is unknown, may be an array or a complex number. The rule that
/// rustc then picks serves a float too, but hides the sum from the optimiser.
pub fn may_take_float(target: &syn::Expr, site: &crate::types::Site) -> bool {
    cfg!(feature = "mixed-sums")
        && match bare(target) {
            syn::Expr::Field(syn::ExprField { member: syn::Member::Named(name), .. }) => {
                let is_theirs = |ty: &str| ty.starts_with("Array") || ty.starts_with("Complex");
                site.index()
                    .types
                    .iter()
                    .flat_map(|it| it.fields())
                    .any(|it| *name == it.name && it.ty.foreign_name().is_some_and(is_theirs))
            }
            other => super::queries::as_local(other).is_some(),
        }
}

/// The rows of `matrix![a, b; c, d]`.
fn rows(call: &syn::Macro) -> Option<Vec<Vec<syn::Expr>>> {
    let row = |input: ParseStream| Punctuated::<syn::Expr, Token![,]>::parse_separated_nonempty(input);
    let rows = |input: ParseStream| Punctuated::<_, Token![;]>::parse_terminated_with(input, row);
    Some(rows.parse2(call.tokens.clone()).ok()?.into_iter().map(Vec::from_iter).collect())
}

/// The shape and the elements of `array![[a, b], [c, d]]`, unless it is ragged.
fn flattened(mut elements: Vec<syn::Expr>) -> Option<(Vec<usize>, Vec<syn::Expr>)> {
    let mut shape = vec![elements.len()];
    while let Some(syn::Expr::Array(first)) = elements.first() {
        let len = first.elems.len();
        let parts = |element| match element {
            syn::Expr::Array(row) if row.elems.len() == len => Some(row.elems),
            _ => None,
        };
        elements =
            elements.into_iter().map(parts).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        shape.push(len);
    }
    Some((shape, elements))
}

impl Lower<'_> {
    pub(super) fn library_form(&mut self, whole: &syn::Expr, expected: &Ty) -> Option<Val> {
        let spelled = match whole {
            syn::Expr::Macro(call)
                if is_listed(macros::name(&call.mac), "s") && self.only_reads(whole, true) =>
            {
                let term = self.opaque(whole);
                return Some(self.wrapped(quote!(rt::discrete(__0)), term, Ty::Discrete).into());
            }
            syn::Expr::Macro(call) => self.library_macro(&call.mac),
            syn::Expr::Call(call) => self.joining(call).or_else(|| self.made_from_items(call)),
            syn::Expr::MethodCall(call) if let Some(view) = self.mutable_view(call) => return Some(view),
            syn::Expr::MethodCall(call) => self.without_zip(call).or_else(|| self.total_of_library(call)),
            _ => None,
        };
        let spelled = spelled.filter(|_| !self.is_passive(whole))?;
        Some(self.expr(&spelled, expected))
    }

    fn library_macro(&mut self, call: &syn::Macro) -> Option<syn::Expr> {
        let (name, span) = (macros::name(call), self.span);
        if !is_listed(&name, "array concatenate stack vector dvector point matrix dmatrix") {
            return None;
        }
        // The macro itself makes the value from copies of one element, so that it is of the caller's version of the crate.
        let (path, tangent) = (&call.path, crate_name::ident(span));
        let [all, first] = ["elements", "first"].map(|name| self.fresh_name(name));
        let copy = quote!(#first);
        let (copies, elements) = match (
            name.as_str(),
            crate::lower::queries::macro_arguments(call).as_deref(),
        ) {
            ("concatenate" | "stack", Some([axis, parts @ ..])) => {
                let join = path;
                return Some(
                    parse_quote_spanned!(span=> rt::vec![#((#parts).view()),*].joined_by(#axis, ::#tangent::constant(#join), ::#tangent::constant(#join)).unwrap()),
                );
            }
            ("array", Some(elements)) => {
                let (shape, elements) = flattened(elements.to_vec())?;
                let nest = |inner: TokenStream, &len: &usize| vec![inner; len];
                let rows = shape[1..].iter().rfold(copy, |inner, len| {
                    let all = nest(inner, len);
                    quote!([#(#all),*])
                });
                let rows = nest(rows, &shape[0]);
                (quote!(#(#rows),*), elements)
            }
            ("vector" | "dvector" | "point", Some(elements)) => {
                let copies = elements.iter().map(|_| &copy);
                (quote!(#(#copies),*), elements.to_vec())
            }
            ("matrix" | "dmatrix", _) => {
                let rows = rows(call)?;
                let copies = rows.iter().map(|row| {
                    let copies = row.iter().map(|_| &copy);
                    quote!(#(#copies),*)
                });
                (quote!(#(#copies);*), rows.concat())
            }
            _ => return None,
        };
        Some(parse_quote_spanned!(span=> {
            let #all = [#(#elements),*];
            let #first = ::#tangent::constant(#all[0]);
            (::#tangent::constant(#path![#copies])).with_elements(&#all)
        }))
    }

    /// ndarray's `concatenate` and `stack`. The rule joins the elements' positions by the same function, whatever that is.
    fn joining(&mut self, call: &syn::ExprCall) -> Option<syn::Expr> {
        let syn::Expr::Path(function) = bare(&call.func) else { return None };
        let name = &function.path.segments.last().filter(|last| last.arguments.is_none())?.ident;
        let [axis, parts] = call.args.iter().collect::<Vec<_>>()[..] else { return None };
        let is_axis = matches!(bare(axis), syn::Expr::Call(axis)
            if matches!(&*axis.func, syn::Expr::Path(path) if segments(&path.path).ends_with(&["Axis".to_owned()])));
        let tangent = crate_name::ident(self.span);
        (is_listed(name, "concatenate stack") && (is_axis || self.site().is_foreign(&function.path))).then(|| {
            parse_quote_spanned!(self.span=> (#parts).to_vec().joined_by(#axis, ::#tangent::constant(#function), ::#tangent::constant(#function)))
        })
    }

    fn is_library_type(&self, ty: &syn::Type) -> bool {
        self.site().index().type_of(&self.site().context, ty).is_of_library()
    }

    /// The rules of `from_iterator` and its like take a `Vec`.
    fn made_from_items(&self, call: &syn::ExprCall) -> Option<syn::Expr> {
        let syn::Expr::Path(function) = bare(&call.func) else { return None };
        let [.., owner, name] = &segments(&function.path)[..] else { return None };
        let is_theirs = is_listed(name, "from_iterator from_row_iterator")
            || is_listed(name, "from_iter") && owner.starts_with("Array");
        let mut call = Some(call).filter(|_| is_theirs)?.clone();
        let items = call
            .args
            .last_mut()
            .filter(|it| !matches!(bare(it), syn::Expr::MethodCall(it) if it.method == "collect"))?;
        // A static matrix takes only what it needs, and the rest may have no end.
        let sizes: Vec<usize> =
            owner.chars().filter_map(|it| it.to_digit(10)).map(|it| it as usize).collect();
        let len = sizes.iter().product::<usize>().pow(if owner.starts_with("Matrix") && sizes.len() == 1 {
            2
        } else {
            1
        });
        let is_static = !sizes.is_empty() && name != "from_iter" && !owner.contains('X');
        let taken = is_static.then(|| quote!(.take(#len)));
        *items = parse_quote_spanned!(self.span=> (#items).into_iter() #taken .collect::<rt::Vec<_>>());
        Some(call.into())
    }

    /// A `sum` of vectors, or a `collect` into an array.
    fn total_of_library(&mut self, call: &syn::ExprMethodCall) -> Option<syn::Expr> {
        let (items, span) = (&call.receiver, self.span);
        let ty =
            super::infer::turbofish(call).filter(|ty| self.is_chain(items) && self.is_library_type(ty))?;
        let [total, item] = ["total", "item"].map(|name| self.fresh_name(name));
        match call.method.to_string().as_str() {
            "sum" => Some(parse_quote_spanned! {span=>
                match #items.map(|#item| -> #ty { #item.clone() }).reduce(|#total, #item| #total + #item) {
                    Some(#total) => #total,
                    None => rt::empty_sum::<#ty>(),
                }
            }),
            "collect" => Some(parse_quote_spanned!(span=> <#ty>::from_vec(#items.collect::<rt::Vec<_>>()))),
            _ => None,
        }
    }

    pub(super) fn library_source(&mut self, expr: &syn::Expr) -> Option<Iter> {
        let syn::Expr::MethodCall(call) = bare(expr) else { return None };
        if super::views::gives_views(call) {
            return Some(self.mutable_views(call));
        }
        // A slice has `windows` too.
        let has_windows = is_listed(&call.method, "windows") && self.is_of_ndarray(call);
        if !(is_iterator(&call.method.to_string()) || has_windows) || self.is_passive(expr) {
            return None;
        }
        // The rule gives the items in a `Vec`.
        let receiver = self.base_of(&call.receiver);
        let arguments = self.arguments(&call.method, 1, &call.args.iter().collect::<Vec<_>>());
        let operands = [self.read(receiver).into()].into_iter().chain(arguments).collect();
        let items = self.differentiated(Callee::Method(call.method.clone(), None), operands, &Ty::Unknown);
        Some(self.iterator_over(items.into()))
    }

    fn is_of_ndarray(&self, call: &syn::ExprMethodCall) -> bool {
        matches!(call.args.first().map(bare), Some(syn::Expr::Tuple(_) | syn::Expr::Array(_)))
            || self.receiver_kind(&call.receiver).is_none() && !self.type_of(&call.receiver).is_seq()
    }
}
