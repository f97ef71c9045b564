//! Every reason for which lowering refuses a function: what would go wrong, and a rewrite that works.

use super::{Lower, Term};
use crate::ir::Ty;
use proc_macro2::Span;
use quote::quote;

#[derive(Clone, PartialEq, Debug)]
pub enum Refusal {
    Async,
    Bits,
    Checkpoint(super::checkpoint::Unreplayable),
    /// The problem with a call of one of the crate's functions, and the rewrite.
    Call(String, String),
    ChosenReference,
    Comparator(String),
    ConstantClosure,
    EscapingClosure,
    EscapingIterator,
    FloatIndex,
    Guard,
    HiddenReference,
    InteriorMutability,
    IteratorMethod(String),
    LocalMacro,
    MacroArgument(String),
    MovedCaptures,
    NestedAlternatives,
    NestedStatic,
    OwnClone,
    ParallelMethod(String),
    PausedFlatten,
    Range,
    RawPointer,
    Reversed,
    StoredInConstant(String),
    StoredInConstantField,
    StoredInStatic,
    StoredReference,
    SumOfStructs,
    Syntax,
    Text,
    Taped,
    TooLarge,
    UncountedPattern,
    UnknownMacro(String),
    Unsafe,
    WriteInConstant,
}

pub const DROP: &str = "if you mean to drop the derivative, wrap the value in `tangent::constant(..)`";

impl Refusal {
    /// The problem, and the rewrite.
    fn text(&self) -> (String, &str) {
        let (problem, rewrite) = match self {
            Self::Async => (
                "derivatives cannot follow `async` code",
                "await the data first, and pass it to a plain `#[grad]` function",
            ),
            Self::Bits => ("the bits of a varying value carry no derivative", DROP),
            Self::Checkpoint(reason) => reason.text(),
            Self::Call(problem, rewrite) => (problem.as_str(), rewrite.as_str()),
            Self::ChosenReference => (
                "this `&mut` cannot be followed to the place that it borrows",
                "keep an index in the variable, and borrow the place anew where it is written",
            ),
            Self::Comparator(name) => {
                return (
                    format!(
                        "the closure of `{name}` may only read: what it stores would lose its derivative"
                    ),
                    "do the writes in a `for` loop of their own",
                );
            }
            Self::ConstantClosure => (
                "this function value has no derivative, but it is called on a varying value",
                "write the closure in this function, or take it as a parameter that is in `wrt(..)`; \
                 if you mean to drop the derivative, wrap the call in `tangent::constant(..)`",
            ),
            Self::EscapingClosure => (
                "a closure over varying values can only be called, bound by `let`, or passed to a `#[grad]` function",
                "keep the values in a `#[derive(Differentiable)]` struct, and make the closure a method of it",
            ),
            Self::EscapingIterator => (
                "an iterator over varying values can only be consumed, bound by `let`, or passed to a `#[grad]` function",
                "`collect` it into a `Vec` first",
            ),
            Self::FloatIndex => (
                "an index carries no derivative, and this one is a varying float",
                "make the look-up a `#[grad]` method; if you mean to drop the derivative, wrap the index in `tangent::constant(..)`",
            ),
            Self::Guard => ("a guard may only read varying values", "move the test into the arm, as an `if`"),
            Self::HiddenReference => (
                "a varying value is written through a reference that cannot be followed to its place",
                "borrow the place directly, as in `let r = &mut values[i];`, or give the variable a `&mut` type",
            ),
            Self::InteriorMutability => (
                "derivatives cannot follow a value through a cell, a lock or a channel",
                "keep the value in a `let mut` variable or a `&mut` parameter",
            ),
            Self::IteratorMethod(name) => {
                return (
                    format!("`{name}` on an iterator over varying values has no derivative"),
                    "`collect` the items before this call into a `Vec`, and write a loop over it",
                );
            }
            Self::LocalMacro => {
                ("a `macro_rules!` here may use variables in ways that cannot be followed", "write a closure")
            }
            Self::MacroArgument(name) => {
                return (
                    format!("the arguments of `{name}!` may only read varying values"),
                    "compute the argument in a `let` before the macro",
                );
            }
            Self::MovedCaptures => (
                "in a differentiated function, `differentiate!` must borrow what it captures",
                "take `move` off the closure",
            ),
            Self::NestedAlternatives => (
                "alternatives inside a pattern bind a varying value from different places",
                "write one `match` arm for each alternative",
            ),
            Self::NestedStatic => {
                ("the derivatives would each get a copy of this `static`", "move it out of the function")
            }
            Self::ParallelMethod(name) => {
                return (
                    format!("`{name}` on a parallel iterator over varying values has no derivative"),
                    "end the iterator in `sum`, or `collect` it into a `Vec` and go on with `iter()`",
                );
            }
            Self::OwnClone => (
                "this runs a hand-written `clone` that does more than copy, on a part of a varying value",
                "put `#[grad]` on the `impl Clone`, and call `clone` on each such part yourself",
            ),
            Self::PausedFlatten => (
                "a flattened iterator over varying values must be consumed in one go",
                "`collect` it into a `Vec` first",
            ),
            Self::Range => {
                ("the ends of this range may only read varying values", "compute each end in a `let` first")
            }
            Self::RawPointer => ("derivatives cannot follow a raw pointer", "use a reference or an index"),
            Self::Reversed => (
                "`rev` cannot be followed through the adaptors before it",
                "`collect` the items into a `Vec` first",
            ),
            Self::StoredInConstant(name) => {
                return (
                    format!("a varying value is written to the constant parameter `{name}`"),
                    "add the parameter to `wrt(..)` or `out(..)`; if you mean to drop the derivative, wrap the value in `tangent::constant(..)`",
                );
            }
            Self::StoredInConstantField => (
                "a varying value is written to a field that carries no derivative",
                "take `#[constant]` off the field, or if it is a `&mut`, pass that as a parameter; if you mean to drop the derivative, wrap the value in `tangent::constant(..)`",
            ),
            Self::StoredInStatic => ("a varying value is written to a static", DROP),
            Self::StoredReference => (
                "a `&mut` to a varying value cannot be stored in another value",
                "store its index, and borrow the place where it is written",
            ),
            Self::SumOfStructs => (
                "this type has no `#[grad]` impl of `Sum` or `Product`",
                "write `fold(zero, |total, item| total + item)`",
            ),
            Self::Syntax => ("this syntax cannot be differentiated", DROP),
            Self::Text => ("the text of a varying value carries no derivative", DROP),
            Self::Taped => (
                "`taped` takes one call, in which only the arguments vary",
                "write `taped(f(x, y))`, and keep the arithmetic around the call outside",
            ),
            Self::TooLarge => (
                "this function nests too deeply, or grows too large once its closures are inlined",
                "move parts of it into `#[grad]` functions of their own",
            ),
            Self::UncountedPattern => (
                "the position of this binding after `..` cannot be told",
                "write a `_` for each field that `..` stands for, or bind the whole slice and index it",
            ),
            Self::UnknownMacro(name) => {
                return (
                    format!(
                        "derivatives cannot see into `{name}!`, and it uses a varying value or jumps out"
                    ),
                    "write out what it does, or make it a `#[grad]` function; if you mean to drop the derivative, wrap it in `tangent::constant(..)`",
                );
            }
            Self::Unsafe => (
                "derivatives cannot follow a varying value through `unsafe` code",
                "use the safe form, such as `x[i]` for `x.get_unchecked(i)`",
            ),
            Self::WriteInConstant => (
                "the argument of `tangent::constant` may not write to a varying value or jump out",
                "do that in a statement of its own",
            ),
        };
        (problem.to_owned(), rewrite)
    }

