//! Forward mode as formulas: without its edge rules, and with tangents passed as plain values.

use super::{definition, rewrite};
use crate::ir::{Block, Expr, Kind, Op, Place, Step, Var, Vars, float_kind};
use quote::quote;
use std::collections::BTreeMap;

/// How a parameter's tangent is passed, in place of a slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Opened {
    Value,
    Shared,
    Mutable,
}

pub fn without_edge_rules(body: &mut Block) {
    rewrite(body, &mut crate::autodiff::forward::drop_guard);
}

/// Drops the statements that open slots, and tells what each slot's parameter must then be.
pub fn open_slots(vars: &Vars, body: &mut Block) -> BTreeMap<Var, Opened> {
    let forms = [
        ("let __0 = __0.value();", Opened::Value),
        ("let __0 = __0.elements(__1);", Opened::Shared),
        ("let __0 = __0.open_elements(__1, __2);", Opened::Mutable),
        ("let __0 = __0.open(__2);", Opened::Mutable),
    ];
    let (mut opened, mut spares) = (BTreeMap::new(), Vec::new());
    if !vars.marks.is_empty() {
        return opened;
    }
    body.retain(|stmt| {
        let Kind::Item(code) = &stmt.kind else { return true };
        let Some(&(_, form)) = forms.iter().find(|(text, _)| code.is_spelled(text)) else { return true };
        opened.extend(code.holes[0].as_var().map(|slot| (slot, form)));
        spares.extend(code.holes.get(2).into_iter().flat_map(Expr::mentions));
        false
    });
    body.retain(|stmt| definition(stmt).is_none_or(|(var, _)| !spares.contains(&var)));

    let is_slice = |place: &Place| {
        place.path.iter().all(|step| *step == Step::Deref)
            && place.root_var().is_some_and(|it| opened.get(&it) == Some(&Opened::Shared))
    };
    rewrite(body, &mut |expr| match expr {
        Expr::Op(Op::At | Op::Entry, operands)
            if let Some(place) = operands[0].place().filter(|it| is_slice(it)) =>
        {
            let whole = Place { root: place.root.clone(), path: Vec::new() };
            *expr = Expr::Read(whole.then(Step::Index(operands[1].clone())));
        }
        // An element of a shared slice cannot be borrowed mutably, as the copy that `rt::at` gave could.
        Expr::Op(op @ Op::BorrowTemporary, operands) if matches!(operands[0], Expr::Read(_)) => {
            *op = Op::BorrowCopy
        }
        Expr::Op(Op::CopyTangent | Op::MoveTangent, operands)
            if let Expr::Op(Op::BorrowCopy, copied) = &operands[0]
                && float_kind(vars, &copied[0]).is_some() =>
        {
            *expr = copied[0].clone();
        }
        Expr::Op(Op::Typed, operands)
            if operands[1].place().is_some() && float_kind(vars, &operands[1]).is_some() =>
        {
            *expr = operands.swap_remove(1);
        }
        Expr::Op(Op::Zero, operands)
            if let Expr::Op(Op::TangentType, inner) = &operands[0]
                && let Expr::Borrow { place, .. } = &inner[0] =>
        {
            let value = vec![Expr::Read(place.clone())];
            *expr = Expr::pure(quote!(rt::zero!(__0)), value, proc_macro2::Span::call_site());
        }
        _ => {}
    });
    opened
}
