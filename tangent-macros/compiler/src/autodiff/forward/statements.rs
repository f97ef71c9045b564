//! The tangents of statements. Control flow stays as it is.

use super::Forward;
use super::moves::has_index;
use super::places::TangentPlace;
use crate::autodiff::derivative_paths::adjoint_type;
use crate::ir::{BinOp, Block, Expr, Flow, Kind, Op, Place, Role, Rule, SeqKind, Stmt, Ty, Value, Var};

fn flows(value: &Value) -> &[Flow] {
    if let Rule::Flows(flows) = &value.rule { flows } else { &[] }
}

/// The place that the whole value comes from.
fn sole_source(flows: &[Flow]) -> Option<&Place> {
    match flows {
        [Flow { into, source, repeated: false }] if into.is_empty() => Some(source),
        _ => None,
    }
}

impl Forward {
    /// A block, for which the statement around it declares `bindings`.
    pub(super) fn block(&mut self, old: Block, bindings: &[Var]) -> Block {
        let mut block = Block::new();
        bindings.iter().for_each(|&var| self.bind(var, &mut block));
        for stmt in old {
            self.span = stmt.span;
            self.statement(stmt, &mut block);
        }
        block
    }

    fn statement(&mut self, mut stmt: Stmt, block: &mut Block) {
        match stmt.kind {
            Kind::Call(call) => return self.call(call, block),
            Kind::Bind { .. } => {}
            _ if stmt.blocks().is_empty() => return self.simple(stmt.kind, block),
            _ => {}
        }
        let (declared, is_pattern) = (stmt.declares(), matches!(stmt.kind, Kind::Bind { .. }));
        let result = declared.first().copied().filter(|&var| !is_pattern && self.lacks_tangent(var));
        result.into_iter().for_each(|var| _ = self.declare_unassigned(var, block));
        match &mut stmt.kind {
            Kind::Match { arms, .. } => {
                arms.iter_mut()
                    .for_each(|arm| arm.body = self.block(std::mem::take(&mut arm.body), &arm.bindings));
            }
            Kind::Each { bindings, body, .. } => *body = self.block(std::mem::take(body), bindings),
            _ => stmt
                .blocks_mut()
                .into_iter()
                .for_each(|inner| *inner = self.block(std::mem::take(inner), &[])),
        }
        self.span = stmt.span;
        block.push(stmt);
        result.into_iter().for_each(|var| self.tie_witness(var, block));
        declared.into_iter().filter(|_| is_pattern).for_each(|var| self.bind(var, block));
    }

    fn simple(&mut self, kind: Kind, block: &mut Block) {
        if let Kind::Yield(..) | Kind::Break(_, Some(_)) = kind {
            return self.leave(kind, block);
        }
        block.push(self.at(kind.clone()));
        self.vars.typed_by(&kind).into_iter().for_each(|var| self.tie_witness(var, block));
        match kind {
            Kind::Let(var, _) if !self.wants_tangent(var) || self.usage.bound_later.contains(&var) => {}
            Kind::Let(var, None) => {
                self.deferred.insert(var);
                self.declare_unassigned(var, block);
            }
            Kind::Let(var, Some(Value { rule: Rule::Passive, .. })) if self.vars.is_typed_by_stores(var) => {
                self.declare_unassigned(var, block);
            }
            Kind::Let(var, Some(Value { expr, rule: Rule::Primitive })) => self.primitive(var, &expr, block),
            Kind::Let(var, Some(value))
                if self.tangents.contains_key(&var) && flows(&value).iter().all(|flow| !flow.repeated) =>
            {
                self.start(var, &value, block)
            }
            Kind::Let(var, Some(value)) => self.declare(var, flows(&value), self.is_move(&value), block),
            Kind::Assign(place, _) if place.as_var().is_some_and(|var| self.choices.contains_key(&var)) => {}
            Kind::Assign(place, value) => {
                place
                    .as_var()
                    .filter(|var| self.deferred.contains(var))
                    .into_iter()
                    .for_each(|var| self.tie_witness(var, block));
                self.overwrite(&[(place, flows(&value).to_vec())], self.is_move(&value), block);
            }
            Kind::Update(place, op, value) => self.update(&place, op, &value, block),
            Kind::Moved(mut moves) => {
                let new = moves
                    .extract_if(.., |(place, _)| place.as_var().is_some_and(|var| self.lacks_tangent(var)));
                for (place, flows) in new.collect::<Vec<_>>() {
                    place.as_var().into_iter().for_each(|var| self.declare(var, &flows, false, block));
                }
                self.overwrite(&moves, false, block);
            }
            _ => {}
        }
    }

