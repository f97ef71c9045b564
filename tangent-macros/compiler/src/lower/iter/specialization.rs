//! The unstable marker traits by which std picks an iterator's code, and the items that it then leaves unmade.
//!
//! They never change which items arrive. But `zip` and `take` do not ask an iterator whose length they trust for an item
//! past its end, and asking would run closures. `tests/language/exact_order` compares all this with std.

use super::super::Lower;
use super::{Adaptor, Iter};
use crate::ir::{BinOp, Expr, Op, Ty};
use crate::lower::value::{Conditions, Markers, Pace};
use quote::quote;

fn both(left: &Conditions, right: &Conditions) -> Conditions {
    Some([left.clone()?, right.clone()?].concat())
}

fn is_in_place(iter: &Iter) -> bool {
    match iter {
        Iter::Indexed(indexed) => indexed.is_in_place,
        Iter::Adapted(inner, adaptor) => {
            !matches!(**adaptor, Adaptor::StepBy(..) | Adaptor::Chain(_) | Adaptor::Flatten)
                && is_in_place(inner)
        }
        Iter::Native { .. } | Iter::Pulled(..) | Iter::Borrowed(_) => false,
    }
}

impl Markers {
    pub const NONE: Markers = Markers { random_access: None, indexable: None, trusted_len: None };
    /// Those of a slice's iterators, and of `a..b`.
    pub const ALL: Markers = Markers {
        random_access: Some(Vec::new()),
        indexable: Some(Vec::new()),
        trusted_len: Some(Vec::new()),
    };

    /// Those of `into_iter` on a `Vec` or an array.
    pub fn of_owned(is_copy: bool) -> Markers {
        Markers { random_access: None, indexable: is_copy.then(Vec::new), trusted_len: Some(Vec::new()) }
    }

    /// What `rev`, `take` and `chain` keep.
    pub fn len_only(&self) -> Markers {
        Markers { trusted_len: self.trusted_len.clone(), ..Markers::NONE }
    }

    pub fn after_skip(&self) -> Markers {
        Markers { trusted_len: self.random_access.clone(), ..self.clone() }
    }

    pub fn after_step_by(&self) -> Markers {
        self.after_skip().len_only()
    }

    pub fn and(&self, other: &Markers) -> Markers {
        Markers {
            random_access: both(&self.random_access, &other.random_access),
            indexable: both(&self.indexable, &other.indexable),
            trusted_len: both(&self.trusted_len, &other.trusted_len),
        }
    }
}

impl Pace {
    pub const FOLDS: Pace = Pace::FoldsAfter(Expr::Int(0));

    /// When the end of `len` items is met inside `fold`.
    pub fn folds(&self, len: &Expr) -> Conditions {
        match self {
            Pace::Stepwise => None,
            Pace::FoldsAfter(Expr::Int(0)) => Some(Vec::new()),
            Pace::FoldsAfter(steps) => Some(vec![Expr::binary(BinOp::Le, steps.clone(), len.clone())]),
        }
    }
}

