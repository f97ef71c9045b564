//! What the generics of a function stand for at one call.

use super::site::Site;
use crate::index::{FunctionId, Head, Substitution, Type};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// For each generic that is no closure: `f32`, `f64`, a numeral, or one of the caller's own.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instance(pub BTreeMap<String, String>);

impl Instance {
    /// Tells it from the function's other instances, in a mark. It is 0 for a function without generics.
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        if self.0.is_empty() { 0 } else { hasher.finish() }
    }

    pub fn substitution(&self) -> Substitution {
        let ty = |text: &String| match text.parse::<usize>() {
            Ok(_) => Head::Constant(text.clone()).into(),
            Err(_) => Type::primitive(text).unwrap_or_else(|| Head::Parameter(text.clone()).into()),
        };
        self.0.iter().map(|(name, text)| (name.clone(), ty(text))).collect()
    }
}

impl Site {
    /// `None` if a generic has another kind of value, or none that is known.
    pub fn instance(&self, id: FunctionId, value_of: impl Fn(&str) -> Type) -> Option<Instance> {
        let (index, context) = (self.index(), self.index().context(id));
        let is_closure =
            |name: &String| index.signature_of(&context, &Head::Parameter(name.clone()).into()).is_some();
        let spelled = |name: &String| match value_of(name) {
            Type { head: Head::Primitive(float @ ("f32" | "f64")), .. } => Some(float.to_owned()),
            Type { head: Head::Parameter(name), .. } => Some(name),
            other => other.number().map(|it| it.to_string()),
        };
        let names = context.generics.iter().map(|it| &it.name).filter(|it| !is_closure(it));
        names.map(|name| Some((name.clone(), spelled(name)?))).collect::<Option<_>>().map(Instance)
    }
}
