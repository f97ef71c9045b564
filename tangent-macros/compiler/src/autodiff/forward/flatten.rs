//! Names every varying part of the tangents' formulas, so that each primitive again has a template.

use crate::ir::{Block, Expr, Flow, Function, Kind, Op, Role, Rule, Ty, Value, Var, Vars, each_block};
use proc_macro2::Span;

pub fn flatten(function: &mut Function) {
    let vars = &mut function.vars;
    each_block(&mut function.body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            if let Kind::Let(var, Some(value @ Value { rule: Rule::Primitive, .. })) = &mut stmt.kind
                && vars[*var].tangent_of.is_some()
                && !matches!(value.expr, Expr::Cast(..))
            {
                let (ty, of) = (vars[*var].ty.clone(), vars[*var].tangent_of);
                *value = Flattener { vars, ty, of, span: stmt.span }.value(value.expr.clone(), block);
            }
            block.push(stmt);
        }
    });
}

/// Takes the edge rules out of a flattened function, for sweeps that fall back on the careful ones.
pub fn unguard(function: &mut Function) {
    let vars = &function.vars;
    each_block(&mut function.body, &mut |block| {
        for value in block.iter_mut().filter_map(|stmt| stmt.kind.value_mut()) {
            if let Expr::Op(Op::GuardedTerm | Op::OntoPole, operands) = &value.expr {
                let term = operands[0].clone();
                *value = match term.as_var().filter(|&it| vars[it].varying) {
                    Some(source) => copy_of(source, term),
                    None => Value::passive(term),
                };
            }
        }
    });
}

/// Makes constants of the floats that only the old result depends on, so that a loop is left with one total.
pub fn prune(function: &mut Function) {
    let needed = super::usage::Usage::of(function).needed;
    for var in function.vars.all().filter(|var| !needed.contains(var)) {
        let info = &mut function.vars[var];
        info.varying &= !info.ty.is_float() || info.target.is_some() || info.role == Role::Parameter;
    }
}

struct Flattener<'a> {
    vars: &'a mut Vars,
    ty: Ty,
    /// The value whose tangent is being taken apart.
    of: Option<Var>,
    span: Span,
}

fn copy_of(source: Var, expr: Expr) -> Value {
    Value { expr, rule: Rule::Flows(vec![Flow { into: Vec::new(), source: source.into(), repeated: false }]) }
}

impl Flattener<'_> {
    fn varies(&self, expr: &Expr) -> bool {
        expr.mentions().into_iter().any(|var| self.vars[var].varying)
    }

    fn temporary(&mut self, ty: Ty, varying: bool) -> Var {
        let var = self.vars.add("t", Role::Temporary, ty, self.span);
        self.vars[var].varying = varying;
        var
    }

    /// One operation on variables and literals.
    fn value(&mut self, mut expr: Expr, block: &mut Block) -> Value {
        match expr {
            _ if !self.varies(&expr) => Value::passive(expr),
            // Its first operand gives only a type.
            Expr::Op(Op::FloatLike, _) => Value::passive(expr),
            Expr::Read(ref place) => match place.as_var() {
                Some(var) => copy_of(var, expr),
                None => Value::passive(expr),
            },
            Expr::Select(parts) => {
                let result = self.branch(*parts, block);
                copy_of(result, result.into())
            }
            Expr::Op(Op::Along | Op::AlongPole, _) => self.guarded(expr, block),
            _ => {
                let template = crate::primitives::template_of(&expr);
                for (at, operand) in expr.operands_mut().into_iter().enumerate() {
                    *operand = match template.as_ref().and_then(|template| template.discrete_type(at)) {
                        Some(ty) => self.constant(operand.clone(), ty, block),
                        None => self.atom(operand.clone(), block),
                    };
                }
                Value { expr, rule: Rule::Primitive }
            }
        }
    }

    /// `along(direction, term, ..)`. Only the term has a derivative.
    fn guarded(&mut self, mut guard: Expr, block: &mut Block) -> Value {
        let Expr::Op(_, operands) = &mut guard else { return Value::passive(guard) };
        let (direction, mut term) = (operands[0].clone(), operands[1].clone());
        if let Some(is_pole) = operands.get_mut(4) {
            *is_pole = self.constant(is_pole.clone(), Ty::Bool, block);
            let onto = self.atom(Expr::Op(Op::OntoPole, vec![direction.clone(), is_pole.clone()]), block);
            term.rewrite(&mut |part| {
                if *part == direction {
                    *part = onto.clone();
                }
            });
        }
        let term = self.atom(term, block);
        operands[1] = term.clone();
        let guarded = self.constant(guard, self.ty.clone(), block);
        Value { expr: Expr::Op(Op::GuardedTerm, vec![term, guarded, direction]), rule: Rule::Primitive }
    }

    fn constant(&mut self, expr: Expr, ty: Ty, block: &mut Block) -> Expr {
        if expr.as_var().is_some() || expr.as_int().is_some() {
            return expr;
        }
        let var = self.temporary(ty, false);
        block.push(Kind::define(var, expr).at(self.span));
        var.into()
    }

    fn atom(&mut self, expr: Expr, block: &mut Block) -> Expr {
        if expr.as_var().is_some() || expr.as_float().is_some() {
            return expr;
        }
        let value = self.value(expr, block);
        if value.expr.as_var().is_some() {
            return value.expr;
        }
        let var = self.temporary(self.ty.clone(), !matches!(value.rule, Rule::Passive));
        if value.expr.mentions().into_iter().any(|var| self.vars[var].tangent_of.is_some()) {
            self.vars[var].tangent_of = self.of;
        }
        block.push(Kind::Let(var, Some(value)).at(self.span));
        var.into()
    }

    fn branch(&mut self, [condition, then, otherwise]: [Expr; 3], block: &mut Block) -> Var {
        let (condition, result) =
            (self.constant(condition, Ty::Bool, block), self.temporary(self.ty.clone(), true));
        let [then, otherwise] = [then, otherwise].map(|side| {
            let mut block = Block::new();
            let side = self.atom(side, &mut block);
            let value = self.value(side, &mut block);
            block.push(Kind::Yield(result, value).at(self.span));
            block
        });
        block.push(Kind::If { result: Some(result), condition, then, otherwise }.at(self.span));
        result
    }
}
