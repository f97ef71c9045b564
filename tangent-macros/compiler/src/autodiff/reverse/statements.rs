//! The adjoints of statements that have no blocks.

use super::Reverse;
use super::adjoints::AdjointPlace;
use crate::autodiff::reverse::Motion;
use crate::ir::{BinOp, Block, Expr, FloatKind, Flow, Kind, Op, Place, Role, Rule, Stmt, Ty, Value, Var};
use crate::primitives;

impl Reverse<'_> {
    pub(super) fn simple(&mut self, stmt: &Stmt, backward: &mut Block) {
        match &stmt.kind {
            Kind::Let(var, Some(value)) | Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) => {
                let Some(&adjoint) = self.adjoints.get(var) else { return };
                match &value.rule {
                    Rule::Passive => {}
                    Rule::Primitive => {
                        self.primitive(*var, adjoint, &value.expr, backward);
                        let operands =
                            value.expr.operands().into_iter().map(|operand| operand.place().cloned());
                        self.check_finite(*var, operands.collect(), backward);
                    }
                    Rule::Flows(flows) => self.distribute(self.adjoint_place(adjoint), flows, backward),
                }
            }
            Kind::Assign(place, _) if place.as_var().is_some_and(|var| self.choices.contains_key(&var)) => {}
            Kind::Assign(place, value) => {
                let flows = if let Rule::Flows(flows) = &value.rule { &flows[..] } else { &[] };
                self.overwritten(&[(place, flows)], backward);
            }
            Kind::Moved(moves) => {
                let moves: Vec<(&Place, &[Flow])> =
                    moves.iter().map(|(place, flows)| (place, &flows[..])).collect();
                self.overwritten(&moves, backward);
            }
            Kind::Update(place, op, value) => self.update(place, *op, value, backward),
            _ => {}
        }
    }

    /// With the option `check_finite`, tests the adjoints of the operands of what gave `result`.
    pub(super) fn check_finite(&mut self, result: Var, operands: Vec<Option<Place>>, backward: &mut Block) {
        let Some(&site) = self.vars.sites.get(&result) else { return };
        for (at, place) in operands.into_iter().enumerate() {
            let Some(AdjointPlace { place, .. }) = place.and_then(|place| self.adjoint_of(&place)) else {
                continue;
            };
            let check =
                crate::autodiff::finite::check(site, Expr::borrow(true, place.clone()), Some(at), self.span);
            backward.push(self.if_present(&place, check));
        }
    }

    fn primitive(&mut self, result: Var, adjoint: Var, expr: &Expr, backward: &mut Block) {
        let operands: Vec<Expr> = expr.operands().into_iter().cloned().collect();
        if let (Expr::Cast(..), Some(source)) = (expr, operands[0].as_var()) {
            if let Some(d_place) = self.adjoint_of(&source.into()) {
                let add = Expr::op(Op::AddCast, [Expr::borrow(true, d_place.place.clone()), adjoint.into()]);
                backward.push(self.if_present(&d_place.place, Kind::Do(add)));
            }
            return;
        }
        let ty = self.vars[adjoint].ty.clone();
        let (Some(template), Some(kind)) = (primitives::template_in(&self.vars, expr), ty.float_kind())
        else {
            return;
        };
        let mut contributions = template.splice(kind, result.into(), &operands, adjoint.into());
        if let (Some(Op::Tanh), [Some(only)]) = (expr.as_op(), &mut contributions[..])
            && !self.vars.are_for_reading
        {
            // The same formula, whose branch for the tails would bury the rest of the statement.
            let slope = Expr::Op(Op::SechSquared, vec![operands[0].clone(), result.into()]);
            only.expr = Expr::binary(BinOp::Mul, adjoint, slope);
        }
        if let (Some(slope), [Some(only)]) = (self.early_slope(kind, expr), &mut contributions[..]) {
            only.expr.rewrite(&mut |part| {
                if matches!(part, Expr::Op(Op::Sin | Op::Cos, _)) {
                    *part = slope.into();
                }
            });
        }
        for (operand, contribution) in operands.iter().zip(contributions) {
            let (Some(operand), Some(contribution)) =
                (operand.as_var().filter(|&var| self.vars[var].varying), contribution)
            else {
                continue;
            };
            let derivative = self.with_edge_rules(contribution, result, expr, operand);
            self.contribute(&operand.into(), derivative, &ty, backward);
        }
    }

    /// Where the angle would have to be recorded, the forward sweep computes the slope of a sine or cosine in its
    /// place. Both at once cost little more than one.
    fn early_slope(&mut self, kind: &FloatKind, expr: &Expr) -> Option<Var> {
        let (other, operands) = match expr {
            Expr::Op(Op::Sin, operands) => (Op::Cos, operands),
            Expr::Op(Op::Cos, operands) => (Op::Sin, operands),
            _ => return None,
        };
        (self.loops > 0 || self.handed.motion == Motion::Split).then(|| {
            let slope = self.vars.add(other.name(), Role::Temporary, Ty::Float(kind.clone()), self.span);
            self.companions.push(self.at(Kind::define(slope, Expr::Op(other, operands.clone()))));
            slope
        })
    }

    /// Hands the parts of a value's adjoint back to where they came from.
    fn distribute(&mut self, from: AdjointPlace, flows: &[Flow], backward: &mut Block) {
        for flow in flows {
            let part = self.descend(from.clone(), &flow.into);
            let is_plain = part.ty.is_float()
                && !part.may_grow
                && flows.iter().all(|other| !other.into.is_empty() || flows.len() == 1);
            let derivative = if is_plain { Expr::Read(part.place) } else { Expr::Take(part.place) };
            if !flow.repeated {
                self.contribute(&flow.source, derivative, &part.ty, backward);
            } else if let Some(d_place) = self.adjoint_of(&flow.source) {
                let holes = vec![Expr::borrow(true, d_place.place.clone()), derivative];
                backward.push(self.if_present(&d_place.place, Kind::Do(Expr::op(Op::AccumulateEach, holes))));
            }
        }
    }

    /// The places were overwritten all at once, so all their adjoints are taken before any is handed on.
    fn overwritten(&mut self, moves: &[(&Place, &[Flow])], backward: &mut Block) {
        let mut taken = Vec::new();
        for &(place, flows) in moves {
            let Some(d_place) = self.adjoint_of(place).filter(|d_place| !d_place.ty.is_discrete()) else {
                continue;
            };
            let value = if d_place.ty.is_float() && d_place.place.as_var().is_some() {
                Expr::Read(d_place.place.clone())
            } else {
                Expr::Take(d_place.place.clone())
            };
            let clear = match (&value, &d_place.ty) {
                (Expr::Read(place), Ty::Float(kind)) => {
                    Some(Kind::Assign(place.clone(), Value::passive(self.zero(kind))))
                }
                _ => None,
            };
            if !flows.is_empty() {
                taken.push((self.hold(value, &d_place.ty, backward), flows));
            } else if clear.is_none() {
                backward.push(self.at(Kind::Do(value)));
            }
            backward.extend(clear.map(|clear| self.at(clear)));
        }
        for (held, flows) in taken {
            self.distribute(self.adjoint_place(held), flows, backward);
        }
    }

    /// `place += value` or `place -= value`, which leave the adjoint of `place` as it is.
    fn update(&mut self, place: &Place, op: BinOp, value: &Expr, backward: &mut Block) {
        let Some(source) = value.as_var().filter(|&var| self.vars[var].varying) else { return };
        let Some(d_place) = self.adjoint_of(place) else { return };
        let mut derivative = Expr::Read(d_place.place.clone());
        if d_place.may_grow || !d_place.ty.is_float() {
            let held = self.hold(Expr::Take(d_place.place.clone()), &d_place.ty, backward);
            backward.push(self.at(Kind::Assign(d_place.place, Value::passive(held))));
            derivative = held.into();
        }
        let derivative = if op == BinOp::Sub { self.opposite(derivative) } else { derivative };
        self.contribute(&source.into(), derivative, &d_place.ty, backward);
    }
}
