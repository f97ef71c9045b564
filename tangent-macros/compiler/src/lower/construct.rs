//! Tuples, arrays, structs and variants. They stay one expression, so that their parts are still coerced.

use super::queries::{is_capitalised, segments};
use super::variants::{Variant, std_variant, variant_step};
use super::{Lower, Term, Val};
use crate::ir::{Code, Expr, Flow, SeqKind, Step, Ty};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Lower<'_> {
    fn parts(&mut self, exprs: &[&syn::Expr], expected: &Ty) -> Vec<Term> {
        let values = self.operands(exprs.len(), |this, at| this.expr(exprs[at], expected));
        values.into_iter().map(|value| self.stored(value)).collect()
    }

    /// The adjoint of an erased field has no parts, so a value that is assembled for one gets a variable first.
    fn as_fields(&mut self, of: &syn::Path, parts: Vec<Term>) -> Vec<Term> {
        let (site, owner) = (self.site(), syn::TypePath { qself: None, path: of.clone() });
        if site.type_named(&owner.into()).is_none_or(|id| site.erased_parameters(id).is_empty()) {
            return parts;
        }
        let values = self.placed_in_order(&parts.into_iter().map(Val::from).collect::<Vec<_>>());
        values.into_iter().map(|value| self.term(value)).collect()
    }

    pub(super) fn tuple(&mut self, tuple: &syn::ExprTuple, expected: &Ty) -> Val {
        if tuple.elems.is_empty() {
            return Val::Nothing;
        }
        Val::Tuple(self.operands(tuple.elems.len(), |this, at| {
            this.expr(&tuple.elems[at], &expected.after(&Step::field(at)))
        }))
    }

    /// A sequence with the given elements. `wrap` spells it around its holes.
    pub(super) fn listed(
        &mut self,
        kind: SeqKind,
        elements: &[&syn::Expr],
        expected: &Ty,
        wrap: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Term {
        let expected = self.common_type(elements.iter().copied()).or(&expected.element());
        let parts = self.parts(elements, &expected);
        let element = parts.iter().fold(Ty::Unknown, |ty, part| ty.or(&part.ty));
        let holes = (0..parts.len()).map(Code::hole);
        let steps = |at: usize| vec![Step::Index(Expr::Int(at as i64))];
        self.assembled(wrap(quote!(#(#holes),*)), parts, Ty::seq(kind, element), steps)
    }

    pub(super) fn array(&mut self, array: &syn::ExprArray, expected: &Ty) -> Term {
        let elements: Vec<&syn::Expr> = array.elems.iter().collect();
        self.listed(SeqKind::array(elements.len()), &elements, expected, |holes| quote!([#holes]))
    }

    pub(super) fn repeat(&mut self, repeat: &syn::ExprRepeat, expected: &Ty) -> Term {
        let len = &repeat.len;
        let element = self.expr_term(&repeat.expr, &expected.element());
        self.repeated(self.signature.types.array_of(len), element, Vec::new(), quote!([__0; #len]))
    }

    /// A sequence of copies of `element`, which is the first hole of `text`.
    pub(super) fn repeated(
        &mut self,
        kind: SeqKind,
        element: Term,
        others: Vec<Expr>,
        text: TokenStream,
    ) -> Term {
        let ty = Ty::seq(kind, element.ty.clone());
        let (element, flows) = if self.varies(&element) {
            let source = crate::ir::Place::from(self.variable(element));
            (Expr::Read(source.clone()), vec![Flow { into: Vec::new(), source, repeated: true }])
        } else {
            (element.expr, Vec::new())
        };
        let term = Term { flows, ..self.code(text, [element].into_iter().chain(others).collect(), ty) };
        if term.flows.is_empty() {
            return term;
        }
        // Forward mode asks it for its length.
        let var = self.variable(term);
        self.read(var.into())
    }

    pub(super) fn float_range(&mut self, range: &syn::ExprRange) -> Term {
        let ends = [("start", &range.start), ("end", &range.end)];
        let (names, ends): (Vec<&str>, Vec<&syn::Expr>) =
            ends.iter().filter_map(|(name, end)| Some((*name, end.as_deref()?))).unzip();
        let (parts, limits) = (self.parts(&ends, &Ty::Unknown), range.limits);
        let start = range.start.as_ref().map(|_| Code::hole(0));
        let end = range.end.as_ref().map(|_| Code::hole(parts.len() - 1));
        let span = self.span;
        let steps = |at: usize| vec![Step::Field(syn::Ident::new(names[at], span).into())];
        self.assembled(quote!((#start #limits #end)), parts, Ty::Unknown, steps)
    }

    pub(super) fn struct_literal(&mut self, whole: &syn::Expr, literal: &syn::ExprStruct) -> Term {
        let members: Vec<&syn::Member> = literal.fields.iter().map(|field| &field.member).collect();
        let exprs: Vec<&syn::Expr> =
            literal.fields.iter().map(|field| &field.expr).chain(literal.rest.as_deref()).collect();
        let values = self.operands(exprs.len(), |this, at| match this.expr(exprs[at], &Ty::Unknown) {
            // The fields that the literal sets must hide those of the base, which therefore flows in as a whole.
            Val::Term(base) if at == members.len() && base.source().is_none() && this.varies(&base) => {
                this.settle(base.into())
            }
            value => value,
        });
        let parts: Vec<Term> = values.into_iter().map(|value| self.stored(value)).collect();
        let mut parts = self.as_fields(&literal.path, parts);
        let holes = (0..members.len()).map(Code::hole);
        let path =
            syn::ExprPath { attrs: Vec::new(), qself: literal.qself.clone(), path: literal.path.clone() };
        let rest = literal.rest.as_ref().map(|_| Code::hole(members.len())).into_iter();
        let text = quote!(#path { #(#members: #holes,)* #(..#rest)* });

        // The fields are taken out of the adjoint first, so that what is left in it belongs to the base.
        if literal.rest.is_some() && parts.last().is_some_and(|base| self.varies(base)) {
            let nowhere = self.temporary("nowhere", Ty::Discrete);
            self.vars[nowhere].varying = true;
            for part in parts.iter_mut().filter(|part| !self.varies(part)) {
                (part.ty, part.flows) = (Ty::Unknown, super::value::whole(nowhere.into()));
            }
        }
        let ty = self.type_of(whole);
        let variant = if literal.rest.is_some() || ty.record().is_some() {
            Vec::new()
        } else {
            variant_step(&literal.path)
        };
        let steps = |at: usize| match members.get(at) {
            Some(&member) => [&variant[..], &[Step::Field(member.clone())]].concat(),
            None => Vec::new(),
        };
        self.assembled(text, parts, ty, steps)
    }

    /// `Name(..)`, if `function` is a tuple struct or a variant by the look of its name.
    pub(super) fn constructor(
        &mut self,
        whole: &syn::Expr,
        function: &syn::ExprPath,
        arguments: &[&syn::Expr],
        expected: &Ty,
    ) -> Option<Term> {
        let name = segments(&function.path).pop().filter(|name| is_capitalised(name))?;
        let (variant, path) = (std_variant(&function.path), function);
        let function = function.to_token_stream();
        Some(match (variant, arguments) {
            (Some(Variant::Some), [inner]) => {
                let inner = self.lent(inner, &expected.payload());
                let inner = self.term(inner);
                let ty = Ty::option(inner.ty.clone());
                self.wrapped(quote!(#function(__0)), inner, ty)
            }
            (Some(Variant::Ok), [inner]) => {
                let inner = self.expr_term(inner, &expected.payload());
                self.succeeded(quote!(#function(__0)), inner)
            }
            (Some(Variant::Err), [error]) => self.failed(path, error, expected),
            _ => {
                let parts = self.parts(arguments, &Ty::Unknown);
                let parts = self.as_fields(&path.path, parts);
                let holes = (0..parts.len()).map(Code::hole);
                let ty = self.type_of(whole).or(&Ty::Named(None));
                let variant = if name == "Self" || ty.record().is_some() {
                    Vec::new()
                } else {
                    vec![Step::Variant(name)]
                };
                let steps = |at: usize| [&variant[..], &[Step::field(at)]].concat();
                self.assembled(quote!(#function(#(#holes),*)), parts, ty, steps)
            }
        })
    }
}
