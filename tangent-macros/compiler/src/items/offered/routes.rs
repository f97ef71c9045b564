//! How a varying value gets to an offered function, for the errors that say so.

use crate::index::FunctionId;
use crate::types::{Called, Site};
use std::collections::BTreeMap;
use syn::Error;

/// How many calls an error lists on the way to its function.
const MAX_TRAIL: usize = 6;

/// Something that is lowered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Function(FunctionId),
    /// A `differentiate!`, by its number in a function.
    Closure(FunctionId, usize),
    /// A function by more parameters than its attribute lists.
    InFull(FunctionId),
    /// One that lowering declares inside this function, by its number in the planner.
    Nested(FunctionId, usize),
}

impl Unit {
    pub fn function(self) -> FunctionId {
        let (Unit::Function(id) | Unit::Closure(id, _) | Unit::InFull(id) | Unit::Nested(id, _)) = self;
        id
    }
}

/// The first call that reached each function, and the variable that made it vary.
pub type Routes = BTreeMap<FunctionId, (Unit, String)>;

/// An error of a copy's expansion, whose tokens have no places of their own.
pub fn in_function(error: &Error, function: Called) -> Error {
    Error::new(error.span(), format!("{error}\nnote: in `{}`, at {}", function.title(), function.place()))
}

/// The problem, its place and its line, and then the rewrite.
pub fn located(error: &Error, function: Called) -> String {
    let (Some(source), start) = (&function.source, error.span().start()) else { return error.to_string() };
    let position = source.position_of(start);
    let (text, line) =
        (error.to_string(), source.text.lines().nth(start.line.saturating_sub(1)).unwrap_or_default().trim());
    let (problem, rest) = text.split_once('\n').unwrap_or((&text, ""));
    format!("{problem}\n  at {}: {line}\n{rest}", function.site().place(position)).trim_end().to_owned()
}

/// How a varying value gets to a function.
pub fn trail(site: &Site, routes: &Routes, id: FunctionId) -> String {
    let (mut steps, mut at, mut origin) = (vec![format!("`{}`", site.called(id).title())], id, "");
    while let Some((unit, name)) = routes.get(&at).filter(|_| steps.len() < MAX_TRAIL) {
        origin = name;
        match *unit {
            Unit::Function(caller) | Unit::InFull(caller) | Unit::Nested(caller, _) => {
                steps.push(format!("`{}`", site.called(caller).title()));
                at = caller;
            }
            Unit::Closure(holder, _) => {
                steps.push(format!("the `differentiate!` in `{}`", site.called(holder).title()));
                break;
            }
        }
    }
    let first = steps.pop().unwrap_or_default();
    let value = if origin.is_empty() {
        format!("a varying value of {first}")
    } else {
        format!("`{origin}` varies in {first}, and")
    };
    steps.reverse();
    format!("note: {value} gets there through {}", steps.join(", then "))
}
