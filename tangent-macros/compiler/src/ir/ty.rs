//! What the macro can tell about a value's type without rustc.

use std::sync::Arc;

/// A struct that derives `Differentiable`.
#[derive(Debug)]
pub struct Record {
    /// Its number in the crate's index.
    pub id: usize,
    /// As the function's module can spell it.
    pub name: String,
    /// Its generic arguments, which are floats and constants, as they are spelled.
    pub arguments: Vec<String>,
    /// Those that are not `#[constant]`, and whose types are known throughout.
    pub fields: Vec<(String, Ty)>,
    /// The names of all its fields in their order, and whether the function's module can see each.
    pub declared: Vec<(String, bool)>,
    pub is_copy: bool,
    /// It has a lifetime. Those of `fields` that borrow are known but for that.
    pub borrows: bool,
    /// It may have a `Drop`, or hold something that has.
    pub may_drop: bool,
}

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        self.id == other.id && self.arguments == other.arguments
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum FloatKind {
    /// `f64` or `f32`; a literal fits it.
    Concrete,
    /// A type parameter bounded by `Float`.
    Generic(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SeqKind {
    Slice,
    Vec,
    Array(Length),
}

/// That of an array, if it is known. Arrays count as one type whatever their lengths.
#[derive(Clone, Copy, Eq, Debug)]
pub struct Length(pub Option<usize>);

impl PartialEq for Length {
    fn eq(&self, _: &Length) -> bool {
        true
    }
}

impl SeqKind {
    pub const ARRAY: SeqKind = SeqKind::Array(Length(None));

    pub fn array(len: impl Into<Option<usize>>) -> SeqKind {
        SeqKind::Array(Length(len.into()))
    }
}

/// What an `Option` or a `Result` may hold in place of its payload.
#[derive(Clone, PartialEq, Debug)]
pub enum Failure {
    /// Nothing with an adjoint, so the whole has that of its payload: an `Option`, or a `Result` that lends a `&mut`.
    None,
    Error(Box<Ty>),
    /// Only rustc knows which of the two.
    Unknown,
}

impl Failure {
    pub fn error(ty: Ty) -> Failure {
        Failure::Error(Box::new(ty))
    }

    fn or(&self, other: &Failure) -> Failure {
        match (self, other) {
            (Failure::Error(ty), Failure::Error(other)) => Failure::error(ty.or(other)),
            (Failure::Unknown, known) | (known, Failure::Unknown) => known.clone(),
            _ => Failure::None,
        }
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Ty {
    Float(FloatKind),
    Int,
    Bool,
    /// `()`, `char`, strings, ranges: anything else that plainly carries no derivative.
    Discrete,
    Ref {
        mutable: bool,
        to: Box<Ty>,
    },
    Seq(SeqKind, Box<Ty>),
    Tuple(Vec<Ty>),
    /// `Option` or `Result`.
    Maybe(Box<Ty>, Failure),
    /// It has no size, and only tells rustc the way into an adjoint. See [`super::Step::Selected`].
    Key,
    /// A struct, enum or alias that shows no lifetime. A tuned function may know its fields, and then it may have one.
    Named(Option<Arc<Record>>),
    Unknown,
}

impl Ty {
    pub const FLOAT: Ty = Ty::Float(FloatKind::Concrete);

    pub fn reference(mutable: bool, to: Ty) -> Ty {
        Ty::Ref { mutable, to: Box::new(to) }
    }

    pub fn seq(kind: SeqKind, element: Ty) -> Ty {
        Ty::Seq(kind, Box::new(element))
    }

    /// The type behind any references.
    pub fn peeled(&self) -> &Ty {
        match self {
            Ty::Ref { to, .. } => to.peeled(),
            other => other,
        }
    }

    pub fn float_kind(&self) -> Option<&FloatKind> {
        match self.peeled() {
            Ty::Float(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Ty::Float(_))
    }

    /// A number or a `bool`: plainly `Copy`, and borrowing nothing.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Ty::Float(_) | Ty::Int | Ty::Bool)
    }

    pub fn is_ref(&self) -> bool {
        matches!(self, Ty::Ref { .. })
    }

    pub fn is_mut_ref(&self) -> bool {
        matches!(self, Ty::Ref { mutable: true, .. })
    }

    /// A `&mut`, or an `Option` of one.
    pub fn lends_mutably(&self) -> bool {
        match self {
            Ty::Maybe(inner, _) => inner.lends_mutably(),
            other => other.is_mut_ref(),
        }
    }

    /// An `Option` or a `Result`.
    pub fn maybe(inner: Ty) -> Ty {
        Ty::fallible(inner, Failure::Unknown)
    }

    pub fn option(inner: Ty) -> Ty {
        Ty::fallible(inner, Failure::None)
    }

    pub fn result(inner: Ty, error: Ty) -> Ty {
        Ty::fallible(inner, Failure::error(error))
    }

    pub fn fallible(inner: Ty, failure: Failure) -> Ty {
        Ty::Maybe(Box::new(inner), failure)
    }

    pub fn failure(&self) -> Failure {
        if let Ty::Maybe(_, failure) = self.peeled() { failure.clone() } else { Failure::Unknown }
    }

    /// What a `Result` holds if it fails.
    pub fn error(&self) -> Ty {
        if let Failure::Error(error) = self.failure() { *error } else { Ty::Unknown }
    }

    pub fn is_result(&self) -> bool {
        matches!(self.peeled(), Ty::Maybe(_, Failure::Error(_)))
    }

    /// What an `Option` or `Result` holds.
    pub fn payload(&self) -> Ty {
        match self.peeled() {
            Ty::Maybe(inner, _) => (**inner).clone(),
            _ => Ty::Unknown,
        }
    }

    pub fn is_seq(&self) -> bool {
        matches!(self.peeled(), Ty::Seq(..))
    }

    pub fn is_named(&self) -> bool {
        matches!(self, Ty::Named(_))
    }

    /// The struct behind any references.
    pub fn record(&self) -> Option<&Record> {
        if let Ty::Named(record) = self.peeled() { record.as_deref() } else { None }
    }

    /// Whether it is known to be a struct with a lifetime.
    pub fn borrows(&self) -> bool {
        matches!(self, Ty::Named(Some(record)) if record.borrows)
    }

    pub fn field(&self, name: &str) -> Option<&Ty> {
        self.record()?.fields.iter().find(|(known, _)| known == name).map(|(_, ty)| ty)
    }

    /// Like [`Ty::holds_numbers`], with records too.
    pub fn is_known(&self) -> bool {
        match self {
            Ty::Seq(_, element) => element.is_known(),
            Ty::Tuple(parts) => parts.iter().all(Ty::is_known),
            other => other.is_scalar() || matches!(other, Ty::Named(Some(record)) if !record.borrows),
        }
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.peeled(), Ty::Named(_) | Ty::Unknown)
    }

    pub fn element(&self) -> Ty {
        match self.peeled() {
            Ty::Seq(_, element) => (**element).clone(),
            _ => Ty::Unknown,
        }
    }

    /// The length of the array behind any references, if it is known.
    pub fn array_len(&self) -> Option<usize> {
        if let Ty::Seq(SeqKind::Array(Length(len)), _) = self.peeled() { *len } else { None }
    }

    /// How many numbers it holds, if it is plain data and that is known.
    pub fn scalar_count(&self) -> Option<usize> {
        let total = |mut parts: Box<dyn Iterator<Item = &Ty> + '_>| {
            parts.try_fold(0_usize, |sum, part| sum.checked_add(part.scalar_count()?))
        };
        match self {
            _ if !self.is_plain_data() => None,
            Ty::Seq(_, element) => self.array_len()?.checked_mul(element.scalar_count()?),
            Ty::Tuple(parts) => total(Box::new(parts.iter())),
            Ty::Named(record) => total(Box::new(record.as_ref()?.fields.iter().map(|(_, ty)| ty))),
            _ => Some(1),
        }
    }

    /// Plainly carries no derivative.
    pub fn is_discrete(&self) -> bool {
        self.is_discrete_if(&Ty::is_discrete)
    }

    /// The same, if errors of types that the macro cannot see into carry none. rustc must confirm that.
    pub fn is_discrete_but_for_errors(&self) -> bool {
        self.is_discrete_if(&|error| !error.shows_float())
    }

    fn is_discrete_if(&self, is_constant_error: &dyn Fn(&Ty) -> bool) -> bool {
        let holds = |ty: &Ty| ty.is_discrete_if(is_constant_error);
        match self {
            Ty::Int | Ty::Bool | Ty::Discrete | Ty::Key => true,
            Ty::Ref { to: inner, .. } | Ty::Seq(_, inner) | Ty::Maybe(inner, Failure::None) => holds(inner),
            Ty::Maybe(inner, _) => holds(inner) && is_constant_error(&self.error()),
            Ty::Tuple(parts) => parts.iter().all(holds),
            Ty::Float(_) | Ty::Named(_) | Ty::Unknown => false,
        }
    }

    /// Plainly has a float somewhere inside.
    pub fn shows_float(&self) -> bool {
        match self.peeled() {
            Ty::Seq(_, inner) | Ty::Maybe(inner, _) => inner.shows_float(),
            Ty::Tuple(parts) => parts.iter().any(Ty::shows_float),
            other => other.is_float(),
        }
    }

    /// Plainly borrows nothing, so that a pullback can own it.
    pub fn is_owned(&self) -> bool {
        match self {
            Ty::Float(_) | Ty::Int | Ty::Bool | Ty::Key => true,
            Ty::Named(_) => !self.borrows(),
            Ty::Seq(kind, element) => *kind != SeqKind::Slice && element.is_owned(),
            Ty::Tuple(parts) => parts.iter().all(Ty::is_owned),
            Ty::Discrete | Ty::Ref { .. } | Ty::Maybe(..) | Ty::Unknown => false,
        }
    }

    /// A scalar, or sequences and tuples of nothing else.
    pub fn holds_numbers(&self) -> bool {
        match self {
            Ty::Seq(_, element) => element.holds_numbers(),
            Ty::Tuple(parts) => parts.iter().all(Ty::holds_numbers),
            other => other.is_scalar(),
        }
    }

    pub fn is_copy(&self) -> bool {
        match self {
            Ty::Seq(SeqKind::Array(_), element) => element.is_copy(),
            Ty::Tuple(parts) => parts.iter().all(Ty::is_copy),
            Ty::Ref { mutable, .. } => !mutable,
            Ty::Key => true,
            other => other.is_scalar(),
        }
    }

    /// A scalar, a struct that is `Copy`, or arrays and tuples of those. It borrows nothing, and a copy of it runs no code.
    pub fn is_plain_data(&self) -> bool {
        match self {
            Ty::Seq(SeqKind::Array(_), element) => element.is_plain_data(),
            Ty::Tuple(parts) => parts.iter().all(Ty::is_plain_data),
            Ty::Named(record) => record.as_ref().is_some_and(|record| record.is_copy && !record.borrows),
            other => other.is_scalar(),
        }
    }

    /// Whether dropping a value may run the user's code. Its `Drop` may stand anywhere, so only `Copy` rules one out.
    pub fn may_run_drop(&self) -> bool {
        match self {
            Ty::Seq(_, inner) | Ty::Maybe(inner, _) => inner.may_run_drop(),
            Ty::Tuple(parts) => parts.iter().any(Ty::may_run_drop),
            Ty::Named(record) => !record.as_ref().is_some_and(|record| record.is_copy),
            other => *other == Ty::Unknown,
        }
    }

    /// All that two views of one type tell about it.
    pub fn or(&self, other: &Ty) -> Ty {
        match (self, other) {
            (Ty::Unknown, known) | (known, Ty::Unknown) => known.clone(),
            (Ty::Named(None), known @ Ty::Named(_)) => known.clone(),
            (Ty::Ref { mutable, to }, Ty::Ref { to: other, .. }) => Ty::reference(*mutable, to.or(other)),
            (Ty::Seq(SeqKind::Array(Length(None)), element), Ty::Seq(kind @ SeqKind::Array(_), other)) => {
                Ty::seq(*kind, element.or(other))
            }
            (Ty::Seq(kind, element), Ty::Seq(_, other)) => Ty::seq(*kind, element.or(other)),
            (Ty::Maybe(inner, failure), Ty::Maybe(other, another)) => {
                Ty::fallible(inner.or(other), failure.or(another))
            }
            (Ty::Tuple(parts), Ty::Tuple(others)) if parts.len() == others.len() => {
                Ty::Tuple(parts.iter().zip(others).map(|(part, other)| part.or(other)).collect())
            }
            _ => self.clone(),
        }
    }
}
