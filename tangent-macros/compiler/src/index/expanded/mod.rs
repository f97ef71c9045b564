//! What the signatures of the `#[grad]` functions expanded so far say, by name.
//!
//! A call does not show whether a method takes `&mut self`, or how many parameters a function has. Where
//! lowering has to guess, it asks here first. rustc checks the outcome, so an answer that is missing or belongs to
//! a namesake can cause a compile error but never a wrong derivative.

pub mod rules;

use crate::signature::{Mode, Place, Signature, Types};
use crate::syntax::written_types::{as_ident, constructor, item_of, last_segment};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use syn::visit::{self, Visit};

/// How a sweep takes one argument, the receiver aside.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Value,
    /// With this many parameters.
    Closure(usize),
    Iterator,
    /// A closure or an iterator that is held constant.
    Constant,
}

#[derive(Clone, Default, PartialEq)]
pub struct Shape {
    /// The receiver counts.
    pub arity: usize,
    is_method: bool,
    pub mutates_receiver: bool,
    /// It takes a plain `self`.
    pub consumes_receiver: bool,
    /// It returns a `&mut` to part of its receiver.
    pub is_getter: bool,
    /// It returns its `&mut self`, for chaining.
    pub is_chained: bool,
    pub returns_float: bool,
    pub returns_iterator: bool,
    /// It returns the type whose `impl` it is in.
    pub returns_owner: bool,
    is_operator: bool,
}

/// Every different answer for each name.
type Registry<T> = Mutex<BTreeMap<String, Vec<T>>>;

static SHAPES: Registry<Shape> = Mutex::new(BTreeMap::new());
/// For each type, whether an impl is one of `Sum` or `Product`.
static OWNERS: Registry<bool> = Mutex::new(BTreeMap::new());
/// For each type, whether an impl gives it generic arguments.
static GENERIC_OWNERS: Registry<bool> = Mutex::new(BTreeMap::new());
/// The types that have an impl of `From`.
static CONVERSIONS: Registry<()> = Mutex::new(BTreeMap::new());
/// By `Type.field`, whether the field is `f64` or `f32`.
static FIELDS: Registry<bool> = Mutex::new(BTreeMap::new());
static LIFETIMES: Registry<usize> = Mutex::new(BTreeMap::new());
/// The names of the fields that are arrays or complex numbers.
static LIBRARY_FIELDS: Registry<()> = Mutex::new(BTreeMap::new());
/// For each function, its usual value if it only tests floats for equality.
static PREDICATES: Registry<Option<bool>> = Mutex::new(BTreeMap::new());
/// For each function, whether it may leave a NaN in the tangent of a result that has no floats.
static DOUBTERS: Registry<bool> = Mutex::new(BTreeMap::new());
static ARGUMENTS: Registry<Vec<Takes>> = Mutex::new(BTreeMap::new());

fn record<T: PartialEq>(registry: &Registry<T>, name: &impl ToString, answer: T) {
    let mut registry = registry.lock().unwrap_or_else(PoisonError::into_inner);
    let answers = registry.entry(name.to_string()).or_default();
    answers.retain(|known| *known != answer);
    answers.push(answer);
}

/// Of several functions with one name, the nearest one before the call is the likeliest to be meant.
fn latest<T, A>(registry: &Registry<T>, name: &str, ask: impl Fn(&T) -> Option<A>) -> Option<A> {
    registry.lock().unwrap_or_else(PoisonError::into_inner).get(name)?.iter().rev().find_map(ask)
}

/// Whether a property holds for the method of this name and arity, if there is one.
pub fn holds(name: &str, arity: usize, property: impl Fn(&Shape) -> bool) -> bool {
    latest(&SHAPES, name, |shape| (shape.is_method && shape.arity == arity).then(|| property(shape)))
        == Some(true)
}

/// Like [`holds`], for what a path calls.
pub fn holds_by_path(name: &str, arity: usize, property: impl Fn(&Shape) -> bool) -> bool {
    latest(&SHAPES, name, |shape| (shape.arity == arity).then(|| property(shape))) == Some(true)
}

/// Whether operators' methods have this name, and no other function does.
pub fn is_only_operator(name: &str) -> bool {
    let any = |is_operator| {
        latest(&SHAPES, name, |shape| (shape.is_operator == is_operator).then_some(())).is_some()
    };
    any(true) && !any(false)
}

/// Whether there is a method of this name and arity.
pub fn exists(name: &str, arity: usize) -> bool {
    holds(name, arity, |_| true)
}

