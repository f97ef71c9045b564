//! Lets a shared borrow stand for the place that it was taken from, wherever it is stored on the way.
//!
//! A derivative of its own would cost the size of what it borrows, each time that one is made. A *cell* is a part of a variable
//! that holds such a borrow: the variable itself, a field, or what an `Option` or a `Result` holds. If a cell only ever borrows
//! places that differ in their indices, this pass keeps those indices beside it, and sends each derivative straight to the place.

mod cells;
mod redirect;
mod sources;

use crate::ir::{Expr, Flow, Function, Kind, Place, Rule, Stmt, Value};

pub fn run(function: &mut Function) {
    let cells = cells::Cells::of(function);
    if !cells.is_empty() {
        let sources = sources::Sources::of(function, cells);
        redirect::run(function, sources);
    }
}

/// A place that a statement overwrites.
pub struct Write<'a> {
    pub place: Place,
    pub flows: &'a [Flow],
    /// `None` where a pattern or a function of std has moved it.
    pub value: Option<&'a Value>,
}

pub fn writes(stmt: &Stmt) -> Vec<Write<'_>> {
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

pub fn joined(place: &Place, steps: &[crate::ir::Step]) -> Place {
    Place { root: place.root.clone(), path: [&place.path[..], steps].concat() }
}

/// The lists of flows, in the order of [`writes`].
pub fn flows_of(stmt: &mut Stmt) -> Vec<&mut Vec<Flow>> {
    match &mut stmt.kind {
        Kind::Moved(moves) => moves.iter_mut().map(|(_, flows)| flows).collect(),
        kind => match kind.value_mut() {
            Some(Value { rule: Rule::Flows(flows), .. }) => vec![flows],
            _ => Vec::new(),
        },
    }
}

/// Whether a value is plainly a `None` or an `Err`.
pub fn is_failure(value: &Expr) -> bool {
    let Expr::Code(code) = value else { return false };
    let is_named = |path: &syn::Expr, names: &[&str]| {
        let syn::Expr::Path(syn::ExprPath { path, .. }) = path else { return false };
        path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
    };
    match syn::parse2(code.text.clone()) {
        Ok(syn::Expr::Call(call)) => is_named(&call.func, &["Err", "from_residual"]),
        other => other.is_ok_and(|it| is_named(&it, &["None"])),
    }
}
