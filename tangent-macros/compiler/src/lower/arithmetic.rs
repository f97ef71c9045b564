//! Operators and the methods of floats.
//!
//! Where the operands are floats, or the context leaves them no other choice, the operation is a primitive and
//! rustc confirms the guess. Otherwise it is a call to the rule that rustc picks by type.

use super::queries::{as_local, is_assigning};
use super::{Lower, Refusal, Term, Val, infer};
use crate::ir::{BinOp, Expr, FloatKind, Kind, Op, Rule, Ty, Value};
use crate::primitives;
use crate::syntax::bare;
use quote::quote;

pub fn operator(op: &syn::BinOp) -> Option<(BinOp, &'static str, &'static str)> {
    use syn::BinOp::*;
    Some(match op {
        Add(_) | AddAssign(_) => (BinOp::Add, "add", "add_assign"),
        Sub(_) | SubAssign(_) => (BinOp::Sub, "sub", "sub_assign"),
        Mul(_) | MulAssign(_) => (BinOp::Mul, "mul", "mul_assign"),
        Div(_) | DivAssign(_) => (BinOp::Div, "div", "div_assign"),
        Rem(_) | RemAssign(_) => (BinOp::Rem, "rem", "rem_assign"),
        _ => return None,
    })
}

/// Whether an operand of unknown type could well be a vector, whose `*` gives a float.
fn may_be_vector(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Path(_) => as_local(expr).is_some(),
        syn::Expr::Reference(_) => true,
        syn::Expr::Unary(unary) => may_be_vector(&unary.expr),
        syn::Expr::Binary(binary) => {
            matches!(binary.op, syn::BinOp::Add(_) | syn::BinOp::Sub(_))
                && may_be_vector(&binary.left)
                && may_be_vector(&binary.right)
        }
        _ => false,
    }
}

/// The name of an operator's method, as the IR holds it.
pub fn operator_named(name: &str) -> Option<&'static str> {
    let names = "add add_assign div div_assign mul mul_assign neg rem rem_assign sub sub_assign";
    names.split(' ').find(|&known| known == name)
}

