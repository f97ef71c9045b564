//! Loops around one addition, and the definitions that the values inside them follow from.

use crate::analysis::dependence::{Dependences, Indexes};
use crate::analysis::effects::runs_unseen_code;
use crate::ir::{BinOp, Cost, Expr, Kind, Label, Place, Rule, SeqKind, Step, Stmt, Ty, Value, Var, Vars};
use std::collections::BTreeSet;
use std::rc::Rc;

/// A `for` loop from 0, which nothing leaves early.
#[derive(Clone)]
pub struct Level<'a> {
    pub stmt: &'a Stmt,
    pub label: Label,
    pub index: Var,
    pub end: &'a Expr,
    /// How many of the nest's statements come before it.
    pub position: usize,
}

#[derive(Clone)]
pub struct Nest<'a> {
    /// Outermost first.
    pub loops: Vec<Level<'a>>,
    /// What has run in the same iterations before the addition, in order.
    pub statements: Vec<&'a Stmt>,
    pub sum: &'a Place,
    pub op: BinOp,
    pub term: Var,
    dependences: Rc<Dependences>,
}

/// Definitions that can run ahead of the nest, and the values that they give.
pub struct Slice {
    pub statements: Vec<Stmt>,
    /// The positions of the loops whose indices it needs.
    pub levels: BTreeSet<usize>,
}

impl<'a> Nest<'a> {
    /// The additions of varying floats that lie `depth` loops deep. A nest has no effects, since a panic may come early.
    pub fn all(vars: &Vars, outermost: &'a Stmt, depth: usize) -> Vec<Nest<'a>> {
        let mut paths = Vec::new();
        descend(outermost, depth, &mut (Vec::new(), Vec::new()), &mut paths);
        let mut has_effects = false;
        if !paths.is_empty() {
            outermost.visit(&mut |stmt| has_effects |= runs_unseen_code(vars, stmt));
        }
        if paths.is_empty() || has_effects {
            return Vec::new();
        }
        let dependences = Rc::new(Dependences::of_loop(vars, outermost));
        let nests = paths.into_iter().filter_map(|((loops, statements), addition)| {
            let Kind::Update(sum, op @ (BinOp::Add | BinOp::Sub), term) = &addition.kind else { return None };
            let term = term
                .as_var()
                .filter(|&it| vars[it].varying && vars[it].ty.is_float() && !vars[it].guessed)?;
            Some(Nest { loops, statements, sum, op: *op, term, dependences: dependences.clone() })
        });
        nests.filter(|nest| nest.may_be_large(vars)).collect()
    }

    /// Arrays are short, and so are most loops with a literal bound. Each index must be known to be a `usize`.
    fn may_be_large(&self, vars: &Vars) -> bool {
        const SHORT: i64 = 8;
        let mut positions = BTreeSet::new();
        for place in self.reads(vars, 0).into_iter().chain([vars.resolve(self.sum)]) {
            let mut whole = Place { root: place.root.clone(), path: Vec::new() };
            for step in place.path {
                if let (Step::Index(position), Ty::Seq(SeqKind::Slice | SeqKind::Vec, _)) =
                    (&step, vars.type_of(&whole).peeled())
                {
                    self.add_terms(position, &mut positions);
                }
                whole = whole.then(step);
            }
        }
        self.loops.iter().all(|level| {
            positions.contains(&level.index) && level.end.as_int().is_none_or(|end| end >= SHORT)
        })
    }

    /// The variables that an integer is made of by arithmetic, which have its type.
    fn add_terms(&self, expr: &Expr, found: &mut BTreeSet<Var>) {
        if let Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, left, right) = expr {
            [left, right].into_iter().for_each(|operand| self.add_terms(operand, found));
        } else if let Some(value) =
            expr.as_var().filter(|&var| found.insert(var)).and_then(|var| self.definition(var))
        {
            self.add_terms(&value.expr, found);
        }
    }

