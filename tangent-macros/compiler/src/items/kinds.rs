//! What kind of function this is, by its signature and the words in its body.

use crate::signature::{Mode, Parameter, Place, Signature};
use crate::syntax::effects::has_loop;
use crate::syntax::written_types::{any_ident, bare, mentions, result_of};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Block, Error, Ident, Type, parse_quote};

/// Why a function can have no derivative, whatever its body. A block's attribute passes over these.
pub fn obstacle(sig: &syn::Signature, signature: &Signature, place: Place) -> Option<Error> {
    let result = result_of(&sig.output);
    let refuse = |syntax: &dyn ToTokens, problem: &str| Some(Error::new_spanned(syntax, problem));
    if let Some(keyword) = sig.asyncness {
        refuse(&keyword, "an `async fn` has no derivative; move the arithmetic into a plain function")
    } else if let Some(keyword) = sig.unsafety {
        refuse(&keyword, "an `unsafe fn` has no derivative; move the arithmetic into a safe function")
    } else if mentions(&result, "impl") {
        refuse(
            &result,
            "derivatives cannot pass through an `impl Trait` result; return a `Vec` or a named type",
        )
    } else if matches!(bare(&result), Type::Never(_)) {
        refuse(
            &result,
            "a function that never returns has no derivative; take off `#[grad]`, and wrap what is passed to it in `tangent::constant(..)`",
        )
    } else if borrows_mutably(&result) && !(is_mutable_getter(signature) && place == Place::Inherent) {
        let problem = "derivatives follow a `&mut` result only out of an inherent `&mut self` method that returns \
                       one `&mut T`; return an index instead";
        refuse(&result, problem)
    } else {
        None
    }
}

fn borrows_mutably(ty: &Type) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
            self.0 |= reference.mutability.is_some();
            self.visit_type(&reference.elem);
        }
    }

    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

pub fn is_mutable_getter(signature: &Signature) -> bool {
    signature.result.is_mut_ref()
        && signature.parameters.first().is_some_and(|this| this.is_receiver && this.ty.is_mut_ref())
}

/// Names that suggest a write through a shared reference, which only the fence can judge.
const INTERIOR_WRITES: [&str; 10] =
    ["borrow_mut", "lock", "replace", "send", "set", "store", "swap", "unsafe", "with", "with_borrow_mut"];

pub fn is_idle(signature: &Signature, body: &Block) -> bool {
    let site = &signature.types.site;
    let is_way_out = |parameter: &Parameter| {
        parameter.callable.is_some()
            || (borrows_mutably(&parameter.written) && !parameter.ty.is_discrete_but_for_errors())
    };
    let may_carry = |result: &Type| {
        any_ident(result, &|name| site.names_derived(name) || signature.types.is_parameter(name))
    };
    let has_way_out = !signature.result.is_discrete_but_for_errors()
        || !signature.result.is_discrete() && may_carry(&signature.result_type)
        || signature.parameters.iter().any(is_way_out)
        || site.function.is_some_and(|it| site.called(it).may_keep())
        || any_ident(body, &|name| INTERIOR_WRITES.iter().any(|write| name == write));
    let has_way_in = signature.parameters.iter().any(|it| it.mode != Mode::Constant || it.is_unvaried)
        || site.function.is_some_and(|it| site.called(it).makes_sealed());
    !(is_mutable_getter(signature) || (has_way_in && has_way_out))
}

/// Whether an idle function counts on its error to carry no derivative.
pub fn assumes_constant_error(signature: &Signature) -> bool {
    !signature.result.is_discrete()
        && signature.parameters.iter().any(|parameter| parameter.mode != Mode::Constant)
}

/// An unboxed pullback captures every type parameter, and so whatever a closure of that type borrows.
pub fn holds_generic_constant(sig: &syn::Signature, signature: &Signature) -> bool {
    let is_float = |name: &Ident| signature.types.of(&parse_quote!(#name)).is_float();
    let mut names = sig.generics.type_params().map(|param| &param.ident).filter(|name| !is_float(name));
    names.any(|name| signature.parameters.iter().any(|it| it.is_held && mentions(&it.written, name)))
}

pub fn is_small(body: &Block) -> bool {
    let names = std::cell::Cell::new(0);
    !has_loop(body) && !any_ident(body, &|_| names.replace(names.get() + 1) >= 80)
}
