//! `jacobian` and its relatives, which hand the runtime's drivers the function as a linear map.

use super::input::Input;
use super::repeat::{Repeated, names_its_lifetime};
use super::{Entry, Head, Outcome};
use crate::ir::{Level, Ty};
use crate::items::names::{self, local, rt};
use crate::items::{bounds, directions};
use crate::signature::Mode;
use crate::syntax::written_types::{bare, mentions};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Type;

const REPEATS: &str = "It calls the function several times, each with the arguments as they were given, and \
                       panics if those runs differ.";

impl Entry<'_> {
    pub(super) fn jacobians(&self, errors: &mut Vec<syn::Error>) -> TokenStream {
        let has_directions = !directions::is_scalar(self.function) && directions::has_body(self.function);
        let (rt, float, outcome, names) = (rt(), self.entry_type(), self.seeds().outcome, &self.names);
        let (linear, sink) = (local("linear", 0), local("sink", 0));
        let (buffer, pattern) = (names::parameter("jacobian"), names::parameter("pattern"));
        let call = |role: &str, last: TokenStream| {
            let (callee, generics) = (self.function.item(role), bounds::arguments(&self.generics));
            quote!(Self::#callee::<#(#generics,)* _>(#(#names,)* #last))
        };
        let driven = |sink: TokenStream| {
            call("linearized", quote!(|#linear| #rt::jacobian::<#float, _>(#linear, #sink)))
        };
        let by_rows = self.by_rows(&outcome, &sink);
        let has_own_way = has_directions || by_rows.is_some();
        let dense = |sink: TokenStream| if has_own_way { call("dense_jacobian", sink) } else { driven(sink) };
        let entry = |role, doc: &str, extra, output, body| {
            self.define_plainly(
                Head { role, doc: &format!("{doc}\n\n{REPEATS}"), extra, output },
                &outcome,
                body,
            )
        };
        let entries = [
            entry(
                "jacobian",
                "The Jacobian of `{}`: a row for each scalar of its outputs, and a column for each of its `wrt` parameters.",
                Vec::new(),
                quote!(#rt::Matrix<#float>),
                dense(quote!(#rt::NewMatrix)),
            ),
            entry(
                "jacobian_into",
                "Overwrites the buffer with the Jacobian of `{}`, row by row. Panics first if its length differs.",
                vec![quote!(#buffer: &mut [#float])],
                quote!(()),
                dense(quote!(#buffer)),
            ),
            entry(
                "sparse_jacobian",
                "The Jacobian of `{}`, whose pattern it finds if that is `Pattern::unknown()`. Panics if the pattern has \
                 another shape, or is your own and misses an entry.",
                vec![quote!(#pattern: &#rt::Pattern)],
                quote!(#rt::SparseMatrix<#float>),
                call("linearized", quote!(|#linear| #rt::sparse_jacobian(#linear, #pattern))),
            ),
        ];
        let wide = has_directions.then(|| directions::with_wide_floats(self.function, errors)).flatten();
        let narrow = has_own_way.then(|| {
            let narrow = has_directions.then(|| self.narrow(&outcome, &sink, wide.is_some()));
            let otherwise = driven(quote!(#sink));
            let last = quote!(#sink: impl #rt::Sink<#float, Done = __Driven>);
            self.define_private(
                "dense_jacobian",
                &outcome,
                last,
                quote!(#rt::wide(#[inline(always)] move || { #narrow #by_rows #otherwise })),
            )
        });
        [self.linearized(&outcome, has_directions), self.check(&outcome)]
            .into_iter()
            .chain(entries)
            .chain(narrow)
            .chain(wide)
            .collect()
    }

    /// The type of a matrix's entries: the float that the signature shows, and `f64` if it shows none or several.
    pub(super) fn entry_type(&self) -> TokenStream {
        let function = self.function;
        let varying =
            function.signature.parameters.iter().filter(|parameter| parameter.mode != Mode::Constant);
        let (types, result) = (varying.map(|parameter| &parameter.written), function.result());
        let this = function.enclosure.scope.this.as_ref().filter(|_| mentions(&function.sig, "self"));
        let shown = quote!(#(#types)* #result #this);
        let generics = [&function.enclosure.scope.generics, &function.sig.generics];
        let parameters =
            generics.iter().flat_map(|list| list.type_params()).map(|param| param.ident.to_token_stream());
        let is_float = |name: &TokenStream| {
            matches!(function.signature.types.of(&syn::parse_quote!(#name)), Ty::Float(_))
                && mentions(&shown, name)
        };
        let floats: Vec<TokenStream> =
            parameters.chain([quote!(f32), quote!(f64)]).filter(is_float).collect();
        if let [only] = &floats[..] { only.clone() } else { quote!(::core::primitive::f64) }
    }

    /// Calls the plain function to learn the shape of its outputs, and then the driver.
    fn linearized(&self, outcome: &Outcome, has_directions: bool) -> TokenStream {
        let Entry { function, value, .. } = self;
        let (rt, [layout, run, driver, of_value, frame]) =
            (rt(), ["layout", "run", "driver", "of_value", "result_frame"].map(|role| local(role, 0)));
        let Repeated { save, restore, arguments } = self.repeated(|_| None);
        let (seed_type, Outcome { value_type, adjoint_type, .. }) = (function.seed_type(), outcome);
        let inner = outcome.inner(&of_value);
        let is_unit = matches!(bare(&function.result()), Type::Tuple(unit) if unit.elems.is_empty());
        let (copy, take, give) = match (&function.extras, &outcome.through) {
            _ if is_unit => (quote!(()), quote!(#frame.take(#run)), quote!(#of_value)),
            (Some(_), _) => (quote!(#value.0), quote!((#frame.take(#run), #rt::nothing())), quote!(#inner.0)),
            (None, None) => (quote!(#value), quote!(#frame.take(#run)), quote!(#of_value)),
            (None, Some(_)) => {
                let copy = quote!(#rt::copy_of::<#value_type, #adjoint_type>(&#value));
                (copy, quote!(#frame.take(#run)), inner)
            }
        };
        let take = outcome.around(take);
        let each =
            |part: &dyn Fn(&Input) -> TokenStream| self.inputs.iter().map(part).collect::<TokenStream>();
        let (inputs, outputs) = (each(&|it| it.input_frame(&layout)), each(&|it| it.output_frame(&layout)));
        let (takes, gives, records) =
            (each(&|it| it.take(&run)), each(&|it| it.give(&run)), each(&|it| it.record(&run)));

        let generics: Vec<_> = bounds::arguments(&self.generics).collect();
        let (plain, tangent, joint) =
            (&function.plain, function.item(&Level(1).tangent()), function.item("joint"));
        let slots = self.each_parameter(|input| input.framed_slot(), quote!(#rt::unlent()));
        let lent = self.inputs.iter().filter(|input| input.returned().is_none()).map(Input::framed);
        let returned: Vec<_> = self.inputs.iter().filter_map(Input::returned).collect();
        let finish = outcome.wrap(value, quote!(#run.output(|| #copy); #records #run.has_value = true;));
        let directions =
            has_directions.then(|| self.sweep_directions(outcome, &arguments, [&run, &frame], &finish));
        let (second, may_draw) = (self.sweep_twice(&arguments, &run, &take), self.may_draw());
        let statements = quote! {
            let mut #layout = <#rt::Layout as ::core::default::Default>::default();
            #layout.has_directions = #has_directions;
            #layout.may_draw = #may_draw;
            #inputs
            #save
            let #value = #plain(#(#arguments),*);
        };
        let tail = outcome.wrap(value, quote! {
            let mut #frame = #layout.output(#copy);
            #outputs
            #driver(&mut #layout.linear(&mut |#run| {
                #restore
                #directions
                #second
                let mut #of_value: #seed_type = #take;
                #takes
                let #value;
                if #run.is_forward {
                    #value = Self::#tangent::<#(#generics),*>(#(#arguments,)* #(#slots,)* &mut #of_value);
                } else {
                    (#value, #(#returned),*) =
                        Self::#joint::<#(#generics),*>(#(#arguments,)* #(#lent,)* #rt::take(&mut #of_value));
                }
                #frame.give(#run, #give);
                #gives
                let _ = { #finish };
            }))
        });
        self.define_driven("linearized", outcome, quote!(#statements #tail))
    }

    pub(super) fn may_draw(&self) -> bool {
        self.function.compiled(&mut Vec::new(), |compiled| compiled.may_draw()).unwrap_or(true)
    }

    /// A private function that takes a driver, and returns what that does.
    pub(super) fn define_driven(&self, role: &str, outcome: &Outcome, body: TokenStream) -> TokenStream {
        let (rt, driver) = (rt(), local("driver", 0));
        self.define_private(
            role,
            outcome,
            quote!(#driver: impl ::core::ops::FnOnce(&mut #rt::Linear) -> __Driven),
            body,
        )
    }

    /// A function with one more parameter, whose type says what `__Driven` is.
    fn define_private(
        &self,
        role: &str,
        outcome: &Outcome,
        last: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let mut generics = self.generics.clone();
        generics.params.push(syn::parse_quote!(__Driven));
        bounds::add(&mut generics, outcome.predicate.clone());
        let (attributes, name, output) =
            (&self.function.attributes, self.function.item(role), outcome.wrap_type(quote!(__Driven)));
        let ((receiver, _), declarations) = (self.function.receiver(&self.names), &self.declarations);
        let where_clause = &generics.where_clause;
        quote! {
            #attributes
            #[doc(hidden)]
            #[inline]
            #[track_caller]
            fn #name #generics(#receiver #(#declarations,)* #last) -> #output #where_clause {
                #body
            }
        }
    }

    /// What `check!` calls.
    fn check(&self, outcome: &Outcome) -> TokenStream {
        let Entry { function, names, .. } = self;
        let is_moved = |at: &usize| function.signature.parameters[*at].mode != Mode::Constant;
        let moved: Vec<usize> = (0..names.len())
            .filter(|at| is_moved(at) && !function.signature.parameters[*at].is_out)
            .collect();
        if moved.iter().any(|&at| names_its_lifetime(&function.signature.parameters[at])) {
            return TokenStream::new();
        }
        let (rt, point, driver) = (rt(), local("point", 0), local("driver", 0));
        let mut wrt = self.wrt();
        let Repeated { save, restore, arguments } = self.repeated(|at| {
            let input = moved.contains(&at).then(|| wrt.next()).flatten()?;
            Some(input.moved(&function.signature.parameters[at].written, &point))
        });
        let mut generics = self.generics.clone();
        let this = function.enclosure.scope.this.as_ref();
        bounds::add(
            &mut generics,
            self.wrt().filter_map(|input| input.movable(this)).chain(outcome.predicate.clone()),
        );
        let (attributes, visibility, item) =
            (&function.attributes, &function.visibility, function.item("check"));
        let ((receiver, _), declarations) = (function.receiver(names), &self.declarations);
        let (callee, turbofish) = (function.item("linearized"), bounds::arguments(&self.generics));
        let (name, parameters) = (function.name.to_string(), moved.iter().map(|&at| names[at].to_string()));
        let (where_clause, order) = (&generics.where_clause, function.order);
        let body = quote! {
            #save
            #rt::check(#name, &[#(#parameters),*], #order, &mut |#point, #driver| {
                #restore
                let _ = Self::#callee::<#(#turbofish,)* _>(#(#arguments,)* #driver);
            });
        };
        quote! {
            #attributes
            #[doc(hidden)]
            #[inline]
            #[track_caller]
            #visibility fn #item #generics(#receiver #(#declarations),*) #where_clause { #body }
        }
    }
}
