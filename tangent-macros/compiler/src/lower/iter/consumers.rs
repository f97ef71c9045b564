//! The methods that end an iterator.

use super::super::{Lower, Refusal, Term, Val, infer};
use super::Iter;
use crate::ir::{BinOp, Expr, Kind, Ty};
use crate::lower::value::Pace;
use quote::quote;

impl Lower<'_> {
    pub(super) fn consume(&mut self, iter: Iter, call: &syn::ExprMethodCall, expected: &Ty) -> Val {
        let name = call.method.to_string();
        let arguments: Vec<&syn::Expr> = call.args.iter().collect();
        match (name.as_str(), &arguments[..]) {
            ("sum" | "product", [])
                if let Some(ty) = infer::turbofish(call).filter(|ty| self.is_own_total(ty)) =>
            {
                self.total_of_structs(iter, &name, ty).into()
            }
            ("sum", []) => self.totalled(&iter, Some(BinOp::Add), infer::turbofish(call), expected),
            ("product", []) => self.totalled(&iter, Some(BinOp::Mul), infer::turbofish(call), expected),
            ("collect", []) => self.totalled(&iter, None, infer::turbofish(call), expected),
            ("unzip", []) => self.unzipped(&iter),
            ("try_fold", [initial, function]) => self.try_folded(&iter, initial, function, expected),
            ("fold" | "rfold", [initial, function]) => {
                let iter = if name == "rfold" { self.reversed(iter) } else { iter };
                let initial = self.expr_term(initial, expected);
                let initial = Term {
                    ty: initial.ty.or(&if expected.is_float() { expected.clone() } else { Ty::Unknown }),
                    ..initial
                };
                let (total, function) = (self.state("total", initial), self.callable(function));
                self.drive_at(&Pace::FOLDS, &iter, &Ty::Unknown, &mut |this, item| {
                    let (item, ty) = (this.settle(item), this.vars[total].ty.clone());
                    let next = this.apply(&function, vec![this.read(total.into()).into(), item], &ty);
                    let next = this.term(next);
                    this.store(total.into(), next);
                });
                self.read(total.into()).into()
            }
            ("for_each", [function]) => {
                let function = self.callable(function);
                self.drive_at(&Pace::FOLDS, &iter, &Ty::Unknown, &mut |this, item| {
                    let nothing = this.apply(&function, vec![item], &Ty::Unknown);
                    this.discard(nothing);
                });
                Val::Nothing
            }
            ("reduce" | "min_by" | "max_by" | "min_by_key" | "max_by_key", [function]) => {
                let function = self.callable(function);
                self.reduced(&iter, &name, Some(function), expected)
            }
            ("last", []) if matches!(&iter, Iter::Indexed(it) if it.may_skip()) => {
                let iter = self.reversed(iter);
                self.next(&iter)
            }
            ("last", []) => self.reduced(&iter, &name, None, expected),
            ("count" | "len", []) if name == "count" || matches!(iter, Iter::Indexed(_)) => {
                if let (Iter::Indexed(indexed), "len") = (&iter, name.as_str()) {
                    return Term::constant(self.normalised(indexed.clone()).end, Ty::Int).into();
                }
                let count = self.counter("count", Expr::Int(0));
                self.drive_at(&Pace::FOLDS, &iter, &Ty::Unknown, &mut |this, item| {
                    this.discard(item);
                    this.emit(Kind::Update(count.into(), BinOp::Add, Expr::Int(1)));
                });
                self.read(count.into()).into()
            }
            ("next", []) => {
                let iter = self.resumable(iter);
                self.next(&iter)
            }
            ("nth", [skipped]) => {
                let skipped = self.integer(skipped);
                if iter.may_skip() {
                    let iter = self.resumable(iter);
                    self.advance(&iter, skipped);
                    return self.next(&iter);
                }
                let left = self.counter("to_skip", skipped);
                self.next(&iter.with(super::Adaptor::Skip(left)))
            }
            ("find", [test]) => {
                let test = self.callable(test);
                self.next(&iter.with(super::Adaptor::Filter(test)))
            }
            ("find_map", [function]) => {
                let function = self.callable(function);
                self.next(&iter.with(super::Adaptor::FilterMap(function)))
            }
            ("any" | "all" | "position", [test]) => {
                let test = self.callable(test);
                self.position(&iter, &name, &test).into()
            }
            _ if let Some(value) = self.spelled_consumer(&iter, call, expected) => value,
            _ => self.refused(call.method.span(), Refusal::IteratorMethod(name)).into(),
        }
    }

    fn position(&mut self, iter: &Iter, name: &str, test: &Val) -> Term {
        let count = self.counter("count", Expr::Int(0));
        let found = self.search(iter, &mut |this, item, found| {
            let passes = this.apply(test, vec![item], &Ty::Bool);
            let passes = this.term(passes).expr;
            let stops = if name == "all" { Expr::Not(Box::new(passes)) } else { passes };
            this.when(stops, |this| found(this, Term::constant(count, Ty::Int).into()));
            this.emit(Kind::Update(count.into(), BinOp::Add, Expr::Int(1)));
        });
        let found = self.term(found);
        match name {
            "any" => self.code(quote!(__0.is_some()), vec![found.expr], Ty::Bool),
            "all" => self.code(quote!(__0.is_none()), vec![found.expr], Ty::Bool),
            _ => found,
        }
    }

    /// Keeps one item, or one value made from them all.
    fn reduced(&mut self, iter: &Iter, name: &str, function: Option<Val>, expected: &Ty) -> Val {
        let best = self.state("best", self.code(quote!(None), Vec::new(), Ty::option(Ty::Unknown)));
        let (function, span) = (function.map(|function| self.quoted(function)), self.span);
        let best_key = (name.ends_with("_key"))
            .then(|| self.state("best_key", self.code(quote!(None), Vec::new(), Ty::Discrete)));
        let pace = Pace::FoldsAfter(Expr::Int((name != "last").into()));
        self.drive_at(&pace, iter, &expected.payload(), &mut |this, item| {
            let item = this.stored(item);
            this.vars[best].ty = this.vars[best].ty.or(&Ty::option(item.ty.clone()));
            let item = this.variable(item);
            this.run_code(
                quote!(rt::holds(__0, __1)),
                vec![Expr::borrow(false, best), Expr::borrow(false, item)],
            );
            let (old, new) =
                (this.quoted(this.read(best.into()).into()), this.quoted(this.read(item.into()).into()));
            let kept = this.fresh_name("kept");
            let choice = |test| quote!(if #test { #new } else { #kept });
            let next = match name {
                "reduce" => quote!(#function(#kept, #new)),
                "min_by" => choice(quote!(#function(&#kept, &#new).is_gt())),
                "max_by" => choice(quote!(#function(&#kept, &#new).is_le())),
                _ if let Some(best_key) = best_key => {
                    let key =
                        this.expr_term(&syn::parse_quote_spanned!(span=> #function(&#new)), &Ty::Unknown);
                    let keeps =
                        if name == "min_by_key" { quote!(keeps_least) } else { quote!(keeps_greatest) };
                    let holes = vec![Expr::borrow(true, best_key), key.expr];
                    let is_best =
                        this.settle(this.code(quote!(rt::#keeps(__0, __1)), holes, Ty::Bool).into());
                    let is_best = this.quoted(is_best);
                    choice(quote!(#is_best))
                }
                _ => quote!(#new),
            };
            let next = syn::parse_quote_spanned!(span=> match #old { None => #new, Some(#kept) => #next });
            let next = this.match_expr(&next, Some(&this.vars[item].ty.clone()));
            let next = this.some(next);
            this.store(best.into(), next);
        });
        self.read(best.into()).into()
    }
}
