//! The steps from a value into one of its variants.

use super::queries::segments;
use crate::ir::{Expr, Flow, Place, Selection, Step};

/// The way from a value to the fields of the struct or variant that a path names.
pub fn variant_step(path: &syn::Path) -> Vec<Step> {
    let name = segments(path).pop().unwrap_or_default();
    if name == "Self" { Vec::new() } else { vec![Step::Variant(name)] }
}

/// A `ControlFlow` counts as a `Result`.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Some,
    Ok,
    Err,
}

/// Which variant of std's a path names. The user's own enum may have an `Err` too.
pub fn std_variant(path: &syn::Path) -> Option<Variant> {
    let names = segments(path);
    let owner = names.iter().rev().nth(1).map(String::as_str);
    let is_result =
        owner.is_none_or(|owner| owner.ends_with("Result") || !super::queries::is_capitalised(owner));
    match (owner, names.last()?.as_str()) {
        (_, "Some") => Some(Variant::Some),
        (Some("ControlFlow"), "Continue") => Some(Variant::Ok),
        (Some("ControlFlow"), "Break") => Some(Variant::Err),
        (_, "Ok") if is_result => Some(Variant::Ok),
        (_, "Err") if is_result => Some(Variant::Err),
        _ => None,
    }
}

/// The steps from an `Option` or a `Result` to what it may hold.
#[derive(Clone)]
pub struct Sides {
    pub payload: Step,
    /// `None` if no derivative can be there.
    pub failure: Option<Step>,
}

impl Sides {
    pub fn by(key: Expr) -> Sides {
        let payload = Step::Selected(Selection::Payload, key.clone());
        Sides { payload, failure: Some(Step::Selected(Selection::Failure, key)) }
    }

    pub fn of_result() -> Sides {
        Sides { payload: Step::ok(), failure: Some(Step::err()) }
    }

    /// The flows into a value with these sides from `source`, which has the sides `from`.
    pub fn copied(self, source: &Place, from: Sides) -> Vec<Flow> {
        let pairs = [(self.payload, from.payload)].into_iter().chain(self.failure.zip(from.failure));
        let flow =
            |(into, step)| Flow { into: vec![into], source: source.clone().then(step), repeated: false };
        pairs.map(flow).collect()
    }
}
