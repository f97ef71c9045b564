//! Whether a body can reach anything outside its arguments. It cannot if every value in it is of a type that only holds data.

use super::Inference;
use super::paths::Callable;
use crate::index::{Head, ModuleId, Type, TypeId};
use crate::syntax::desugar::local_name;
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::last_segment;
use std::collections::BTreeSet;
use syn::Expr;

/// The types of std whose methods touch nothing but their arguments.
const CONTAINERS: &str = "BTreeMap BTreeSet BinaryHeap Box ControlFlow Items MapEntry Option Ordering Range Result Reverse \
    String Vec VecDeque";
const MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne format matches panic \
    unreachable vec";
/// The traits whose impls may run where no call shows.
const UNSEEN: &str = "Clone Default Deref DerefMut Display Drop Extend FromIterator IntoIterator Iterator Ord PartialEq \
    PartialOrd";

/// What is known of a body's purity so far.
#[derive(Default)]
pub struct Purity {
    is_lost: bool,
    /// The types of what it calls and names, which must turn out to be data.
    values: Vec<Type>,
}

impl Inference<'_> {
    /// Looks at the outermost operation of an expression whose type is `ty`.
    pub(super) fn note_purity(&mut self, expr: &Expr, ty: &Type) {
        match expr {
            _ if self.purity.is_lost => {}
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Struct(_) => self.purity.values.push(ty.clone()),
            // A function that is passed on is among the calls, if it is the crate's.
            Expr::Path(it) if self.is_code(ty) => self.purity.is_lost = !is_known_function(&it.path),
            Expr::Path(_) => self.purity.values.push(ty.clone()),
            Expr::Async(_) | Expr::Await(_) | Expr::Unsafe(_) | Expr::Verbatim(_) => {
                self.purity.is_lost = true
            }
            _ => {}
        }
    }

    pub(super) fn note_callee(&mut self, name: &syn::Ident, callable: &Callable) {
        self.purity.is_lost |= match callable {
            Callable::Value(ty) => local_name(name).is_none() || !self.is_code(ty),
            Callable::Functions { candidates, .. } => candidates.is_empty(),
            _ => false,
        };
    }

    pub(super) fn note_macro(&mut self, call: &syn::Macro) {
        self.purity.is_lost |=
            !is_among(&last_segment(&call.path).0, MACROS) || self.site.own_macro(&call.path).is_some();
    }

    /// Whether a value is a closure or an iterator whose code belongs to the function that made it.
    fn is_code(&self, ty: &Type) -> bool {
        let (ty, is_call) = (self.resolved(ty), |bound: &Type| {
            matches!(bound.foreign_name(), Some("Fn" | "FnMut" | "FnOnce"))
        });
        match ty.peeled().head {
            Head::Parameter(_) => self.index.bounds_of(&self.context, ty.peeled()).iter().any(is_call),
            ref other => *other == Head::Opaque,
        }
    }

    /// Once the types are settled.
    pub(super) fn is_pure(&self) -> bool {
        let mut seen = BTreeSet::new();
        !self.purity.is_lost
            && self.purity.values.iter().all(|ty| self.is_data(&self.resolved(ty), &mut seen))
    }

    /// `seen` has the crate's types that have passed or are being looked at.
    fn is_data(&self, ty: &Type, seen: &mut BTreeSet<TypeId>) -> bool {
        let is_fit = match &ty.head {
            Head::Never | Head::Primitive(_) | Head::Reference { .. } | Head::Slice | Head::Tuple => true,
            Head::Array => return self.is_data(&ty.argument(0), seen),
            Head::Parameter(_) => self.index.is_float(&self.context, ty),
            Head::Named(id) if self.index[*id].module == ModuleId::STD => {
                self.index.std_name(ty).is_some_and(|name| is_among(name, CONTAINERS))
            }
            Head::Named(id) => !seen.insert(*id) || self.has_only_data(ty, *id, seen),
            _ => false,
        };
        is_fit && ty.arguments.iter().all(|it| self.is_data(it, seen))
    }

    fn has_only_data(&self, ty: &Type, id: TypeId, seen: &mut BTreeSet<TypeId>) -> bool {
        let mut fields = (0..self.index[id].variants.len()).flat_map(|at| self.index.fields_of(ty, at));
        UNSEEN.split_whitespace().all(|name| {
            self.index.impls_for(name, ty).iter().all(|it| self.index[it.0].module == ModuleId::STD)
        }) && fields.all(|(_, field)| self.is_data(&field, seen))
    }
}

/// A closure of the body's own or of its caller's, a function of the crate's, or one of a float's.
fn is_known_function(path: &syn::Path) -> bool {
    let name = last_segment(path).0;
    path.get_ident().is_some_and(|it| local_name(it).is_some())
        || crate::syntax::marks::mark_of(&name).is_some()
        || path.segments.len() == 2 && ["f32", "f64"].iter().any(|float| path.segments[0].ident == float)
}