    pub(super) fn wants_tangent(&self, var: Var) -> bool {
        let info = &self.vars[var];
        info.varying
            && info.target.is_none()
            && !self.choices.contains_key(&var)
            && self.usage.needed.contains(&var)
    }

    fn lacks_tangent(&self, var: Var) -> bool {
        self.wants_tangent(var) && !self.tangents.contains_key(&var)
    }

    /// Gives its first value to a tangent that has been declared as zero.
    fn start(&mut self, var: Var, value: &Value, block: &mut Block) {
        let Some(target) = self.tangent_place(&var.into()) else { return };
        let sources = self.sources(flows(value));
        match &sources[..] {
            [(into, Some(source))] if into.is_empty() => {
                self.assign(&target, source, self.is_move(value), block)
            }
            _ => self.fill(&target, sources, block),
        }
    }

    /// Whether a value is a whole `Vec`, which is then gone from where it was.
    fn is_move(&self, value: &Value) -> bool {
        let is_vec = |var: Var| {
            matches!(self.vars[var].ty, Ty::Seq(SeqKind::Vec, _)) && self.vars[var].target.is_none()
        };
        value.expr.as_var().is_some_and(is_vec)
    }

    /// Gives `var` a tangent with this value.
    pub(super) fn define(&mut self, var: Var, value: Value, mutable: bool, block: &mut Block) -> Var {
        let ty = adjoint_type(&self.vars[var].ty);
        let mutable = mutable || self.vars[var].mutable || !ty.is_float();
        let tangent = self.new_tangent(var, ty, mutable);
        self.tangents.insert(var, tangent);
        block.push(self.at(Kind::Let(tangent, Some(value))));
        tangent
    }

    /// A variable that a pattern has just bound.
    fn bind(&mut self, var: Var, block: &mut Block) {
        if self.wants_tangent(var) && !self.usage.bound_later.contains(&var) {
            self.declare(var, &[], false, block);
        }
    }

    pub(super) fn float_zero(&self, var: Var) -> Option<Expr> {
        let Ty::Float(kind) = adjoint_type(&self.vars[var].ty) else { return None };
        Some(Expr::Float(0.0, kind))
    }

    /// An expression for the witness of the type of a variable's tangent.
    fn type_of(&self, var: Var) -> Expr {
        let op = match self.vars[var].tangent_of {
            Some(_) => Op::TypeOf,
            None if self.vars[var].holds_error => Op::ErrorType,
            None => Op::TangentType,
        };
        Expr::op(op, [Expr::borrow(false, var)])
    }

    /// Starts the tangent of a variable that has no value yet at zero. [`Self::tie_witness`] gives it its type.
    pub(super) fn declare_unassigned(&mut self, var: Var, block: &mut Block) -> Var {
        let zero = self.float_zero(var).unwrap_or_else(|| Expr::op(Op::Nothing, []));
        self.define(var, Value::passive(zero), true, block)
    }

    pub(super) fn tie_witness(&self, var: Var, block: &mut Block) {
        if let Some(&tangent) = self.tangents.get(&var).filter(|_| self.float_zero(var).is_none()) {
            let holes = vec![self.type_of(var), Expr::borrow(false, tangent)];
            block.push(self.at(Kind::Do(Expr::op(Op::HasType, holes))));
        }
    }

