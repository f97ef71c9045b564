//! Which constants may differ between two runs from the same arguments, since they come from calls that the macro cannot
//! see into: a global generator, a clock, a cell.

use crate::ir::{Callee, Code, Expr, Kind, Stmt, Var, Vars};
use crate::optimize::each_statement;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// Beside the methods of floats, the names before a `(` or a `!` that read no hidden state.
const STEADY: &str = "Err Ok Some as_slice assert assert_eq chunks chunks_exact clone cloned collect copied \
    debug_assert enumerate for from if in into into_iter is_empty iter len map match one pow range_len rev skip step_by \
    sum take to_vec unwrap vec while windows with_capacity zero zip";

pub struct Draws<'a> {
    vars: &'a Vars,
    drawn: BTreeSet<Var>,
}

/// `is_sequence` tells the holes whose methods are std's.
fn has_unknown_call(text: TokenStream, is_sequence: &dyn Fn(&Ident) -> bool) -> bool {
    use TokenTree::{Group, Ident, Punct};
    let tokens: Vec<TokenTree> = text.into_iter().collect();
    let is_call = |rest: &[TokenTree]| match rest {
        [Group(arguments), ..] => arguments.delimiter() == Delimiter::Parenthesis,
        [Punct(bang), Group(_), ..] => bang.as_char() == '!',
        [Punct(colon), Punct(_), Punct(angle), ..] => (colon.as_char(), angle.as_char()) == (':', '<'),
        _ => false,
    };
    let is_steady = |before: &[TokenTree], name: String| match before {
        [.., Ident(owner), Punct(_), Punct(_)] if owner == "rt" || owner == "Vec" => true,
        [.., Ident(receiver), Punct(dot)] if dot.as_char() == '.' && is_sequence(receiver) => true,
        _ => {
            STEADY.split_whitespace().any(|steady| steady == name)
                || crate::templates::lookup(&name).is_some()
        }
    };
    tokens.iter().enumerate().any(|(at, token)| match (token, &tokens[at + 1..]) {
        (Group(_), rest @ [Group(_), ..]) if is_call(rest) => true,
        (Group(group), _) => has_unknown_call(group.stream(), is_sequence),
        (Ident(name), rest) => {
            name == "unsafe" || is_call(rest) && !is_steady(&tokens[..at], name.to_string())
        }
        _ => false,
    })
}

/// Whether a statement calls a differentiated function, which may draw constants of its own.
pub fn calls_out(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, Kind::Call(call) if !matches!(call.callee, Callee::Operator(_) | Callee::Runtime(_)))
}

impl<'a> Draws<'a> {
    pub fn of(vars: &'a Vars, block: &[Stmt]) -> Self {
        let mut this = Draws { vars, drawn: BTreeSet::new() };
        loop {
            let count = this.drawn.len();
            each_statement(block, &mut |stmt| {
                if !calls_out(stmt) && !this.reach(stmt) {
                    return;
                }
                let mut changed = Vec::new();
                stmt.visit(&mut |inner| {
                    changed.extend(inner.writes().into_iter().filter(|&it| vars.may_change(it)))
                });
                // The index of a loop follows from its bounds.
                let bindings =
                    stmt.bindings().concat().into_iter().filter(|_| !matches!(stmt.kind, Kind::For { .. }));
                let given = this.targets(stmt).into_iter().chain(changed).chain(bindings);
                let owned = given.flat_map(|var| [var].into_iter().chain(vars.owner(&var.into())));
                this.drawn.extend(owned.filter(|&var| !vars[var].varying).collect::<Vec<Var>>());
            });
            if this.drawn.len() == count {
                return this;
            }
        }
    }

    pub fn includes(&self, var: Var) -> bool {
        self.drawn.contains(&var)
    }

    /// Whether a statement itself, outside its blocks, may read hidden state.
    pub fn start_at(&self, stmt: &Stmt) -> bool {
        let mut found = false;
        let mut look = |part: &Expr| {
            let Expr::Code(code) = part else { return };
            let is_sequence = |name: &Ident| {
                let hole = (0..code.holes.len()).find(|&at| *name == Code::hole(at));
                hole.and_then(|at| code.holes[at].place())
                    .is_some_and(|place| self.vars.type_of(place).is_seq())
            };
            found |= !code.pure && has_unknown_call(code.text.clone(), &is_sequence);
        };
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut look));
        found
    }

    /// Whether a statement, outside its blocks, draws a constant or uses a drawn one.
    pub fn reach(&self, stmt: &Stmt) -> bool {
        stmt.mentions().iter().any(|&var| self.includes(var)) || self.start_at(stmt)
    }

    /// The variables that a statement gives a value, outside its blocks.
    fn targets(&self, stmt: &Stmt) -> Vec<Var> {
        let mut targets = stmt.declares();
        targets.extend(stmt.place().and_then(|place| place.root_var()));
        if let Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) = stmt.kind {
            targets.push(var);
        }
        targets
    }

    /// Whether a statement or one inside it may bear on a derivative.
    pub fn matters(&self, stmt: &Stmt) -> bool {
        let mut found = stmt.escapes();
        stmt.visit(&mut |inner| {
            found |= matches!(inner.kind, Kind::Call(_) | Kind::Moved(_))
                || self.targets(inner).into_iter().any(|var| self.vars.is_varying(&var.into()));
        });
        found
    }

    /// Whether two runs of these statements may give different derivatives.
    pub fn may_change_derivatives(&self, block: &[Stmt]) -> bool {
        let mut found = false;
        each_statement(block, &mut |stmt| found |= calls_out(stmt) || self.reach(stmt) && self.matters(stmt));
        found
    }
}
