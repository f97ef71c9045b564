//! What the generics of a function stand for at one call.

use super::site::Site;
use crate::index::{FunctionId, Head, Substitution, Type};
use std::hash::{DefaultHasher, Hash, Hasher};

/// For each generic that is no closure and no iterator: `f32`, `f64`, a numeral, one of the caller's own generics, or a struct of
/// the crate's with such arguments.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instance(pub Substitution);

impl Instance {
    /// Tells it from the function's other instances, in a mark. It is 0 for a function without generics.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        if self.0.is_empty() { 0 } else { hasher.finish() }
    }
}

impl Site {
    /// `None` if a generic has another kind of value, or none that is known.
    pub fn instance(&self, id: FunctionId, value_of: impl Fn(&str) -> Type) -> Option<Instance> {
        let (index, context) = (self.index(), self.index().context(id));
        let is_code =
            |bound: &Type| bound.foreign_name().is_some_and(|it| it == "Fn" || it.ends_with("Iterator"));
        let is_unfit = |ty: &Type| match ty.head {
            Head::Primitive(name) => !["f32", "f64"].contains(&name),
            Head::Named(_) => index.std_name(ty).is_some(),
            Head::Parameter(_) => false,
            _ => ty.number().is_none(),
        };
        let generics = context.generics.iter().filter(|it| !it.bounds.iter().any(is_code));
        let values = generics
            .map(|it| Some((it.name.clone(), value_of(&it.name))).filter(|it| !it.1.any(&mut { is_unfit })));
        values.collect::<Option<_>>().map(Instance)
    }
}
