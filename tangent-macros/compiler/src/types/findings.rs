//! What inference finds in one body. It holds no tokens, so it outlasts an expansion.

use crate::index::{FunctionId, Position, Type, TypeId};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Findings {
    /// The crate's functions that it may call, once for each call.
    pub calls: Vec<FunctionId>,
    /// Those among them whose generics are known, with each set of values.
    pub instances: BTreeSet<(FunctionId, super::Instance)>,
    /// Those among them that it does not name: operators, conversions, indexing and sums.
    pub unnamed_calls: BTreeSet<FunctionId>,
    /// The traits of the operators and conversions that it applies to values of unknown type.
    pub open_operators: BTreeSet<&'static str>,
    /// It calls something that the index does not have, and that is not std's.
    pub calls_unknown: bool,
    /// It calls an entry point of a function that holds some parameter constant.
    pub calls_partial_gradient: bool,
    /// The text of each `place` in `place += value` that calls an impl, and so is evaluated first.
    pub overloaded_targets: BTreeSet<String>,
    /// The text of each operation that gives a number, from operands that are not both numbers.
    pub overloaded_numbers: BTreeSet<String>,
    /// By their text: what is iterated over, and the receivers of the methods that have a spelling.
    pub receivers: BTreeMap<String, Receiver>,
    /// The length of the array that `from_fn` or `map` makes, if it is a number, by the text of the function that it calls.
    pub lengths: Lengths,
    /// By their text: whether the items, fields and elements that are operands or receivers are `f32` or `f64`.
    pub floats: Floats,
    /// By their text: the types of the calls and struct literals that give one of the crate's types.
    pub results: BTreeMap<String, Type>,
    /// By their unique names.
    pub locals: BTreeMap<String, Type>,
    /// The types of the values that it makes or is given by calls.
    pub values: Vec<Type>,
    /// The crate's types that it looks into.
    pub opened: BTreeSet<TypeId>,
    /// It may write a float through a reference.
    pub stores: bool,
    /// It may write a float to a cell, a lock, a channel or a static.
    pub fills_cell: bool,
    /// It takes the bits of a float, and its text.
    pub encodes: [bool; 2],
    /// It makes a number from bits, and from text.
    pub decodes: [bool; 2],
    pub tests_exactly: bool,
    /// It has a loop or an iterator.
    pub has_loop: bool,
    /// It has a loop that may end at any step.
    pub has_open_loop: bool,
    /// If it only tests floats for equality, its value where none is equal.
    pub usual_outcome: Option<bool>,
    pub has_effects: bool,
    /// Some of those cannot be left out of a second run.
    pub repeats_effects: bool,
    /// It has a parallel iterator.
    pub uses_threads: bool,
    /// Apart from its calls of the crate's functions, it surely has no effect and ends without a panic.
    pub is_safe: bool,
    /// Apart from those calls and the closures that it is given, it surely touches nothing but its arguments.
    pub is_pure: bool,
    pub closures: Vec<Closure>,
    pub privacy: Privacy,
}

/// What matters to a caller that would inline the body, and cannot see all its fields.
#[derive(Clone, Default)]
pub struct Privacy {
    /// No accessor can stand for some use of a private field.
    pub is_in_the_way: bool,
    /// It names a field of a value whose type is unknown.
    pub misses_a_field: bool,
    /// By their text: the fields that it could move out of a struct with private ones.
    pub movable: BTreeSet<String>,
}

pub type Lengths = BTreeMap<String, Option<usize>>;

pub type Floats = BTreeMap<String, bool>;

/// One text may stand for values of several types.
pub fn add_float(floats: &mut Floats, text: String, is_float: bool) {
    *floats.entry(text).or_insert(true) &= is_float;
}

/// The key of an expression in [`Findings::floats`], if it is of a kind that has one.
pub fn float_key(expr: &syn::Expr) -> Option<String> {
    let expr = crate::syntax::bare(expr);
    let is_item = |path: &syn::Path| {
        path.get_ident().is_none_or(|name| crate::syntax::desugar::local_name(name).is_none())
    };
    let has_key = matches!(expr, syn::Expr::Field(_) | syn::Expr::Index(_))
        || matches!(expr, syn::Expr::Path(it) if is_item(&it.path));
    has_key.then(|| quote::ToTokens::to_token_stream(expr).to_string())
}

/// One text may stand for arrays of several lengths.
pub fn add_length(lengths: &mut Lengths, function: String, len: Option<usize>) {
    let known = lengths.entry(function).or_insert(len);
    *known = known.filter(|_| *known == len);
}

/// The closure of a `differentiate!`, or of a macro of `implicit`.
#[derive(Clone)]
pub struct Closure {
    /// Within the function's own text.
    pub position: Position,
    pub module: crate::index::ModuleId,
    /// With the user's names.
    pub text: String,
    /// Of the macro's input. It tells the macros of a doctest apart.
    pub fingerprint: u64,
    pub captures: Vec<(String, Type)>,
    /// `text` also has the local closures that it calls.
    pub has_inlined: bool,
    pub result: Type,
    pub equation: Option<crate::syntax::equations::Kind>,
}

/// What lowering needs to know about an expression's type, beyond what the IR says.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    /// One of std's, by its name in `primitives/spellings.txt`.
    Std(&'static str, Access),
    /// A map from `&str` to what may hold floats.
    TextMap(Access),
    FloatRange,
    /// An iterator of the crate's, with its `next`.
    Iterator(FunctionId, Access),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Owned,
    Shared,
    Mutable,
}
