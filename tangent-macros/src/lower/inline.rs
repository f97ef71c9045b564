//! Lowers a helper's body in place of a call to it, so that the optimiser sees the loops of both.

use super::control::Frame;
use super::scan::bare;
use super::{Lower, Term, Val, spell};
use crate::ir::{Callee, Expr, Kind, Stmt, Ty};
use crate::signature::Mode;
use quote::ToTokens;
use std::collections::BTreeMap;

/// Where a function may have grown to, in lowered expressions, and still take in a helper.
const MAX_WORK: usize = 1500;

/// A desugared function whose locals have names of their own.
pub struct Helper {
    pub item: syn::ItemFn,
    pub modes: Vec<Mode>,
    pub fingerprint: u64,
}

/// What the macro has read beside a function.
#[derive(Default)]
pub struct Context {
    pub helpers: BTreeMap<String, Helper>,
    /// For each parameter, the fields whose types are known.
    pub fields: Vec<Vec<(String, Ty)>>,
}

impl<'a> Lower<'a> {
    /// The helper that a call can give way to.
    pub(super) fn helper(
        &self,
        path: &syn::Path,
        arguments: &[&syn::Expr],
        values: &[Val],
    ) -> Option<&'a Helper> {
        let name = path.get_ident()?.to_string();
        let helper = self.context.helpers.get(&name)?;
        let fits = |((argument, value), mode): ((&&syn::Expr, &Val), &Mode)| match value {
            // rustc refuses a varying value for a constant parameter.
            Val::Term(term) if *mode == Mode::Constant && self.varies(term) => false,
            // A `let` would drop the temporary that such an argument may borrow.
            Val::Term(term) => term.ty.is_scalar() || term.ty.is_owned() || names_a_place(argument),
            _ => false,
        };
        let is_worthwhile = values.iter().any(|value| !self.is_constant(value)) && self.work < MAX_WORK;
        (is_worthwhile
            && helper.modes.len() == values.len()
            && !self.facts.called.contains(&name)
            && !self.inlining.contains(&name)
            && arguments.iter().zip(values).zip(&helper.modes).all(fits))
        .then_some(helper)
    }

    pub(super) fn inline_helper(&mut self, helper: &Helper, values: Vec<Val>) -> Val {
        let at_call = crate::neighbours::respanned(helper.item.to_token_stream(), self.span);
        let syn::ItemFn { sig, mut block, .. } = syn::parse2(at_call).unwrap_or_else(|_| helper.item.clone());
        let (name, annotation) = (sig.ident.to_string(), crate::signature::syntax::result_of(&sig.output));
        let (label, ty) = (self.vars.label(&name), self.signature.types.of(&annotation));
        let result = self.temporary("t", ty.clone());
        self.vars[result].annotation = Some(annotation.clone());
        spell::spell_tail(&mut block, &annotation);

        self.inlining.push(name.clone());
        self.frames.push(Frame::function(label, result));
        let (body, value) = self.nested(|this| {
            this.scoped(|this| {
                this.bind_parameters(&sig, values);
                let value = this.statements(&block, Some(&ty).filter(|&ty| *ty != Ty::Discrete));
                this.typed_result(value, &annotation)
            })
        });
        self.frames.pop();
        self.inlining.pop();
        // Of functions that call each other one has a boxed pullback, which inlining could bypass.
        if body.iter().any(|stmt| self.calls_a_function(stmt)) {
            self.facts.called.insert(name);
        }
        self.enclose(label, Some(result), body, value)
    }

    fn bind_parameters(&mut self, sig: &syn::Signature, values: Vec<Val>) {
        let mut pairs: Vec<_> = sig.inputs.iter().zip(values).collect();
        // In `f(out, out.len())` the reborrow of `out` comes into force last.
        pairs.sort_by_key(|(_, value)| {
            value.lends_mutably() && matches!(value, Val::Term(Term { expr: Expr::Read(_), .. }))
        });
        for (input, value) in pairs {
            if let syn::FnArg::Typed(typed) = input {
                self.bind(&syn::Pat::Type(typed.clone()), value);
            }
        }
    }

    /// The value in a variable of the written type, as returning it would leave it.
    fn typed_result(&mut self, value: Val, annotation: &syn::Type) -> Val {
        if value.is_nothing() {
            return value;
        }
        let (term, typed) = (self.term(value), self.temporary("t", self.signature.types.of(annotation)));
        self.vars[typed].annotation = Some(annotation.clone());
        let typed = self.initialise(typed, term);
        self.read(typed.into()).into()
    }

    fn calls_a_function(&self, stmt: &Stmt) -> bool {
        let mut found = false;
        stmt.visit(&mut |inner| {
            let Kind::Call(call) = &inner.kind else { return };
            let receiver = || call.arguments.first()?.place.as_ref().map(|place| self.vars.type_of(place));
            found |= match call.callee {
                Callee::Operator(_) | Callee::Runtime(_) => false,
                Callee::Method(..) => receiver().is_none_or(|ty| ty.is_opaque()),
                _ => true,
            };
        });
        found
    }
}

/// Whether an expression is a variable, a part of one, or a borrow of either.
fn names_a_place(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Field(syn::ExprField { base: inner, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
        | syn::Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | syn::Expr::Reference(syn::ExprReference { expr: inner, .. }) => names_a_place(inner),
        other => matches!(other, syn::Expr::Path(_)),
    }
}