/// Whether a type of this name has an `impl` block, and so is not std's.
pub fn is_owner(name: &str) -> bool {
    latest(&OWNERS, name, |_| Some(())).is_some()
}

/// Like [`is_owner`], where no type of this name is generic.
pub fn is_plain_owner(name: &str) -> bool {
    is_owner(name) && latest(&GENERIC_OWNERS, name, |&is_generic| is_generic.then_some(())).is_none()
}

pub fn arity(name: &str) -> Option<usize> {
    latest(&SHAPES, name, |shape| Some(shape.arity))
}

/// How a function of `count` arguments, the receiver aside, takes the one at `position`.
pub fn takes(name: &str, count: usize, position: usize) -> Takes {
    latest(&ARGUMENTS, name, |all| (all.len() == count).then(|| all[position])).unwrap_or(Takes::Value)
}

/// If the function of this name only tests floats for equality, its value where none is equal.
pub fn usual_outcome(name: &str) -> Option<bool> {
    latest(&PREDICATES, name, |&outcome| Some(outcome)).flatten()
}

pub fn may_doubt(name: &str) -> bool {
    latest(&DOUBTERS, name, |&may| may.then_some(())).is_some()
}

pub fn note_doubts(name: &syn::Ident, may_doubt: bool) {
    record(&DOUBTERS, name, may_doubt);
}

fn note_predicate(sig: &syn::Signature, body: &syn::Block) {
    let is_float = |input: &syn::FnArg| matches!(input, syn::FnArg::Typed(it) if crate::syntax::written_types::is_float_type(&it.ty));
    record(
        &PREDICATES,
        &sig.ident,
        crate::syntax::exact_tests::usual_outcome_of_block(body, sig.inputs.iter().all(is_float)),
    );
}

/// Notes every function in an item, so that each can call those after it.
pub fn note_item(item: &syn::Item) {
    Collector { is_operator: false, owner: None }.visit_item(item);
}

/// How many lifetimes a derived type takes, unless its namesakes differ in that.
pub fn lifetime_count(name: &str) -> usize {
    let nearest = latest(&LIFETIMES, name, |&count| Some(count)).unwrap_or(0);
    latest(&LIFETIMES, name, |&count| (count != nearest).then_some(0)).unwrap_or(nearest)
}

/// Whether a type of this name derives `Differentiable`.
pub fn is_derived(name: &syn::Ident) -> bool {
    latest(&LIFETIMES, &name.to_string(), |_| Some(())).is_some()
}

/// Whether a type of this name has a `#[grad]` impl of `From`.
pub fn has_conversion(ty: &syn::Type) -> bool {
    constructor(ty).is_some_and(|(name, _)| latest(&CONVERSIONS, &name, |()| Some(())).is_some())
}

pub fn note_fields(input: &syn::DeriveInput) {
    record(&LIFETIMES, &input.ident, input.generics.lifetimes().count());
    let syn::Data::Struct(definition) = &input.data else { return };
    for field in &definition.fields {
        if let Some(name) = &field.ident {
            record(
                &FIELDS,
                &format!("{}.{name}", input.ident),
                crate::syntax::written_types::is_float_type(&field.ty),
            );
            let is_theirs = |ty: &str| ty.starts_with("Array") || ty.starts_with("Complex");
            if constructor(&field.ty).is_some_and(|(ty, _)| is_theirs(&ty)) {
                record(&LIBRARY_FIELDS, name, ());
            }
        }
    }
}

pub fn is_library_field(field: &syn::Ident) -> bool {
    latest(&LIBRARY_FIELDS, &field.to_string(), |()| Some(())).is_some()
}

/// Whether every derived struct of this type's name has a float in this field.
pub fn is_float_field(owner: &syn::Type, field: &syn::Ident) -> bool {
    let Some((owner, _)) = constructor(owner) else { return false };
    is_always(&FIELDS, &format!("{owner}.{field}"), true)
}

/// Whether a type of this name has been derived, and none with a lifetime parameter.
pub fn lacks_lifetimes(ty: &syn::Type) -> bool {
    constructor(ty).is_some_and(|(name, arguments)| arguments.is_empty() && is_always(&LIFETIMES, &name, 0))
}

fn is_always<T: PartialEq>(registry: &Registry<T>, name: &str, expected: T) -> bool {
    let any = |is_equal| latest(registry, name, |it| ((*it == expected) == is_equal).then_some(())).is_some();
    any(true) && !any(false)
}

