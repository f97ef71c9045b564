//! What an iterator starts from: a range, a sequence, or a constant iterator of any kind.

use super::super::value::whole;
use super::super::{Lower, Term, Val};
use super::{ADAPTORS, Indexed, Iter, SHARED_ADAPTORS, SOURCES, is_among};
use crate::ir::{Expr, Op, Place, SeqKind, Step, Ty};
use crate::lower::value::Markers;
use crate::syntax::bare;
use quote::{ToTokens, quote};
use std::rc::Rc;

/// The adaptors that keep a constant iterator [`Indexed`], which is worth it: its items need no tape.
const POSITIONAL: &str = "enumerate rev skip take step_by zip copied cloned";

/// Whether a chain has a `skip` after a `map`.
fn skips_mapped_items(chain: &syn::Expr, is_skipped: bool) -> bool {
    matches!(bare(chain), syn::Expr::MethodCall(call) if is_skipped && call.method == "map"
        || skips_mapped_items(&call.receiver, is_skipped || call.method == "skip"))
}

impl Lower<'_> {
    /// `expr.into_iter()`.
    pub(in super::super) fn iterator(&mut self, expr: &syn::Expr) -> Iter {
        let value = self.at(expr, |this| Val::Iter(this.source(expr)));
        self.iterator_over(value)
    }

    fn source(&mut self, expr: &syn::Expr) -> Iter {
        if let Some(iter) = self.parallel_iterator(expr).or_else(|| self.library_source(expr)) {
            return iter;
        }
        let is_lent = super::lends_mutably(expr)
            && self.receiver_kind(expr).is_some_and(|it| !matches!(it, super::Receiver::Iterator(..)));
        if let Some(spelled) = self.spelled(expr).filter(|it| it.gives_items() && !self.is_native(expr)) {
            let items = self.spell_call(expr, spelled, &Ty::Unknown);
            return self.iterator_over(items);
        }
        if (is_lent || !self.is_passive(expr))
            && let Some(items) = self.spelled_items(expr)
        {
            return self.iterator_over(items);
        }
        if self.is_passive(expr)
            && (!self.is_positional(expr) || self.spelled(expr).is_some_and(|it| it.gives_items()))
        {
            let item = self.type_of(expr).element();
            let item = if self.type_of(expr).is_ref() { Ty::Unknown } else { item };
            return Iter::Native { iterator: self.opaque(expr).expr, item, holder: None };
        }
        match bare(expr) {
            syn::Expr::Range(range) if range.start.is_some() => Iter::Indexed(self.counting(range)),
            syn::Expr::MethodCall(call) if is_among(&call.method.to_string(), SOURCES) => {
                self.sequence_source(call)
            }
            syn::Expr::MethodCall(call)
                if is_among(&call.method.to_string(), ADAPTORS)
                    || is_among(&call.method.to_string(), SHARED_ADAPTORS)
                        && (self.is_chain(expr)
                            || self.may_be_iterator(expr) && self.type_of(&call.receiver) == Ty::Unknown) =>
            {
                // Only a constant iterator that is in a variable can be asked for its length.
                let inner = match call.method == "take" && skips_mapped_items(&call.receiver, false) {
                    true => self.started(&call.receiver),
                    false if call.method == "zip" => {
                        let side = self.side_of_zip(&call.receiver);
                        self.iterator_beside(&side, &call.args)
                    }
                    false => self.iterator_beside(&call.receiver, &call.args),
                };
                self.adapt(inner, call)
            }
            _ => {
                let value = self.lent(expr, &Ty::Unknown);
                self.iterator_over(value)
            }
        }
    }

    /// Whether a constant expression is best followed, and can be.
    pub(super) fn is_positional(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            syn::Expr::Range(range) => {
                [&range.start, &range.end].into_iter().flatten().all(|end| self.type_of(end) != Ty::Discrete)
            }
            syn::Expr::Reference(reference) if reference.mutability.is_some() => {
                // A plain variable is more likely an iterator than a sequence.
                self.type_of(expr).is_seq() || super::as_local(&reference.expr).is_none()
            }
            syn::Expr::MethodCall(call) => match call.method.to_string().as_str() {
                "iter" => self.type_of(&call.receiver).is_seq(),
                "into_iter" => self.is_positional(&call.receiver),
                name if is_among(name, SOURCES) || crate::lower::views::gives_views(call) => true,
                name => {
                    is_among(name, POSITIONAL)
                        && (self.is_positional(&call.receiver)
                            || name == "zip" && call.args.iter().any(|other| self.is_positional(other)))
                }
            },
            _ => self.type_of(expr).is_ref() && self.type_of(expr).is_seq(),
        }
    }

    fn counting(&mut self, range: &syn::ExprRange) -> Indexed {
        let start = range.start.as_ref().map_or(Expr::Int(0), |start| self.integer(start));
        let is_half_open = range.end.is_some() && matches!(range.limits, syn::RangeLimits::HalfOpen(_));
        let markers = Rc::new(if is_half_open { Markers::ALL } else { Markers::ALL.len_only() });
        let counted = |start: Expr, len| {
            let counted = Indexed::new(len, move |lower, request| {
                Term::constant(lower.computed(Op::RangeAt, [start.clone(), request.position]), Ty::Int).into()
            });
            Indexed { markers: markers.clone(), ..counted }
        };
        let Some(written) = &range.end else {
            // Only its uses say what type the start has.
            let start = self.variable(Term::constant(start, Ty::Int));
            return counted(start.into(), self.endless());
        };
        let mut end = self.integer(written);
        if matches!(range.limits, syn::RangeLimits::Closed(_)) {
            let is_largest = |value: i64| (value + 1).count_ones() == 1 && value > 100;
            if end.as_int().is_some_and(is_largest) || written.to_token_stream().to_string().contains("MAX") {
                let first = self.computed(Op::RangeStart, [start.clone(), end.clone()]);
                return counted(first, self.computed(Op::InclusiveLen, [start, end]));
            }
            end = self.computed(Op::Past, [end]);
        }
        let numbers = Indexed::new(end, |_, request| Term::constant(request.position, Ty::Int).into());
        Indexed { start, is_raw: true, markers, ..numbers }
    }

    pub(super) fn endless(&mut self) -> Expr {
        self.computed(Op::Endless, [])
    }

    /// `iter::once` and `iter::repeat`.
    pub(in super::super) fn repeating(&mut self, item: Val, count: Option<Expr>) -> Iter {
        let item = self.settle(item);
        if count.is_some() && item.ty().is_named() && item.ty().may_run_drop() {
            // A clone would be one more value to drop.
            let term = self.stored(item);
            let ty = Ty::seq(SeqKind::array(1), term.ty.clone());
            let only = self.assembled(quote!([__0]), vec![term], ty, |_| vec![Step::Index(Expr::Int(0))]);
            return self.iterator_over(only.into());
        }
        let len = count.unwrap_or_else(|| self.endless());
        let copies = Indexed::new(len, move |lower, _| {
            let term = lower.term(item.clone());
            lower.cloned(term, false).into()
        });
        Iter::Indexed(Indexed { markers: Markers::ALL.len_only().into(), ..copies })
    }

    pub(super) fn cloned(&mut self, item: Term, is_reference: bool) -> Term {
        let ty = if is_reference { item.ty.after(&Step::Deref) } else { item.ty.clone() };
        match is_reference {
            _ if ty.is_copy() && !is_reference => item,
            true if ty.is_copy() => {
                let value = self.dereferenced(item.into());
                self.term(value)
            }
            true => self.wrapped(quote!(Clone::clone(__0)), item, ty),
            false => self.wrapped(quote!(Clone::clone(&__0)), item, ty),
        }
    }

    pub(super) fn sequence_source(&mut self, call: &syn::ExprMethodCall) -> Iter {
        let name = call.method.to_string();
        if name == "into_iter" {
            return self.iterator(&call.receiver);
        }
        let receiver = self.lent(&call.receiver, &Ty::Unknown);
        let (place, mutable) = (self.base(receiver), name.ends_with("_mut"));
        let Some(size) = call.args.first() else {
            return self.elements(place, mutable, self.receiver_kind(&call.receiver).is_some());
        };
        let place = self.pinned(place, mutable);
        let (size, len) = (self.integer(size), self.length(&place));
        let counter = match name.as_str() {
            "windows" => Op::WindowCount,
            "chunks" | "chunks_mut" => Op::ChunkCount,
            _ => Op::ExactChunkCount,
        };
        let count = self.computed(counter, [len.clone(), size.clone()]);
        Iter::Indexed(Indexed::new(count, move |lower, request| {
            let start =
                if name == "windows" { request.position } else { request.position.times(size.clone()) };
            let mut end = start.clone().plus(size.clone());
            if counter == Op::ChunkCount {
                end = start
                    .clone()
                    .plus(lower.computed(Op::ChunkLen, [len.clone(), start.clone(), size.clone()]));
            }
            lower.borrow(mutable, place.clone().then(Step::Range(start, end))).into()
        }))
    }

    /// A place that names the same sequence for as long as a loop runs.
    fn pinned(&mut self, place: Place, mutable: bool) -> Place {
        let key = self.vars.owner(&place).and_then(|owner| self.user_key(owner));
        let element = self.vars.resolve(&place).then(Step::Index(Expr::Int(0)));
        if mutable
            || !key.is_some_and(|key| self.facts.reseated.contains(&key))
            || self.vars.stays_borrowed(&element)
        {
            return place;
        }
        let borrow = match self.vars.type_of(&place).is_ref() {
            true => self.read(place),
            false => self.borrow(false, place),
        };
        self.variable(borrow).into()
    }

    /// The index of an element of an array with several axes is not its position.
    fn element_at(&mut self, place: &Place, position: Expr) -> Step {
        let key = self.settled_integer(position);
        let index =
            self.code(quote!(__0.index_at_(__1)), vec![Expr::Read(place.clone()), key.clone()], Ty::Discrete);
        let index = self.variable(index);
        let index = self.cloned_key(index);
        if self.vars.is_varying(place) { Step::Keyed { index, key } } else { Step::Index(index) }
    }

    /// `is_std` says that inference has found one of std's sequences.
    fn elements(&mut self, place: Place, mutable: bool, is_std: bool) -> Iter {
        let place = self.pinned(place, mutable);
        let len = self.length(&place);
        let is_of_library = cfg!(feature = "libraries") && self.vars.type_of(&place).peeled().is_named();
        let may_be_array = cfg!(feature = "ndarray") && !self.vars.type_of(&place).is_seq() && !is_std;
        let elements = Indexed::new(len, move |lower, request| {
            let step = if may_be_array {
                lower.element_at(&place, request.position)
            } else {
                Step::Index(request.position)
            };
            lower.borrow(mutable, place.clone().then(step)).into()
        });
        Iter::Indexed(Indexed {
            markers: Rc::new(if is_of_library { Markers::NONE } else { Markers::ALL }),
            ..elements
        })
    }

    /// An iterator over the items of a value.
    pub(in super::super) fn iterator_over(&mut self, value: Val) -> Iter {
        let term = match value {
            Val::Iter(iter) => return iter,
            other => self.term(other),
        };
        let is_followed = self.varies(&term)
            || term.ty.is_ref() && (term.ty.is_seq() || term.ty.is_mut_ref()) && !term.flows.is_empty();
        if !is_followed {
            let item = if term.ty.is_ref() { Ty::Unknown } else { term.ty.element() };
            return Iter::Native { iterator: term.expr, item, holder: None };
        }
        if let Ty::Ref { mutable, .. } = term.ty {
            // The variable that holds a reference may be overwritten while the loop runs.
            let term = if matches!(term.expr, Expr::Borrow { .. }) || mutable {
                term.into()
            } else {
                self.settle(term.into())
            };
            let place = self.base(term);
            return self.elements(place, mutable, false);
        }
        let (element, is_in_place) = (term.ty.element(), !matches!(term.ty, Ty::Seq(SeqKind::Array(_), _)));
        let owner = Place::from(self.variable(term));
        let len = self.length(&owner);
        let markers = Rc::new(Markers::of_owned(element.is_copy()));
        if element.is_copy() {
            let copied = Indexed::new(len, move |lower, request| {
                lower.read(owner.clone().then(Step::Index(request.position))).into()
            });
            return Iter::Indexed(Indexed { markers, is_in_place, ..copied });
        }
        // Elements cannot be moved out by their index.
        let items = self
            .state("items", self.code(quote!(rt::items(__0)), vec![Expr::Read(owner.clone())], Ty::Discrete));
        self.drops.holders.extend(element.may_run_drop().then_some(items));
        let moved = Indexed::new(len, move |lower, request| {
            let text = if request.backwards { quote!(__0.at_back(__1)) } else { quote!(__0.at(__1)) };
            let term =
                lower.code(text, vec![Expr::borrow(true, items), request.position.clone()], element.clone());
            let source = owner.clone().then(Step::Index(request.position));
            let item = lower.variable(Term { flows: whole(source), ..term });
            lower.read(item.into()).into()
        });
        Iter::Indexed(Indexed { is_mapped: true, markers, is_in_place, ..moved })
    }
}
