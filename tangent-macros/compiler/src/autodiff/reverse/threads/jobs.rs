//! Writes the code that runs the chunks of each parallel loop, and adds up what they give back.

use super::super::Sweeps;
use super::super::text::Text;
use super::{Side, Team};
use crate::ir::{
    self, Argument, Block, Call, Callee, Closure, Code, Expr, Kind, Label, Op, Place, Role, Step, Stmt, Ty,
    Value, Var, Vars, each_block, each_statement,
};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

pub fn declare_chunks(chunks: Var, bounds: [Expr; 2], span: Span) -> Stmt {
    Kind::define(chunks, Expr::effect(quote!(rt::parallel::chunks(__0, __1)), bounds.into(), span)).at(span)
}

/// In `text` the closure is hole 0, and the others follow.
pub fn call(result: Var, text: TokenStream, closure: Closure, others: Vec<Expr>) -> Call {
    let plain = |expr| Argument { expr, place: None, written: false, shared: false, closure: None };
    let first = Argument { closure: Some(closure), ..plain(Expr::Int(0)) };
    let arguments = [first].into_iter().chain(others.into_iter().map(plain)).collect();
    Call {
        result,
        pullback: None,
        callee: Callee::Spelled { text, is_operator: false },
        arguments,
        may_be_plain: false,
        target: Default::default(),
    }
}

/// Expects sweeps that are optimised, taped and joined.
pub fn with_threads(mut sweeps: Sweeps) -> Sweeps {
    for team in std::mem::take(&mut sweeps.teams) {
        let Team { from, to, totals, lists, mut forward, backward } = team;
        let Some((mut body, span)) = cut_out(&mut sweeps, forward.label) else { continue };
        let mut before = Block::new();
        if let (None, [Stmt { kind: Kind::For { start, end, .. }, .. }]) = (&backward, &mut body[..]) {
            let bounds = [std::mem::replace(start, from.into()), std::mem::replace(end, to.into())];
            before.push(declare_chunks(forward.chunks, bounds, span));
            // The optimiser has dropped the variables that the steps do not use.
            let visible = ir::free_in(&body);
            let is_visible = |expr: &Expr| expr.mentions().iter().all(|var| visible.contains(var));
            forward.shares.retain(|share| is_visible(&share.whole.offset) && is_visible(&share.whole.stride));
            before.extend(forward.divide(&sweeps.vars, &mut body, span));
        }
        let mut job = Job { before, ..Job::new(body, span) };
        let stacks = job.move_in_buffers(&mut sweeps, &[]);
        totals.into_iter().for_each(|total| job.add_up(&mut sweeps.vars, total));
        lists.into_iter().for_each(|list| job.append(&mut sweeps.vars, list));

        if let Some((side, stack, tapes)) = backward
            && let Some((body, _)) = cut_out(&mut sweeps, side.label)
        {
            job.hand_over(&mut sweeps.vars, &stacks, forward.chunks, stack);
            let mut back = Job::new(body, span);
            back.move_in_buffers(&mut sweeps, &stacks);
            back.inputs.push((tapes, stacks));
            back.put_in(&mut sweeps, side, [from, to]);
        }
        job.put_in(&mut sweeps, forward, [from, to]);
    }
    sweeps
}

/// The adjoint of a fused loop, with all that is in it, stands in the forward sweep.
fn each_block_of(sweeps: &mut Sweeps, mut visitor: impl FnMut(&mut Block)) {
    each_block(&mut sweeps.forward, &mut visitor);
    each_block(&mut sweeps.backward, &mut visitor);
}

/// Takes out the steps of one chunk, and leaves an empty scope with their label.
fn cut_out(sweeps: &mut Sweeps, label: Label) -> Option<(Block, Span)> {
    let mut found = None;
    each_block_of(sweeps, |block| {
        for stmt in block {
            let body = match &mut stmt.kind {
                Kind::For { label: own, .. } if *own == label => vec![stmt.clone()],
                Kind::Call(call) => match call.arguments.first_mut().and_then(|it| it.closure.as_mut()) {
                    Some(closure) if closure.label == label => std::mem::take(&mut closure.body),
                    _ => continue,
                },
                _ => continue,
            };
            found = Some((body, stmt.span));
            stmt.kind = Kind::Scope { label, result: None, body: Block::new() };
        }
    });
    found
}

