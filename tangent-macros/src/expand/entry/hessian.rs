//! `hessian` and `sparse_hessian`, which hand the runtime's drivers `hvp` as a linear map.

use super::repeat::Repeated;
use super::{Entry, Head, is_inner, tuple};
use crate::expand::bounds;
use crate::expand::names::{self, local, rt};
use crate::expand::normalize::with_lifetimes;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Lifetime, parse_quote};

impl Entry<'_> {
    pub(super) fn hessians(mut self) -> TokenStream {
        let (function, rt, (outcome, _), (gradient, _)) =
            (self.function, rt(), self.objective(), self.gradient());
        let (product, this) = (outcome.wrap_type(gradient.clone()), function.host.scope.this.as_ref());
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
        let frames = self.inputs.iter().map(|input| input.input_frame(&layout));
        let parts: Vec<_> = self.wrt().map(|input| &input.buffer).collect();
        let directions = self.wrt().map(|input| input.moved_direction(&point));
        let (plain, hvp, generics) =
            (&function.plain, function.item("hvp"), bounds::arguments(&self.generics));
        let statements = quote! {
            let mut #layout = <#rt::Layout as ::core::default::Default>::default();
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
                  It calls the function several times, each with the arguments as they were given.",
            extra: Vec::new(),
            output: quote!(#rt::Matrix<#float>),
        };
        let sparse = Head {
            role: "sparse_hessian",
            doc: "The Hessian of `{}`, which `pattern` must cover on both sides of the diagonal. Panics if the pattern \
                  has another shape, and in a debug build if it misses an entry.",
            extra: vec![quote!(#pattern: &#rt::Pattern)],
            output: quote!(#rt::SparseMatrix<#float>),
        };
        let items = [
            self.define_driven("curvature", &outcome, quote!(#statements #tail)),
            entry(dense, quote!(#rt::hessian(#linear))),
            entry(sparse, quote!(#rt::sparse_hessian(#pattern, ::core::cfg!(debug_assertions), #linear))),
        ];
        items.into_iter().collect()
    }
}