    pub fn error(&self, span: Span) -> syn::Error {
        let (problem, rewrite) = self.text();
        syn::Error::new(span, format!("{problem}\nhelp: {rewrite}"))
    }
}

/// All the errors at once. A closure that is inlined twice is refused twice, and reported once.
pub fn report(errors: Vec<(Span, Refusal)>) -> syn::Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    let mut errors = errors.into_iter().filter(|(span, refusal)| {
        seen.insert(match refusal {
            Refusal::TooLarge | Refusal::PausedFlatten | Refusal::Bits | Refusal::InteriorMutability => {
                format!("{refusal:?}")
            }
            // One change mends every call of a callee.
            Refusal::Call(_, rewrite) => rewrite.clone(),
            _ => format!("{span:?} {refusal:?}"),
        })
    });
    let Some((span, first)) = errors.next() else { return Ok(()) };
    let mut all = first.error(span);
    all.extend(errors.map(|(span, refusal)| refusal.error(span)));
    Err(all)
}

impl Lower<'_> {
    pub(super) fn refuse(&mut self, span: Span, refusal: Refusal) {
        self.errors.push((span, refusal));
    }

    /// Refuses, and gives a stand-in so that the check can go on.
    pub(super) fn refused(&mut self, span: Span, refusal: Refusal) -> Term {
        self.refuse(span, refusal);
        self.code(quote!(::core::unreachable!()), Vec::new(), Ty::Unknown)
    }
}
