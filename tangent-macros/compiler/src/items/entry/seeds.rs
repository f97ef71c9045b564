//! The seed of `vjp` and `backward`, which has a part for each output, and `vjp` itself.

use super::input::Input;
use super::{Entry, Head, Outcome, tuple};
use crate::items::auxiliary::Extras;
use crate::items::names::{self, local, rt};
use crate::syntax::written_types::bare;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

pub(super) struct Seeds {
    pub outcome: Outcome,
    /// The parameter `seed`.
    pub declaration: TokenStream,
    /// A statement that takes it apart.
    pub unpack: TokenStream,
    /// The result's part, as an adjoint.
    pub adjoint: TokenStream,
    /// The shape of the value, unless it plainly has none.
    pub result_shape: Option<TokenStream>,
}

impl Entry<'_> {
    fn written(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| input.is_mutable)
    }

    pub(super) fn seeds(&self) -> Seeds {
        let (rt, value, seed) = (rt(), &self.value, names::parameter("seed"));
        let is_unit = matches!(bare(&self.function.result()), Type::Tuple(unit) if unit.elems.is_empty());
        let outcome = self.outcome(false, is_unit);
        let (value_type, of_value, adjoint_type) =
            (&outcome.value_type, local("of_value", 0), &outcome.adjoint_type);
        let (seed_type, adjoint, result_shape) = match &outcome.through {
            _ if let Some(Extras { scalar, .. }) = &self.function.extras => {
                (Some(quote!(#scalar)), quote!((#of_value, #rt::nothing())), None)
            }
            None if is_unit => (None, quote!(#rt::Inert), None),
            None => (Some(value_type.clone()), quote!(#of_value), None),
            Some(through) => (
                Some(quote!(#through::Seed)),
                quote!(#rt::Parameter::to_adjoint(&#of_value)),
                Some(quote!(#rt::shape::<#value_type, #adjoint_type>(&#value))),
            ),
        };
        let all: Vec<_> =
            seed_type.iter().map(|_| &of_value).chain(self.written().map(|input| &input.seed)).collect();
        let parts = tuple(&all);
        let seed_type = tuple(seed_type.into_iter().chain(self.written().map(Input::gradient_type)));
        let (declaration, unpack) =
            (quote!(#seed: #seed_type), quote!(let #parts = #seed; #(let #all = #rt::seed(#all);)*));
        Seeds { adjoint: outcome.around(adjoint), outcome, declaration, unpack, result_shape }
    }

    pub(super) fn vjp(&self) -> TokenStream {
        let (value, seeds, (gradient_type, gradient)) = (&self.value, self.seeds(), self.gradient());
        let Seeds { outcome, declaration, unpack, adjoint, result_shape } = &seeds;
        let value_type = &outcome.value_type;
        let head = Head {
            role: "vjp",
            doc: "The value of `{}`, and the product of `seed` with its Jacobian.\n\n# Panics\n\n\
                  If the seed's lengths or keys differ from the outputs'.",
            extra: vec![declaration.clone()],
            output: quote!((#value_type, #gradient_type)),
        };
        let (prepare, call) =
            (self.inputs.iter().map(|input| input.prepare(true)), self.call(adjoint.clone()));
        let (rt, of_value, checks) = (rt(), local("of_value", 0), self.written().map(Input::check_seed));
        let check = (result_shape.as_ref()).map(
            |shape| quote!(#rt::check_shape("seed", &#rt::shape_of(&#of_value), "the result", &#shape);),
        );
        let statements = quote!(#unpack #(#prepare)* #call);
        self.define(head, outcome, statements, quote!(#check #(#checks)* (#value, #gradient)))
    }
}
