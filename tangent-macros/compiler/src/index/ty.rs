//! Types as Rust has them, with names resolved. [`crate::ir::Ty`] is the coarser view that the passes need.

use super::ids::{TraitId, TypeId};
use std::collections::BTreeMap;

/// A type, or a bound on one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Type {
    pub head: Head,
    pub arguments: Vec<Type>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub enum Head {
    #[default]
    Unknown,
    Never,
    /// A number, `bool`, `char` or `str`. That of a literal is `{float}` or `{integer}` until a use settles it.
    Primitive(&'static str),
    Reference {
        mutable: bool,
    },
    Slice,
    /// Of its element and its length.
    Array,
    Tuple,
    /// One of the crate's, or one of std's that the index has signatures for.
    Named(TypeId),
    /// Another crate's type or trait, by its path.
    Foreign(String),
    Parameter(String),
    /// A constant argument, as it is written.
    Constant(String),
    /// An associated type of its argument.
    Projection(String),
    /// `dyn`, of its bounds.
    Object,
    /// `impl`, a closure or a function pointer, of its bounds.
    Opaque,
    Trait(TraitId),
    /// `Name = ..` among the arguments of a bound.
    Binding(String),
    /// The value of the `differentiate!` with this number in its function.
    Differentiated(usize),
    /// One that inference has yet to settle.
    Variable(usize),
}

pub type Substitution = BTreeMap<String, Type>;

/// Whether a type is an instance of another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

const PRIMITIVES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128", "u16", "u32",
    "u64", "u8", "usize",
];

impl From<Head> for Type {
    fn from(head: Head) -> Type {
        Type { head, arguments: Vec::new() }
    }
}

impl Head {
    pub fn of(self, arguments: impl IntoIterator<Item = Type>) -> Type {
        Type { head: self, arguments: arguments.into_iter().collect() }
    }
}

impl Type {
    pub const UNKNOWN: Type = Type { head: Head::Unknown, arguments: Vec::new() };
    pub const ANY: &Type = &Type::UNKNOWN;
    pub const UNIT: Type = Type { head: Head::Tuple, arguments: Vec::new() };
    pub const BOOL: Type = Type { head: Head::Primitive("bool"), arguments: Vec::new() };
    pub const USIZE: Type = Type { head: Head::Primitive("usize"), arguments: Vec::new() };

    /// A bound `Fn` has one of these bindings if it stands for `FnMut`, `FnOnce` or a function pointer.
    pub const MUTABLE: &str = "FnMut";
    pub const ONCE: &str = "FnOnce";
    pub const POINTER: &str = "fn";

    pub fn primitive(name: &str) -> Option<Type> {
        PRIMITIVES.into_iter().find(|&known| known == name).map(|name| Head::Primitive(name).into())
    }

    pub fn reference(mutable: bool, to: Type) -> Type {
        Head::Reference { mutable }.of([to])
    }

    /// The bound `Fn(inputs..) -> output`.
    pub fn callable(inputs: Vec<Type>, output: Type) -> Type {
        Head::Foreign("std::Fn".to_owned())
            .of([Head::Tuple.of(inputs), Head::Binding("Output".to_owned()).of([output])])
    }

    pub(super) fn of_kind(mut self, kind: &str) -> Type {
        let is_special = [Type::MUTABLE, Type::ONCE, Type::POINTER].contains(&kind);
        self.arguments.extend(is_special.then(|| Head::Binding(kind.to_owned()).of([Type::UNIT])));
        self
    }

    pub fn argument(&self, at: usize) -> Type {
        self.arguments.get(at).cloned().unwrap_or_default()
    }

    /// The type behind any references.
    pub fn peeled(&self) -> &Type {
        if let Head::Reference { .. } = self.head { self.arguments[0].peeled() } else { self }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.head, Head::Reference { .. })
    }

    pub fn is_mutable_reference(&self) -> bool {
        self.head == Head::Reference { mutable: true }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.head, Head::Unknown | Head::Variable(_) | Head::Projection(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.head, Head::Primitive("f32" | "f64" | "{float}"))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.head, Head::Primitive(name) if name.starts_with(['i', 'u']) || name == "{integer}")
    }

    /// The value of a constant, if it is known.
    pub fn number(&self) -> Option<usize> {
        if let Head::Constant(text) = &self.head { text.parse().ok() } else { None }
    }

    /// The last name of another crate's type or trait.
    pub fn foreign_name(&self) -> Option<&str> {
        if let Head::Foreign(path) = &self.head { path.rsplit("::").next() } else { None }
    }

    /// The name of the crate that a foreign type or trait comes from.
    pub fn foreign_crate(&self) -> Option<&str> {
        if let Head::Foreign(path) = &self.head { path.split("::").next() } else { None }
    }

    /// What a bound says of an associated type.
    pub fn binding(&self, name: &str) -> Option<&Type> {
        let is_it = |it: &&Type| matches!(&it.head, Head::Binding(bound) if bound == name);
        self.arguments.iter().find(is_it)?.arguments.first()
    }

    /// Whether it, or any type inside it, passes `test`.
    pub fn any(&self, test: &mut impl FnMut(&Type) -> bool) -> bool {
        test(self) || self.arguments.iter().any(|it| it.any(test))
    }

    pub fn substituted(&self, by: &Substitution) -> Type {
        match &self.head {
            Head::Parameter(name) if let Some(ty) = by.get(name) => ty.clone(),
            head => head.clone().of(self.arguments.iter().map(|it| it.substituted(by))),
        }
    }

    /// Matches `actual` against this type, whose parameters stand for anything and are noted in `found`.
    pub fn fit(&self, actual: &Type, found: &mut Substitution) -> Fit {
        match (&self.head, &actual.head) {
            (Head::Parameter(name), _) => {
                found.entry(name.clone()).or_insert_with(|| actual.clone());
                Fit::Yes
            }
            (_, Head::Variable(_)) => Fit::Yes,
            (Head::Constant(ours), Head::Constant(theirs)) if ours != theirs => {
                if self.number().and(actual.number()).is_some() { Fit::No } else { Fit::Maybe }
            }
            _ if self.is_unknown() || actual.is_unknown() => Fit::Maybe,
            (_, Head::Primitive("{float}")) if self.is_float() => Fit::Yes,
            (_, Head::Primitive("{integer}")) if self.is_integer() => Fit::Yes,
            // A type has more than one path, and its defaults cannot be seen.
            (Head::Foreign(_), Head::Foreign(_)) if self != actual => Fit::Maybe,
            (Head::Object, Head::Object) if self.argument(0).head == actual.argument(0).head => Fit::Yes,
            (ours, theirs) if ours == theirs && self.arguments.len() == actual.arguments.len() => {
                let parts = self.arguments.iter().zip(&actual.arguments);
                parts.map(|(part, other)| part.fit(other, found)).min().unwrap_or(Fit::Yes)
            }
            _ => Fit::No,
        }
    }
}