impl Lower<'_> {
    pub(super) fn binary(&mut self, whole: &syn::Expr, binary: &syn::ExprBinary, expected: &Ty) -> Val {
        if is_assigning(&binary.op) {
            return self.update(binary);
        }
        let sides = [&*binary.left, &*binary.right];
        let Some((op, name, _)) = operator(&binary.op) else { return self.logical(whole, binary) };
        let [left, right] = sides.map(|side| {
            if self.looks_like_float(side) || self.are_float_fields(sides) {
                Ty::FLOAT
            } else {
                self.type_of(side)
            }
        });
        let guessable = |ty: &Ty| matches!(ty.peeled(), Ty::Float(_) | Ty::Unknown);
        let is_product_of_unknowns = op == BinOp::Mul
            && left.float_kind().or(right.float_kind()).is_none()
            && sides.into_iter().all(may_be_vector);
        let ty = match (infer::arithmetic(&left, &right), expected.peeled()) {
            _ if self.is_overloaded(binary) => Ty::Unknown,
            (Ty::Unknown, Ty::Float(_))
                if guessable(&left) && guessable(&right) && !is_product_of_unknowns && self.may_guess() =>
            {
                expected.peeled().clone()
            }
            (Ty::Unknown, Ty::Int) => Ty::Int,
            // `2 * v`, where `v` is a type of the user's.
            (Ty::Int, other) if *other != Ty::Int && self.is_scaling(op, &left, &right, sides) => Ty::Unknown,
            (ty, _) => ty,
        };
        match ty {
            Ty::Float(kind) => {
                let operands = sides.map(|side| self.float(side, &kind));
                self.float_operator(op, &kind, operands.into()).into()
            }
            Ty::Int => {
                let [left, right] = sides.map(|side| self.integer_operand(side));
                Term::constant(Expr::binary(op, left, right), Ty::Int).into()
            }
            _ if self.is_passive(whole) => self.opaque(whole).into(),
            _ => {
                let operands = self.operands(2, |this, at| this.expr(sides[at], &Ty::Unknown));
                self.operate(op, name, operands, expected).into()
            }
        }
    }

    fn is_overloaded(&self, binary: &syn::ExprBinary) -> bool {
        let known = &self.context.overloaded_numbers;
        !known.is_empty() && known.contains(&quote!(#binary).to_string())
    }

    /// An operator whose operands' types did not show before they were lowered.
    pub(super) fn operate(
        &mut self,
        op: BinOp,
        name: &'static str,
        operands: Vec<Val>,
        expected: &Ty,
    ) -> Term {
        let types: Vec<Ty> = operands.iter().map(Val::ty).collect();
        let Ty::Float(kind) = infer::arithmetic(&types[0], &types[1]) else {
            return self.overloaded(name, operands, expected);
        };
        let operands = operands.into_iter().map(|operand| self.float_value(operand, &kind)).collect();
        self.float_operator(op, &kind, operands)
    }

    pub(super) fn float_operator(&mut self, op: BinOp, kind: &FloatKind, operands: Vec<Term>) -> Term {
        self.primitive("t", kind, operands, |mut operands| {
            let right = operands.remove(1);
            Expr::binary(op, operands.remove(0), right)
        })
    }

    /// Like `float`, for what is lowered already.
    pub(super) fn float_value(&mut self, value: Val, kind: &FloatKind) -> Term {
        let term = self.term(value);
        let term = self.as_float(term, kind, false);
        let value = self.settle(term.into());
        self.term(value)
    }

    /// Whether an operation with one integer operand may have a varying value of unknown type as the other.
    fn is_scaling(&self, op: BinOp, left: &Ty, right: &Ty, sides: [&syn::Expr; 2]) -> bool {
        let unknown = if *left.peeled() == Ty::Int { (right, sides[1]) } else { (left, sides[0]) };
        matches!(op, BinOp::Mul | BinOp::Div)
            && *unknown.0.peeled() != Ty::Int
            && self.mentions_varying(unknown.1)
    }

    fn integer_operand(&mut self, expr: &syn::Expr) -> Expr {
        let known = self.type_of(expr);
        let value = self.discrete(expr, Ty::Int).expr;
        let is_plain = known == Ty::Int || !matches!(value, Expr::Read(_)) && !self.mentions_varying(expr);
        let is_constant =
            matches!(&value, Expr::Read(place) if matches!(place.root, crate::ir::Root::Item(_)));
        let value = match value {
            Expr::Binary(..) | Expr::Len(_) => value,
            _ if is_plain || is_constant => value,
            _ => Expr::Op(Op::AsInteger, vec![value]),
        };
        self.settled_integer(value)
    }

    /// Comparisons, and the operators on `bool`s and bits.
    fn logical(&mut self, whole: &syn::Expr, binary: &syn::ExprBinary) -> Val {
        let (left, right, op) = (&binary.left, &binary.right, binary.op);
        let ty = self.type_of(whole);
        if ty.is_discrete() && self.only_reads(whole, true) {
            return self.opaque(whole).into();
        }
        let branch = match op {
            syn::BinOp::And(_) => syn::parse_quote_spanned!(self.span=> if #left { #right } else { false }),
            syn::BinOp::Or(_) => syn::parse_quote_spanned!(self.span=> if #left { true } else { #right }),
            _ => {
                let operands = self.operands(2, |this, at| this.expr([left, right][at], &Ty::Unknown));
                let holes = operands.into_iter().map(|operand| self.term(operand).expr).collect();
                let text =
                    if ty == Ty::Bool { quote!(__0 #op __1) } else { quote!(rt::discrete(__0 #op __1)) };
                return self.code(text, holes, ty.or(&Ty::Int)).into();
            }
        };
        self.if_expr(&branch, Some(&Ty::Bool))
    }

    pub(super) fn unary(&mut self, whole: &syn::Expr, unary: &syn::ExprUnary, expected: &Ty) -> Val {
        let ty = self.type_of(&unary.expr).peeled().or(if self.may_guess() {
            expected.peeled()
        } else {
            &Ty::Unknown
        });
        match (unary.op, ty) {
            (syn::UnOp::Deref(_), _) => self.dereference(&unary.expr),
            (syn::UnOp::Neg(_), Ty::Float(kind)) => {
                let operand = self.float(&unary.expr, &kind);
                self.primitive("t", &kind, vec![operand], |mut operands| {
                    Expr::Neg(Box::new(operands.remove(0)))
                })
                .into()
            }
            (syn::UnOp::Neg(_), Ty::Int) => {
                Term::constant(Expr::Neg(Box::new(self.integer_operand(&unary.expr))), Ty::Int).into()
            }
            _ if self.is_passive(whole) => self.opaque(whole).into(),
            (syn::UnOp::Neg(_), _) => {
                let operand = self.expr(&unary.expr, &Ty::Unknown);
                self.overloaded("neg", vec![operand], expected).into()
            }
            (_, ty) => {
                let operand = self.expr_term(&unary.expr, &Ty::Bool).expr;
                let text = if ty.is_discrete() { quote!(!__0) } else { quote!(rt::discrete(!__0)) };
                self.code(text, vec![operand], ty.or(&Ty::Bool)).into()
            }
        }
    }

    /// An operand that must be a float, by value and settled.
    pub(super) fn float(&mut self, expr: &syn::Expr, kind: &FloatKind) -> Term {
        let ty = Ty::Float(kind.clone());
        let term = self.expr_term(expr, &ty);
        let stands = term.ty.float_kind().is_some() || self.guessed(&term.expr);
        if let Some(var) = as_local(expr).and_then(|name| self.env.var(name)).filter(|_| stands) {
            self.learn(var, &ty);
        }
        // Only the argument of a float's method is left, which is a float by value.
        let term = match stands {
            true => self.as_float(term, kind, matches!(bare(expr), syn::Expr::Call(_))),
            false => self.wrapped(quote!(rt::float(__0)), term, ty),
        };
        let value = self.settle(term.into());
        self.term(value)
    }

    /// Copies a float out from behind any references. With `by_value`, rustc may still be inferring its type.
    pub(super) fn as_float(&mut self, mut term: Term, kind: &FloatKind, by_value: bool) -> Term {
        let ty = Ty::Float(kind.clone());
        while term.ty.is_ref() && term.ty.float_kind().is_some() {
            let value = self.dereferenced(term.into());
            term = self.term(value);
        }
        match term.expr {
            _ if term.ty.is_float() => term,
            Expr::Code(_) if by_value => self.wrapped(quote!(rt::float(__0)), term, ty),
            expr => Term { expr: Expr::Op(Op::AsFloat, vec![expr]), ty, flows: term.flows },
        }
    }

    /// An operation that has a template, on settled operands.
    pub(super) fn primitive(
        &mut self,
        name: &str,
        kind: &FloatKind,
        operands: Vec<Term>,
        build: impl FnOnce(Vec<Expr>) -> Expr,
    ) -> Term {
        let ty = Ty::Float(kind.clone());
        if !operands.iter().any(|operand| self.varies(operand)) {
            return Term::constant(build(operands.into_iter().map(|operand| operand.expr).collect()), ty);
        }
        let operands = operands.into_iter().map(|operand| self.atom(operand)).collect();
        let result = self.temporary(name, ty);
        self.vars[result].varying = true;
        self.emit(Kind::Let(result, Some(Value { expr: build(operands), rule: Rule::Primitive })));
        self.read(result.into())
    }

    /// A literal, or a variable that varies only if the term does.
    pub(super) fn atom(&mut self, term: Term) -> Expr {
        if term.expr.as_float().is_some() || term.expr.as_int().is_some() {
            return term.expr;
        }
        if term.expr.as_var().is_some_and(|var| self.vars[var].varying) && !self.varies(&term) {
            let copy = self.temporary("t", term.ty);
            self.emit(Kind::define(copy, term.expr));
            return copy.into();
        }
        self.variable(term).into()
    }

    /// A method that has a template, or `sin_cos`. `receiver` is the first of the `written` operands, lowered.
    pub(super) fn float_method(
        &mut self,
        name: &str,
        kind: &FloatKind,
        receiver: Term,
        written: &[&syn::Expr],
    ) -> Val {
        let Some(template) = primitives::lookup(name) else {
            let parts =
                ["sin", "cos"].map(|name| self.apply_method(name, kind, vec![receiver.clone()]).into());
            return Val::Tuple(parts.into());
        };
        let mut operands = vec![receiver];
        for argument in &written[1..] {
            operands.push(match template.is_integer(operands.len()) {
                true => Term::constant(self.integer(argument), Ty::Int),
                false => self.float(argument, kind),
            });
        }
        operands.extend(self.leans(name, kind, written, &operands));
        self.apply_method(name, kind, operands).into()
    }

    fn apply_method(&mut self, name: &str, kind: &FloatKind, operands: Vec<Term>) -> Term {
        let receiver =
            operands.first().and_then(|receiver| receiver.expr.as_var()).map(|var| &self.vars[var]);
        let hint = match receiver.filter(|info| info.role != crate::ir::Role::Temporary) {
            Some(info) => format!("{name}_{}", info.name.trim_start_matches("r#")),
            None => name.to_owned(),
        };
        let op = primitives::method(name).expect("the method has a template");
        let has_leans =
            primitives::lookup(name).is_some_and(|it| !it.kinks.is_empty() && operands.len() > it.arity());
        self.primitive(&hint, kind, operands, |operands| {
            Expr::Op(if has_leans { Op::Leaning(op.name()) } else { op }, operands)
        })
    }

    /// A range that is not iterated over or indexed by at once.
    pub(super) fn range_value(&mut self, whole: &syn::Expr, range: &syn::ExprRange) -> Term {
        if self.receiver_kind(whole) == Some(&crate::types::Receiver::FloatRange) {
            return self.float_range(range);
        }
        if !self.only_reads(whole, true) {
            return self.refused(self.span, Refusal::Range);
        }
        let ends = [&range.start, &range.end];
        let is_integer = ends.into_iter().flatten().any(|end| self.type_of(end) == Ty::Int);
        let term = self.opaque(whole);
        if is_integer { term } else { self.wrapped(quote!(rt::discrete(__0)), term, Ty::Discrete) }
    }
}
