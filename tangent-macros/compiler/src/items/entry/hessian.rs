//! `hessian` and `sparse_hessian`, which hand the runtime's drivers `hvp` as a linear map.

use super::input::Input;
use super::repeat::Repeated;
use super::{Entry, Head, is_inner, tuple};
use crate::ir::Level;
use crate::items::names::{self, local, rt};
use crate::items::normalize::with_lifetimes;
use crate::items::{bounds, joint};
use crate::signature::Mode;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Lifetime, parse_quote};

impl Entry<'_> {
    /// The branch of `linearized` that runs the sweep behind `hvp` from any seed. `seed` is the result's part.
    pub(super) fn sweep_twice(
        &self,
        arguments: &[TokenStream],
        run: &Ident,
        seed: &TokenStream,
    ) -> TokenStream {
        if self.function.order < 2 {
            return TokenStream::new();
        }
        let (rt, of_value, seed_type) = (rt(), local("of_value", 0), self.function.seed_type());
        let (joint, generics) =
            (self.function.item(&joint::role(Level(1))), bounds::arguments(&self.generics));
        let takes = self.inputs.iter().map(|input| input.take_twice(run));
        let slots = self.each_parameter(Input::direction_slot, quote!(#rt::unlent()));
        let lent = self.inputs.iter().filter(|input| input.returned().is_none()).map(Input::framed);
        let returned = self.inputs.iter().filter_map(Input::returned);
        let varying = self.function.signature.parameters.iter().filter(|it| it.mode != Mode::Constant);
        let written = varying.zip(&self.inputs).filter(|(it, _)| it.ty.lends_mutably());
        let (seeds, gives) = (written.map(|(_, it)| it.lent_seed()), self.wrt().map(|input| input.give(run)));
        quote! {
            if #run.is_second {
                let #of_value: #seed_type = #seed;
                #(#takes)*
                let (_, #(#returned),*) =
                    Self::#joint::<#(#generics),*>(#(#arguments,)* #(#slots,)* #(#lent,)* #(#seeds,)* #of_value);
                #(#gives)*
                #run.has_value = true;
                return;
            }
        }
    }

    pub(super) fn hessians(mut self) -> TokenStream {
        let (function, rt, (outcome, _), (gradient, _)) =
            (self.function, rt(), self.objective(), self.gradient());
        let (product, this) = (outcome.wrap_type(gradient.clone()), function.enclosure.scope.this.as_ref());
        // A direction that is a view lives only for one product, and the gradient's type repeats its lifetime.
        let has_view = self.wrt().any(|input| input.viewing().is_some());
        let [[product, gradient], [any_product, any_gradient]] = [parse_quote!('_), parse_quote!('__any)]
            .map(|short: Lifetime| {
                let shortened =
                    |own: &Lifetime| if has_view && is_inner(own) { short.clone() } else { own.clone() };
                [&product, &gradient].map(|ty| with_lifetimes(&parse_quote!(#ty), shortened))
            });
        // `Objective` implies it, and rustc would report it at the definition of a function that is no objective.
        let found = outcome
            .through
            .as_ref()
            .filter(|_| outcome.predicate.is_none())
            .map(|_| parse_quote!(for<'__any> #any_product: #rt::Found<#any_gradient>));
        let predicates: Vec<_> = self.wrt().filter_map(|input| input.movable(this)).chain(found).collect();
        bounds::add(&mut self.generics, predicates);

        let [layout, run, point, driver, linear] =
            ["layout", "run", "point", "driver", "linear"].map(|role| local(role, 0));
        let (value, pattern, float) = (&self.value, names::parameter("pattern"), self.entry_type());
        let Repeated { save, restore, arguments } = self.repeated(|_| None);
        let (frames, may_draw) =
            (self.inputs.iter().map(|input| input.input_frame(&layout)), self.may_draw());
        let parts: Vec<_> = self.wrt().map(|input| &input.buffer).collect();
        let directions = self.wrt().map(|input| input.moved_direction(&point));
        let (plain, hvp, generics) =
            (&function.plain, function.item("hvp"), bounds::arguments(&self.generics));
        let statements = quote! {
            let mut #layout = <#rt::Layout as ::core::default::Default>::default();
            #layout.may_draw = #may_draw;
            #(#frames)*
            #save
            let #value = #plain(#(#arguments),*);
        };
        let all = tuple(&parts);
        let tail = quote! {
            #driver(&mut #layout.linear(&mut |#run| {
                #restore
                let #point = &mut #run.direction();
                // A `let` would drop the copy that a direction views.
                match (#(#directions,)*) {
                    (#(#parts,)*) => {
                        let #value = Self::#hvp::<#(#generics),*>(#(#arguments,)* #(#parts),*);
                        if let ::core::option::Option::Some(#all) = <#product as #rt::Found<#gradient>>::found(#value) {
                            #(#run.append(&#parts);)*
                            #run.has_value = true;
                        }
                    }
                };
            }))
        };
        let tail = outcome.wrap(value, tail);
        let entry = |head, driver: TokenStream| {
            let (callee, generics, names) =
                (function.item("curvature"), bounds::arguments(&self.generics), &self.names);
            self.define_plainly(
                head,
                &outcome,
                quote!(Self::#callee::<#(#generics,)* _>(#(#names,)* |#linear| #driver)),
            )
        };
        let dense = Head {
            role: "hessian",
            doc: "The Hessian of `{}`: a row and a column for each scalar of its `wrt` parameters.\n\n\
                  It calls the function several times, each with the arguments as they were given, and panics if \
                  those runs differ.",
            extra: Vec::new(),
            output: quote!(#rt::Matrix<#float>),
        };
        let sparse = Head {
            role: "sparse_hessian",
            doc: "The Hessian of `{}`, whose pattern it finds if that is `Pattern::unknown()`. Panics if the pattern has \
                  another shape, or is your own and misses an entry on either side of the diagonal.",
            extra: vec![quote!(#pattern: &#rt::Pattern)],
            output: quote!(#rt::SparseMatrix<#float>),
        };
        let items = [
            self.define_driven("curvature", &outcome, quote!(#statements #tail)),
            entry(dense, quote!(#rt::hessian(#linear))),
            entry(sparse, quote!(#rt::sparse_hessian(#pattern, #linear))),
        ];
        items.into_iter().collect()
    }
}
