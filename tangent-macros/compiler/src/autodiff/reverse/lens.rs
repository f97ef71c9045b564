//! Turns a function that returns a borrow of part of `self` into one that says which part that is.

use super::{Reverse, Source};
use crate::autodiff::reverse::Motion;
use crate::ir::{Block, CHOICE_LEN, Code, Expr, Function, Kind, Place, Role, Step, Ty, Value, Var, Vars};
use crate::signature::Signature;
use quote::quote;

const REFUSAL: &str = "derivatives can follow this function only if it returns a borrow of a field or element of `self`\n\
    help: end each branch in an expression such as `&self.entries[i]`";

/// The body ends in the declaration of the function's result, which is now the lens.
pub fn lens(function: &Function, signature: &Signature) -> syn::Result<(Vars, Block)> {
    let source = Source::default();
    let mut reverse = Reverse::new(function, signature, &source, Motion::Joint, Default::default());
    let Some(&receiver) = function.parameters.first() else {
        return Err(syn::Error::new(reverse.span, REFUSAL));
    };
    let adjoint = reverse.borrowed_adjoint(receiver);
    let (mut body, mut pending, mut failure) = (function.body.clone(), vec![function.result], None);
    while let Some(result) = pending.pop() {
        let mut is_defined = false;
        for stmt in &mut body {
            stmt.visit_mut(&mut |inner| {
                let (Kind::Let(var, Some(value))
                | Kind::Yield(var, value)
                | Kind::Break(_, Some((var, value)))) = &mut inner.kind
                else {
                    return;
                };
                let Some(place) = value.expr.place().filter(|_| *var == result) else {
                    is_defined |= *var == result
                        && matches!(value.rule, crate::ir::Rule::Passive)
                        && reverse.vars[result].target.is_none();
                    return;
                };
                is_defined = true;
                let place = reverse.vars.resolve(place);
                match place.root_var() {
                    Some(root)
                        if root == receiver
                            && let Some(lens) = reverse.lens_to(&place, adjoint) =>
                    {
                        *value = Value::passive(lens)
                    }
                    Some(root)
                        if root != receiver
                            && place
                                .path
                                .iter()
                                .all(|step| matches!(step, Step::Chosen(_) | Step::Deref)) =>
                    {
                        *value = Value::passive(root);
                        pending.push(root);
                    }
                    _ => failure = Some(inner.span),
                }
            });
        }
        let info = &mut reverse.vars[result];
        (info.annotation, info.ty) = (None, Ty::Unknown);
        failure = failure.or((!is_defined).then_some(info.span));
    }
    for stmt in &mut body {
        stmt.visit_mut(&mut |inner| {
            inner.exprs_mut().into_iter().for_each(|expr| share_borrows(expr, adjoint))
        });
    }
    match failure {
        Some(span) => Err(syn::Error::new(span, REFUSAL)),
        None => Ok((reverse.vars.clone(), reverse.parts().into_iter().chain(body).collect())),
    }
}

/// The lens takes `&self`.
fn share_borrows(expr: &mut Expr, adjoint: Var) {
    expr.rewrite(&mut |part| {
        if let Expr::Borrow { mutable, place } = part {
            *mutable &= Expr::Read(place.clone()).mentions().contains(&adjoint);
        }
    });
}

impl Reverse<'_> {
    fn lens_to(&mut self, place: &Place, adjoint: Var) -> Option<Expr> {
        let mut numbers = place.numbers();
        if numbers.len() > CHOICE_LEN {
            return None;
        }
        numbers.resize(CHOICE_LEN, Expr::Int(0));
        let at = self.vars.add("at", Role::Support, Ty::Unknown, self.span);
        let number = |position| Expr::Read(Place::from(at).then(Step::Index(Expr::Int(position))));
        let d_place = self.adjoint_of(&place.with_numbers(&mut (0..).map(number)))?;
        let holes = (3..3 + CHOICE_LEN).map(Code::hole);
        let text = quote!(rt::Lens::<rt::AdjointOf<Self>, _> { at: [#(#holes),*], follow: |__0, __1| __2 });
        let holes = [adjoint.into(), at.into(), Expr::borrow(true, d_place.place)]
            .into_iter()
            .chain(numbers)
            .collect();
        Some(Expr::effect(text, holes, self.span))
    }
}