impl Lower<'_> {
    pub(super) fn markers(&self, iter: &Iter) -> Markers {
        match iter {
            Iter::Indexed(indexed) => Markers::clone(&indexed.markers),
            Iter::Native { holder: Some(holder), .. } => {
                let has = |marker| {
                    let text = quote!(rt::markers!(__0).#marker);
                    Some(vec![Expr::pure(text, vec![Expr::borrow(false, *holder)], self.span)])
                };
                Markers {
                    random_access: has(quote!(random_access)),
                    indexable: has(quote!(indexable)),
                    trusted_len: has(quote!(trusted_len)),
                }
            }
            Iter::Native { .. } | Iter::Pulled(..) | Iter::Borrowed(_) => Markers::NONE,
            Iter::Adapted(inner, adaptor) => match (self.markers(inner), &**adaptor) {
                (inner, Adaptor::Map(_) | Adaptor::Cloned | Adaptor::Enumerate(_) | Adaptor::Fuse(_)) => {
                    inner
                }
                (inner, Adaptor::Skip(_)) => inner.after_skip(),
                (inner, Adaptor::StepBy(..)) => inner.after_step_by(),
                (inner, Adaptor::Take(_)) => inner.len_only(),
                (inner, Adaptor::Zip(other)) => inner.and(&self.markers(other)),
                (inner, Adaptor::Chain(other)) => inner.and(&self.markers(other)).len_only(),
                _ => Markers::NONE,
            },
        }
    }

    /// How `collect` asks for items of this type, and what it asks. An item is taken to fit the buffer of the `Vec` that
    /// it came from unless it is plainly larger.
    pub(super) fn collected(&mut self, iter: &Iter, item: &Ty) -> (Pace, Iter) {
        if !is_in_place(iter) || matches!(item, Ty::Tuple(_) | Ty::Seq(..)) {
            return (self.pace_of_extend(iter), iter.clone());
        }
        let indexable = self.markers(iter).indexable;
        if indexable.is_none() || matches!(iter, Iter::Indexed(indexed) if indexed.past_end.is_none()) {
            return (Pace::Stepwise, iter.clone());
        }
        let len = self.items_left(iter);
        (Pace::Stepwise, self.limited(iter, len, [indexable]))
    }

    pub(in super::super) fn pace_of_extend(&self, iter: &Iter) -> Pace {
        if self.markers(iter).trusted_len.is_some() { Pace::FOLDS } else { Pace::Stepwise }
    }

    /// The number of items left in an iterator that has any of the markers.
    fn items_left(&mut self, iter: &Iter) -> Expr {
        let (inner, adaptor) = match iter {
            Iter::Indexed(indexed) => return self.normalised(indexed.clone()).end,
            Iter::Native { holder: Some(holder), .. } => {
                return self.computed(Op::SizeHint, [Expr::borrow(false, *holder)]);
            }
            Iter::Native { .. } | Iter::Pulled(..) | Iter::Borrowed(_) => return self.endless(),
            Iter::Adapted(inner, adaptor) => (self.items_left(inner), &**adaptor),
        };
        match adaptor {
            Adaptor::Skip(count) => self.computed(Op::SaturatingSub, [inner, (*count).into()]),
            Adaptor::Take(count) => self.computed(Op::Shorter, [inner, (*count).into()]),
            Adaptor::StepBy(step, gap) => {
                let rest = self.computed(Op::SaturatingSub, [inner, (*gap).into()]);
                self.computed(Op::StepCount, [rest, step.clone()])
            }
            Adaptor::Zip(other) => {
                let other = self.items_left(other);
                self.computed(Op::Shorter, [inner, other])
            }
            Adaptor::Chain(other) => {
                let other = self.items_left(other);
                self.computed(Op::SaturatingAdd, [inner, other])
            }
            _ => inner,
        }
    }

    /// The left side of a `zip`, cut to the common length wherever std goes by that.
    pub(super) fn left_of_zip(&mut self, left: &Iter, right: &Iter, pace: &Pace) -> Iter {
        let Markers { random_access, indexable, trusted_len } = self.markers(left).and(&self.markers(right));
        let may_fold = matches!(pace, Pace::FoldsAfter(_)) && (indexable.is_some() || trusted_len.is_some());
        if random_access.is_none() && !may_fold {
            return left.clone();
        }
        let lengths = [self.items_left(left), self.items_left(right)];
        let len = self.computed(Op::Shorter, lengths);
        let folds = pace.folds(&len);
        self.limited(left, len, [random_access, both(&indexable, &folds), both(&trusted_len, &folds)])
    }

    /// What `take` draws from. Where std goes by the length, an empty `skip` makes none of the items that it skips.
    pub(super) fn inside_take(&mut self, inner: &Iter, pace: &Pace) -> Iter {
        let random_access = self.markers(inner).random_access;
        if random_access.is_none() || !matches!(pace, Pace::FoldsAfter(_)) {
            return inner.clone();
        }
        let len = self.items_left(inner);
        let case = both(&random_access, &pace.folds(&len));
        self.limited(inner, len, [case])
    }

    /// An iterator that in any of the `cases` is not asked for more than `len` items.
    fn limited<const N: usize>(&mut self, iter: &Iter, len: Expr, cases: [Conditions; N]) -> Iter {
        let joined = |op| move |left, right| Expr::binary(op, left, right);
        let cases = cases.into_iter().flatten().map(|case| case.into_iter().reduce(joined(BinOp::And)));
        let limit = match cases
            .collect::<Option<Vec<Expr>>>()
            .and_then(|it| it.into_iter().reduce(joined(BinOp::Or)))
        {
            Some(holds) => self.computed(Op::Limit, [holds, len]),
            None => len,
        };
        self.with_limit(iter.clone(), limit)
    }

    /// `iter.by_ref().take(limit)`, where possible without a counter, which the tape would have to follow.
    fn with_limit(&mut self, iter: Iter, limit: Expr) -> Iter {
        match iter {
            Iter::Indexed(indexed) if indexed.cursor.is_none() => Iter::Indexed(self.taken(indexed, limit)),
            Iter::Native { holder: Some(holder), item, .. } => {
                let holes = vec![Expr::borrow(true, holder), limit];
                Iter::Native {
                    iterator: Expr::effect(quote!(Iterator::take(__0, __1)), holes, self.span),
                    item,
                    holder: None,
                }
            }
            Iter::Adapted(inner, adaptor)
                if matches!(*adaptor, Adaptor::Map(_) | Adaptor::Cloned | Adaptor::Enumerate(_)) =>
            {
                self.with_limit(*inner, limit).with(*adaptor)
            }
            other => Iter::Borrowed(Box::new(other)).with(Adaptor::Take(self.counter("to_take", limit))),
        }
    }
}
