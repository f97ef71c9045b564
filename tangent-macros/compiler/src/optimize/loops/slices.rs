//! Cuts the runs of elements that a loop over `0..count` walks along, so that it needs no bounds checks.
//!
//! A run is cut only if every iteration touches it: otherwise its ends might lie outside the sequence.

use super::each_place;
use super::{Loop, name_of};
use crate::analysis::dependence::{Mode, Pattern};
use crate::ir::{Block, Expr, Kind, Place, Role, SeqKind, Step, Ty, Var, Vars, type_at};

pub fn cut(vars: &mut Vars, looping: &mut Loop, outside: &Block, before: &mut Block) {
    let dependences = looping.dependences(vars, outside);
    let mut cuts: Vec<(Var, &Pattern, Var)> = Vec::new();
    for access in dependences.accesses.iter().filter(|access| access.is_run() && !access.conditional) {
        let (root, pattern) = (access.root, &access.pattern);
        let Pattern::Strided { prefix, index } = pattern else { continue };
        // An adjoint is borrowed mutably even to read it, because that is what makes it grow.
        let mutable = matches!(vars[root].role, Role::Adjoint(_))
            || dependences.to(root).any(|other| other.mode != Mode::Read);
        let mut others = dependences.accesses.iter().filter(|other| other.root == root);
        let exclusive = others.all(|other| other.pattern == *pattern && other.mode != Mode::Presence);
        if (mutable && !exclusive) || cuts.iter().any(|cut| (cut.0, cut.1) == (root, pattern)) {
            continue;
        }
        let element = type_at(vars, root, prefix).map_or(Ty::Unknown, Ty::element);
        let ty = Ty::reference(mutable, Ty::seq(SeqKind::Slice, element));
        let role = if mutable { Role::Support } else { Role::Named };
        let run = vars.add(format!("{}_run", name_of(vars, root)), role, ty, looping.span);
        let range = Step::Range(index.offset.clone(), index.offset.clone().plus(looping.end.clone()));
        let place = Place { path: prefix.clone(), ..root.into() }.then(range);
        before.push(Kind::define(run, Expr::borrow(mutable, place)).at(looping.span));
        cuts.push((root, pattern, run));
    }

    let index = looping.index;
    each_place(&mut looping.body, &mut |place| {
        let Some(root) = dependences.outer_root(place) else { return };
        let pattern = dependences.pattern(vars, place);
        if let Pattern::Strided { prefix, .. } = &pattern
            && let Some(&(.., run)) = cuts.iter().find(|cut| (cut.0, cut.1) == (root, &pattern))
        {
            let rest = place.path.split_off(prefix.len() + 1);
            *place = Place::from(run).then(Step::Index(index.into()));
            place.path.extend(rest);
        }
    });
}
