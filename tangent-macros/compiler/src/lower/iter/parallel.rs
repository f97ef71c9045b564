//! rayon's iterators. They lower to the loops of their sequential twins, marked as parallel.

use super::super::checkpoint::own_loops;
use super::super::{Lower, Refusal, Val};
use super::{Indexed, Iter, is_among};
use crate::ir::{Mark, Ty};
use crate::syntax::bare;
use crate::syntax::effects::PARALLEL_SOURCES;
use proc_macro2::Ident;

/// Those that mean what std's do, and two that only tune the scheduler.
const ADAPTORS: &str = "map zip enumerate copied cloned filter filter_map inspect rev skip take step_by chain \
    with_min_len with_max_len";
const CONSUMERS: &str = "sum product collect unzip for_each count any all";

fn is_parallel(expr: &syn::Expr) -> bool {
    let syn::Expr::MethodCall(call) = bare(expr) else { return false };
    let name = call.method.to_string();
    is_among(&name, PARALLEL_SOURCES) || is_among(&name, ADAPTORS) && is_parallel(&call.receiver)
}

impl Lower<'_> {
    /// A method call that makes, adapts or consumes a parallel iterator.
    pub(super) fn parallel_call(
        &mut self,
        whole: &syn::Expr,
        call: &syn::ExprMethodCall,
        expected: &Ty,
    ) -> Option<Val> {
        if let Some(iter) = self.parallel_iterator(whole) {
            return Some(Val::Iter(iter));
        }
        if !is_parallel(&call.receiver) {
            return None;
        }
        let name = call.method.to_string();
        if self.is_passive(whole) || is_among(&name, "count any all") && self.only_reads(whole, true) {
            return Some(self.opaque(whole).into());
        }
        if !is_among(&name, CONSUMERS) {
            return Some(self.refused(call.method.span(), Refusal::ParallelMethod(name)).into());
        }
        let iter = match self.iterator(&call.receiver) {
            // A chunk must know where in the result its items go.
            Iter::Indexed(indexed) if is_among(&name, "collect unzip") => {
                Iter::Indexed(self.normalised(indexed))
            }
            other => other,
        };
        let (mut block, value) = self.nested(|this| this.scoped(|this| this.consume(iter, call, expected)));
        let mut loops = Vec::new();
        own_loops(&block, self.span, &mut loops);
        self.vars
            .marks
            .extend(loops.iter().filter_map(|looping| looping.label()).map(|it| (it, Mark::Parallel)));
        self.block.append(&mut block);
        Some(value)
    }

    /// Even a constant one is followed, since no `for` loop could drive it.
    pub(super) fn parallel_iterator(&mut self, expr: &syn::Expr) -> Option<Iter> {
        let syn::Expr::MethodCall(call) = bare(expr) else { return None };
        if !is_parallel(expr) {
            return None;
        }
        let (name, mut call) = (call.method.to_string(), call.clone());
        if is_among(&name, PARALLEL_SOURCES) {
            call.method = Ident::new(&name.replacen("par_", "", 1), call.method.span());
            return Some(self.sequence_source(&call));
        }
        let inner = self.iterator(&call.receiver);
        if name.starts_with("with_") {
            return Some(inner);
        }
        if let ("zip", Some(other)) = (name.as_str(), call.args.first_mut())
            && let syn::Expr::Reference(syn::ExprReference { mutability: None, expr: sequence, .. }) =
                bare(other)
        {
            *other = syn::parse_quote_spanned!(self.span=> (#sequence).par_iter());
        }
        Some(match self.adapt(inner, &call) {
            // rayon cuts both sides of a `zip` to length first.
            Iter::Indexed(indexed) => Iter::Indexed(Indexed { past_end: None, ..indexed }),
            other => other,
        })
    }
}
