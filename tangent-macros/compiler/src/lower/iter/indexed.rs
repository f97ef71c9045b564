//! Iterators whose items can be had from their positions.

use super::super::{Lower, Val};
use crate::ir::{BinOp, Expr, Kind, Op};
use crate::lower::value::{Adaptor, Indexed, Item, Iter, Markers, Overrun, PastEnd, Request};
use std::rc::Rc;

impl Indexed {
    pub fn new(len: Expr, item: impl Fn(&mut Lower<'_>, Request) -> Val + 'static) -> Indexed {
        Indexed {
            start: Expr::Int(0),
            end: len,
            reversed: false,
            is_raw: false,
            item: Rc::new(item),
            past_end: None,
            markers: Markers::ALL.into(),
            is_in_place: false,
            is_mapped: false,
            cursor: None,
        }
    }

    /// An iterator of length `len`, whose position `k` is `position(k)` here.
    pub fn sampled(self, len: Expr, position: impl Fn(Expr) -> Expr + 'static) -> Indexed {
        let sampled = self.mapped(move |lower, item, request| {
            item(lower, Request { position: position(request.position.clone()), ..request })
        });
        Indexed { end: len, ..sampled }
    }

    fn overrun_by(self, change: impl Fn(&mut Lower<'_>, Overrun) -> Overrun + 'static) -> Indexed {
        let past_end = self.past_end.map(|past_end| -> Rc<PastEnd> {
            Rc::new(move |lower, overrun| {
                let overrun = change(lower, overrun);
                past_end(lower, overrun);
            })
        });
        Indexed { past_end, ..self }
    }

    /// Whether nothing shows that an item was never made.
    pub fn may_skip(&self) -> bool {
        !self.is_mapped && self.past_end.is_none()
    }

    /// The same positions, with other items.
    pub fn mapped(self, map: impl Fn(&mut Lower<'_>, &Item, Request) -> Val + 'static) -> Indexed {
        let item = self.item.clone();
        Indexed { item: Rc::new(move |lower, request| map(lower, &*item, request)), ..self }
    }
}

impl Iter {
    /// See [`Indexed::may_skip`].
    pub fn may_skip(&self) -> bool {
        match self {
            Iter::Indexed(indexed) => indexed.may_skip(),
            Iter::Borrowed(inner) => inner.may_skip(),
            Iter::Adapted(first, adaptor) => {
                matches!(&**adaptor, Adaptor::Chain(second) if first.may_skip() && second.may_skip())
            }
            Iter::Native { .. } | Iter::Pulled(..) => false,
        }
    }
}

impl Lower<'_> {
    /// Passes over items of a resumable iterator that may skip. Gives the number of those that it lacks.
    pub(super) fn advance(&mut self, iter: &Iter, count: Expr) -> Expr {
        match iter {
            Iter::Indexed(Indexed { cursor: Some(cursor), end, .. }) => {
                let left = self.computed(Op::SaturatingSub, [end.clone(), (*cursor).into()]);
                let passed = self.computed(Op::Shorter, [left, count.clone()]);
                self.emit(Kind::Update((*cursor).into(), BinOp::Add, passed.clone()));
                count.minus(passed)
            }
            Iter::Borrowed(inner) => self.advance(inner, count),
            Iter::Adapted(first, adaptor) if let Adaptor::Chain(second) = &**adaptor => {
                let lacking = self.advance(first, count);
                self.advance(second, lacking)
            }
            _ => unreachable!("only iterators with cursors may skip"),
        }
    }

    pub(super) fn computed(&mut self, op: Op, operands: impl Into<Vec<Expr>>) -> Expr {
        self.settled_integer(Expr::op(op, operands))
    }

    /// What is left of an iterator, upward from position 0 in `usize`.
    pub(super) fn normalised(&mut self, mut indexed: Indexed) -> Indexed {
        if let Some(cursor) = indexed.cursor.take() {
            let start = self.settled_integer(cursor.into());
            // The cursor counts on past the end, if anything happens there.
            let ends = [indexed.end.clone(), start.clone()];
            let len = match indexed.past_end {
                Some(_) => self.computed(Op::SaturatingSub, ends.clone()),
                None => indexed.end.clone().minus(start.clone()),
            };
            let rest = indexed.sampled(len, move |position| start.clone().plus(position));
            return rest.overrun_by(move |lower, overrun| {
                let past = lower.computed(Op::SaturatingSub, [ends[1].clone(), ends[0].clone()]);
                Overrun { earlier: past.plus(overrun.earlier), ..overrun }
            });
        }
        if indexed.is_raw {
            let (start, reversed) = (indexed.start.clone(), indexed.reversed);
            let len = self.computed(Op::RangeLen, [start.clone(), indexed.end.clone()]);
            let (start, item) =
                (self.computed(Op::RangeStart, [start, indexed.end.clone()]), indexed.item.clone());
            let counted = Indexed::new(len, move |lower, request| {
                let position = lower.computed(Op::RangeAt, [start.clone(), request.position.clone()]);
                item(lower, Request { position, ..request })
            });
            indexed = Indexed { reversed, markers: indexed.markers, is_mapped: indexed.is_mapped, ..counted };
        }
        if !indexed.reversed {
            return indexed;
        }
        let len = indexed.end.clone();
        let indexed = indexed.overrun_by(|_, overrun| Overrun { backwards: !overrun.backwards, ..overrun });
        Indexed { reversed: false, ..indexed }.mapped(move |lower, item, request| {
            let position = len.clone().minus(Expr::Int(1)).minus(request.position);
            item(lower, Request { position, backwards: !request.backwards, expected: request.expected })
        })
    }
}
