//! Cuts out the elements that four iterations walk over, so that each place has a constant index and no bounds check.

use super::LANES;
use crate::analysis::dependence::{Access, Affine, Dependences, Mode, Pattern};
use crate::ir::{Block, Expr, Kind, Place, Role, SeqKind, Step, Ty, Var, Vars, type_at};
use crate::optimize::loops::{each_place, name_of};
use proc_macro2::Span;

/// Further apart, the elements of one iteration are not neighbours.
const MAX_STRIDE: i64 = 16;

/// The variables in whose terms the places are rewritten.
#[derive(Clone, Copy)]
pub struct Positions {
    /// The index of the first of the four iterations.
    pub first: Var,
    /// How far an iteration lies after that one.
    pub lane: Var,
}

fn strided(access: &Access) -> Option<(&[Step], &Affine)> {
    let Pattern::Strided { prefix, index } = &access.pattern else { return None };
    (!access.conditional && (1..=MAX_STRIDE).contains(&index.stride)).then_some((prefix, index))
}

pub fn run(vars: &mut Vars, index: Var, body: &mut Block, opening: &Block, span: Span) -> Positions {
    let [first, lane] = ["first", "position"].map(|name| vars.add(name, Role::Support, Ty::Int, span));
    let dependences = Dependences::of(vars, Some(index), &[&opening[..], body].concat(), &[]);
    let mut cuts = Block::new();
    while let Some(cut) = cut_next(vars, &dependences, index, body, Positions { first, lane }) {
        cuts.push(cut.at(span));
    }
    body.splice(0..0, cuts);
    Positions { first, lane }
}

/// Cuts one sequence, if the body walks along it and touches it in no other way.
fn cut_next(
    vars: &mut Vars,
    dependences: &Dependences,
    index: Var,
    body: &mut Block,
    at: Positions,
) -> Option<Kind> {
    let mut places = Vec::new();
    each_place(body, &mut |place| {
        places.extend(dependences.outer_root(place).map(|root| (root, place.clone())))
    });
    let (root, prefix, near, is_mutable) = places.iter().find_map(|&(root, _)| {
        let (prefix, known) = dependences.to(root).find_map(strided)?;
        let distance = |place: &Place| match dependences.pattern(vars, place) {
            Pattern::Strided { prefix: theirs, index } if theirs == prefix => known.distance_to(&index),
            _ => None,
        };
        let is_sure = |distance: i64| {
            let mut sure = dependences.to(root).filter_map(strided).filter(|it| it.0 == prefix);
            distance.abs() <= MAX_STRIDE && sure.any(|(_, index)| known.distance_to(index) == Some(distance))
        };
        let own = || places.iter().filter(move |it| it.0 == root).map(|it| &it.1);
        let near: Vec<(Place, i64)> = own().filter_map(|it| Some((it.clone(), distance(it).filter(|&it| is_sure(it))?))).collect();
        let is_adjoint = matches!(vars[root].role, Role::Adjoint(_));
        let is_mutable = is_adjoint || dependences.accesses.iter().any(|it| it.root == root && it.mode != Mode::Read);
        let only_adds = is_adjoint && dependences.accesses.iter().all(|it| it.root != root || it.mode == Mode::Add);
        let (lowest, _) = near.iter().min_by_key(|it| it.1)?;
        let is_spelled = lowest.path[prefix.len()..=prefix.len()].iter().all(|step| {
            matches!(step, Step::Index(it) if it.mentions().into_iter().all(|var| var == index || dependences.is_steady(var)))
        });
        (is_spelled && (!is_mutable || only_adds && near.len() == own().count())).then(|| (root, (prefix.to_vec(), known.stride), near, is_mutable))
    })?;

    let ((prefix, stride), (lowest, low)) = (prefix, near.iter().min_by_key(|it| it.1)?);
    let element = type_at(vars, root, &prefix).map_or(Ty::Unknown, Ty::element);
    let role = if is_mutable { Role::Support } else { Role::Named };
    let (name, ty) =
        (format!("{}_run", name_of(vars, root)), Ty::reference(is_mutable, Ty::seq(SeqKind::Slice, element)));
    let run = vars.add(name, role, ty, vars[root].span);
    let Step::Index(mut start) = lowest.path[prefix.len()].clone() else { return None };
    start.rewrite(&mut |part| {
        if part.as_var() == Some(index) {
            *part = at.first.into();
        }
    });
    let len = (LANES - 1) * stride + near.iter().map(|it| it.1 - low).max()? + 1;
    each_place(body, &mut |place| {
        if let Some((_, distance)) = near.iter().find(|it| it.0 == *place) {
            let position = Expr::Int(stride).times(at.lane.into()).plus(Expr::Int(distance - low));
            let rest = place.path.split_off(prefix.len() + 1);
            *place = Place::from(run).then(Step::Index(position));
            place.path.extend(rest);
        }
    });
    let range = Step::Range(start.clone(), start.plus(Expr::Int(len)));
    Some(Kind::define(run, Expr::borrow(is_mutable, Place { path: prefix, ..root.into() }.then(range))))
}
