//! The methods of sequences that become reads and writes of elements. The others have rules in the runtime.

use super::value::whole;
use super::{Lower, Term, Val};
use crate::ir::{BinOp, Expr, Kind, Op, Place, Rule, Step, Ty};
use crate::syntax::bare;
use quote::quote;

impl Lower<'_> {
    pub(super) fn sequence_method(&mut self, call: &syn::ExprMethodCall, place: &Place) -> Option<Val> {
        let ty = self.vars.type_of(place);
        let (name, method) = (call.method.to_string(), &call.method);
        let arguments: Vec<&syn::Expr> = call.args.iter().collect();
        let may_be_seq = ty.is_seq() || *ty.peeled() == Ty::Unknown;
        let element = |this: &mut Self, index: Expr, holes: Vec<Expr>| -> Val {
            let rest = (1..holes.len()).map(crate::ir::Code::hole);
            let ty = Ty::option(Ty::reference(true, ty.element()));
            let term = this.code(quote!(__0.#method(#(#rest),*)), holes, ty);
            Term { flows: whole(place.clone().then(Step::Index(index))), ..term }.into()
        };
        let receiver = Expr::Read(place.clone());
        Some(match (name.as_str(), &arguments[..]) {
            ("push", [item]) if ty.is_seq() => {
                let item = self.expr(item, &ty.element());
                self.append(place, item, Op::Append);
                Val::Nothing
            }
            ("extend", [items])
                if ty.is_seq() || may_be_seq && (self.is_chain(items) || self.type_of(items).is_seq()) =>
            {
                let items = self.iterator(items);
                self.drive_at(&self.pace_of_extend(&items), &items, &ty.element(), &mut |this, item| {
                    let item = if item.ty().is_ref() && item.ty().peeled().is_scalar() {
                        this.dereferenced(item)
                    } else {
                        item
                    };
                    this.append(place, item, Op::Extend);
                });
                Val::Nothing
            }
            ("swap", [a, b]) if ty.is_seq() => {
                let (a, b) = (self.integer(a), self.integer(b));
                self.overwrite(place, quote!(__0.#method(__1, __2)), vec![a.clone(), b.clone()]);
                self.exchanged(place.clone().then(Step::Index(a)), place.clone().then(Step::Index(b)));
                Val::Nothing
            }
            ("first_mut", []) if may_be_seq => {
                self.length(place);
                element(self, Expr::Int(0), vec![receiver])
            }
            ("last_mut", []) if may_be_seq => {
                let len = self.length(place);
                let last = self.settled_integer(Expr::Op(Op::SaturatingSub, vec![len, Expr::Int(1)]));
                element(self, last, vec![receiver])
            }
            ("get", [range]) if may_be_seq && let syn::Expr::Range(range) = bare(range) => {
                self.get_range(place, range)
            }
            ("first" | "last" | "split_first" | "split_last", [])
                if ty.is_seq() && (name.starts_with("split") || is_large(&ty.element())) =>
            {
                self.end_of(place, &name)
            }
            ("get", [index]) if is_large(&ty.element()) && self.type_of(index) == Ty::Int => {
                let (index, len) = (self.integer(index), self.length(place));
                let element = self.borrow(false, place.clone().then(Step::Index(index.clone())));
                self.some_if(Expr::binary(BinOp::Lt, index, len), element.into())
            }
            ("get_mut", [index]) if ty.is_seq() || may_be_seq && self.type_of(index) == Ty::Int => {
                self.length(place);
                let index = self.integer(index);
                element(self, index.clone(), vec![receiver, index])
            }
            ("split_at" | "split_at_mut", [middle]) if may_be_seq => self.split_at(call, place, middle),
            _ => return None,
        })
    }

    /// The type of what a rule of the runtime gives.
    pub(super) fn sequence_result(&self, method: &str, receiver: &Place) -> Ty {
        let ty = self.vars.type_of(receiver);
        let shared = Ty::reference(false, ty.element());
        match (method, ty.peeled()) {
            ("first" | "last" | "get", Ty::Seq(..)) => Ty::option(shared),
            ("pop", Ty::Seq(..)) => Ty::option(ty.element()),
            ("remove" | "swap_remove", Ty::Seq(..)) => ty.element(),
            ("map", Ty::Seq(kind, _)) => Ty::seq(*kind, Ty::Unknown),
            ("take" | "replace", Ty::Maybe(..)) => ty.peeled().clone(),
            _ => Ty::Unknown,
        }
    }

    /// The length of a sequence. Where the type is unknown, rustc confirms that it is one.
    pub(super) fn length(&mut self, place: &Place) -> Expr {
        self.check_subslice(place);
        let len = match self.vars.type_of(place).is_seq() {
            true => place.length(),
            false => Expr::Op(Op::SequenceLen, vec![Expr::borrow(false, place.clone())]),
        };
        let len = self.settled_integer(len);
        if let Some(var) = len.as_var().filter(|&var| self.vars[var].name == "t") {
            self.vars[var].name = "len".to_owned();
        }
        len
    }

    /// The length of `v[a..b]` follows from its ends, but Rust cuts the slice first, and may panic.
    pub(super) fn check_subslice(&mut self, place: &Place) {
        if let Some(Step::Range(..)) = place.path.last() {
            self.check_bounds(place);
        }
    }

    /// Finds a place that nothing may go on to read.
    pub(super) fn check_bounds(&mut self, place: &Place) {
        self.variable(self.borrow(false, place.clone()));
    }

    /// Emits a call of a method that writes to `place`, which is the first hole.
    fn overwrite(&mut self, place: &Place, text: proc_macro2::TokenStream, others: Vec<Expr>) {
        let holes = [Expr::Read(place.clone())].into_iter().chain(others).collect();
        let writes = place.root_var().into_iter().collect();
        self.emit(Kind::Do(Expr::Code(crate::ir::Code {
            text,
            holes,
            writes,
            pure: false,
            span: self.span,
        })));
    }

    /// Adds one element at the end.
    pub(super) fn append(&mut self, place: &Place, item: Val, op: Op) {
        let item = self.stored(item);
        let end = self.length(place);
        let element = place.clone().then(Step::Index(end));
        let value = self.arriving(&element, item);
        self.emit(Kind::Do(Expr::op(op, [Expr::Read(place.clone()), value.expr])));
        if self.vars.is_varying(place) {
            let flows = if let Rule::Flows(flows) = value.rule { flows } else { Vec::new() };
            self.emit(Kind::Moved(vec![(element, flows)]));
        }
    }

    fn get_range(&mut self, place: &Place, range: &syn::ExprRange) -> Val {
        let ((start, end), len) = (self.bounds(range, place), self.length(place));
        let ordered = Expr::binary(BinOp::Le, start.clone(), end.clone());
        let fits = Expr::binary(BinOp::And, ordered, Expr::binary(BinOp::Le, end.clone(), len));
        let part = self.borrow(false, place.clone().then(Step::Range(start, end)));
        self.some_if(fits, part.into())
    }

    /// `first`, `last`, `split_first` or `split_last`.
    fn end_of(&mut self, place: &Place, method: &str) -> Val {
        let len = self.length(place);
        let (at, others) = if method.ends_with("first") {
            (Expr::Int(0), Step::Range(Expr::Int(1), len.clone()))
        } else {
            let last = self.settled_integer(Expr::Op(Op::SaturatingSub, vec![len.clone(), Expr::Int(1)]));
            (last.clone(), Step::Range(Expr::Int(0), last))
        };
        let [element, others] =
            [Step::Index(at), others].map(|step| Val::from(self.borrow(false, place.clone().then(step))));
        let found = if method.starts_with("split") { Val::Tuple(vec![element, others]) } else { element };
        self.some_if(Expr::binary(BinOp::Gt, len, Expr::Int(0)), found)
    }

    /// `if condition { Some(value) } else { None }`, which leaves the borrows in `value` for `borrows/` to follow.
    fn some_if(&mut self, condition: Expr, value: Val) -> Val {
        let condition = self.condition(Term::constant(condition, Ty::Bool));
        let result = self.temporary("t", Ty::Unknown);
        let then = self.arm(Some(result), |this| {
            let (value, text) = (this.term(value), quote!(::core::option::Option::Some(__0)));
            let ty = Ty::option(value.ty.clone());
            this.wrapped(text, value, ty).into()
        });
        let none = self.code(quote!(::core::option::Option::None), Vec::new(), Ty::option(Ty::Unknown));
        let otherwise = self.arm(Some(result), |_| none.into());
        self.emit(Kind::If { result: Some(result), condition, then, otherwise });
        self.result(Some(result))
    }

    fn split_at(&mut self, call: &syn::ExprMethodCall, place: &Place, middle: &syn::Expr) -> Val {
        let (middle, len) = (self.integer(middle), self.length(place));
        let (method, mutable) = (&call.method, call.method == "split_at_mut");
        if !mutable {
            self.settled_integer(Expr::Op(Op::CheckSplit, vec![len.clone(), middle.clone()]));
        }
        let steps = [Step::Range(Expr::Int(0), middle.clone()), Step::Range(middle.clone(), len)];
        let parts = steps.map(|step| self.borrow(mutable, place.clone().then(step)));
        if !mutable {
            return Val::Tuple(parts.map(|part| self.settle(part.into())).into());
        }
        // The two halves cannot be borrowed one after the other.
        let halves = parts.map(|part| {
            let half = self.temporary("half", part.ty.clone());
            self.vars[half].target = self.target(half, &part);
            self.vars[half].varying = self.varies(&part);
            half
        });
        let pattern = crate::ir::Code {
            text: quote!((__0, __1)),
            holes: halves.map(Expr::from).into(),
            writes: Vec::new(),
            pure: false,
            span: self.span,
        };
        let mut value =
            Expr::effect(quote!(__0.#method(__1)), vec![Expr::Read(place.clone()), middle], self.span);
        if let Expr::Code(code) = &mut value {
            code.writes.extend(place.root_var());
        }
        self.emit(Kind::Bind { pattern, bindings: halves.into(), value, otherwise: None });
        Val::Tuple(halves.map(|half| self.read(half.into()).into()).into())
    }
}

/// Whether the derivative of an element may take long to copy.
fn is_large(element: &Ty) -> bool {
    matches!(element, Ty::Seq(..) | Ty::Named(_)) && !element.is_plain_data()
}
