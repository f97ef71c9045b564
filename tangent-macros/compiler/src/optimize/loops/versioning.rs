//! A second version of a loop that reads one run of an adjoint and writes another, for when they lie apart.
//!
//! Elimination on the rows of a matrix, flat or nested, is the usual case. Only the indexes' values tell whether the
//! iterations depend on each other, so the original loop stays for runs that overlap.

use super::each_place;
use super::{Loop, gather, name_of};
use crate::analysis::dependence::{Dependences, Mode, Pattern};
use crate::ir::{Arm, Block, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var, Vars, type_at};
use crate::optimize::rename::{Renaming, twin};
use quote::quote;

pub struct Versioned {
    /// The loop over the two runs, each now a variable.
    pub looping: Loop,
    runs: [Var; 2],
    test: Expr,
}

impl Versioned {
    /// For a loop over `0..count` that pops nothing.
    pub fn of(vars: &mut Vars, original: &Loop, dependences: &Dependences) -> Option<Versioned> {
        let (root, patterns) = dependences
            .accesses
            .iter()
            .find_map(|access| Some((access.root, two_runs(vars, dependences, access.root)?)))?;
        let [Pattern::Strided { prefix, index: first }, Pattern::Strided { prefix: other, index: second }] =
            patterns
        else {
            return None;
        };
        let element = type_at(vars, root, prefix).map(Ty::element).filter(Ty::is_float)?;
        let (first, second, count) = (first.offset.clone(), second.offset.clone(), original.end.clone());
        let (outer, op, bounds) = match (&prefix[..], &other[..]) {
            _ if prefix == other => (&prefix[..], Op::AreDisjoint, vec![first, second, count]),
            ([outer @ .., Step::Index(row)], [same @ .., Step::Index(other_row)]) if outer == same => {
                type_at(vars, root, outer).filter(|ty| ty.is_seq())?;
                (outer, Op::AreTwoRows, vec![row.clone(), first, other_row.clone(), second, count])
            }
            _ => return None,
        };
        let (span, ty) = (original.span, Ty::reference(true, Ty::seq(SeqKind::Slice, element)));
        let Role::Adjoint(primal) = vars[root].role else { return None };
        let runs = [(); 2].map(|()| {
            let part = vars.add(format!("{}_part", name_of(vars, primal)), Role::Support, Ty::Unknown, span);
            vars.add("d", Role::Adjoint(part), ty.clone(), span)
        });

        let mut looping = original.clone();
        each_place(&mut looping.body, &mut |place| {
            if place.root_var() == Some(root) {
                let run = runs[usize::from(dependences.pattern(vars, place) != *patterns[0])];
                *place = Place::from(run).then(Step::Index(original.index.into()));
            }
        });
        looping.index = twin(vars, original.index);
        looping.body = Renaming::of([(original.index, looping.index)].into()).copy(vars, &looping.body);
        let whole = Place { path: outer.to_vec(), ..root.into() };
        let whole = if outer.is_empty() && vars[root].ty.is_ref() { whole.then(Step::Deref) } else { whole };
        let holes: Vec<Expr> = [Expr::borrow(true, whole)].into_iter().chain(bounds).collect();
        Some(Versioned { looping, runs, test: Expr::op(op, holes) })
    }

    pub fn choose(&self, disjoint: Block, overlapping: Block) -> Stmt {
        let span = self.looping.span;
        let arm = |pattern, bindings, body| Arm::new(pattern, bindings, body, span);
        let arms = vec![
            arm(quote!(Some([__0, __1])), self.runs.into(), disjoint),
            arm(quote!(None), Vec::new(), overlapping),
        ];
        Kind::Match { result: None, scrutinee: self.test.clone(), arms }.at(span)
    }
}

/// The two runs that are all that the loop touches of an adjoint, if the order of its accesses matters.
fn two_runs<'a>(vars: &Vars, dependences: &'a Dependences, root: Var) -> Option<[&'a Pattern; 2]> {
    let accesses = || dependences.accesses.iter().filter(|access| access.root == root);
    let first = &accesses().next()?.pattern;
    let second = &accesses().find(|access| access.pattern != *first)?.pattern;
    let fits = matches!(vars[root].role, Role::Adjoint(_))
        && accesses().all(|it| it.is_run() && !it.conditional && [first, second].contains(&&it.pattern))
        && accesses().any(|access| access.mode != Mode::Read)
        && !dependences.only_adds_to(root)
        && gather::distance(first, second).is_none();
    fits.then_some([first, second])
}