fn written_in(body: &Block) -> BTreeSet<Var> {
    let mut written = BTreeSet::new();
    each_statement(body, &mut |stmt| written.extend(stmt.writes()));
    &written & &ir::free_in(body)
}

/// The closure that runs one chunk, and the code around its calls.
struct Job {
    before: Block,
    /// Each `Vec` has an element for each chunk, which is a tuple of these variables.
    inputs: Vec<(Var, Vec<Var>)>,
    body: Block,
    /// What a chunk gives back, and the name that it has in `merges`.
    outputs: Vec<(Expr, Var)>,
    merges: Block,
    after: Block,
    text: Text,
    span: Span,
}

/// `(a, (b, ()))`, which has no limit to its length.
fn nested(parts: impl DoubleEndedIterator<Item = proc_macro2::Ident>) -> TokenStream {
    parts.rfold(quote!(()), |rest, part| quote!((#part, #rest)))
}

impl Job {
    fn new(body: Block, span: Span) -> Job {
        let (before, merges, after) = Default::default();
        Job {
            before,
            inputs: Vec::new(),
            body,
            outputs: Vec::new(),
            merges,
            after,
            text: Text::new(span),
            span,
        }
    }

    fn code(&self, text: TokenStream, holes: impl Into<Vec<Expr>>) -> Expr {
        Expr::effect(text, holes.into(), self.span)
    }

    fn declare(&mut self, var: Var, value: Expr) {
        self.body.insert(0, Kind::define(var, value).at(self.span));
    }

    fn output(&mut self, vars: &mut Vars, value: Expr) -> Expr {
        let part = vars.add("part", Role::Support, Ty::Unknown, self.span);
        self.outputs.push((value, part));
        part.into()
    }

    fn merge(&mut self, text: TokenStream, holes: impl Into<Vec<Expr>>) {
        self.merges.push(Kind::Do(self.code(text, holes)).at(self.span));
    }

    /// Moves the declarations of the stacks and buffers that the steps write into the chunk, and lists them.
    fn move_in_buffers(&mut self, sweeps: &mut Sweeps, given: &[Var]) -> Vec<Var> {
        let mut buffers = written_in(&self.body);
        buffers.retain(|&var| sweeps.vars[var].role == Role::Support && !given.contains(&var));
        let mut moved = Block::new();
        each_block_of(sweeps, |block| {
            moved.extend(
                block.extract_if(.., |it| matches!(it.kind, Kind::Let(var, _) if buffers.contains(&var))),
            );
        });
        let declared = moved.iter().flat_map(Stmt::declares).collect();
        self.body.splice(0..0, moved);
        declared
    }

    fn add_up(&mut self, vars: &mut Vars, total: Var) {
        self.declare(
            total,
            vars[total].ty.float_kind().map_or(Expr::Int(0), |kind| Expr::Float(-0.0, kind.clone())),
        );
        let part = self.output(vars, total.into());
        self.merges.push(Kind::Update(total.into(), ir::BinOp::Add, part).at(self.span));
    }

    fn append(&mut self, vars: &mut Vars, list: Var) {
        self.declare(list, Expr::op(Op::NewVec, []));
        let part = self.output(vars, list.into());
        self.merge(quote!(rt::Vec::append(__0, &mut { __1 })), [Expr::borrow(true, list), part]);
    }

    /// Pushes the chunks, with the stacks of each, for the backward sweep.
    fn hand_over(&mut self, vars: &mut Vars, stacks: &[Var], chunks: Var, target: Var) {
        let on_heap = self.body.iter().filter_map(Stmt::declared_stack);
        let meters =
            on_heap.map(|var| Kind::Do(self.code(quote!(rt::meter(&__0)), [var.into()])).at(self.span));
        self.body.extend(meters.collect::<Block>());
        let tapes = vars.add("tapes", Role::Support, Ty::Unknown, self.span);
        vars[tapes].mutable = true;
        self.before.push(Kind::define(tapes, Expr::op(Op::NewVec, [])).at(self.span));
        let tape = nested(stacks.iter().map(|&stack| self.text.hole(stack)));
        let tape = self.text.expr(tape);
        let part = self.output(vars, tape);
        self.merge(quote!(__0.push(__1)), [tapes.into(), part]);
        let push = self.code(quote!(__0.push((__1, __2))), [target, chunks, tapes].map(Expr::from));
        self.after.push(Kind::Do(push).at(self.span));
    }

    /// Gives the chunk a zero in place of an adjoint, under the same name.
    fn make_private(&mut self, vars: &mut Vars, adjoint: Var) {
        let is_reference = vars[adjoint].ty.is_ref();
        let place = if is_reference { Place::from(adjoint).then(Step::Deref) } else { adjoint.into() };
        let [blank, mut own] =
            ["blank", "own"].map(|name| vars.add(name, Role::Support, Ty::Unknown, self.span));
        let shape = self.code(quote!(rt::parallel::blank(__0)), [Expr::borrow(false, place.clone())]);
        self.before.push(Kind::define(blank, shape).at(self.span));
        if is_reference {
            vars[own].mutable = true;
            self.declare(adjoint, self.code(quote!(__0.view(&mut __1)), [blank.into(), own.into()]));
        } else {
            own = adjoint;
        }
        self.declare(own, Expr::op(Op::Zero, [blank.into()]));
        let part = self.output(vars, own.into());
        self.merge(quote!(__0.add(__1, __2)), [blank.into(), Expr::borrow(true, place), part]);
    }

    fn put_in(mut self, sweeps: &mut Sweeps, side: Side, [from, to]: [Var; 2]) {
        let (vars, span) = (&mut sweeps.vars, self.span);
        let mut adjoints = written_in(&self.body);
        adjoints.retain(|&var| {
            matches!(vars[var].role, Role::Adjoint(_)) && side.shares.iter().all(|it| it.own != var)
        });
        adjoints.into_iter().for_each(|adjoint| self.make_private(vars, adjoint));

        let (mut bindings, mut jobs) = (vec![from, to], vec![Expr::from(side.chunks)]);
        let mut pattern = quote!(::core::ops::Range { start: __0, end: __1 });
        for share in &side.shares {
            let own = Code::hole(bindings.len());
            pattern = quote!((#pattern, mut #own));
            bindings.push(share.own);
            jobs.push(share.parts.into());
            if let Role::Adjoint(_) = vars[share.own].role {
                let rest = self.code(quote!(__0.end_loan()), [share.own.into()]);
                let part = self.output(vars, if share.is_lent { rest } else { share.own.into() });
                self.merge(quote!(rt::parallel::close(__0, __1)), [share.borrow(vars), part]);
            }
        }
        for (all, own) in std::mem::take(&mut self.inputs) {
            let holes = (bindings.len()..bindings.len() + own.len()).map(Code::hole);
            let tuple = holes.rev().fold(quote!(()), |rest, hole| quote!((mut #hole, #rest)));
            pattern = quote!((#pattern, #tuple));
            bindings.extend(own);
            jobs.push(all.into());
        }
        let [job, result, done] =
            ["job", "output", "outputs"].map(|name| vars.add(name, Role::Support, Ty::Unknown, span));
        self.body.insert(0, self.text.bind(pattern, bindings, job.into()));
        let (values, parts): (Vec<Expr>, Vec<Var>) = self.outputs.into_iter().unzip();
        let tuple = nested((0..parts.len()).map(Code::hole));
        self.body
            .push(Kind::Yield(result, Value::passive(Expr::effect(tuple.clone(), values, span))).at(span));

        let others = (2..=jobs.len()).map(Code::hole);
        let text = quote!({
            use rt::parallel::InTurn as _;
            rt::parallel::work(__1.iter().cloned()#(.zip(#others))*, __0).run_jobs()
        });
        let closure = Closure { parameters: vec![job], result, label: vars.label("chunk"), body: self.body };
        let mut block = self.before;
        block.push(Kind::Call(call(done, text, closure, jobs)).at(span));
        let (label, pattern) = (vars.label("outputs"), self.text.pattern(tuple, &parts));
        block.push(
            Kind::Each { label, pattern, bindings: parts, iterator: done.into(), body: self.merges }.at(span),
        );
        block.extend(self.after);
        each_block_of(sweeps, |outer| {
            if let Some(at) = outer.iter().position(|stmt| stmt.label() == Some(side.label)) {
                outer.splice(at..=at, std::mem::take(&mut block));
            }
        });
    }
}
