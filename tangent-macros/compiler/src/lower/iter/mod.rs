//! Iterators, which exist only at compile time. Consuming one emits its loops.
//!
//! As long as an item can be had from its position, the iterator is [`Indexed`] and becomes a counted loop, whose
//! backward sweep recomputes the positions. Other adaptors keep their state in variables.

mod adaptors;
mod consumers;
mod drive;
mod indexed;
mod parallel;
mod sources;
mod specialization;
mod stages;
mod start;
mod surplus;
mod totals;

use super::method_names::{
    ADAPTORS, CONSUMERS, SHARED_ADAPTORS, SOURCES, is_library_iterator, lends_mutably,
};
use super::queries::as_local;
use super::value::{Adaptor, Indexed, Iter};
use super::{Lower, Val};
use crate::ir::Ty;
use crate::syntax::bare;
use crate::syntax::tokens::is_among;
use crate::types::Receiver;

impl Iter {
    fn with(self, adaptor: Adaptor) -> Iter {
        Iter::Adapted(Box::new(self), Box::new(adaptor))
    }

    fn is_resumable(&self) -> bool {
        match self {
            Iter::Indexed(indexed) => indexed.cursor.is_some(),
            Iter::Native { holder, .. } => holder.is_some(),
            Iter::Pulled(..) | Iter::Borrowed(_) => true,
            Iter::Adapted(inner, _) => inner.is_resumable(),
        }
    }
}

impl Lower<'_> {
    /// Whether an expression is an iterator by the look of it.
    pub(super) fn is_chain(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            syn::Expr::Range(_) => true,
            syn::Expr::Reference(reference) => self.is_chain(&reference.expr),
            syn::Expr::Call(call) => matches!(bare(&call.func), syn::Expr::Path(path)
                if path.path.segments.iter().rev().nth(1).is_some_and(|module| module.ident == "iter")),
            syn::Expr::MethodCall(call) => {
                let name = call.method.to_string();
                is_among(&name, SOURCES)
                    || is_library_iterator(&name)
                    || is_among(&name, ADAPTORS)
                        && (self.gives_items(&call.receiver) || self.may_be_iterator(&call.receiver))
                    || is_among(&name, SHARED_ADAPTORS) && self.gives_items(&call.receiver)
                    // `Option::zip` takes only an `Option`.
                    || name == "zip" && call.args.iter().any(|it| self.is_chain(it) || self.type_of(it).is_seq())
                    || self.spelled(expr).is_some_and(|it| it.gives_items()) && !self.is_native(expr)
            }
            other => matches!(as_local(other).and_then(|name| self.env.get(name)), Some(Val::Iter(_))),
        }
    }

    /// The same, for the receiver of one of `Iterator`'s methods, which may also be an iterator of the crate's.
    fn gives_items(&self, receiver: &syn::Expr) -> bool {
        self.is_chain(receiver) || matches!(self.receiver_kind(receiver), Some(Receiver::Iterator(..)))
    }

    /// Whether nothing varying can come from an iterator, or be stored through it.
    fn is_native(&self, expr: &syn::Expr) -> bool {
        self.is_passive(expr) && !lends_mutably(expr)
    }

    /// Whether what stands before all the adaptors may be any iterator: it is constant, or a call that gives one.
    fn may_be_iterator(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            syn::Expr::MethodCall(call) if is_among(&call.method.to_string(), SHARED_ADAPTORS) => {
                self.may_be_iterator(&call.receiver)
            }
            // The sweep of a function that returns an iterator gives its items.
            syn::Expr::MethodCall(call)
                if self.site().callee(&call.method).is_some_and(|it| it.returns_iterator()) =>
            {
                true
            }
            syn::Expr::Call(call)
                if let syn::Expr::Path(it) = &*call.func
                    && self.site().callee_at(&it.path).is_some_and(|it| it.returns_iterator()) =>
            {
                true
            }
            other => self.is_passive(other) && !self.type_of(other).is_named(),
        }
    }

    /// Whether a constant chain plainly gives integers.
    pub(super) fn has_discrete_items(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            syn::Expr::Range(_) => true,
            syn::Expr::MethodCall(call) if is_among(&call.method.to_string(), SOURCES) => {
                self.type_of(&call.receiver).is_discrete()
            }
            syn::Expr::MethodCall(call) => {
                is_among(&call.method.to_string(), "rev skip take step_by filter copied cloned")
                    && self.has_discrete_items(&call.receiver)
            }
            _ => false,
        }
    }

    /// A method call that makes, adapts or consumes an iterator.
    pub(super) fn iterator_call(
        &mut self,
        whole: &syn::Expr,
        call: &syn::ExprMethodCall,
        expected: &Ty,
    ) -> Option<Val> {
        if let Some(value) = self.parallel_call(whole, call, expected) {
            return Some(value);
        }
        if self.is_chain(whole) {
            return Some(Val::Iter(self.iterator(whole)));
        }
        let name = call.method.to_string();
        let follows_adaptor = matches!(bare(&call.receiver), syn::Expr::MethodCall(inner) if is_among(&inner.method.to_string(), SHARED_ADAPTORS));
        let is_consumer = is_among(&name, CONSUMERS)
            && (follows_adaptor || is_among(&name, "fold for_each") || !self.is_passive(&call.receiver))
            && self.may_be_iterator(&call.receiver);
        let consumes_own = is_among(&name, CONSUMERS) && self.gives_items(&call.receiver);
        if !is_consumer && !consumes_own && !self.is_chain(&call.receiver) {
            return None;
        }
        let is_discrete = is_among(&name, "count any all position len contains is_empty");
        if is_discrete && self.only_reads(whole, true) {
            return Some(self.opaque(whole).into());
        }
        let (start, iter) = (self.block.len(), self.iterator_beside(&call.receiver, &call.args));
        let value = self.scoped(|this| this.consume(iter, call, expected));
        // The others borrow their iterator, which then lasts as long as any temporary.
        if !is_among(&name, "next nth find find_map any all position try_fold try_for_each len") {
            self.drop_leftovers(start);
        }
        Some(value)
    }
}
