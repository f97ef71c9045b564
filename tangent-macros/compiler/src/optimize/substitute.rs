//! Puts the value of a scalar temporary with one use where it is used.
//!
//! A value never moves into a loop or a closure, nor past a write to what it reads. In the forward sweep,
//! where references may alias, one that reads memory or can panic passes only statements with no effect.

use super::facts::{Table, is_anonymous};
use crate::analysis::effects::{can_panic, moved_by};
use crate::ir::{
    BinOp, Block, Code, Expr, FloatKind, Kind, Place, Spelling, Stmt, Ty, Var, Vars, each_block,
    each_statement, is_primal, is_scalar, is_untyped,
};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    Forward,
    Backward,
    /// The backward sweep when no other pass will follow, so that a `Take` may go inside an expression.
    Finished,
}

/// Variables that are `captured` have a use outside the block.
pub fn run(vars: &Vars, block: &mut Block, sweep: Sweep, captured: &Table<bool>) {
    let mut uses = Table::new(vars, 0);
    let mut declarations = Table::new(vars, 0);
    each_statement(block, &mut |stmt| {
        stmt.mentions().into_iter().for_each(|var| uses[var] += 1);
        stmt.declares().into_iter().for_each(|var| declarations[var] += 1);
    });
    let is_candidate = |var: Var| {
        let info = &vars[var];
        (uses[var], declarations[var]) == (1, 1)
            && !captured[var]
            && !info.mutable
            && info.annotation.is_none()
            && is_scalar(vars, var)
            && is_anonymous(vars, var)
    };
    let mut inliner = Inliner {
        vars,
        sweep,
        is_candidate: &is_candidate,
        values: Table::new(vars, None),
        inlined: Table::new(vars, false),
        written: Table::new(vars, 0),
        clock: 0,
        last_effect: 0,
        floor: 0,
    };
    inliner.block(block);
    each_block(block, &mut |block| {
        block.retain(|stmt| !matches!(stmt.kind, Kind::Let(var, _) if inliner.inlined[var]));
    });
}

#[derive(Clone)]
struct Definition {
    expr: Expr,
    time: u32,
    /// It reads only what `written` keeps track of, and need not be evaluated.
    stable: bool,
}

/// What is known about the position of a use.
#[derive(Clone, Copy)]
struct Position<'a> {
    /// It is evaluated exactly once, and before any effect of its statement.
    eager: bool,
    /// The variable that is borrowed mutably while it is evaluated.
    borrowed: Option<Var>,
    /// All that its statement mentions.
    mentions: &'a [Var],
}

