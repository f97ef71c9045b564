//! Lends one pullback several ranges of the same adjoint, as when a model's weights are cut from one vector.

use super::Reverse;
use super::adjoints::AdjointPlace;
use crate::ir::{Block, Code, Expr, Kind, Op, Place, Step, Var};
use quote::quote;

impl Reverse<'_> {
    /// A `&mut` for each place, if all are ranges of one sequence.
    pub(super) fn lend_ranges(
        &mut self,
        d_places: &[&AdjointPlace],
        before: &mut Block,
        after: &mut Block,
    ) -> Option<Vec<Var>> {
        let (first, mut bounds) = (&d_places.first()?.place, Vec::new());
        let prefix = first.path.split_last()?.1;
        for AdjointPlace { place, .. } in d_places {
            let Some((Step::Range(start, end), own)) = place.path.split_last() else { return None };
            if place.as_var().is_some() || place.root != first.root || own != prefix {
                return None;
            }
            bounds.extend([start.clone(), end.clone()]);
        }
        let whole = match prefix {
            [] => self.adjoint_place(first.root_var()?).place,
            _ => Place { root: first.root.clone(), path: prefix.to_vec() },
        };
        // One buffer serves every run of this call. It stays empty unless the ranges overlap.
        let (scratch, span) = (self.support("d_overlap", true), self.span);
        let empty = Expr::op(Op::NewPooled, []);
        self.backward_start.push(self.at(Kind::define(scratch, empty)));

        let (starts, ends) =
            [2, 3].map(|first| (0..d_places.len()).map(move |at| Code::hole(first + 2 * at))).into();
        let ranges = quote!([#(#starts..#ends),*]);
        let holes: Vec<Expr> =
            [Expr::borrow(true, whole), Expr::borrow(true, scratch)].into_iter().chain(bounds).collect();
        let bindings: Vec<Var> = d_places.iter().map(|_| self.support("d_range", false)).collect();
        let names = (0..bindings.len()).map(Code::hole);
        let pattern = Code {
            text: quote!([#(#names),*]),
            holes: bindings.iter().map(|&var| var.into()).collect(),
            writes: Vec::new(),
            pure: true,
            span,
        };
        let value = Expr::effect(quote!(rt::lend_ranges(__0, __1, #ranges)), holes.clone(), span);
        before.push(self.at(Kind::Bind { pattern, bindings: bindings.clone(), value, otherwise: None }));
        after.push(self.at(Kind::Do(Expr::effect(
            quote!(rt::return_ranges(__0, __1, #ranges)),
            holes,
            span,
        ))));
        Some(bindings)
    }
}
