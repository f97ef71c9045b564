//! Names every varying part of the tangents' formulas, so that each primitive again has a template.

use crate::ir::{BinOp, Block, Expr, Flow, Function, Kind, Role, Rule, Ty, Value, Var, Vars};
use crate::optimize::each_block;
use crate::templates;
use proc_macro2::Span;

pub fn flatten(function: &mut Function) {
    let vars = &mut function.vars;
    each_block(&mut function.body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            if let Kind::Let(var, Some(value @ Value { rule: Rule::Primitive, .. })) = &mut stmt.kind
                && vars[*var].tangent_of.is_some()
                && !matches!(value.expr, Expr::Cast(..))
            {
                let ty = vars[*var].ty.clone();
                *value = Flattener { vars, ty, span: stmt.span }.value(value.expr.clone(), block);
            }
            block.push(stmt);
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
    span: Span,
}

fn copy_of(source: Var, expr: Expr) -> Value {
    Value { expr, rule: Rule::Flows(vec![Flow { into: Vec::new(), source: source.into(), repeated: false }]) }
}

/// Whether a formula's own derivatives can be infinite where its operands are finite.
fn has_pole(formula: &Expr) -> bool {
    let mut found = false;
    formula.visit(&mut |part| {
        found |= match part {
            Expr::Binary(op, ..) => *op == BinOp::Div,
            Expr::Method(name, _) => ["powf", "ln"].contains(&name.as_str()),
            _ => false,
        };
    });
    found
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
            Expr::Runtime("float_like", _) => Value::passive(expr),
            Expr::Read(ref place) => match place.as_var() {
                Some(var) => copy_of(var, expr),
                None => Value::passive(expr),
            },
            Expr::Select(parts) => {
                let result = self.branch(*parts, block);
                copy_of(result, result.into())
            }
            Expr::Runtime(name, ref operands) if let [direction, formula] = &operands[..] => {
                let formula = match name {
                    "times" => Expr::binary(BinOp::Mul, direction.clone(), formula.clone()),
                    _ => formula.clone(),
                };
                let (is_selective, formula) = (has_pole(&formula), self.atom(formula, block));
                match formula.as_var() {
                    // A direction of 0 may be a computed one, with a slope of its own. So the guard is transparent.
                    Some(var) if !is_selective => {
                        copy_of(var, Expr::Runtime("along", vec![direction.clone(), formula]))
                    }
                    _ => {
                        let expr =
                            Expr::Method(templates::GUARD.to_owned(), vec![formula, direction.clone()]);
                        Value { expr, rule: Rule::Primitive }
                    }
                }
            }
            _ => {
                let is_power = matches!(&expr, Expr::Method(name, _) if name == "powi");
                for (at, operand) in expr.operands_mut().into_iter().enumerate() {
                    *operand = match is_power && at == 1 {
                        true => self.constant(operand.clone(), Ty::Int, block),
                        false => self.atom(operand.clone(), block),
                    };
                }
                Value { expr, rule: Rule::Primitive }
            }
        }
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