pub fn note_arguments(name: &syn::Ident, signature: &Signature, place: Place) {
    let takes = |parameter: &crate::signature::Parameter| match &parameter.mode {
        Mode::Closure { inputs, .. } => Takes::Closure(inputs.len()),
        Mode::Iterator { .. } => Takes::Iterator,
        Mode::Constant if parameter.is_held => Takes::Constant,
        Mode::Constant | Mode::Varying(_) => Takes::Value,
    };
    if place != Place::Operator {
        let arguments = signature.parameters.iter().filter(|parameter| !parameter.is_receiver);
        record(&ARGUMENTS, name, arguments.map(takes).collect());
    }
}

/// For an impl of `Sum` or `Product` on a struct, what its derivatives are named after.
pub fn total_name(block: &syn::ItemImpl) -> Option<syn::Ident> {
    let (name, items) = last_segment(&block.trait_.as_ref()?.1);
    let is_struct = Types::default().of(&block.self_ty).is_named();
    let by_reference = matches!(items.first(), Some(syn::Type::Reference(_)));
    (is_struct && (name == "Sum" || name == "Product")).then(|| total(&name.to_lowercase(), by_reference))
}

/// `sum_of_values`, `product_of_references` and so on.
pub fn total(method: &str, by_reference: bool) -> syn::Ident {
    quote::format_ident!("{method}_of_{}", if by_reference { "references" } else { "values" })
}

/// Whether a type has an impl of `Sum` or `Product`, and so is no alias of a float.
pub fn is_totalled(ty: &syn::Type) -> bool {
    constructor(ty)
        .is_some_and(|(name, _)| latest(&OWNERS, &name, |&is_total| is_total.then_some(())).is_some())
}

/// Whether a method takes `&mut self` and returns `&mut Self`.
pub fn is_chained(sig: &syn::Signature) -> bool {
    mutable_result(sig)
        .is_some_and(|target| matches!(target, syn::Type::Path(path) if path.path.is_ident("Self")))
}

fn mutable_result(sig: &syn::Signature) -> Option<&syn::Type> {
    match &sig.output {
        syn::ReturnType::Type(_, result) if let syn::Type::Reference(result) = &**result => {
            result.mutability.and(sig.receiver()).map(|_| &*result.elem)
        }
        _ => None,
    }
}

struct Collector {
    is_operator: bool,
    owner: Option<syn::Type>,
}

impl Visit<'_> for Collector {
    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let name = block
            .trait_
            .as_ref()
            .and_then(|(_, path, _)| path.segments.last())
            .map(|last| last.ident.to_string());
        let is_operator = |name: String| {
            ["Add", "Sub", "Mul", "Div", "Rem", "Neg"].contains(&name.trim_end_matches("Assign"))
        };
        let is_conversion = name.as_deref() == Some("From");
        let outer = std::mem::replace(&mut self.is_operator, name.is_some_and(is_operator));
        if let Some((owner, _)) = constructor(&block.self_ty) {
            is_conversion.then(|| record(&CONVERSIONS, &owner, ()));
            record(&OWNERS, &owner, total_name(block).is_some());
            record(
                &GENERIC_OWNERS,
                &owner,
                quote::ToTokens::to_token_stream(&block.self_ty).to_string().contains('<'),
            );
        }
        let owner = self.owner.replace((*block.self_ty).clone());
        visit::visit_item_impl(self, block);
        self.owner = owner;
        self.is_operator = outer;
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        note_predicate(&function.sig, &function.block);
        visit::visit_item_fn(self, function);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        note_predicate(&method.sig, &method.block);
        visit::visit_impl_item_fn(self, method);
    }

    fn visit_signature(&mut self, sig: &syn::Signature) {
        let shape = Shape {
            arity: sig.inputs.len(),
            is_method: sig.receiver().is_some(),
            mutates_receiver: sig
                .receiver()
                .is_some_and(|this| this.reference.is_some() && this.mutability.is_some()),
            consumes_receiver: sig
                .receiver()
                .is_some_and(|this| this.reference.is_none() && this.colon_token.is_none()),
            is_getter: mutable_result(sig).is_some() && !is_chained(sig),
            is_chained: is_chained(sig),
            returns_float: matches!(&sig.output, syn::ReturnType::Type(_, result) if crate::syntax::written_types::is_float_type(result)),
            returns_iterator: matches!(&sig.output, syn::ReturnType::Type(_, result) if item_of(result).is_some()),
            returns_owner: matches!(&sig.output, syn::ReturnType::Type(_, result)
                if as_ident(result).is_some_and(|name| name == "Self") || self.owner.as_ref() == Some(&**result)),
            is_operator: self.is_operator,
        };
        record(&SHAPES, &sig.ident, shape);
    }
}
