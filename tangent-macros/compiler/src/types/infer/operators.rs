//! Operators, fields and elements.

use super::Inference;
use crate::index::{Head, Type};
use crate::syntax::bare;
use crate::syntax::marks;
use quote::ToTokens;
use syn::{BinOp, Expr};

/// The trait of an arithmetic operator.
fn trait_of(op: &BinOp) -> Option<&'static str> {
    Some(match op {
        BinOp::Add(_) => "Add",
        BinOp::Sub(_) => "Sub",
        BinOp::Mul(_) => "Mul",
        BinOp::Div(_) => "Div",
        BinOp::Rem(_) => "Rem",
        BinOp::AddAssign(_) => "AddAssign",
        BinOp::SubAssign(_) => "SubAssign",
        BinOp::MulAssign(_) => "MulAssign",
        BinOp::DivAssign(_) => "DivAssign",
        BinOp::RemAssign(_) => "RemAssign",
        _ => return None,
    })
}

impl Inference<'_> {
    fn is_number(&self, ty: &Type) -> bool {
        let ty = self.resolved(ty);
        ty.peeled().is_integer() || self.index.is_float(&self.context, ty.peeled())
    }

    pub(super) fn note_operand(&mut self, operand: &Expr, ty: &Type) {
        if let Some(key) = crate::types::float_key(operand) {
            let is_float = self.resolved(ty).is_float();
            crate::types::add_float(&mut self.found.floats, key, is_float);
        }
    }

    pub(super) fn binary(&mut self, binary: &mut syn::ExprBinary) -> Type {
        let (left, right) =
            (self.expr(&mut binary.left, &Type::UNKNOWN), self.expr(&mut binary.right, &Type::UNKNOWN));
        let (are_numbers, number) =
            (self.is_number(&left) && self.is_number(&right), self.expanded(&left).peeled().clone());
        if are_numbers
            && !matches!(binary.op, BinOp::Shl(_) | BinOp::Shr(_) | BinOp::ShlAssign(_) | BinOp::ShrAssign(_))
        {
            self.unify(&number, &self.expanded(&right).peeled().clone());
        }
        self.note_operand(&binary.left, &left);
        self.note_operand(&binary.right, &right);
        let Some(name) = trait_of(&binary.op) else {
            let is_equality = matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_));
            self.found.tests_exactly |=
                is_equality && self.may_hold_floats(&left) && self.may_hold_floats(&right);
            return match binary.op {
                BinOp::And(_) | BinOp::Or(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                    Type::BOOL
                }
                _ if is_equality => Type::BOOL,
                _ if binary.op.to_token_stream().to_string().ends_with('=') => Type::UNIT,
                _ if matches!(self.resolved(&number).head, Head::Primitive(_)) => number,
                _ => Type::UNKNOWN,
            };
        };
        if !are_numbers {
            self.unify_operands(name, &left, &right);
        }
        let (left, right) = (self.resolved(&left), self.resolved(&right));
        if name.ends_with("Assign") {
            self.note_write(&binary.left, &left);
            if !are_numbers {
                self.note_unnamed(name, &left, Some(&right));
            }
            if matches!(left.head, Head::Named(_) | Head::Foreign(_))
                || matches!(right.head, Head::Named(_) | Head::Reference { .. })
            {
                self.found.overloaded_targets.insert(binary.left.to_token_stream().to_string());
            }
            return Type::UNIT;
        }
        if are_numbers {
            return number;
        }
        let output = self.overloaded(name, &left, Some(&right));
        if self.is_number(&output) {
            self.found.overloaded_numbers.insert(binary.to_token_stream().to_string());
        }
        output
    }

    /// In `V { x: 0.0 } + v`, the only impl that fits says which float the literal is.
    fn unify_operands(&mut self, name: &str, left: &Type, right: &Type) {
        let known = [left, right].map(|it| self.resolved(it));
        let is_open = |ty: &Type| {
            ty.peeled().is_unknown() || matches!(ty.peeled().head, Head::Parameter(_) | Head::Foreign(_))
        };
        if !known.iter().any(is_open)
            && let [(id, ref by)] = self.own_impls(name, &known[0], Some(&known[1]))[..]
            && !by.is_empty()
            && let [this, other] = &self.instance(id, &[]).0[..]
        {
            self.unify(if name.ends_with("Assign") { this.peeled() } else { this }, left);
            self.unify(other, right);
        }
    }

    /// The output of an operator whose operands are not both numbers.
    fn overloaded(&mut self, name: &'static str, this: &Type, argument: Option<&Type>) -> Type {
        self.note_unnamed(name, this, argument);
        let is_bound = |bound: &Type| bound.foreign_name() == Some(name);
        let bounds: Vec<Type> =
            self.index.bounds_of(&self.context, this).into_iter().filter(is_bound).collect();
        let is_open = this.peeled().is_unknown()
            || argument.is_some_and(|it| it.peeled().is_unknown()) && self.is_number(this);
        let output = |(id, by): &(crate::index::FunctionId, _)| {
            self.index.impl_of(*id)?.associated.get("Output").map(|it| it.substituted(by))
        };
        let mut outputs: Vec<Option<Type>> =
            self.own_impls(name, this, argument).iter().filter(|_| !is_open).map(output).collect();
        outputs.extend(bounds.iter().map(|bound| bound.binding("Output").cloned()));
        outputs.dedup();
        if let [Some(output)] = &outputs[..] { output.clone() } else { Type::UNKNOWN }
    }

    pub(super) fn unary(&mut self, whole: &mut Expr, expected: &Type) -> Type {
        let Expr::Unary(unary) = whole else { return Type::UNKNOWN };
        let is_deref = matches!(unary.op, syn::UnOp::Deref(_));
        let written = self.expr(&mut unary.expr, if is_deref { Type::ANY } else { expected });
        let (ty, known) = (self.expanded(&written), self.resolved(&written));
        match unary.op {
            syn::UnOp::Deref(_) => {
                let target = self.index.target_of(&self.context, &ty).unwrap_or_default();
                if !self.own_impls("Deref", &known, None).is_empty() && matches!(known.head, Head::Named(_)) {
                    let (mut place, target) = ((*unary.expr).clone(), self.resolved(&target));
                    self.spell_out_deref(&mut place, &known, |step| *step == target);
                    if place != *unary.expr {
                        *whole = if target.head == Head::Slice && matches!(place, Expr::Field(_)) {
                            syn::parse_quote!(#place[..])
                        } else {
                            place
                        };
                    }
                }
                target
            }
            _ if self.is_number(&ty) || *known.peeled() == Type::BOOL => ty.peeled().clone(),
            syn::UnOp::Neg(_) => self.overloaded("Neg", &known, None),
            _ => Type::UNKNOWN,
        }
    }

    pub(super) fn field(&mut self, field: &mut syn::ExprField) -> Type {
        let (base, name) =
            (self.expr(&mut field.base, &Type::UNKNOWN), field.member.to_token_stream().to_string());
        for step in self.index.dereferences(&self.context, &self.expanded(&base)) {
            let id = match (&step.head, &field.member) {
                (Head::Tuple, syn::Member::Unnamed(at)) => return step.argument(at.index as usize),
                (Head::Named(id), _) if !self.index[*id].is_enum => *id,
                _ => continue,
            };
            let is_it = |it: &crate::index::Field| {
                it.name == name && self.index.is_visible(it.visibility, self.context.module)
            };
            let Some((found, ty)) = self.index.fields_of(&step, 0).into_iter().find(|(it, _)| is_it(it))
            else {
                continue;
            };
            self.spell_out_deref(&mut field.base, &self.resolved(&base), |it| it.head == step.head);
            if self.index.std_name(&step).is_none() {
                self.found.opened.insert(id);
                // Plain code may have filled a cell from the other fields.
                let hides_cell = self.index.has_float_cell(&self.context, &found.ty)
                    && (!found.is_marked_constant || self.site.is_cache(id, &name));
                let is_constant = self.site.is_constant_field(id, found) && !hides_cell;
                if let Some(mark) = self.field_mark(id, found, &ty, is_constant) {
                    field.member = marks::marked_field(&field.member, mark);
                }
                self.note_movable(field, &base, &step, &ty);
            }
            return ty;
        }
        self.found.privacy.misses_a_field = true;
        Type::UNKNOWN
    }

    pub(super) fn element(&mut self, element: &mut syn::ExprIndex) -> Type {
        let (base, at) =
            (self.expr(&mut element.expr, &Type::UNKNOWN), self.expr(&mut element.index, &Type::UNKNOWN));
        for step in self.index.dereferences(&self.context, &self.expanded(&base)) {
            let (known, position) = (self.resolved(&step), self.resolved(&at));
            let ty = match (&step.head, self.index.std_name(&step)) {
                (Head::Slice, _) | (_, Some("VecDeque")) => {
                    let is_range = self.index.std_name(&position) == Some("Range");
                    self.unify(&if is_range { self.expanded(&at).argument(0) } else { at }, &Type::USIZE);
                    match &position.head {
                        _ if is_range => step.clone(),
                        Head::Foreign(_) => Type::UNKNOWN,
                        _ => step.argument(0),
                    }
                }
                (_, Some("HashMap" | "BTreeMap")) => step.argument(1),
                (Head::Named(_), None) if !self.own_impls("Index", &known, None).is_empty() => {
                    self.overloaded("Index", &known, Some(&position))
                }
                _ if step.is_unknown() || matches!(step.head, Head::Parameter(_)) => {
                    self.overloaded("Index", &known, None)
                }
                _ => continue,
            };
            self.spell_out_deref(&mut element.expr, &self.resolved(&base), |it| it.head == step.head);
            return ty;
        }
        Type::UNKNOWN
    }

    /// Notes that a place of this type may be overwritten, or what it refers to.
    pub(super) fn note_write(&mut self, place: &Expr, ty: &Type) {
        let mut root = bare(place);
        while let Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. }) = root
        {
            root = bare(inner);
        }
        if !self.may_hold_floats(ty) {
            return;
        }
        let Expr::Path(path) = root else { return };
        match path.path.get_ident().and_then(|name| self.found.locals.get(&name.to_string())) {
            Some(local) => {
                self.found.stores |= self.index.may_lend_floats(&self.context, &self.resolved(local))
            }
            None => {
                let found = self.index.resolve(
                    self.context.module,
                    &crate::index::names_of(&path.path),
                    crate::index::Namespace::Values,
                );
                self.found.fills_cell |= ty.is_float()
                    && found.is_some_and(|it| matches!(it.definition, crate::index::Definition::Constant(_)));
            }
        }
    }
}