struct Inliner<'a> {
    vars: &'a Vars,
    sweep: Sweep,
    is_candidate: &'a dyn Fn(Var) -> bool,
    values: Table<Option<Box<Definition>>>,
    inlined: Table<bool>,
    written: Table<u32>,
    clock: u32,
    last_effect: u32,
    /// Values from before this time were defined outside the current loop or closure.
    floor: u32,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in block.iter_mut().filter(|stmt| !matches!(stmt.kind, Kind::Comment(_) | Kind::Restore(_)))
        {
            self.clock += 1;
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &mut Stmt) {
        let vars = self.vars;
        let mut inner_writes = stmt.expr_writes();
        // A closure argument has borrowed what it writes by the time that later arguments are evaluated.
        if let Kind::Call(_) = stmt.kind {
            stmt.blocks()
                .into_iter()
                .for_each(|body| each_statement(body, &mut |inner| inner_writes.extend(inner.writes())));
        }
        inner_writes.iter().for_each(|&var| self.written[var] = self.clock);
        let only_reads = inner_writes.is_empty() && moved_by(vars, stmt).is_empty();
        let repeated = matches!(stmt.kind, Kind::Loop { .. } | Kind::Item(_));
        let eager =
            only_reads && !matches!(stmt.kind, Kind::Match { .. } | Kind::Bind { .. } | Kind::Each { .. });
        let target = stmt.place().filter(|place| !place.path.is_empty()).and_then(Place::root_var);
        // `a[i] += a[j]` passes the borrow checker only for the built-in numbers.
        let built_in = |value: &Expr| {
            value.as_var().is_some_and(|var| matches!(vars[var].ty, Ty::Int | Ty::Float(FloatKind::Concrete)))
        };
        let value_comes_first = match &stmt.kind {
            Kind::Update(_, _, value) => built_in(value) && self.sweep == Sweep::Forward,
            kind => matches!(kind, Kind::Assign(..)),
        };
        let mentions = stmt.mentions();
        if !repeated {
            for (position, expr) in stmt.exprs_mut().into_iter().enumerate() {
                let borrowed = target.filter(|_| position > 0 || !value_comes_first);
                self.expr(expr, Position { eager, borrowed, mentions: &mentions });
            }
        }

        let pure = stmt.exprs().into_iter().all(Expr::is_pure);
        if !(only_reads && pure && matches!(stmt.kind, Kind::Let(..) | Kind::Push(..))) {
            self.last_effect = self.clock;
        }
        stmt.writes().into_iter().chain(stmt.declares()).for_each(|var| self.written[var] = self.clock);
        if let Kind::Let(var, Some(value)) = &stmt.kind {
            self.define(*var, &value.expr);
        }

        let outer_floor = self.floor;
        if stmt.repeats() || self.sweep == Sweep::Forward {
            self.floor = self.clock;
        }
        stmt.blocks_mut().into_iter().for_each(|block| self.block(block));
        self.floor = outer_floor;
    }

    fn define(&mut self, var: Var, expr: &Expr) {
        let (vars, forward) = (self.vars, self.sweep == Sweep::Forward);
        let movable = (expr.only_reads()) || (self.sweep == Sweep::Finished && matches!(expr, Expr::Take(_)));
        if !(self.is_candidate)(var)
            || !movable
            || is_untyped(expr)
            || expr.size() > if forward { 120 } else { 30 }
        {
            return;
        }
        let mut stable = !(forward && can_panic(vars, expr)) && expr.is_pure();
        expr.visit(&mut |part| {
            let Some(root) = part.place().and_then(Place::root_var) else { return };
            stable &= if forward {
                is_scalar(vars, root) && !vars[root].mutable
            } else {
                is_scalar(vars, root) || is_primal(vars, root)
            };
        });
        self.values[var] = Some(Box::new(Definition { expr: expr.clone(), time: self.clock, stable }));
    }

    fn expr(&mut self, expr: &mut Expr, position: Position) {
        if let Some(var) = expr.as_var() {
            if self.values[var].as_ref().is_some_and(|definition| self.can_move(definition, position))
                && let Some(definition) = self.values[var].take()
            {
                *expr = definition.expr;
                self.inlined[var] = true;
            }
            return;
        }
        let lazy = Position { eager: false, ..position };
        match expr {
            Expr::Select(_) | Expr::Binary(BinOp::And | BinOp::Or, ..) => {
                for (index, operand) in expr.operands_mut().into_iter().enumerate() {
                    self.expr(operand, if index == 0 { position } else { lazy });
                }
            }
            Expr::Op(op, _) if matches!(op.spelling(), Spelling::Text(_)) => {}
            Expr::Code(code) => {
                let plain = plain_holes(code);
                for (hole, _) in code.holes.iter_mut().zip(plain).filter(|(_, plain)| *plain) {
                    self.expr(hole, position);
                }
            }
            _ => expr.operands_mut().into_iter().for_each(|operand| self.expr(operand, position)),
        }
    }

    fn can_move(&self, definition: &Definition, position: Position) -> bool {
        let Definition { expr, time, stable } = definition;
        let inputs = expr.mentions();
        let in_order = match expr {
            Expr::Take(place) => {
                let alone = place.root_var().is_some_and(|root| !position.mentions.contains(&root));
                alone && position.eager && *time + 1 == self.clock
            }
            _ => *stable || (position.eager && self.last_effect < *time),
        };
        in_order
            && *time > self.floor
            && inputs.iter().all(|&var| self.written[var] <= *time && position.borrowed != Some(var))
    }
}

/// For each hole, whether the text plainly evaluates it once, by value: as a whole argument or element of a
/// call, tuple or array, in text with no closure, block, macro or early exit.
fn plain_holes(code: &Code) -> Vec<bool> {
    fn scan(text: TokenStream, uses: &mut [u32]) -> bool {
        let tokens: Vec<TokenTree> = text.into_iter().collect();
        let separates = |token: Option<&TokenTree>| {
            token.is_none_or(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','))
        };
        tokens.iter().enumerate().all(|(at, token)| match token {
            TokenTree::Group(group) => group.delimiter() != Delimiter::Brace && scan(group.stream(), uses),
            TokenTree::Punct(punct) => matches!(punct.as_char(), ',' | ':' | '.' | '<' | '>'),
            TokenTree::Literal(_) => true,
            TokenTree::Ident(ident) => {
                let hole = ident.to_string().strip_prefix("__").and_then(|index| index.parse::<usize>().ok());
                if let Some(count) = hole.and_then(|index| uses.get_mut(index)) {
                    let whole = separates(tokens[..at].last()) && separates(tokens.get(at + 1));
                    *count += if whole { 1 } else { 2 };
                }
                true
            }
        })
    }
    let mut uses = vec![0; code.holes.len()];
    let plain = scan(code.text.clone(), &mut uses);
    uses.into_iter().map(|count| plain && count == 1).collect()
}
