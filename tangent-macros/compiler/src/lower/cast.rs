//! Casts and conversions between numbers.

use super::{Lower, Refusal, Term};
use crate::ir::{Expr, Kind, Rule, Ty, Value};
use quote::quote;

impl Lower<'_> {
    pub(super) fn cast(&mut self, whole: &syn::Expr, cast: &syn::ExprCast) -> Term {
        let (source, target) = (self.type_of(&cast.expr), self.signature.types.of(&cast.ty));
        let written = crate::syntax::written_types::bare(&cast.ty);
        let build = |operand: Expr| Expr::Cast(Box::new(operand), Box::new(written.clone()));
        let is_count = super::method_names::is_len(&cast.expr);
        if (source == Ty::Int || is_count) && target.is_scalar() {
            return Term::constant(build(self.integer(&cast.expr)), target);
        }
        if self.is_passive(whole) || target.is_discrete() && self.only_reads(whole, true) {
            return self.opaque(whole);
        }
        if matches!(*cast.ty, syn::Type::Ptr(_)) {
            return self.refused(self.span, Refusal::RawPointer);
        }
        let operand = self.expr_term(&cast.expr, &Ty::Unknown);
        if target.is_discrete() || !self.varies(&operand) {
            return Term::constant(build(operand.expr), target);
        }
        if !matches!(target, Ty::Float(_) | Ty::Named(_)) && !matches!(*cast.ty, syn::Type::Infer(_)) {
            // A coercion, as to a slice or a trait object.
            return Term { expr: build(operand.expr), ty: target, flows: operand.flows };
        }
        self.converted(operand, written)
    }

    /// A varying number as a float of another type.
    fn converted(&mut self, mut operand: Term, target: &syn::Type) -> Term {
        // Only a copy has the adjoint that tells an integer from a float.
        if operand.source().is_some_and(|source| self.is_in_error(source)) {
            operand = Term { ty: operand.ty.clone(), ..self.wrapped(quote!(__0), operand, Ty::Unknown) };
        }
        let (operand, ty) = (self.variable(operand), self.signature.types.of(target));
        let result = self.temporary("t", if ty.is_float() { ty } else { Ty::Unknown });
        self.vars[result].varying = true;
        let expr = Expr::Cast(Box::new(operand.into()), Box::new(target.clone()));
        self.emit(Kind::Let(result, Some(Value { expr, rule: Rule::Primitive })));
        self.read(result.into())
    }

    /// `T::from(x)` or `x.to_f64()` of num-traits, which between floats always give `Some`.
    pub(super) fn num_cast(&mut self, mut operand: Term, target: &syn::Type) -> Term {
        if let Some(kind) = operand.ty.float_kind().cloned() {
            operand = self.as_float(operand, &kind, false);
        }
        let value = self.converted(operand, &syn::parse_quote!((#target)));
        let ty = Ty::option(value.ty.clone());
        self.wrapped(quote!(Some(__0)), value, ty)
    }
}
