//! The slices that a function's parameters and result borrow, for callers that lend it what those are cut from.

use super::called::{Called, Derivative};
use super::site::Site;
use crate::index::{Head, Owner, Type};
use crate::syntax::options::Lending;
use std::collections::BTreeSet;

/// A struct may hold itself.
const MAX_DEPTH: usize = 6;
/// A [`Lending`] is named by one digit for each.
const MAX_SLICES: usize = 10;

/// A step into a value. References, variants and `Option`s take none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Field(String),
    Element,
    Error,
}

/// A place in a signature that holds a `&[T]`.
pub struct BorrowedSlice {
    /// `None` for the result.
    pub parameter: Option<usize>,
    pub path: Vec<Part>,
    pub element: Type,
    /// The parameter is this slice and no more.
    pub is_direct: bool,
    /// Only fields and shared references lead to it.
    pub is_fixed: bool,
}

/// The plan's part for one function.
#[derive(Clone, Default)]
pub struct Lendings {
    /// Slices that must have one source have one number. Those without need derivatives of their own.
    pub groups: Vec<Option<usize>>,
    /// Those that callers use.
    pub used: BTreeSet<Lending>,
    /// Those that its body cannot follow.
    pub refused: BTreeSet<Lending>,
}

impl Called<'_> {
    /// Those that vary.
    pub fn borrowed_slices(&self) -> Vec<BorrowedSlice> {
        let mut search = Search { called: *self, parameter: None, found: Vec::new() };
        for (at, parameter) in self.parameters.iter().enumerate() {
            let (before, ty) = (search.found.len(), &parameter.ty);
            search.parameter = Some(at);
            search.visit(ty, Vec::new(), true, 0);
            if search.found.len() > before && self.holds(at) {
                search.found.truncate(before);
            }
        }
        search.parameter = None;
        search.visit(&self.result, Vec::new(), false, 1);
        search.found
    }

    /// Whether it holds a slice in another value or returns one, and can have more derivatives beside its own.
    pub fn may_take_sources(&self) -> bool {
        let is_nameable = || match (self.owner, self.site.index().impl_of(self.id)) {
            (Owner::Impl(_), Some(block)) => block.of.is_none() && !self.has_template,
            _ => self.has_companion(),
        };
        let is_generated = || match self.derivative() {
            Derivative::Offered => {
                self.site.plan.functions.get(&self.id).is_some_and(|it| it.errors.is_empty())
            }
            other => other == Derivative::Given && self.marking.as_ref().is_some_and(|it| it.name.is_none()),
        };
        let has_slices = || {
            let slices = self.borrowed_slices();
            slices.len() <= MAX_SLICES && slices.iter().any(|it| !it.is_direct)
        };
        is_generated()
            && !self.may_be_changed
            && !self.result.any(&mut Type::is_mutable_reference)
            && has_slices()
            && is_nameable()
            && self.source.as_ref().is_some_and(|it| !it.has_checkpoint && !it.is_conditional)
            && !self.handles_closures()
            && !self.makes_sealed()
    }
}

impl Site {
    fn borrows(&self, ty: &Type) -> bool {
        ty.any(&mut |it| {
            it.is_reference() || matches!(it.head, Head::Named(id) if self.index()[id].lifetimes > 0)
        })
    }
}

struct Search<'a> {
    called: Called<'a>,
    parameter: Option<usize>,
    found: Vec<BorrowedSlice>,
}

impl Search<'_> {
    fn visit(&mut self, ty: &Type, path: Vec<Part>, is_fixed: bool, depth: usize) {
        let (site, then) = (self.called.site, |part: Part| [&path[..], &[part]].concat());
        if depth > MAX_DEPTH || self.found.len() > MAX_SLICES || !site.borrows(ty) {
            return;
        }
        let (index, first, next) = (site.index(), ty.argument(0), depth + 1);
        match (&ty.head, index.std_name(ty)) {
            (Head::Reference { mutable: false }, _) if first.head == Head::Slice && !site.borrows(&first) => {
                let (element, parameter) = (first.argument(0), self.parameter);
                if index.may_carry(&index.context(self.called.id), &element)
                    && self.called.site().as_syntax(&element).is_some()
                {
                    self.found.push(BorrowedSlice {
                        parameter,
                        path,
                        element,
                        is_direct: depth == 0,
                        is_fixed,
                    });
                }
            }
            (Head::Reference { mutable }, _) => self.visit(&first, path, is_fixed && !mutable, next),
            (Head::Slice | Head::Array, _) | (_, Some("Vec" | "VecDeque")) => {
                self.visit(&first, then(Part::Element), false, next);
            }
            (_, Some("Option" | "Result")) => self.visit(&first, path, false, next),
            (Head::Tuple, _) => {
                for (at, part) in ty.arguments.iter().enumerate() {
                    self.visit(part, then(Part::Field(at.to_string())), is_fixed, next);
                }
            }
            (Head::Named(id), None) if !index[*id].is_enum && site.has_derive(*id) => {
                for (field, part) in index.fields_of(ty, 0) {
                    if !field.is_marked_constant && !field.is_conditional {
                        let name = field.name.trim_start_matches("r#").to_owned();
                        let is_visible = index.is_visible(field.visibility, self.called.module);
                        self.visit(&part, then(Part::Field(name)), is_fixed && is_visible, next);
                    }
                }
            }
            _ => {}
        }
    }
}