    /// Gives its tangent to a variable that has just got its value.
    pub(super) fn declare(&mut self, var: Var, flows: &[Flow], may_move: bool, block: &mut Block) {
        if let Some(source) = sole_source(flows).and_then(|source| self.tangent_place(source)) {
            let value = self.copy_for(var, &source, may_move);
            self.define(var, value, false, block);
        } else if let [Flow { source, repeated: true, .. }] = flows
            && let Some(source) = self.tangent_place(source)
        {
            let mut value = var;
            while let Some(of) = self.vars[value].tangent_of {
                value = of;
            }
            let holes = vec![self.type_of(var), Expr::Len(value.into()), self.access(&source)];
            let expr = Expr::op(Op::Repeated, holes);
            let flow = Flow { into: Vec::new(), source: source.path, repeated: true };
            self.define(var, Value { expr, rule: Rule::Flows(vec![flow]) }, false, block);
        } else {
            let zero = self.float_zero(var).unwrap_or_else(|| Expr::op(Op::Zero, [self.type_of(var)]));
            let tangent = self.define(var, Value::passive(zero), !flows.is_empty(), block);
            let sources = self.sources(flows);
            self.fill(&self.whole(tangent), sources, block);
        }
    }

    /// A copy of `source`, in the type of the tangent of `var`.
    fn copy_for(&self, var: Var, source: &TangentPlace, may_move: bool) -> Value {
        let is_float = self.float_zero(var).is_some();
        let copy = self.copy(source, is_float, may_move);
        if is_float && self.read(source).is_some() {
            return copy;
        }
        Value { expr: Expr::op(Op::Typed, [self.type_of(var), copy.expr]), ..copy }
    }

    /// `place += value` or `place -= value`.
    fn update(&mut self, place: &Place, op: BinOp, value: &Expr, block: &mut Block) {
        let Some(target) = self.tangent_place(place) else { return };
        let Some(source) = value.as_var().and_then(|var| self.tangent_place(&var.into())) else { return };
        let change = self.settled(&source, block);
        if target.place.root_var().is_some() {
            return block.push(self.at(Kind::Update(target.place, op, change.into())));
        }
        let old = self.stand_in(&TangentPlace { ty: source.ty.clone(), ..target.clone() }, false, block);
        let sum = Value { expr: Expr::binary(op, Expr::Read(old.place), change), rule: Rule::Primitive };
        let sum = self.hold(&target, source.ty, sum, block);
        self.assign(&target, &sum, false, block);
    }

    /// A `Yield` or a `Break` with a value. The tangent is stored before control leaves.
    fn leave(&mut self, mut kind: Kind, block: &mut Block) {
        if let Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) = &mut kind
            && self.tangents.contains_key(var)
            && !matches!(value.rule, Rule::Passive)
        {
            // An index must be checked by the user's code first, and parts have types only once the value has.
            let tangent = self.tangents[var];
            let is_typed = self.loans.contains_key(&tangent) || self.vars[tangent].annotation.is_some();
            if sole_source(flows(value)).map_or(!is_typed, has_index) {
                let held = self.vars.add("t", Role::Temporary, self.vars[*var].ty.clone(), self.span);
                (self.vars[held].annotation, self.vars[held].varying) =
                    (self.vars[*var].annotation.clone(), true);
                self.vars[held].holds_error = self.vars[*var].holds_error;
                self.usage.needed.insert(held);
                let flow = Flow { into: Vec::new(), source: held.into(), repeated: false };
                let read = Value { expr: held.into(), rule: Rule::Flows(vec![flow]) };
                self.simple(Kind::Let(held, Some(std::mem::replace(value, read))), block);
            }
            self.start(*var, value, block);
        }
        block.push(self.at(kind));
    }
}
