//! Finds the sequences that have one known length for as long as they live.

use crate::analysis::effects::only_looks_into;
use crate::ir::{
    BinOp, Block, Code, Expr, Kind, Op, Place, SeqKind, Step, Stmt, Ty, Var, Vars, each_statement,
};
use crate::syntax::tokens::is_punct;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

/// Each round gives up the lengths that depend on those given up before.
const MAX_ROUNDS: usize = 8;

pub struct Lengths {
    pub of: BTreeMap<Var, usize>,
    integers: BTreeMap<Var, usize>,
}

/// How a sequence comes to be.
pub enum Origin<'a> {
    /// `[a, b]` or `vec![a, b]`, with what stands between the brackets.
    Listed(TokenStream, usize),
    /// `vec![a; count]`.
    Repeated(&'a Expr),
    Moved(&'a Place),
    /// By `clone` or `to_vec`.
    Copied(&'a Place),
}

impl Origin<'_> {
    pub fn of(value: &Expr) -> Option<Origin<'_>> {
        let code = match value {
            Expr::Read(place) => return Some(Origin::Moved(place)),
            Expr::Code(code) => code,
            _ => return None,
        };
        let (is_vec, inside) = match &code.text.clone().into_iter().collect::<Vec<_>>()[..] {
            [TokenTree::Ident(name), bang, TokenTree::Group(list)]
                if name == "vec" && is_punct(Some(bang), '!') =>
            {
                (true, list.stream())
            }
            [TokenTree::Group(list)] if list.delimiter() == proc_macro2::Delimiter::Bracket => {
                (false, list.stream())
            }
            [TokenTree::Ident(hole), _, TokenTree::Ident(name), TokenTree::Group(_)]
                if hole == "__0" && (name == "clone" || name == "to_vec") =>
            {
                let [Expr::Read(place) | Expr::Borrow { place, .. }] = &code.holes[..] else { return None };
                return Some(Origin::Copied(place));
            }
            _ => return None,
        };
        // Constant code keeps its own text, with holes only for variables.
        let holes = (0..code.holes.len()).map(Code::hole);
        match inside.to_string() {
            text if text == quote::quote!(#(#holes),*).to_string() => {
                Some(Origin::Listed(inside, code.holes.len()))
            }
            text if is_vec && text == quote::quote!(__0; __1).to_string() => {
                Some(Origin::Repeated(&code.holes[1]))
            }
            _ => None,
        }
    }
}

/// The `Vec` that a statement lengthens, and by how much.
pub fn lengthened(stmt: &Stmt) -> Option<(Var, &Expr)> {
    let Kind::Do(Expr::Op(Op::Lengthen, operands)) = &stmt.kind else { return None };
    Some((operands[0].place()?.as_var()?, &operands[1]))
}

/// The `Vec` that a statement borrows whole as a slice.
pub fn sliced(vars: &Vars, stmt: &Stmt) -> Option<Var> {
    let Kind::Let(view, Some(value)) = &stmt.kind else { return None };
    let Expr::Borrow { place, .. } = &value.expr else { return None };
    let is_slice = matches!(vars[*view].ty.peeled(), Ty::Seq(SeqKind::Slice, _));
    place.as_var().filter(|_| is_slice && vars[*view].annotation.is_some())
}

/// The sequence that a place is an element or a range of.
pub fn indexed(place: &Place) -> Option<Var> {
    place.root_var().filter(|_| matches!(place.path.first(), Some(Step::Index(_) | Step::Range(..))))
}

/// The variables that some code uses only for their elements and lengths.
pub fn looked_into(code: &Code) -> impl Iterator<Item = Var> {
    let holes = code.holes.iter().enumerate().filter(|(at, _)| only_looks_into(code, *at));
    holes.filter_map(|(_, hole)| hole.as_var())
}

impl Lengths {
    pub fn find(vars: &Vars, body: &Block) -> Option<Lengths> {
        let (mut given_up, fresh) = (BTreeSet::new(), lengthened_when_new(body));
        for _ in 0..MAX_ROUNDS {
            let mut this = Lengths { of: BTreeMap::new(), integers: BTreeMap::new() };
            let (mut changed, mut fresh) = (Vec::new(), fresh.clone());
            each_statement(body, &mut |stmt| {
                let defined =
                    this.defined_by(vars, stmt, &mut fresh).filter(|(var, _)| !given_up.contains(var));
                changed.extend(this.resized_by(vars, stmt));
                this.of.extend(defined);
            });
            if changed.is_empty() {
                return Some(this);
            }
            given_up.extend(changed);
        }
        None
    }

