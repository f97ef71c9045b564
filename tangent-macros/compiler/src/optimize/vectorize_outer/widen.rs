//! Rewrites the statements of one iteration as those of four.

use super::LANES;
use super::classes::{Class, Classes, is_taken};
use super::statements::witnessed;
use crate::ir::{Block, Code, Expr, Kind, Label, Op, Place, Role, Root, Step, Stmt, Ty, Value, Var, Vars};
use proc_macro2::Span;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

pub struct Widening<'a> {
    /// The variables of the sweep that the loop was taken from.
    source: &'a Vars,
    vars: &'a mut Vars,
    classes: &'a Classes,
    twins: BTreeMap<Var, Var>,
    /// The shared floats, which have a sum for each lane while the loop runs.
    sums: Vec<Var>,
    /// The opening is being written, where its own variables are those of one lane.
    in_opening: bool,
    pub lane: Var,
    /// The loop over blocks of iterations.
    pub label: Label,
    /// The lengths that have been compared.
    pub compared: BTreeSet<Var>,
    span: Span,
}

impl<'a> Widening<'a> {
    pub fn new(source: &'a Vars, vars: &'a mut Vars, classes: &'a Classes, span: Span) -> Self {
        let lane = vars.bound_by_op("lane", span);
        Widening {
            label: vars.label("lanes"),
            compared: BTreeSet::new(),
            in_opening: false,
            source,
            vars,
            classes,
            twins: BTreeMap::new(),
            sums: Vec::new(),
            lane,
            span,
        }
    }

    /// What stands for a variable in the lanes.
    pub fn var(&mut self, var: Var) -> Var {
        match self.twins.get(&var) {
            Some(&twin) => twin,
            None if self.classes.own.contains(&var) => self.twin(var),
            None => var,
        }
    }

    fn twin(&mut self, var: Var) -> Var {
        let mut info = self.source[var].clone();
        if let Role::Adjoint(of) = info.role {
            // Only the name matters, and the variable may not be one of the real sweep's.
            let named = self.twins.get(&of).copied();
            info.role = Role::Adjoint(named.unwrap_or_else(|| self.stand_in(of)));
        }
        if self.classes.class(var) != Class::Uniform {
            info.annotation = None;
        }
        (info.target, info.pinned) = (None, false);
        let twin = self.vars.add("", info.role, Ty::Unknown, info.span);
        self.vars[twin] = info;
        self.twins.insert(var, twin);
        twin
    }

    fn stand_in(&mut self, var: Var) -> Var {
        let info = &self.source[var];
        let role = if info.role == Role::Temporary { Role::Temporary } else { Role::Named };
        self.vars.add(info.name.clone(), role, Ty::Unknown, info.span)
    }

