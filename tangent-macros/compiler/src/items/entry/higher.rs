//! `hvp` and `third`: the gradient of a first or a second tangent, from a joint function of their own.

use super::{Entry, Head};
use crate::autodiff::forward::Outlet;
use crate::autodiff::reverse::Motion;
use crate::items::function::Function;
use crate::items::names::{self, local, rt};
use crate::items::{bounds, gradient, joint, tangent};
use crate::signature::Mode;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, parse_quote};

impl Entry<'_> {
    /// Everything that the option `order` adds for the function's own callers.
    pub(super) fn higher(&self, errors: &mut Vec<Error>) -> TokenStream {
        let seed_type = self.function.seed_type();
        let (outlet, mut items) = (Outlet::Result(parse_quote!(#seed_type)), TokenStream::new());
        let mut previous: Option<Function> = None;
        for role in ["hvp", "third"].into_iter().take(self.function.order - 1) {
            let mut function = tangent::derived(previous.as_ref().unwrap_or(self.function), &outlet, errors);
            tangent::flatten(&mut function);
            let sweeps = function.compiled(errors, |compiled| compiled.sweeps(Motion::Joint));
            let (attributes, code) =
                (&function.attributes, gradient::dispatched(&function, sweeps.as_ref(), names::imports()));
            items.extend([quote!(#attributes #[inline] #code), self.product(role, &function)]);
            previous = Some(function);
        }
        items
    }

    /// The entry point that calls the joint function of `tangent`.
    fn product(&self, role: &'static str, tangent: &Function) -> TokenStream {
        let (rt, Entry { names, value, .. }, sets) = (rt(), self, 0..tangent.level.0);
        let ((outcome, one), (output, _)) = (self.objective(), self.gradient());
        let doc = match sets.len() {
            1 => {
                "The product of the Hessian of `{}` with a direction.\n\n# Panics\n\n\
                  If a direction's lengths or keys differ from its argument's."
            }
            _ => {
                "The third derivative of `{}`, applied to two directions.\n\n# Panics\n\n\
                  If a direction's lengths or keys differ from its argument's."
            }
        };
        let head =
            Head { role, doc, extra: sets.clone().flat_map(|set| self.directions(set)).collect(), output };
        let (mut statements, mut slots): (TokenStream, Vec<_>) =
            sets.map(|set| self.direction_slots(set)).unzip();
        statements.extend(self.inputs.iter().map(|input| input.prepare(false)));

        // The tangent of a `&mut` argument is overwritten, so it needs an adjoint, and a tangent of its own.
        let varying = self.function.signature.parameters.iter().filter(|it| it.mode != Mode::Constant);
        let written: Vec<_> =
            varying.zip(&self.inputs).filter(|(it, _)| it.ty.lends_mutably()).map(|(_, it)| it).collect();
        let mut count = 0;
        let mut spare = |input: &super::Input| {
            count += 1;
            let (declaration, borrow) = input.spare(&local("spare", count));
            statements.extend(declaration);
            borrow
        };
        if slots.len() == 2 {
            let mut inputs = written.iter();
            let mixed = self.function.signature.parameters.iter().map(|parameter| {
                let is_written = parameter.mode != Mode::Constant && parameter.ty.lends_mutably();
                let borrow = is_written.then(|| inputs.next()).flatten().map(|input| spare(input));
                borrow.map_or(quote!(#rt::unlent()), |borrow| quote!(#rt::whole(#borrow)))
            });
            slots.push(mixed.collect());
        }
        let spares: Vec<TokenStream> =
            slots.iter().flat_map(|_| &written).map(|input| spare(input)).collect();

        let (joint, arguments, slots) =
            (joint::name(tangent), bounds::arguments(&self.generics), slots.concat());
        let (lent, returned) = (
            self.inputs.iter().filter_map(|it| it.lent()),
            self.inputs.iter().filter_map(|it| it.returned()),
        );
        let is_unknown = local("is_unknown", 0);
        statements.extend(quote! {
            let (#value, #(#returned),*) =
                Self::#joint::<#(#arguments),*>(#(#names,)* #(#slots,)* #(#lent,)* #(#spares,)* #one);
            let #is_unknown = {
                use #rt::shortcuts::Head as _;
                (&&#rt::shortcuts::Look(&#value)).has_nan_head_()
            };
        });
        let parts = self
            .wrt()
            .map(super::Input::gradient)
            .map(|it| quote!(#rt::shortcuts::unknown_if(#is_unknown, #it)));
        self.define(head, &outcome, statements, super::tuple(parts))
    }
}
