//! What a function's signature and options say about its parameters.

mod callable;
mod selection;
#[cfg(test)]
mod tests;
mod types;

pub use crate::syntax::options::{Selection, is_constant_mark};
pub use callable::Callable;
pub use types::Types;

use crate::ir::{SeqKind, Ty};
use crate::syntax::written_types::is_mutable_view;
use crate::types::{Called, Kept, Site};
use std::collections::BTreeMap;
use std::sync::Arc;
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, Generics, Ident, Type};

/// Starts the names of the parameters that a function's derivatives take for the closure that it returns.
pub const OF_CLOSURE: &str = "__input";

/// Where a function stands. The default is a free function.
#[derive(Clone, Default)]
pub struct Scope {
    /// Those of the impl or trait around it.
    pub generics: Generics,
    /// The impl's self type, if the attribute can see it.
    pub this: Option<Type>,
    pub place: Place,
    pub site: Site,
}

#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub enum Place {
    #[default]
    Free,
    Inherent,
    /// The definition of a `#[grad]` trait.
    Trait,
    /// An impl of a `#[grad]` trait.
    TraitImpl,
    /// An impl of one of std's traits, for which the runtime has a trait of rules.
    Operator,
}

#[derive(Clone)]
pub struct Signature {
    /// The receiver, if there is one, comes first.
    pub parameters: Vec<Parameter>,
    pub result: Ty,
    /// The result's type, fit to annotate a `let` in a generated function.
    pub result_type: syn::Type,
    pub types: Types,
    /// The highest derivative that is asked of the function.
    pub order: usize,
    /// Its entry points may change the last bits of its value.
    pub is_fast_math: bool,
    /// Its last parameters are these sources.
    pub lending: crate::types::Lending,
}

#[derive(Clone)]
pub struct Parameter {
    pub ty: Ty,
    pub mode: Mode,
    /// A caller may hand this shared reference to the pullback again.
    pub reread: bool,
    /// `None` for a pattern.
    pub name: Option<Ident>,
    /// The type as the user wrote it.
    pub written: Type,
    pub is_receiver: bool,
    /// Marked `#[constant]`, or left out of `wrt` though its type could carry a derivative.
    pub is_held: bool,
    /// It has the slot that its trait gives it, and no caller lends one.
    pub is_unvaried: bool,
    /// In `out`.
    pub is_out: bool,
    /// The written types behind [`Mode::Closure`] and [`Mode::Iterator`].
    pub callable: Option<Callable>,
    /// In a tangent function: the position of the parameter whose tangent this slot lends.
    pub origin: Option<usize>,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Mode {
    Constant,
    /// In `wrt` or `out`.
    Varying(Form),
    /// A closure to differentiate through. The sweep takes it as `&mut dyn FnMut(..) -> _`.
    Closure {
        inputs: Vec<Ty>,
        output: Ty,
    },
    /// An iterator over varying items. The sweep takes it as `&mut dyn FnMut() -> Option<_>`.
    Iterator {
        item: Ty,
    },
}

/// How the backward sweep holds a parameter's adjoint.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Form {
    /// A float, by value or by shared reference. The backward sweep declares the adjoint and leaves it in scope.
    Local,
    /// `&[T]`, `&Vec<T>` or `&mut [T]`. The adjoint is in scope as `&mut [AdjointOf<T>]`.
    Slice,
    /// Anything else. The adjoint is in scope as `&mut AdjointOf<T>`.
    Reference,
}

impl Signature {
    /// `sig` still has its `#[constant]` marks. [`Selection::check`] reports the names that do not fit.
    pub fn new(sig: &syn::Signature, scope: &Scope, selection: &Selection) -> Signature {
        let generics = [&scope.generics, &sig.generics];
        let types = Types::new(generics, scope.this.as_ref(), scope.place == Place::Trait, &scope.site);
        let parameter = |(at, input)| Parameter::new(at, input, generics, scope.place, &types, selection);
        let parameters = sig.inputs.iter().enumerate().map(parameter).collect();
        let mut result_type = crate::syntax::written_types::result_of(&sig.output);
        let result = types.of(&result_type);
        Inferred.visit_type_mut(&mut result_type);
        Signature {
            parameters,
            result,
            result_type,
            types,
            order: 1,
            is_fast_math: false,
            lending: Default::default(),
        }
    }
}

impl Signature {
    /// The same, as read by one who knows these structs.
    pub fn with_records(&self, records: &Arc<BTreeMap<String, Ty>>) -> Signature {
        let mut known = self.clone();
        known.types.records = records.clone();
        let reread = |ty: &Ty, written: &Type| match *ty == self.types.of(written) {
            true => known.types.of(written),
            false => ty.or(&known.types.of(written)),
        };
        known.parameters.iter_mut().for_each(|it| it.ty = reread(&it.ty, &it.written));
        known.result = reread(&known.result, &known.result_type);
        known
    }
}

