//! Iterators whose items can be had from their positions.

use super::super::{Lower, Val};
use crate::ir::{Expr, Op};
use crate::lower::value::{Indexed, Item, Request};
use std::rc::Rc;

impl Indexed {
    pub fn new(len: Expr, item: impl Fn(&mut Lower<'_>, Request) -> Val + 'static) -> Indexed {
        Indexed {
            start: Expr::Int(0),
            end: len,
            reversed: false,
            is_raw: false,
            item: Rc::new(item),
            has_effects: false,
            hides_effects: false,
            is_mapped: false,
            cursor: None,
        }
    }

    /// An iterator of length `len`, whose position `k` is `position(k)` here.
    pub fn sampled(self, len: Expr, position: impl Fn(Expr) -> Expr + 'static) -> Indexed {
        let item = self.item;
        let sampled = Indexed::new(len, move |lower, request| {
            item(lower, Request { position: position(request.position.clone()), ..request })
        });
        Indexed {
            has_effects: self.has_effects,
            hides_effects: self.hides_effects,
            is_mapped: self.is_mapped,
            ..sampled
        }
    }

    /// The same positions, with other items.
    pub fn mapped(self, map: impl Fn(&mut Lower<'_>, &Item, Request) -> Val + 'static) -> Indexed {
        let item = self.item.clone();
        Indexed { item: Rc::new(move |lower, request| map(lower, &*item, request)), ..self }
    }
}

impl Lower<'_> {
    pub(super) fn computed(&mut self, op: Op, operands: impl Into<Vec<Expr>>) -> Expr {
        self.settled_integer(Expr::op(op, operands))
    }

    /// What is left of an iterator, upward from position 0 in `usize`.
    pub(super) fn normalised(&mut self, mut indexed: Indexed) -> Indexed {
        if let Some(cursor) = indexed.cursor.take() {
            let start = self.settled_integer(cursor.into());
            let len = indexed.end.clone().minus(start.clone());
            return indexed.sampled(len, move |position| start.clone().plus(position));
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
            indexed = Indexed {
                reversed,
                has_effects: indexed.has_effects,
                hides_effects: indexed.hides_effects,
                is_mapped: indexed.is_mapped,
                ..counted
            };
        }
        if !indexed.reversed {
            return indexed;
        }
        let len = indexed.end.clone();
        Indexed { reversed: false, ..indexed }.mapped(move |lower, item, request| {
            let position = len.clone().minus(Expr::Int(1)).minus(request.position);
            item(lower, Request { position, backwards: !request.backwards, expected: request.expected })
        })
    }
}
