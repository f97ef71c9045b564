//! Variables, fields, elements and references.

use super::method_names::is_constant_name;
use super::queries::as_local;
use super::value::Iter;
use super::{Lower, Term, Val};
use crate::ir::{Expr, Op, Place, Role, Root, Step, Ty};
use crate::syntax::bare;
use crate::syntax::marks;
use quote::quote;

impl Lower<'_> {
    pub(super) fn path(&mut self, expr: &syn::Expr, path: &syn::ExprPath) -> Val {
        if let Some(name) = as_local(expr) {
            if let Some(var) = self.env.var(name) {
                let place = self.place_of(var);
                return self.read(place).into();
            }
            if let Some(value) = self.env.get(name) {
                return value.clone();
            }
        } else if is_constant_name(path) {
            let place = Place { root: Root::Item(path.clone()), path: Vec::new() };
            if self.signature.types.is_integer_constant(&path.path)
                && !self.vars.integer_items.contains(&place)
            {
                self.vars.integer_items.push(place.clone());
            }
            return Term { ty: self.type_of(expr), ..self.read(place) }.into();
        }
        self.opaque(expr).into()
    }

    /// The place that holds a value, which is a new temporary unless it is in one already.
    pub(super) fn home(&mut self, term: Term) -> Place {
        match term.expr {
            Expr::Read(place) if !term.flows.is_empty() || !self.vars.is_varying(&place) => place,
            _ => self.variable(term).into(),
        }
    }

    /// The place that a field, an index or a method applies to.
    pub(super) fn base(&mut self, value: Val) -> Place {
        match self.term(value) {
            Term { expr: Expr::Borrow { place, .. }, flows, .. } if !flows.is_empty() => place,
            term => self.home(term),
        }
    }

    pub(super) fn base_of(&mut self, expr: &syn::Expr) -> Place {
        let value = self.lent(expr, &Ty::Unknown);
        self.base(value)
    }

    /// Like `home`, for a value that is about to be borrowed mutably.
    pub(super) fn mutable_home(&mut self, term: Term) -> Place {
        if let Expr::Read(place) = &term.expr
            && place
                .as_var()
                .is_none_or(|var| self.vars[var].role != Role::Temporary || self.vars.may_change(var))
            && !term.flows.is_empty()
        {
            return place.clone();
        }
        let var = self.temporary("t", term.ty.clone());
        self.vars[var].mutable = !term.ty.lends_mutably();
        self.initialise(var, term).into()
    }

    /// Whether Rust would let code write to a place, for all that lowering knows.
    pub(super) fn is_writable(&self, place: &Place) -> bool {
        let Some(root) = place.root_var() else { return false };
        let (mut writable, mut ty) = (self.vars[root].mutable, self.vars[root].ty.clone());
        for step in place.path.iter().map(Some).chain([None]) {
            if let Ty::Ref { mutable, .. } = ty {
                writable = mutable;
            }
            ty = step.map_or(Ty::Unknown, |step| ty.after(step));
        }
        writable
    }

    pub(super) fn field(&mut self, field: &syn::ExprField) -> Val {
        let base = self.expr(&field.base, &Ty::Unknown);
        if let (Val::Tuple(parts), syn::Member::Unnamed(at), Some(_)) =
            (&base, &field.member, as_local(&field.base))
            && let Some(part) = parts.get(at.index as usize)
        {
            return part.clone();
        }
        let place = self.base(base).then(Step::Field(marks::field_in_place(&field.member)));
        if marks::is_constant_field(&field.member) {
            self.vars.note_constant_field(&place);
        }
        self.read(place).into()
    }

    pub(super) fn dereference(&mut self, inner: &syn::Expr) -> Val {
        if let Some(key) =
            as_local(inner).and_then(|name| self.env.var(name)).and_then(|var| self.user_key(var))
            && self.facts.types.contains_key(&key)
        {
            self.facts.dereferenced.insert(key);
        }
        let value = self.lent(inner, &Ty::Unknown);
        self.dereferenced(value)
    }

    pub(super) fn dereferenced(&mut self, value: Val) -> Val {
        match value {
            Val::Term(Term { expr: Expr::Borrow { place, .. }, flows, .. }) if !flows.is_empty() => {
                self.read(place).into()
            }
            Val::Term(term) => {
                let place = self.home(term).then(Step::Deref);
                self.read(place).into()
            }
            other => other,
        }
    }

    pub(super) fn reference(&mut self, reference: &syn::ExprReference, expected: &Ty) -> Val {
        let mutable = reference.mutability.is_some();
        let term = match self.expr(&reference.expr, expected.peeled()) {
            Val::Iter(iter) => return Val::Iter(Iter::Borrowed(Box::new(self.resumable(iter)))),
            closure @ (Val::Closure(_) | Val::Parameter(..)) => return closure,
            other => self.term(other),
        };
        let place = if mutable { self.mutable_home(term) } else { self.home(term) };
        self.borrow(mutable, place).into()
    }

    pub(super) fn index(&mut self, whole: &syn::Expr, index: &syn::ExprIndex) -> Term {
        let has_float = |ty: &Ty| match ty.peeled() {
            Ty::Tuple(parts) => parts.iter().any(|part| part.float_kind().is_some()),
            other => other.is_float() || other.element().is_float(),
        };
        if has_float(&self.type_of(&index.index))
            && self.mentions_varying(&index.index)
            && !matches!(bare(&index.index), syn::Expr::Call(call) if super::queries::is_constant_call(call))
        {
            return self.refused(self.span, super::Refusal::FloatIndex);
        }
        if let Some(term) = self.index_helper(index).and_then(|helper| self.inlined_index(helper, index)) {
            return term;
        }
        let is_integer = match (bare(&index.index), self.type_of(&index.index)) {
            (syn::Expr::Range(_), _) | (_, Ty::Int) => true,
            (_, ty) => ty == Ty::Unknown && self.type_of(&index.expr).is_seq(),
        };
        let root = super::queries::root(&index.expr).and_then(|root| self.env.var(root));
        let is_fixed = root.is_none_or(|root| !self.vars.may_change(root));
        // A key need not be `Copy`, and so must stay where it is written if it can.
        if !is_integer && is_fixed && self.is_passive(whole) && self.type_of(&index.index) != Ty::Unknown {
            return self.opaque(whole);
        }
        let base = self.base_of(&index.expr);
        let base = self.through_borrowed_field(base);
        let is_seq = self.vars.type_of(&base).is_seq();
        let step = match bare(&index.index) {
            syn::Expr::Range(range) => {
                let (start, end) = self.bounds(range, &base);
                if is_seq && matches!(range.limits, syn::RangeLimits::Closed(_)) {
                    let operands = vec![self.length(&base), start.clone(), end.clone()];
                    self.settled_integer(Expr::Op(crate::ir::Op::CheckInclusive, operands));
                }
                Step::Range(start, end)
            }
            other if is_seq && self.type_of(other) != Ty::Discrete || is_integer => {
                let index = self.integer(other);
                if is_seq || !self.vars.is_varying(&base) {
                    Step::Index(index)
                } else {
                    self.routed(&base, index)
                }
            }
            other => {
                let index = self.discrete(other, self.type_of(other));
                let index = self.settled(index);
                if self.vars.is_varying(&base) { self.keyed(&base, index) } else { Step::Index(index) }
            }
        };
        self.read(base.then(step))
    }

    pub(super) fn bounds(&mut self, range: &syn::ExprRange, base: &Place) -> (Expr, Expr) {
        let start = range.start.as_ref().map_or(Expr::Int(0), |start| self.integer(start));
        let end = match (&range.end, range.limits) {
            (Some(end), syn::RangeLimits::Closed(_)) => self.integer(end).plus(Expr::Int(1)),
            (Some(end), syn::RangeLimits::HalfOpen(_)) => self.integer(end),
            (None, _) => self.settled_integer(Expr::Len(base.clone())),
        };
        (start, end)
    }

    fn locate(&mut self, base: &Place, index: &Expr) -> Expr {
        self.demands.traits.insert("Index".to_owned());
        Expr::op(Op::Locate, [Expr::borrow(false, base.clone()), index.clone()])
    }

    /// An integer index into a type that may be the user's own. For std's types the route is empty.
    fn routed(&mut self, base: &Place, index: Expr) -> Step {
        self.demands.traits.insert("Index".to_owned());
        let route = Expr::op(Op::Route, [Expr::borrow(false, base.clone()), index.clone()]);
        let route = self.variable(Term::constant(route, Ty::Discrete));
        self.vars[route].name = "route".to_owned();
        Step::Keyed {
            key: Expr::pure(quote!(__0.key(__1)), vec![route.into(), index.clone()], self.span),
            index,
        }
    }

    fn keyed(&mut self, base: &Place, index: Expr) -> Step {
        let key = Term::constant(self.locate(base, &index), Ty::Discrete);
        let key = self.variable(key);
        self.vars[key].name = "key".to_owned();
        Step::Keyed { index, key: self.cloned_key(key) }
    }

    pub(super) fn cloned_key(&self, key: crate::ir::Var) -> Expr {
        Expr::pure(quote!(Clone::clone(__0)), vec![Expr::borrow(false, key)], self.span)
    }
}
