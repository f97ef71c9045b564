//! From a path in a value to the same path in its adjoint or its tangent, which have one type.

use crate::ir::{Code, Expr, Failure, Kind, Op, Parts, Place, Root, Selection, Step, Stmt, Ty, Var};
use proc_macro2::{Ident, Literal, Span};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

/// Follows one step from `place`, whose type is `ty`. Gives the step that the derivative takes, if it takes any.
pub fn step_into(place: &mut Place, ty: &mut Ty, step: &Step, parts: &mut Parts) -> Option<Step> {
    let next = match step {
        Step::Deref | Step::Chosen(_) => return None,
        Step::Variant(name) if name.is_empty() => return None,
        Step::Keyed { key, .. } => {
            let holes = vec![Expr::borrow(true, place.clone()), key.clone()];
            (*place, *ty) = (
                behind(Expr::Op(if step.window().is_some() { Op::Open } else { Op::Follow }, holes)),
                Ty::Unknown,
            );
            return Some(step.clone());
        }
        Step::Selected(selection, key) => {
            let holes = vec![Expr::borrow(true, place.clone()), key.clone()];
            let op = match selection {
                Selection::Payload => Op::Payload,
                Selection::Failure => Op::Failure,
                Selection::Error => Op::TypedError,
            };
            (*place, *ty) = (behind(Expr::Op(op, holes)), Ty::Unknown);
            return Some(step.clone());
        }
        Step::Variant(name) => {
            let accessor = format!("as_{}", name.trim_start_matches("r#"));
            parts.variants.insert(accessor.clone());
            Step::Accessor(accessor)
        }
        Step::Field(_) if matches!(ty, Ty::Tuple(_)) => step.clone(),
        Step::Field(member) => Step::Accessor(match crate::syntax::marks::unmarked_field(member) {
            syn::Member::Unnamed(at) => format!("_{}", at.index),
            syn::Member::Named(name) => {
                parts.fields.insert(name.to_string());
                name.unraw().to_string()
            }
        }),
        Step::Index(_) | Step::Range(..) | Step::Accessor(_) => step.clone(),
    };
    *ty = ty.after(step);
    if place.path == [Step::Deref] {
        place.path.clear();
    }
    *place = place.clone().folded(next.clone());
    Some(next)
}

/// Element 0 of `choice` says which place a `&mut` refers to. The others are the integers in that place's path.
fn number(choice: Var, at: usize) -> Expr {
    Expr::Read(Place::from(choice).then(Step::Index(Expr::Int(at as i64))))
}

/// One of the places that a `&mut` may refer to, with the integers that `choice` holds.
pub fn candidate(place: &Place, choice: Var) -> Place {
    place.with_numbers(&mut (1..).map(|at| number(choice, at)))
}

/// Whichever of the candidates' derivatives `choice` names.
pub fn chosen(choice: Var, derivatives: impl IntoIterator<Item = Place>, span: Span) -> Place {
    let borrows = derivatives.into_iter().map(|place| Expr::borrow(true, place));
    let holes: Vec<Expr> = [number(choice, 0)].into_iter().chain(borrows).collect();
    let arms = (1..holes.len()).map(|at| {
        let (hole, position) = (Code::hole(at), Literal::usize_unsuffixed(at - 1));
        if at + 1 == holes.len() { quote!(_ => #hole,) } else { quote!(#position => #hole,) }
    });
    behind(Expr::pure(quote!(match __0 { #(#arms)* }), holes, span))
}

fn behind(reference: Expr) -> Place {
    Place { root: Root::Deref(Box::new(reference)), path: Vec::new() }
}

/// References and `Option` have the adjoint of what they hold.
pub fn adjoint_type(ty: &Ty) -> Ty {
    match ty {
        Ty::Ref { to: inner, .. } | Ty::Maybe(inner, Failure::None) => adjoint_type(inner),
        Ty::Maybe(inner, failure @ Failure::Error(_)) => Ty::fallible(adjoint_type(inner), failure.clone()),
        Ty::Maybe(_, Failure::Unknown) => Ty::Unknown,
        Ty::Seq(kind, element) => Ty::seq(*kind, adjoint_type(element)),
        Ty::Tuple(parts) => Ty::Tuple(parts.iter().map(adjoint_type).collect()),
        other => other.clone(),
    }
}

/// Lets every field and variant be asked of adjoints that have none.
pub fn parts_item(Parts { fields, variants }: &Parts, span: Span) -> Option<Stmt> {
    let ident = |name: &String| -> Ident {
        name.strip_prefix("r#").map_or_else(
            || format_ident!("{name}"),
            |raw| Ident::new_raw(raw, proc_macro2::Span::call_site()),
        )
    };
    let has_parts = fields.len() + variants.len() > 0;
    let (fields, variants) = (fields.iter().map(ident), variants.iter().map(ident));
    let text = quote!(rt::parts!(#(#fields),*; #(#variants),*););
    let code = Code { text, holes: Vec::new(), writes: Vec::new(), pure: false, span };
    has_parts.then(|| Kind::Item(code).at(span))
}