    fn defined_by(&mut self, vars: &Vars, stmt: &Stmt, fresh: &mut BTreeSet<Var>) -> Option<(Var, usize)> {
        if let Some((vector, count)) = lengthened(stmt).filter(|it| fresh.remove(&it.0)) {
            return Some((vector, self.integer(vars, count)?));
        }
        let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
        match &vars[*var].ty {
            _ if vars[*var].guessed => None,
            Ty::Int if !vars[*var].mutable => {
                self.integers.insert(*var, self.integer(vars, &value.expr)?);
                None
            }
            Ty::Seq(SeqKind::Vec | SeqKind::Array(_), _) => Some((*var, self.of_value(vars, &value.expr)?)),
            _ => None,
        }
    }

    /// Those of the known sequences whose lengths a statement may change.
    fn resized_by(&self, vars: &Vars, stmt: &Stmt) -> Vec<Var> {
        let mut written = stmt.writes();
        written.retain(|var| self.of.contains_key(var) && matches!(vars[*var].ty, Ty::Seq(SeqKind::Vec, _)));
        if written.is_empty() {
            return written;
        }
        let mut harmless: Vec<Var> = stmt.place().and_then(indexed).into_iter().collect();
        for expr in stmt.exprs() {
            expr.visit(&mut |part| match part {
                Expr::Borrow { mutable: true, place } => harmless.extend(indexed(place)),
                Expr::Code(code) => {
                    harmless.extend(looked_into(code).filter(|var| code.writes.contains(var)))
                }
                _ => {}
            });
        }
        harmless.extend(sliced(vars, stmt));
        if let Kind::Assign(place, value) = &stmt.kind {
            harmless.extend(
                place.as_var().filter(|var| self.of.get(var) == self.of_value(vars, &value.expr).as_ref()),
            );
        }
        for var in harmless {
            if let Some(at) = written.iter().position(|it| *it == var) {
                written.swap_remove(at);
            }
        }
        // What is not `mut` can only have been moved.
        written.retain(|&var| vars[var].mutable);
        written
    }

    fn of_value(&self, vars: &Vars, value: &Expr) -> Option<usize> {
        match Origin::of(value)? {
            Origin::Listed(_, len) => Some(len),
            Origin::Repeated(count) => self.integer(vars, count),
            Origin::Moved(place) | Origin::Copied(place) => self.of_place(vars, place),
        }
    }

    pub fn of_place(&self, vars: &Vars, place: &Place) -> Option<usize> {
        let mut resolved = vars.resolve(place);
        resolved.path.retain(|step| *step != Step::Deref);
        match resolved.path.last() {
            _ if let Some(&len) = place.as_var().and_then(|var| self.of.get(&var)) => Some(len),
            Some(Step::Range(start, end)) => self.integer(vars, end)?.checked_sub(self.integer(vars, start)?),
            _ => self.of.get(&resolved.as_var()?).copied(),
        }
    }

    fn integer(&self, vars: &Vars, expr: &Expr) -> Option<usize> {
        let both = |left, right| self.integer(vars, left).zip(self.integer(vars, right));
        match expr {
            Expr::Len(place) => self.of_place(vars, place),
            Expr::Read(place) => self.integers.get(&place.as_var()?).copied(),
            Expr::Op(Op::Shorter, operands) => both(&operands[0], &operands[1]).map(|(a, b)| a.min(b)),
            Expr::Op(Op::RangeLen, operands) => {
                both(&operands[0], &operands[1]).map(|(a, b)| b.saturating_sub(a))
            }
            // Small numbers overflow no type of integer.
            Expr::Binary(BinOp::Add, left, right) => {
                both(left, right).map(|(a, b)| a + b).filter(|&it| it < 128)
            }
            Expr::Binary(BinOp::Sub, left, right) => both(left, right).and_then(|(a, b)| a.checked_sub(b)),
            Expr::Code(code) => code.text.to_string().parse::<u16>().ok().map(usize::from),
            other => u16::try_from(other.as_int()?).ok().map(usize::from),
        }
    }
}

/// The `Vec`s that are lengthened right after they are made, in the same block.
fn lengthened_when_new(body: &Block) -> BTreeSet<Var> {
    const NEAR: usize = 32;
    let mut found = BTreeSet::new();
    let mut search = |block: &Block| {
        for (at, stmt) in block.iter().enumerate() {
            let Kind::Let(var, Some(value)) = &stmt.kind else { continue };
            let mentions = |stmt: &&Stmt| {
                crate::analysis::dependence::mentioned(std::slice::from_ref(stmt)).contains(var)
            };
            let next = || block[at + 1..].iter().take(NEAR).find(mentions).and_then(lengthened);
            found.extend(
                (value.expr.as_op() == Some(Op::NewVec))
                    .then(next)
                    .flatten()
                    .map(|it| it.0)
                    .filter(|it| it == var),
            );
        }
    };
    search(body);
    each_statement(body, &mut |stmt| stmt.blocks().into_iter().for_each(&mut search));
    found
}
