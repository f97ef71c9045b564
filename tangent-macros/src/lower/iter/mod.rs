//! Iterators, which exist only at compile time. Consuming one emits its loops.
//!
//! As long as an item can be had from its position, the iterator is [`Indexed`] and becomes a counted loop, whose
//! backward sweep recomputes the positions. Other adaptors keep their state in variables.

mod adaptors;
mod consumers;
mod drive;
mod indexed;
mod sources;

use super::scan::{as_local, bare};
use super::{Lower, Val};
use crate::ir::{Expr, Ty, Var};
pub use adaptors::Adaptor;
pub use indexed::Indexed;

#[derive(Clone)]
pub enum Iter {
    Indexed(Indexed),
    /// A real iterator over constant items. It can be resumed once it is in a variable.
    Native {
        iterator: Expr,
        item: Ty,
        holder: Option<Var>,
    },
    /// A parameter: a closure that gives the next item.
    Pulled(Var, Ty),
    /// By `&mut`, so that what it does not consume stays in the original.
    Borrowed(Box<Iter>),
    Adapted(Box<Iter>, Box<Adaptor>),
}

impl Iter {
    fn with(self, adaptor: Adaptor) -> Iter {
        Iter::Adapted(Box::new(self), Box::new(adaptor))
    }
}

const SOURCES: &str = "iter iter_mut into_iter windows chunks chunks_mut chunks_exact chunks_exact_mut";
/// Those that only iterators have.
const ADAPTORS: &str = "enumerate rev skip step_by chain filter_map flat_map take_while skip_while map_while scan by_ref peekable cycle";
/// Those that `Option`, arrays or users' types have too.
const SHARED_ADAPTORS: &str = "map zip filter take flatten copied cloned inspect";
const CONSUMERS: &str = "sum product fold try_fold reduce for_each collect unzip min_by max_by min_by_key max_by_key last \
    count any all position find find_map next nth";

fn is_among(name: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == name)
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
                    || is_among(&name, ADAPTORS)
                        && (self.is_chain(&call.receiver) || self.is_passive_root(&call.receiver))
                    || is_among(&name, SHARED_ADAPTORS) && self.is_chain(&call.receiver)
            }
            other => matches!(as_local(other).and_then(|name| self.env.get(name)), Some(Val::Iter(_))),
        }
    }

    /// Whether what stands before all the adaptors is constant, so that it may be any iterator.
    fn is_passive_root(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            syn::Expr::MethodCall(call) if is_among(&call.method.to_string(), SHARED_ADAPTORS) => {
                self.is_passive_root(&call.receiver)
            }
            other => self.is_passive(other) && self.type_of(other) != Ty::Named,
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
        if self.is_chain(whole) {
            return Some(Val::Iter(self.iterator(whole)));
        }
        let name = call.method.to_string();
        let follows_adaptor = matches!(bare(&call.receiver), syn::Expr::MethodCall(inner) if is_among(&inner.method.to_string(), SHARED_ADAPTORS));
        let is_consumer = is_among(&name, CONSUMERS)
            && (follows_adaptor || is_among(&name, "fold for_each"))
            && self.is_passive_root(&call.receiver);
        if !is_consumer && !self.is_chain(&call.receiver) {
            return None;
        }
        let is_discrete = is_among(&name, "count any all position len contains is_empty");
        if is_discrete && self.only_reads(whole, true) {
            return Some(self.opaque(whole).into());
        }
        let iter = self.iterator(&call.receiver);
        Some(self.scoped(|this| this.consume(iter, call, expected)))
    }
}