    /// `let var = value;`, for a value that is already as the lanes spell it.
    pub fn declare(&mut self, var: Var, mut value: Expr) -> Stmt {
        if self.classes.class(var) == Class::Laned {
            value = match &self.source[var].annotation {
                Some(ty) => Expr::effect(
                    quote!(rt::each_lane::<#ty>(|__0| __1)),
                    vec![self.lane.into(), value],
                    self.span,
                ),
                None => self.over_lanes(Op::InEachLane, value),
            };
        }
        Kind::define(self.var(var), value).at(self.span)
    }

    pub fn indices(&mut self, index: Var, next: Var) -> Stmt {
        self.twin(index);
        self.twins.extend([(self.classes.positions.first, next), (self.classes.positions.lane, self.lane)]);
        self.declare(index, Expr::Op(Op::RangeAt, vec![next.into(), self.lane.into()]))
    }

    /// What goes before the loop and after it, for the variables from outside.
    pub fn outer_variables(&mut self) -> (Block, Block) {
        let (mut before, mut after, span) = (Block::new(), Block::new(), self.span);
        let mut outer: Vec<(Var, Class)> = self.classes.outer().collect();
        outer.sort_by_key(|(var, _)| matches!(self.source[*var].role, Role::Adjoint(_)));
        for (var, class) in outer {
            let (first, last) = match (class, self.source[var].role, &self.source[var].ty) {
                (Class::Interleaved, Role::Adjoint(of), _) => {
                    (Expr::op(Op::ZeroLanes, [Expr::borrow(false, self.var(of))]), Op::AddLanes)
                }
                (Class::Interleaved, ..) => {
                    (Expr::op(Op::Interleaved, [Expr::borrow(false, var)]), Op::KeepLastLane)
                }
                (Class::Shared, _, Ty::Float(kind)) => {
                    self.sums.push(var);
                    (self.over_lanes(Op::InEachLane, Expr::Float(-0.0, kind.clone())), Op::AddSums)
                }
                _ => continue,
            };
            let twin = self.twin(var);
            before.push(Kind::define(twin, first).at(span));
            after.push(
                Kind::Do(Expr::op(last, [Expr::borrow(true, var), Expr::borrow(false, twin)])).at(span),
            );
        }
        (before, after)
    }

    fn over_lanes(&self, op: Op, value: Expr) -> Expr {
        Expr::op(op, [self.lane.into(), value])
    }

    pub fn opening(&mut self) -> Block {
        let opening = &self.classes.opening;
        let mut block = opening.block.clone();
        self.in_opening = true;
        block.iter_mut().for_each(|stmt| self.in_lane(stmt));
        self.in_opening = false;
        if block.is_empty() { block } else { self.with_results(block, &opening.results) }
    }

    pub fn block(&mut self, block: &[Stmt]) -> Block {
        block.iter().flat_map(|stmt| self.statement(stmt)).collect()
    }

    fn statement(&mut self, stmt: &Stmt) -> Block {
        self.span = stmt.span;
        if let (Kind::Let(var, Some(value)), true) = (&stmt.kind, self.classes.is_guess(stmt)) {
            return vec![self.common_length(*var, value.expr.clone())];
        }
        if !self.classes.is_per_lane(stmt) {
            return vec![self.once(stmt)];
        }
        let (span, lane) = (stmt.span, self.lane);
        let mut copy = stmt.clone();
        if let Kind::Let(var, Some(value)) = &mut copy.kind {
            if let Some(whole) = value.expr.as_var().filter(|&it| self.classes.class(it) == Class::Laned)
                && self.source[*var].annotation.is_none()
            {
                return vec![Kind::define(self.var(*var), self.var(whole)).at(span)];
            }
            self.expr(&mut value.expr, true);
            return vec![self.declare(*var, value.expr.clone())];
        }
        let is_sum = stmt.place().is_some_and(|place| {
            let is_shared = |var: Var| self.classes.class(var) == Class::Shared && !self.sums.contains(&var);
            place.root_var().is_some_and(is_shared) && !self.classes.differs(&Expr::Read(place.clone()))
        });
        let results = stmt.declares();
        self.in_lane(&mut copy);
        if let (Kind::Update(_, _, term), true) = (&mut copy.kind, is_sum) {
            *term = self.over_lanes(Op::SumLanes, term.clone());
            return vec![copy];
        }
        if self.classes.opening.is_pulled_back_by(stmt) {
            return self.pullbacks(copy);
        }
        if results.is_empty() {
            let (label, start, end) = (self.vars.label("lane"), Expr::Int(0), Expr::Int(LANES));
            return vec![
                Kind::For { label, index: lane, start, end, reversed: false, body: vec![copy] }.at(span),
            ];
        }
        self.with_results(vec![copy], &results)
    }

    /// The seeds are computed in vector lanes. The calls are written out, since LLVM would not unroll so long a loop.
    fn pullbacks(&mut self, mut call: Stmt) -> Block {
        let (span, mut block) = (self.span, Block::new());
        for hole in call.exprs_mut().into_iter().flat_map(Expr::operands_mut) {
            if hole.as_op().is_some_and(Op::is_arithmetic) || matches!(hole, Expr::Binary(..)) {
                let seeds = self.vars.add("seeds", Role::Support, Ty::Unknown, span);
                let seed = Expr::Read(Place::from(seeds).then(Step::Index(self.lane.into())));
                block.push(
                    Kind::define(seeds, self.over_lanes(Op::InEachLane, std::mem::replace(hole, seed)))
                        .at(span),
                );
            }
        }
        for lane in 0..LANES {
            let body = vec![Kind::define(self.lane, Expr::Int(lane)).at(span), call.clone()];
            block.push(Kind::Scope { label: self.vars.label("lane"), result: None, body }.at(span));
        }
        block
    }

    fn common_length(&mut self, var: Var, mut value: Expr) -> Stmt {
        self.expr(&mut value, true);
        let (span, twin) = (self.span, self.var(var));
        if !self.compared.insert(var) {
            let all = self.over_lanes(Op::InEachLane, value);
            return Kind::define(twin, Expr::effect(quote!(__0[0]), vec![all], span)).at(span);
        }
        let pattern = Code::pattern(quote!(Some(__0)), &[twin], span);
        let (value, otherwise) =
            (self.over_lanes(Op::SameLength, value), vec![Kind::Break(self.label, None).at(span)]);
        Kind::Bind { pattern, bindings: vec![twin], value, otherwise: Some(otherwise) }.at(span)
    }

    /// Statements of one lane, as a closure that gives what they declare.
    fn with_results(&mut self, mut body: Block, results: &[Var]) -> Block {
        let (span, lane, pullbacks) = (self.span, self.lane, &self.classes.opening.pullbacks);
        let [function, value, all] =
            ["in_lane", "value", "parts"].map(|name| self.vars.add(name, Role::Support, Ty::Unknown, span));
        let parameter = self.vars.bound_by_op("lane", span);
        self.vars[parameter].annotation = Some(syn::parse_quote!(usize));
        let (mut parts, mut after) = (Vec::new(), Block::new());
        for (at, &var) in results.iter().enumerate() {
            let (hole, twin) = (Code::hole(at), self.var(var));
            let mut part = Expr::Read(Place::from(all).then(Step::Index(lane.into())).then(Step::field(at)));
            parts.push(if pullbacks.contains(&var) { quote!(Some(#hole)) } else { quote!(#hole) });
            if pullbacks.contains(&var) {
                (self.vars[all].mutable, self.vars[twin].mutable) = (true, true);
                part = Expr::op(Op::TakeOption, [part]);
            }
            after.push(self.declare(var, part));
        }
        let tuple = Expr::pure(
            quote!((#(#parts,)*)),
            results.iter().map(|&var| self.var(var).into()).collect(),
            span,
        );
        body.insert(0, Kind::define(lane, parameter).at(span));
        body.push(Kind::Yield(value, Value::passive(tuple)).at(span));
        let lambda = Kind::Lambda { result: function, parameters: vec![parameter], value: Some(value), body };
        let run = Kind::define(all, Expr::op(Op::EachLane, [function.into()]));
        [lambda.at(span), run.at(span)].into_iter().chain(after).collect()
    }

    /// A statement that runs once for all lanes.
    fn once(&mut self, stmt: &Stmt) -> Stmt {
        let mut copy = stmt.clone();
        let blocks: Vec<Block> = stmt.blocks().into_iter().map(|block| self.block(block)).collect();
        self.rename(&mut copy, false);
        copy.blocks_mut().into_iter().zip(blocks).for_each(|(old, new)| *old = new);
        match (&mut copy.kind, &stmt.kind) {
            (Kind::Do(Expr::Op(_, operands)), _) => {
                if let Some(var) = witnessed(stmt).filter(|&var| self.classes.class(var) == Class::Laned) {
                    operands[1] = Expr::Read(Place::from(self.var(var)).then(Step::Index(Expr::Int(0))));
                }
            }
            (Kind::Let(_, Some(value)), Kind::Let(var, _)) => match (&value.expr, self.classes.alias(stmt)) {
                // Without its annotation the `let` would move a `&mut`.
                (Expr::Read(place), Some(_)) => {
                    value.expr =
                        Expr::borrow(self.source[*var].ty.is_mut_ref(), place.clone().then(Step::Deref));
                }
                (buffer, None)
                    if self.classes.class(*var) == Class::Interleaved
                        && !matches!(self.source[*var].role, Role::Adjoint(_)) =>
                {
                    value.expr = Expr::op(
                        Op::Interleaved,
                        [Expr::pure(quote!(&__0), vec![buffer.clone()], stmt.span)],
                    );
                }
                _ => {}
            },
            _ => {}
        }
        copy
    }

    /// Makes a statement, and all inside it, that of the current lane.
    fn in_lane(&mut self, stmt: &mut Stmt) {
        stmt.visit_mut(&mut |inner| {
            let stack =
                if let Kind::Push(stack, _) | Kind::Pop(stack, _) = inner.kind { Some(stack) } else { None };
            self.rename(inner, true);
            let Some(stack) = stack else { return };
            let mut stack = Expr::from(stack);
            self.expr(&mut stack, true);
            let span = inner.span;
            inner.kind = match &inner.kind {
                Kind::Push(_, values) => {
                    Kind::Do(Expr::op(Op::Push, [stack, Expr::op(Op::Tuple, &values[..])]))
                }
                Kind::Pop(_, values) => {
                    let pattern = Code::pattern(Code::grouped(0, values.len()), values, span);
                    let value = Expr::op(Op::Pop, [stack]);
                    Kind::Bind { pattern, bindings: values.clone(), value, otherwise: None }
                }
                other => other.clone(),
            };
        });
    }

    /// Puts twins in a statement, its blocks aside.
    fn rename(&mut self, stmt: &mut Stmt, in_lane: bool) {
        stmt.exprs_mut().into_iter().for_each(|expr| self.expr(expr, in_lane));
        stmt.place_mut().into_iter().for_each(|place| self.place(place, in_lane));
        let declared: Vec<&mut Var> = match &mut stmt.kind {
            Kind::Let(var, _) | Kind::For { index: var, .. } | Kind::Yield(var, _) | Kind::Push(var, _) => {
                vec![var]
            }
            Kind::If { result, .. } | Kind::Scope { result, .. } => result.iter_mut().collect(),
            Kind::Call(call) => [&mut call.result].into_iter().chain(&mut call.pullback).collect(),
            Kind::Break(_, result) => result.iter_mut().map(|(var, _)| var).collect(),
            Kind::Pop(stack, values) => values.iter_mut().chain([stack]).collect(),
            Kind::Bind { pattern, bindings, .. } => {
                pattern.holes.iter_mut().for_each(|hole| self.expr(hole, false));
                bindings.iter_mut().collect()
            }
            _ => Vec::new(),
        };
        declared.into_iter().for_each(|var| *var = self.var(*var));
    }

    fn expr(&mut self, expr: &mut Expr, in_lane: bool) {
        expr.rewrite(&mut |part| match part {
            Expr::Op(op, _) => *op = op.in_lanes(),
            Expr::Read(place)
                if in_lane && let Some(var) = place.as_var().filter(|&it| self.is_laned(it)) =>
            {
                self.place(place, true);
                if is_taken(self.source, var) {
                    *part = Expr::Take(place.clone());
                } else if self.classes.opening.pullbacks.contains(&var) {
                    *part = Expr::op(Op::Unwrap, [Expr::op(Op::TakeOption, [part.clone()])]);
                }
            }
            Expr::Code(code) => code.writes.iter_mut().for_each(|var| *var = self.var(*var)),
            _ => part.place_mut().into_iter().for_each(|place| self.place(place, in_lane)),
        });
    }

    fn is_laned(&self, var: Var) -> bool {
        self.classes.class(var) == Class::Laned
            && var != self.classes.positions.lane
            && !(self.in_opening && self.classes.opening.results.contains(&var))
    }

    /// The root only: the expressions in a path are rewritten as expressions.
    fn place(&mut self, place: &mut Place, in_lane: bool) {
        let Some(root) = place.root_var() else { return };
        place.root = Root::Var(self.var(root));
        let (lane, is_element) =
            (Step::Index(self.lane.into()), matches!(place.path.last(), Some(Step::Index(_))));
        match self.classes.class(root) {
            _ if !in_lane => {}
            Class::Laned if self.is_laned(root) => place.path.insert(0, lane),
            Class::Shared if self.sums.contains(&root) => place.path.push(lane),
            Class::Interleaved if is_element => place.path.push(lane),
            _ => {}
        }
    }
}