    pub fn definition(&self, var: Var) -> Option<&'a Value> {
        self.statements.iter().find_map(|stmt| match &stmt.kind {
            Kind::Let(declared, value) if *declared == var => value.as_ref(),
            _ => None,
        })
    }

    /// The places that floats are read from, inside the loop at `level`.
    pub fn reads(&self, vars: &Vars, level: usize) -> Vec<Place> {
        let mut found = Vec::new();
        for stmt in &self.statements[self.loops[level].position..] {
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && vars[*var].ty.is_float()
            {
                value.expr.visit(&mut |part| {
                    found.extend(part.place().map(|it| vars.resolve(it)).filter(|it| !it.path.is_empty()))
                });
            }
        }
        found
    }

    /// Whether a place moves to the next element with each iteration at `level`. `None` if it stays where it is.
    pub fn walks(&self, vars: &Vars, level: usize, place: &Place) -> Option<bool> {
        let mut moving = BTreeSet::from([self.loops[level].index]);
        for stmt in &self.statements {
            if stmt.mentions().iter().any(|var| moving.contains(var)) {
                moving.extend(stmt.declares());
            }
        }
        let indexes = Indexes::of(
            vars,
            Some((self.loops[level].index, Expr::Int(0))),
            self.statements.iter().copied(),
            moving,
        );
        let strides: Vec<Option<i64>> =
            place.operands().into_iter().map(|it| Some(indexes.affine(vars, it)?.stride)).collect();
        let (last, others) = strides.split_last().filter(|_| strides.iter().any(|it| *it != Some(0)))?;
        Some(*last == Some(1) && others.iter().all(|it| *it == Some(0)))
    }

    /// Whether the loop at `level` holds only definitions, the loops inside it, and the addition, and does not read the sum.
    pub fn only_adds(&self, vars: &Vars, level: usize) -> bool {
        let (mut others, owner) = (0, vars.owner(self.sum));
        self.loops[level].stmt.visit(&mut |stmt| {
            let is_definition = matches!(&stmt.kind, Kind::Let(var, Some(value)) if !vars[*var].mutable
                && value.expr.is_pure()
                && (vars[*var].ty.is_ref() && vars[*var].target.is_some()
                    || matches!(value.expr, Expr::Len(_))
                    || !value.expr.mentions().into_iter().any(|it| vars.owner(&it.into()) == owner)));
            others += usize::from(!is_definition);
        });
        others == self.loops.len() - level + 1
    }

    /// The literal that the sum holds when the innermost loop starts, if it is a variable of the iteration around that.
    pub fn start(&self, vars: &Vars) -> Option<&'a Expr> {
        let (sum, [.., outer, inner]) = (self.sum.as_var()?, &self.loops[..]) else { return None };
        let mut since = self.statements[outer.position..inner.position]
            .iter()
            .skip_while(|it| !it.declares().contains(&sum));
        let value = since.next()?.value().filter(|it| it.expr.as_float().is_some() && !vars[sum].guessed)?;
        let is_untouched = since
            .all(|stmt| !crate::analysis::dependence::mentioned(std::slice::from_ref(stmt)).contains(&sum));
        is_untouched.then_some(&value.expr)
    }

    /// What an expression needs, unless the nest changes any of it.
    pub fn slice(&self, vars: &Vars, expr: &Expr) -> Option<Slice> {
        let (mut needed, mut statements) = (BTreeSet::new(), Vec::new());
        self.need(vars, expr, &mut needed)?;
        for stmt in self.statements.iter().rev() {
            let Kind::Let(var, Some(value)) = &stmt.kind else { continue };
            if !needed.remove(var) {
                continue;
            }
            let info = &vars[*var];
            let is_plain = !info.pinned
                && !vars.may_change(*var)
                && (info.ty.is_copy() || matches!(value.expr, Expr::Borrow { .. }));
            let value = match &value.expr {
                Expr::Len(place) if let Some(length) = self.length(vars, place) => Value::passive(length),
                _ => value.clone(),
            };
            (is_plain && value.expr.only_reads()).then_some(())?;
            self.need(vars, &value.expr, &mut needed)?;
            // Flows and targets name variables too.
            let sources = if let Rule::Flows(flows) = &value.rule { &flows[..] } else { &[] };
            for place in sources.iter().map(|flow| &flow.source).chain(&info.target) {
                self.need(vars, &Expr::Read(place.clone()), &mut needed)?;
            }
            statements.push(Kind::Let(*var, Some(value)).at(stmt.span));
        }
        statements.reverse();
        let levels: BTreeSet<usize> =
            (0..self.loops.len()).filter(|&at| needed.remove(&self.loops[at].index)).collect();
        needed.is_empty().then_some(Slice { statements, levels })
    }

    /// The length of one of the nest's views, in terms of what it was cut from. The slice then needs less, and no mutable borrow.
    fn length(&self, vars: &Vars, place: &Place) -> Option<Expr> {
        let resolved = vars.resolve(place);
        let root =
            place.root_var().filter(|&root| self.dependences.is_local(root) && resolved.is_spelled())?;
        let is_in_scope = |owner: Var| vars[owner].ty.is_seq() && self.dependences.to(owner).next().is_some();
        match resolved.length() {
            whole @ Expr::Len(_) => {
                (vars[root].ty.is_mut_ref() && resolved.root_var().is_some_and(is_in_scope)).then_some(whole)
            }
            range => Some(range),
        }
    }

    /// Adds the nest's own variables that an expression mentions. `None` if it reads another that changes.
    fn need(&self, vars: &Vars, expr: &Expr, needed: &mut BTreeSet<Var>) -> Option<()> {
        let mut is_fixed = true;
        expr.visit(&mut |part| {
            let Some(root) = part.place().and_then(Place::root_var) else { return };
            if self.dependences.is_local(root) {
                needed.insert(root);
            } else {
                let is_length = matches!(part, Expr::Len(_)) && vars[root].ty.is_seq();
                is_fixed &=
                    self.dependences.is_steady(root) || is_length && self.dependences.keeps_shape(root);
            }
        });
        is_fixed.then_some(())
    }
}

impl Slice {
    /// Whether it gets a variable cheaply, or not at all.
    pub fn is_cheap(&self, var: Var) -> bool {
        let defining = self.statements.iter().filter(|stmt| stmt.declares().contains(&var));
        defining.flat_map(Stmt::exprs).all(|expr| expr.highest_cost() <= Cost::Cheap)
    }
}

type Path<'a> = (Vec<Level<'a>>, Vec<&'a Stmt>);

/// Finds the updates that lie `depth` loops inside a statement, and run in every iteration of each.
fn descend<'a>(stmt: &'a Stmt, depth: usize, path: &mut Path<'a>, found: &mut Vec<(Path<'a>, &'a Stmt)>) {
    let (loops, statements) = (path.0.len(), path.1.len());
    let body = match &stmt.kind {
        Kind::Update(..) if loops == depth => return found.push((path.clone(), stmt)),
        Kind::For { label, index, start, end, reversed: false, body }
            if loops < depth && start.as_int() == Some(0) =>
        {
            path.0.push(Level { stmt, label: *label, index: *index, end, position: statements });
            body
        }
        Kind::Scope { body, .. } => body,
        _ => return,
    };
    if !body.iter().any(Stmt::escapes) {
        for inner in body {
            descend(inner, depth, path, found);
            path.1.push(inner);
        }
    }
    path.0.truncate(loops);
    path.1.truncate(statements);
}
