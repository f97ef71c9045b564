//! Builds an adaptor onto an iterator.

use super::super::{Lower, Refusal, Term, Val};
use super::{Adaptor, Indexed, Iter};
use crate::ir::{Expr, Op, Ty, Var};
use crate::lower::value::{Markers, Request};
use quote::quote;

impl Lower<'_> {
    pub(super) fn counter(&mut self, name: &str, initial: Expr) -> Var {
        let var = self.state(name, Term::constant(initial, Ty::Int));
        self.vars[var].annotation = Some(syn::parse_quote!(usize));
        var
    }

    pub(super) fn flag(&mut self, name: &str) -> Var {
        self.state(name, self.code(quote!(false), Vec::new(), Ty::Bool))
    }

    pub(super) fn adapt(&mut self, inner: Iter, call: &syn::ExprMethodCall) -> Iter {
        let name = call.method.to_string();
        let arguments: Vec<&syn::Expr> = call.args.iter().collect();
        let adaptor = match (name.as_str(), &arguments[..]) {
            ("by_ref", []) => return Iter::Borrowed(Box::new(self.resumable(inner))),
            ("cycle", []) if let Iter::Indexed(indexed @ Indexed { is_mapped: false, .. }) = &inner => {
                let indexed = self.normalised(indexed.clone());
                let (len, end) = (indexed.end.clone(), self.computed(Op::CycleLen, [indexed.end.clone()]));
                let cycle =
                    indexed.sampled(end, move |at| Expr::binary(crate::ir::BinOp::Rem, at, len.clone()));
                return Iter::Indexed(Indexed { markers: Markers::NONE.into(), ..cycle });
            }
            ("fuse", []) => return self.fused(inner),
            ("rev", []) => return self.reversed(inner),
            ("copied" | "cloned", []) => Adaptor::Cloned,
            ("flatten", []) => Adaptor::Flatten,
            ("map", [function]) => Adaptor::Map(self.callable(function)),
            ("inspect", [function]) => Adaptor::Inspect(self.callable(function)),
            ("filter", [test]) => Adaptor::Filter(self.callable(test)),
            ("filter_map", [function]) => Adaptor::FilterMap(self.callable(function)),
            ("map_while", [function]) => Adaptor::MapWhile(self.callable(function)),
            ("flat_map", [function]) => {
                let function = self.callable(function);
                return self.attach(inner, Adaptor::Map(function)).with(Adaptor::Flatten);
            }
            ("take_while", [test]) => Adaptor::TakeWhile(self.callable(test), self.flag("stopped")),
            ("skip_while", [test]) => Adaptor::SkipWhile(self.callable(test), self.flag("started")),
            ("scan", [initial, function]) => {
                let initial = self.expr_term(initial, &Ty::Unknown);
                let state = self.state("state", initial);
                Adaptor::Scan(self.callable(function), state)
            }
            ("chain", [other]) => Adaptor::Chain(Box::new(self.iterator_for_later(other))),
            ("zip", [other]) => {
                let other = self.side_of_zip(other);
                let other = self.iterator(&other);
                return self.zipped(inner, other);
            }
            ("enumerate", []) => return self.enumerated(inner),
            ("skip" | "take" | "step_by", [count]) => {
                let count = self.integer(count);
                return self.thinned(inner, &name, count);
            }
            _ => {
                self.refuse(call.method.span(), Refusal::IteratorMethod(name));
                return inner;
            }
        };
        self.attach(inner, adaptor)
    }

    fn attach(&mut self, inner: Iter, adaptor: Adaptor) -> Iter {
        match (inner, adaptor) {
            (Iter::Indexed(indexed), Adaptor::Map(function)) => {
                Iter::Indexed(Indexed { is_mapped: true, ..indexed }.mapped(move |lower, item, request| {
                    let item = item(lower, Request { expected: Ty::Unknown, ..request });
                    lower.apply(&function, vec![item], &request.expected)
                }))
            }
            (Iter::Indexed(indexed), Adaptor::Cloned) => {
                Iter::Indexed(indexed.mapped(|lower, item, request| {
                    let item = item(lower, request);
                    let item = lower.term(item);
                    lower.cloned(item, true).into()
                }))
            }
            (inner, adaptor) => inner.with(adaptor),
        }
    }

    fn fused(&mut self, inner: Iter) -> Iter {
        match &inner {
            Iter::Indexed(Indexed { past_end: None, .. }) => inner,
            Iter::Adapted(_, adaptor) if matches!(**adaptor, Adaptor::Fuse(_)) => inner,
            _ => inner.with(Adaptor::Fuse(self.flag("ended"))),
        }
    }

    fn enumerated(&mut self, inner: Iter) -> Iter {
        let Iter::Indexed(indexed) = inner else {
            return inner.with(Adaptor::Enumerate(self.counter("count", Expr::Int(0))));
        };
        Iter::Indexed(self.normalised(indexed).mapped(|lower, item, request| {
            let position = Term::constant(request.position.clone(), Ty::Int);
            Val::Tuple(vec![position.into(), item(lower, Request { expected: Ty::Unknown, ..request })])
        }))
    }

    fn thinned(&mut self, inner: Iter, name: &str, count: Expr) -> Iter {
        let indexed = match inner {
            Iter::Indexed(indexed) if name == "take" => return Iter::Indexed(self.taken(indexed, count)),
            Iter::Indexed(indexed) if !indexed.is_mapped => self.normalised(indexed),
            inner => {
                let adaptor = match name {
                    "skip" => Adaptor::Skip(self.counter("to_skip", count)),
                    "take" => Adaptor::Take(self.counter("to_take", count)),
                    _ => Adaptor::StepBy(self.computed(Op::Step, [count]), self.counter("gap", Expr::Int(0))),
                };
                return inner.with(adaptor);
            }
        };
        let operands = [indexed.end.clone(), count.clone()];
        let markers = indexed.markers.clone();
        let (markers, thinned) = if name == "skip" {
            let len = self.computed(Op::SaturatingSub, operands);
            (markers.after_skip().into(), indexed.sampled(len, move |at| at.plus(count.clone())))
        } else {
            let len = self.computed(Op::StepCount, operands);
            (markers.after_step_by().into(), indexed.sampled(len, move |at| at.times(count.clone())))
        };
        Iter::Indexed(Indexed { markers, is_in_place: thinned.is_in_place && name == "skip", ..thinned })
    }

    fn zipped(&mut self, left: Iter, right: Iter) -> Iter {
        match (left, right) {
            (Iter::Indexed(left), Iter::Indexed(right)) => Iter::Indexed(self.paired(left, right)),
            (left, right) => {
                let left = self.kept(left, false);
                left.with(Adaptor::Zip(Box::new(self.resumable(right))))
            }
        }
    }

    pub(super) fn reversed(&mut self, iter: Iter) -> Iter {
        match iter {
            Iter::Indexed(indexed) => {
                let indexed = if indexed.cursor.is_some() { self.normalised(indexed) } else { indexed };
                let markers = indexed.markers.len_only().into();
                Iter::Indexed(Indexed { reversed: !indexed.reversed, markers, is_in_place: false, ..indexed })
            }
            Iter::Native { iterator, item, .. } => Iter::Native {
                iterator: Expr::effect(quote!(__0.rev()), vec![iterator], self.span),
                item,
                holder: None,
            },
            Iter::Adapted(inner, adaptor) if let Adaptor::Chain(other) = (*adaptor).clone() => {
                self.reversed(*other).with(Adaptor::Chain(Box::new(self.reversed(*inner))))
            }
            Iter::Adapted(inner, adaptor)
                if matches!(
                    *adaptor,
                    Adaptor::Map(_)
                        | Adaptor::Inspect(_)
                        | Adaptor::Cloned
                        | Adaptor::Fuse(_)
                        | Adaptor::Filter(_)
                        | Adaptor::FilterMap(_)
                ) =>
            {
                self.reversed(*inner).with(*adaptor)
            }
            other => {
                self.refuse(self.span, Refusal::Reversed);
                other
            }
        }
    }

    /// An iterator that goes on where its last consumer stopped.
    pub(in super::super) fn resumable(&mut self, iter: Iter) -> Iter {
        self.kept(iter, true)
    }

    /// An iterator that is consumed later. Whatever it starts from is evaluated now.
    pub(in super::super) fn kept(&mut self, iter: Iter, resumable: bool) -> Iter {
        match iter {
            Iter::Indexed(indexed) if resumable && indexed.cursor.is_none() => {
                let indexed = self.normalised(indexed);
                Iter::Indexed(Indexed { cursor: Some(self.counter("cursor", Expr::Int(0))), ..indexed })
            }
            Iter::Native { iterator, item, holder: None } => {
                let held = self.code(quote!(IntoIterator::into_iter(__0)), vec![iterator], Ty::Discrete);
                let holder = self.state("items", held);
                Iter::Native { iterator: holder.into(), item, holder: Some(holder) }
            }
            Iter::Adapted(inner, adaptor) => {
                let (mut inner, mut adaptor) = (self.kept(*inner, resumable), *adaptor);
                match adaptor {
                    Adaptor::Flatten if resumable => self.refuse(self.span, Refusal::PausedFlatten),
                    Adaptor::Chain(other) => {
                        // A chain never goes back to its first part, though that may have more to give.
                        if resumable {
                            inner = self.fused(inner);
                        }
                        adaptor = Adaptor::Chain(Box::new(self.kept(*other, resumable)));
                    }
                    _ => {}
                }
                inner.with(adaptor)
            }
            Iter::Indexed(_) | Iter::Native { .. } | Iter::Pulled(..) | Iter::Borrowed(_) => iter,
        }
    }
}
