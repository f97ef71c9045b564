//! `take` and `zip` by position, with the surplus items that std makes and throws away.
//!
//! Going backwards, both first make all that they cut off. Going forwards, a `zip` may make an item of its left side
//! before it finds that the right has ended. Where nothing could tell, no code is emitted, and the loop stays plain.

use super::super::{Lower, Val};
use super::Indexed;
use crate::analysis::effects;
use crate::ir::{BinOp, Expr, Op, Ty};
use crate::lower::value::{Overrun, Pace, PastEnd, Request};
use std::rc::Rc;

impl Lower<'_> {
    pub(super) fn taken(&mut self, inner: Indexed, count: Expr) -> Indexed {
        let inner = self.normalised(inner);
        let len = self.computed(Op::Shorter, [inner.end.clone(), count.clone()]);
        let past_end = inner.past_end.clone().map(|past_end| -> Rc<PastEnd> {
            let len = len.clone();
            Rc::new(move |lower, overrun| {
                let asks = Expr::binary(BinOp::Lt, len.clone().plus(overrun.earlier.clone()), count.clone());
                lower.if_observable(asks, |lower| {
                    past_end(lower, Overrun { pace: Pace::Stepwise, ..overrun })
                });
            })
        });
        let taken =
            Indexed { end: len.clone(), markers: inner.markers.len_only().into(), past_end, ..inner.clone() };
        taken.mapped(move |lower, item, request| {
            if request.backwards {
                lower.cut_off(&[&inner], &len, is_last(&request, &len), &request.expected);
            }
            item(lower, request)
        })
    }

    pub(super) fn paired(&mut self, left: Indexed, right: Indexed) -> Indexed {
        let (left, right) = (self.normalised(left), self.normalised(right));
        let len = self.computed(Op::Shorter, [left.end.clone(), right.end.clone()]);
        let (markers, is_mapped) =
            (Rc::new(left.markers.and(&right.markers)), left.is_mapped || right.is_mapped);
        let (is_random, is_in_place) = (markers.random_access.is_some(), left.is_in_place);
        let past_end = (is_mapped && !is_random).then(|| -> Rc<PastEnd> {
            let (left, right, len) = (left.clone(), right.clone(), len.clone());
            Rc::new(move |lower, overrun| lower.past_end_of_zip(&left, &right, &len, overrun))
        });
        let pairs = Indexed::new(len.clone(), move |lower, request| {
            if request.backwards {
                lower.cut_off(&[&left, &right], &len, is_last(&request, &len), &Ty::Unknown);
            }
            // An item that is had by random access has no direction.
            let request =
                Request { expected: Ty::Unknown, backwards: request.backwards && !is_random, ..request };
            Val::Tuple(lower.operands(2, |lower, at| ([&left, &right][at].item)(lower, request.clone())))
        });
        Indexed { markers, is_mapped, is_in_place, past_end, ..pairs }
    }

    fn past_end_of_zip(&mut self, left: &Indexed, right: &Indexed, len: &Expr, overrun: Overrun) {
        let position = len.clone().plus(overrun.earlier.clone());
        if overrun.backwards {
            self.cut_off(&[left, right], len, Expr::binary(BinOp::Eq, position, Expr::Int(0)), &Ty::Unknown);
            for past_end in [left, right].into_iter().flat_map(|side| &side.past_end) {
                past_end(self, Overrun { pace: Pace::Stepwise, ..overrun.clone() });
            }
            return;
        }
        let markers = left.markers.and(&right.markers);
        let is_counted = markers.indexable.is_some() || markers.trusted_len.is_some();
        let unless = overrun.pace.folds(len).filter(|_| is_counted);
        if unless.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let case = |op| {
            let conditions = unless.iter().flatten().map(|folds| Expr::Not(Box::new(folds.clone())));
            conditions.fold(Expr::binary(op, position.clone(), left.end.clone()), |a, b| {
                Expr::binary(BinOp::And, a, b)
            })
        };
        let overrun_side = |this: &mut Self, side: &Indexed| {
            if let Some(past_end) = &side.past_end {
                let earlier = this.computed(Op::SaturatingSub, [position.clone(), side.end.clone()]);
                past_end(this, Overrun { earlier, backwards: false, pace: Pace::Stepwise });
            }
        };
        self.if_observable(case(BinOp::Lt), |this| {
            if left.is_mapped {
                let position = this.settled_integer(position.clone());
                let item = (left.item)(this, Request { position, backwards: false, expected: Ty::Unknown });
                this.discard(item);
            }
            overrun_side(this, right);
        });
        self.if_observable(case(BinOp::Ge), |this| overrun_side(this, left));
    }

    /// If `condition` holds, makes the items of each side from its end down to `len`.
    fn cut_off(&mut self, sides: &[&Indexed], len: &Expr, condition: Expr, expected: &Ty) {
        self.if_observable(condition, |this| {
            for &side in sides.iter().filter(|side| side.is_mapped) {
                let rest = Indexed { start: len.clone(), reversed: true, ..side.clone() };
                this.counted_loop(&rest, expected, &mut |this, item| this.discard(item));
            }
        });
    }

    /// `if condition { then }`, or nothing if that has no effect.
    pub(super) fn if_observable(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        let (body, ()) = self.nested(then);
        if effects::has_effect(&self.vars, &body) {
            self.when(condition, |this| this.block.extend(body));
        }
    }
}

fn is_last(request: &Request, len: &Expr) -> Expr {
    Expr::binary(BinOp::Eq, request.position.clone().plus(Expr::Int(1)), len.clone())
}
