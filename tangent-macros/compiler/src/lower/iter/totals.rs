//! `sum`, `product`, `collect` and the other consumers that build one value up.

use super::super::{Lower, Refusal, Term, Val};
use super::Iter;
use crate::ir::{BinOp, Callee, Expr, Failure, FloatKind, Kind, Op, Place, SeqKind, Ty, Var};
use crate::lower::value::Pace;
use quote::{ToTokens, quote};

/// The name of a type, and its first type argument.
fn outermost(ty: &syn::Type) -> (String, Option<&syn::Type>) {
    let syn::Type::Path(path) = ty else { return (String::new(), None) };
    let Some(last) = path.path.segments.last() else { return (String::new(), None) };
    let first = match &last.arguments {
        syn::PathArguments::AngleBracketed(arguments) => arguments.args.first(),
        _ => None,
    };
    (
        last.ident.to_string(),
        first.and_then(|first| if let syn::GenericArgument::Type(ty) = first { Some(ty) } else { None }),
    )
}

/// What `sum`, `product` or `collect` builds up.
struct Total {
    var: Var,
    /// `None` collects.
    op: Option<BinOp>,
    written: Option<syn::Type>,
}

impl Lower<'_> {
    pub(super) fn unzipped(&mut self, iter: &Iter) -> Val {
        let sides = [(); 2].map(|()| self.start(None, None, &Ty::Unknown));
        let (body, ()) = self.nested(|this| {
            this.drive_at(&Pace::FOLDS, iter, &Ty::Unknown, &mut |this, item| {
                for (side, part) in sides.iter().zip(this.pair(item)) {
                    this.add_to(side, part);
                }
            });
        });
        sides.iter().for_each(|side| self.declare_total(side));
        self.block.extend(body);
        Val::Tuple(sides.map(|side| self.read(side.var.into()).into()).into())
    }

    fn pair(&mut self, item: Val) -> Vec<Val> {
        if let Val::Tuple(parts) = item {
            return parts;
        }
        let place = self.base(item);
        (0..2).map(|at| self.read(place.clone().then(crate::ir::Step::field(at))).into()).collect()
    }

    /// `sum`, `product` or `collect`, which stop at the first failure if they give an `Option` or a `Result`.
    pub(super) fn totalled(
        &mut self,
        iter: &Iter,
        op: Option<BinOp>,
        written: Option<&syn::Type>,
        expected: &Ty,
    ) -> Val {
        let ty = written.map_or(Ty::Unknown, |ty| self.signature.types.of(ty)).or(expected);
        let Ty::Maybe(inner, _) = ty else {
            let total = self.start(op, written, &ty);
            let wanted = if op.is_some() { ty } else { ty.element() };
            let (pace, iter) =
                if op.is_some() { (Pace::FOLDS, iter.clone()) } else { self.collected(iter, &wanted) };
            // As in `(0..x.len()).map(..)`, a chain may name a varying value and give only constants.
            let mut is_constant = true;
            let (body, ()) = self.nested(|this| {
                this.drive_at(&pace, &iter, &wanted, &mut |this, item| {
                    is_constant &=
                        matches!(&item, Val::Term(it) if it.ty.holds_numbers() && !this.varies(it));
                    this.add_to(&total, item);
                })
            });
            self.vars[total.var].varying &= !(is_constant && self.vars[total.var].ty.is_seq());
            self.declare_total(&total);
            self.block.extend(body);
            let value = self.finish(&total);
            return if is_constant { Term::constant(value.expr, value.ty) } else { value }.into();
        };
        let total = self.start(op, written.and_then(|ty| outermost(ty).1), &inner);
        let add = &mut |this: &mut Self, item| this.add_to(&total, item);
        let (body, flow) = self
            .nested(|this| this.until_failure(iter, &mut |_, item| item, add, &|this| this.finish(&total)));
        self.declare_total(&total);
        self.block.extend(body);
        flow
    }

    pub(super) fn is_own_total(&self, ty: &syn::Type) -> bool {
        let is_self = outermost(ty).0 == "Self" && self.signature.types.of(ty).is_named();
        is_self || self.site().has_rule("Sum", ty) || self.site().has_rule("Product", ty)
    }

    /// Calls the user's impl of `Sum` or `Product`.
    pub(super) fn total_of_structs(&mut self, iter: Iter, method: &str, ty: &syn::Type) -> Term {
        self.demands.traits.insert(crate::ir::operator_trait(method));
        let items = Val::Iter(iter);
        if let Some(total) = self.inlined_total(&items, method, &self.signature.types.of(ty)) {
            return total;
        }
        let path = |by_reference| {
            let name = crate::ir::total_name(method, by_reference);
            Callee::Associated(syn::parse_quote!(<#ty>::#name))
        };
        let total = self.call_of_type(path(false), vec![items], Ty::Named(None), &Ty::Unknown);
        // Only now has an item shown its type.
        if let Some(Kind::Call(call)) = self.block.last_mut().map(|stmt| &mut stmt.kind)
            && let Some(items) = &call.arguments[0].closure
        {
            call.callee = path(self.vars[items.result].ty.payload().is_ref());
        }
        total
    }

    pub(super) fn try_folded(
        &mut self,
        iter: &Iter,
        initial: &syn::Expr,
        function: &syn::Expr,
        expected: &Ty,
    ) -> Val {
        let initial = self.expr_term(initial, &expected.payload());
        let (total, function) = (self.state("total", initial), self.callable(function));
        let step = &mut |this: &mut Self, item| {
            let (item, ty) = (this.settle(item), Ty::maybe(this.vars[total].ty.clone()));
            this.apply(&function, vec![this.read(total.into()).into(), item], &ty)
        };
        let keep = &mut |this: &mut Self, next| {
            let next = this.term(next);
            this.store(total.into(), next);
        };
        self.until_failure(iter, step, keep, &|this| this.read(total.into()))
    }

    /// The first failure that `step` makes of an item, or else the success of `finish`. `keep` gets the others.
    fn until_failure(
        &mut self,
        iter: &Iter,
        step: &mut dyn FnMut(&mut Self, Val) -> Val,
        keep: &mut dyn FnMut(&mut Self, Val),
        finish: &dyn Fn(&mut Self) -> Term,
    ) -> Val {
        let (label, result) = (self.vars.label("total"), self.temporary("t", Ty::Unknown));
        let mut kind = Failure::Unknown;
        let (body, ()) = self.nested(|this| {
            this.drive(iter, &Ty::Unknown, &mut |this, item| {
                let outcome = step(this, item);
                kind = outcome.ty().failure();
                this.unwrapping(outcome, keep, &mut |this, failure| {
                    let failure = this.term(failure);
                    this.jump(label, Some(result), this.stopped(failure).into());
                });
            });
            let value = finish(this);
            this.give(result, this.succeeded(quote!(rt::Continue(__0)), value).into());
        });
        self.emit(Kind::Scope { label, result: Some(result), body });
        let flow = self.result(Some(result));
        self.rewrapped(flow, kind)
    }

    fn start(&mut self, op: Option<BinOp>, written: Option<&syn::Type>, ty: &Ty) -> Total {
        let written = written.filter(|ty| !matches!(ty, syn::Type::Infer(_))).cloned();
        let is_map = written.as_ref().is_some_and(|ty| outermost(ty).0.ends_with("Map"));
        let ty = match op {
            Some(_) => ty.clone(),
            None if is_map => Ty::Unknown,
            None => Ty::seq(SeqKind::Vec, ty.element()),
        };
        let var = self.temporary(if op.is_some() { "total" } else { "items" }, ty.clone());
        let is_exact = op.is_some() || is_map || written.as_ref().is_some_and(|ty| outermost(ty).0 == "Vec");
        let info = &mut self.vars[var];
        (info.mutable, info.varying) = (true, !ty.is_discrete());
        info.annotation = written.clone().filter(|_| is_exact);
        Total { var, op, written }
    }

    /// Declared last, when the items have shown their type.
    fn declare_total(&mut self, total: &Total) {
        let neutral = |op| if op == BinOp::Add { 0_i8 } else { 1 };
        let initial = match (total.op, &self.vars[total.var].ty) {
            // std's sum starts from -0.0, which unlike 0.0 changes no sign.
            (Some(BinOp::Add), Ty::Float(kind)) => Expr::Float(-0.0, kind.clone()),
            (Some(_), Ty::Float(kind)) => Expr::Float(1.0, kind.clone()),
            (Some(op), _) => Expr::Int(neutral(op).into()),
            (None, Ty::Seq(..)) => Expr::op(Op::NewVec, []),
            (None, _) => Expr::effect(quote!(Default::default()), Vec::new(), self.span),
        };
        self.vars[total.var].varying &= !self.vars[total.var].ty.is_discrete();
        self.emit(Kind::define(total.var, initial));
    }

    fn add_to(&mut self, total: &Total, item: Val) {
        let (place, ty) = (Place::from(total.var), self.vars[total.var].ty.clone());
        let Some(op) = total.op else {
            if ty.is_seq() {
                return self.append(&place, item, Op::Append);
            }
            let mut entry = self.pair(item);
            let key = total.written.as_ref().and_then(|ty| outermost(ty).1);
            if matches!(key, Some(syn::Type::Reference(it)) if it.elem.to_token_stream().to_string() == "str")
            {
                let key = self.term(entry.remove(0));
                entry.insert(0, self.as_key(key, true).into());
            }
            let operands = [self.read(place).into()].into_iter().chain(entry).collect();
            let old = self.differentiated(
                Callee::Method(proc_macro2::Ident::new("insert", self.span), None),
                operands,
                &Ty::Unknown,
            );
            return self.discard(old.into());
        };
        let ty = if ty.is_named() && item.ty().float_kind().is_some() { Ty::Unknown } else { ty };
        self.vars[total.var].ty = ty.or(item.ty().peeled()).or(&Ty::Float(FloatKind::Concrete));
        match self.vars[total.var].ty.clone() {
            Ty::Float(kind) => {
                let item = self.float_value(item, &kind);
                self.update_float(place, op, item);
            }
            Ty::Int => {
                let item = self.term(item).expr;
                self.emit(Kind::Update(place, op, item));
            }
            _ => self.refuse(self.span, Refusal::SumOfStructs),
        }
    }

    fn finish(&mut self, total: &Total) -> Term {
        let value = self.read(total.var.into());
        match total.written.as_ref().filter(|_| self.vars[total.var].annotation.is_none()) {
            Some(ty) => {
                let (written, ty) = (ty.to_token_stream(), self.signature.types.of(ty));
                self.wrapped(quote!(<#written>::from_iter(__0)), value, ty)
            }
            None => value,
        }
    }
}