/// Leaves to inference what a `let` cannot spell.
struct Inferred;

impl VisitMut for Inferred {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) | Type::Never(_) => *ty = syn::parse_quote!(_),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}

impl Parameter {
    fn new(
        at: usize,
        input: &FnArg,
        generics: [&Generics; 2],
        place: Place,
        types: &Types,
        selection: &Selection,
    ) -> Parameter {
        let (attributes, name, written) = match input {
            FnArg::Receiver(this) => (&this.attrs, Some(Ident::from(this.self_token)), &*this.ty),
            FnArg::Typed(typed) => match &*typed.pat {
                syn::Pat::Ident(plain) => (&typed.attrs, Some(plain.ident.clone()), &*typed.ty),
                _ => (&typed.attrs, None, &*typed.ty),
            },
        };
        let is_receiver = matches!(input, FnArg::Receiver(_));
        let is_erased = is_receiver && matches!(place, Place::Trait | Place::TraitImpl);
        // A mutable view lends its elements as a `&mut` does.
        let ty = if is_mutable_view(written) { Ty::reference(true, Ty::Unknown) } else { types.of(written) };
        let called = types.site.function.map(|it| types.site.called(it));
        let is_same = |it: &Called| {
            it.parameters.get(at).is_some_and(|it| it.name == name.as_ref().map(ToString::to_string))
        };
        let kept = called.filter(is_same).and_then(|it| it.keeps(at));
        let callable = Callable::of(written, generics).filter(|_| kept.is_none());
        let is_whole =
            is_erased || place == Place::TraitImpl && called.is_some_and(|it| it.is_generic_in_trait(at));
        let natural = match &callable {
            Some(Callable { item: Some(item), .. }) if types.of(item).is_discrete_but_for_errors() => {
                Mode::Constant
            }
            Some(Callable { item: Some(item), .. }) => Mode::Iterator { item: types.of(item) },
            Some(Callable { inputs, output, .. }) => Mode::Closure {
                inputs: inputs.iter().map(|input| types.of(input)).collect(),
                output: types.of(output),
            },
            None if ty.is_discrete_but_for_errors() => Mode::Constant,
            // A trait's pullback gets the whole adjoint of what it knows only as a generic type, never a slice of it.
            None if is_whole && Form::of(&ty) == Form::Slice => Mode::Varying(Form::Reference),
            None => Mode::Varying(Form::of(&ty)),
        };
        let is_closures_own = name.as_ref().is_some_and(|it| it.to_string().starts_with(OF_CLOSURE));
        let is_held = attributes.iter().any(is_constant_mark)
            || kept == Some(Kept::Constant)
            || types.site.is_inert(written, generics)
            || (natural != Mode::Constant && !is_closures_own && selection.leaves_out(name.as_ref()));
        let is_unvaried = is_erased && !is_held && called.is_some_and(|it| it.has_unvaried_receiver());
        let mode = if is_held || is_unvaried { Mode::Constant } else { natural };
        let callable = callable.filter(|_| mode != Mode::Constant);
        let is_plain_borrow = matches!(crate::syntax::written_types::bare(written), Type::Reference(reference)
            if reference.mutability.is_none() && !types.shows_lifetime(&reference.elem));
        // A pullback that named the type of a constant closure could not outlive what that borrows.
        let names_closure = || {
            let ty = types.site.index().type_of(&types.site.context_with(generics), written);
            let mut names = generics.iter().flat_map(|it| it.type_params());
            names.any(|it| types.site.kept_argument(&ty, &it.ident.to_string()).is_some())
        };
        let reread = is_plain_borrow
            && !(is_held
                && types.site.index().keeps_closures
                && matches!(place, Place::Free | Place::Inherent)
                && names_closure())
            && !types.may_be_view(written)
            && callable.is_none()
            && (!is_receiver || place == Place::Inherent);
        let is_out = selection.is_out(name.as_ref());
        Parameter {
            ty,
            mode,
            reread,
            name,
            written: written.clone(),
            is_receiver,
            is_held,
            is_unvaried,
            is_out,
            callable,
            origin: None,
        }
    }
}

impl Form {
    pub fn of(ty: &Ty) -> Form {
        match ty {
            Ty::Float(_) => Form::Local,
            Ty::Ref { mutable, to } => match (mutable, &**to) {
                (false, Ty::Float(_)) => Form::Local,
                (_, Ty::Seq(SeqKind::Slice, _)) | (false, Ty::Seq(SeqKind::Vec, _)) => Form::Slice,
                _ => Form::Reference,
            },
            _ => Form::Reference,
        }
    }
}
