//! Lets a shared borrow stand for the place that it was taken from, wherever it is stored on the way.
//!
//! A derivative of its own would cost the size of what it borrows, each time that one is made. A *cell* is a part of a variable
//! that holds such a borrow: the variable itself, a field, or what an `Option` or a `Result` holds. If a cell only ever borrows
//! places that differ in their indices, this pass keeps those indices beside it, and sends each derivative straight to the place.

mod cells;
mod redirect;
mod sources;

use crate::ir::{Flow, Function, Kind, Place, Rule, Stmt, Value};

pub fn run(function: &mut Function) {
    let cells = cells::Cells::of(function);
    if !cells.is_empty() {
        let sources = sources::Sources::of(function, cells);
        redirect::run(function, sources);
    }
}

/// A place that a statement overwrites.
struct Write<'a> {
    place: Place,
    flows: &'a [Flow],
    /// `None` where a pattern or a function of std has moved it.
    value: Option<&'a Value>,
}

fn writes(stmt: &Stmt) -> Vec<Write<'_>> {
    let (place, value) = match &stmt.kind {
        Kind::Let(var, Some(value)) | Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) => {
            (Place::from(*var), value)
        }
        Kind::Assign(place, value) => (place.clone(), value),
        Kind::Moved(moves) => {
            return moves
                .iter()
                .map(|(place, flows)| Write { place: place.clone(), flows, value: None })
                .collect();
        }
        _ => return Vec::new(),
    };
    let flows = if let Rule::Flows(flows) = &value.rule { &flows[..] } else { &[] };
    vec![Write { place, flows, value: Some(value) }]
}

fn joined(place: &Place, steps: &[crate::ir::Step]) -> Place {
    Place { root: place.root.clone(), path: [&place.path[..], steps].concat() }
}
