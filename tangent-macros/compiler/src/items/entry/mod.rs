//! `grad`, `value_and_grad`, `grad_into` and `vjp`: thin wrappers around the joint function.
//!
//! Every bound on a type that the macro cannot see through stands under `for<..>`, so that rustc checks it
//! where the entry point is called and not where it is defined.

mod by_rows;
mod directions;
mod hessian;
mod higher;
mod input;
mod jacobian;
mod jvp;
mod nested;
mod repeat;
mod seeds;
mod split;

use super::function::{Body, Function};
use super::names::{self, local, rt};
use super::normalize::with_lifetimes;
use super::{bounds, tangent};
use crate::items::gradient;
use crate::signature::{Mode, Parameter};
use crate::syntax::written_types::{bare, constructor};
use input::Input;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use seeds::Seeds;
use syn::{Error, Generics, Type, WherePredicate, parse_quote};

const JACOBIANS: &str = "check jacobian jacobian_into sparse_jacobian";

/// The tangent functions come too, also for a function that is only a callee.
pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    // `explain` tells what the optimiser did to the gradient, so that comes first.
    [derivatives(function, errors), super::texts::expand(function, errors)].into_iter().collect()
}

fn derivatives(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let (wanted, has_tangents) = (&function.wanted, function.site().wants_tangents());
    let mut items = if function.is_minimal || !has_tangents {
        TokenStream::new()
    } else {
        super::directions::expand(function, errors)
    };
    let tangent::Expansion { items: tangents, shown } =
        if has_tangents { tangent::expand(function, errors) } else { Default::default() };
    items.extend(tangents);
    if !function.has_entry_points() {
        return items;
    }
    let entry = Entry::new(function);
    if function.is_minimal {
        let joint = gradient::expand(function, errors);
        let reverse = [joint, entry.value_and_grad(), entry.vjp(), entry.forward(), entry.backward()];
        return reverse.into_iter().chain([items, entry.jvp(), entry.higher(errors)]).collect();
    }
    // An entry point that others call comes with them.
    let jacobians = wanted.has(JACOBIANS);
    let hessians = function.order > 1 && wanted.has("hessian sparse_hessian");
    let has_higher = function.order > 1
        && (jacobians || hessians || wanted.has("grad grad_and_hvp hvp jvp third value_and_grad"));
    let has_joint = jacobians
        || has_higher
        || wanted.has("grad grad_into value_and_grad vjp GRAPH STAGES")
        || wanted.names("EMITTED");
    let has_jvp = has_higher || wanted.has("jvp");
    let when = |roles: &str, make: fn(&Entry) -> TokenStream| {
        (has_higher || wanted.has(roles)).then(|| make(&entry))
    };
    items.extend(has_joint.then(|| gradient::expand(function, errors)));
    items.extend(
        when("grad", |it| it.grad()).into_iter().chain(when("value_and_grad", |it| it.value_and_grad())),
    );
    items.extend(when("grad_into", |it| it.grad_into()).into_iter().chain(when("vjp", |it| it.vjp())));
    items.extend(entry.repeating().filter(|_| jacobians).map(|entry| entry.jacobians(errors)));
    items.extend(entry.repeating().filter(|_| hessians).map(Entry::hessians));
    items.extend(when("forward backward", |it| it.forward().into_iter().chain(it.backward()).collect()));
    items.extend(has_jvp.then(|| entry.jvp()));
    let shown = shown.filter(|_| wanted.names("JVP_EMITTED"));
    items.extend(shown.map(|code| super::stages::emitted(function, "JVP_EMITTED", code)));
    items.extend(has_higher.then(|| [entry.higher(errors), entry.nested()]).into_iter().flatten());
    items.extend((has_higher && wanted.has("grad_and_hvp")).then(|| entry.grad_and_hvp(errors)));
    items
}

/// The entry points of a trait's method, to first order. They call the derivatives that each impl has.
pub fn of_trait(mut function: Function, errors: &mut Vec<Error>) -> TokenStream {
    let (site, parameters) = (function.site(), &function.signature.parameters);
    let is_wanted = site.function.is_some_and(|it| site.called(it).has_trait_entry_points());
    let has_outputs = !function.signature.result.is_discrete_but_for_errors()
        || parameters.iter().any(|it| it.ty.is_mut_ref());
    let has_inputs = parameters.iter().any(|it| it.mode != Mode::Constant);
    if !is_wanted
        || !has_inputs
        || !has_outputs
        || function.is_callee_only()
        || super::kinds::is_mutable_getter(&function.signature)
    {
        return TokenStream::new();
    }
    let (rt, receiver) = (rt(), parameters.iter().find(|it| it.is_receiver));
    let varies = receiver.is_some_and(|it| it.mode != Mode::Constant);
    let is_dispatched = !varies && receiver.is_some_and(|it| it.ty.is_ref());
    let bound = |predicate| bounds::Bound { subject: quote::format_ident!("Self"), predicate };
    let sized = bound(parse_quote!(Self: ::core::marker::Sized));
    function.bounds.extend(varies.then(|| bound(parse_quote!(Self: #rt::Varying))));
    function.bounds.extend((!is_dispatched).then(|| sized.clone()));
    (function.order, function.body) = (1, Body::Declared);

    let (entry, attributes, joint) =
        (Entry::new(&function), &function.attributes, super::joint::through_trait(&function));
    let mut items = quote!(#attributes #[doc(hidden)] #[inline] #joint);
    items.extend([entry.grad(), entry.value_and_grad(), entry.grad_into(), entry.vjp(), entry.jvp()]);
    // These are generic over their drivers, so a trait object cannot have them.
    function.bounds.push(sized);
    let repeating = Entry::new(&function).repeating().filter(|_| function.wanted.has(JACOBIANS));
    items.extend(repeating.map(|entry| entry.jacobians(errors)));
    items
}

struct Entry<'a> {
    function: &'a Function<'a>,
    generics: Generics,
    names: Vec<Ident>,
    declarations: Vec<TokenStream>,
    /// In `wrt` or `out`.
    inputs: Vec<Input>,
    value: Ident,
}

/// The result as an entry point sees it: a value, perhaps inside an `Option` or a `Result`.
struct Outcome {
    /// `<R as Trait>`, unless the result is plainly its own value.
    through: Option<TokenStream>,
    predicate: Option<WherePredicate>,
    value_type: TokenStream,
    /// The type of the value's adjoint.
    adjoint_type: TokenStream,
    /// The functions from that to the result's adjoint and back, where the two may differ.
    conversions: Option<[TokenStream; 2]>,
}

impl Outcome {
    /// The result's adjoint, from that of its value.
    fn around(&self, adjoint: TokenStream) -> TokenStream {
        self.conversions.as_ref().map_or_else(|| adjoint.clone(), |[around, _]| quote!(#around(#adjoint)))
    }

    /// The inverse of [`Self::around`].
    fn inner(&self, adjoint: &Ident) -> TokenStream {
        self.conversions.as_ref().map_or_else(|| quote!(#adjoint), |[_, inner]| quote!(#inner(#adjoint)))
    }

    /// The same for each direction.
    fn inner_directions(&self, directions: &Ident) -> TokenStream {
        self.conversions
            .as_ref()
            .map_or_else(|| quote!(#directions), |[_, inner]| quote!(#directions.map(#inner)))
    }

    fn wrap_type(&self, inner: TokenStream) -> TokenStream {
        self.through.as_ref().map_or_else(|| inner.clone(), |through| quote!(#through::With<#inner>))
    }

    /// `inner` sees the value in the variable `value`.
    fn wrap(&self, value: &Ident, inner: TokenStream) -> TokenStream {
        match &self.through {
            Some(through) => quote!(#through::with(#value, #[inline(always)] |#value| { #inner })),
            None => inner,
        }
    }
}

/// One part stands for itself.
fn tuple(parts: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let parts: Vec<_> = parts.into_iter().collect();
    if let [only] = &parts[..] { only.to_token_stream() } else { quote!((#(#parts),*)) }
}

/// Whether the user left this lifetime out.
fn is_inner(lifetime: &syn::Lifetime) -> bool {
    lifetime.ident == "_" || lifetime.ident.to_string().starts_with("__inner")
}

/// Names the lifetimes that are elided behind the outer references, since the gradient's type repeats them.
fn name_inner_lifetimes(ty: &Type, generics: &mut Generics) -> Type {
    if let Type::Reference(reference) = bare(ty) {
        let elem = Box::new(name_inner_lifetimes(&reference.elem, generics));
        return Type::Reference(syn::TypeReference { elem, ..reference.clone() });
    }
    with_lifetimes(ty, |lifetime| {
        if lifetime.ident != "_" {
            return lifetime.clone();
        }
        let named = names::lifetime("inner", generics.params.len());
        generics.params.insert(0, parse_quote!(#named));
        named
    })
}

impl<'a> Entry<'a> {
    fn new(function: &'a Function) -> Self {
        let (mut generics, names) = (function.generics(), function.parameter_names());
        let (mut declarations, mut inputs) = (Vec::new(), Vec::new());
        for (at, (parameter, name)) in function.signature.parameters.iter().zip(&names).enumerate() {
            let mut ty = parameter.written.clone();
            if let Mode::Varying(form) = parameter.mode {
                ty = name_inner_lifetimes(&ty, &mut generics);
                inputs.push(Input::new(function, at, name, &ty, form));
            }
            declarations.extend((!parameter.is_receiver).then(|| quote!(#name: #ty)));
        }
        let this = function.enclosure.scope.this.as_ref();
        bounds::add(&mut generics, inputs.iter().filter_map(|input| input.predicate(this)));
        Entry { function, generics, names, declarations, inputs, value: local("value", 0) }
    }

    fn wrt(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| !input.is_out)
    }

    /// An expression for each parameter: `constant`, or what `varying` makes of its input.
    fn each_parameter(
        &self,
        varying: impl Fn(&Input) -> TokenStream,
        constant: TokenStream,
    ) -> Vec<TokenStream> {
        let mut inputs = self.inputs.iter();
        let each = |parameter: &Parameter| {
            let input = (parameter.mode != Mode::Constant).then(|| inputs.next()).flatten();
            input.map_or_else(|| constant.clone(), &varying)
        };
        self.function.signature.parameters.iter().map(each).collect()
    }

    fn gradient(&self) -> (TokenStream, TokenStream) {
        (tuple(self.wrt().map(Input::gradient_type)), tuple(self.wrt().map(Input::gradient)))
    }

    /// The adjoint of `T`, if the function returns a `Result<T, _>`.
    fn ok_adjoint(&self) -> Option<TokenStream> {
        let result = self.function.result();
        let (_, arguments) = constructor(&result).filter(|_| self.function.signature.result.is_result())?;
        Some(self.function.adjoints().of(arguments.first()?))
    }

    /// With `is_objective` the value must be a scalar, whose adjoint needs no conversions.
    fn outcome(&self, is_objective: bool, is_plain: bool) -> Outcome {
        let (rt, result, seed_type) = (rt(), self.function.result(), self.function.seed_type());
        let known = &self.function.signature.result;
        let (value_type, adjoint_type) = (result.to_token_stream(), seed_type.clone());
        let mut outcome =
            Outcome { through: None, predicate: None, value_type, adjoint_type, conversions: None };
        if is_plain || known.is_float() {
            return outcome;
        }
        let bound = if is_objective { quote!(#rt::Objective) } else { quote!(#rt::Output) };
        let mut through = quote!(<#result as #bound<#seed_type>>);
        if self.function.extras.is_some() {
            through = quote!(<#result as #rt::Paired>);
            outcome.conversions = known
                .is_result()
                .then(|| [quote!(#rt::ResultAdjoint::from_ok), quote!(#rt::ResultAdjoint::into_ok)]);
        } else if is_objective {
            outcome.predicate = Some(parse_quote!(for<'__any> #result: #bound<#seed_type>));
        } else {
            // Wide floats need to know the adjoint's type, which the bound would hide.
            let shown = super::directions::is_floats(known).then(|| {
                let adjoint = self.ok_adjoint().unwrap_or_else(|| seed_type.clone());
                quote!(ValueAdjoint = #adjoint)
            });
            outcome.predicate = Some(parse_quote!(for<'__any> #result: #bound<#seed_type, #shown>));
            outcome.adjoint_type = quote!(#through::ValueAdjoint);
            outcome.conversions = Some([quote!(#through::around), quote!(#through::inner)]);
        }
        Outcome { value_type: quote!(#through::Value), through: Some(through), ..outcome }
    }

    /// The result as a scalar, and the seed 1.
    fn objective(&self) -> (Outcome, TokenStream) {
        let (rt, outcome) = (rt(), self.outcome(true, false));
        if self.function.extras.is_some() {
            let one = outcome.around(quote!((#rt::UnitSeed::UNIT_SEED, #rt::nothing())));
            return (outcome, one);
        }
        let one = outcome.through.as_ref().map_or(quote!(#rt::Scalar::literal(1.0)), |it| quote!(#it::one()));
        (outcome, one)
    }

    fn call(&self, seed: TokenStream) -> TokenStream {
        let Entry { names, value, .. } = self;
        let (joint, arguments) = (self.function.item("joint"), bounds::arguments(&self.generics));
        let (lent, returned) =
            (self.inputs.iter().filter_map(Input::lent), self.inputs.iter().filter_map(Input::returned));
        quote!(let (#value, #(#returned),*) = Self::#joint::<#(#arguments),*>(#(#names,)* #(#lent,)* #seed);)
    }

    /// An entry point's definition, up to its name.
    fn start(&self, role: &str, doc: &str) -> TokenStream {
        let Function { attributes, visibility, name, .. } = self.function;
        let (item, doc) = (self.function.item(role), doc.replace("{}", &name.to_string()));
        let is_nested = ["grad", "value_and_grad"].contains(&role);
        let inline = if is_nested { gradient::inline(self.function) } else { quote!(#[inline]) };
        quote!(#attributes #[doc = #doc] #inline #[track_caller] #visibility fn #item)
    }

    /// `output` is the type of what `tail` gives, and both get the result's wrapper.
    fn define(
        &self,
        head: Head,
        outcome: &Outcome,
        statements: TokenStream,
        tail: TokenStream,
    ) -> TokenStream {
        let tail = outcome.wrap(&self.value, tail);
        self.define_plainly(head, outcome, quote!(#statements #tail))
    }

    /// Like [`Self::define`], where `body` gives the wrapper too.
    fn define_plainly(&self, head: Head, outcome: &Outcome, body: TokenStream) -> TokenStream {
        let Head { role, doc, extra, output } = head;
        let mut generics = self.generics.clone();
        bounds::add(&mut generics, outcome.predicate.clone());
        let start = self.start(role, doc);
        let (receiver, _) = self.function.receiver(&self.names);
        let (declarations, where_clause) = (&self.declarations, &generics.where_clause);
        let output = outcome.wrap_type(output);
        quote! {
            #start #generics(#receiver #(#declarations,)* #(#extra),*) -> #output #where_clause {
                #body
            }
        }
    }

    fn unseeded(&self, one: TokenStream) -> TokenStream {
        self.inputs.iter().map(|input| input.prepare(false)).chain([self.call(one)]).collect()
    }

    fn grad(&self) -> TokenStream {
        let ((outcome, one), (output, gradient)) = (self.objective(), self.gradient());
        let head = Head { role: "grad", doc: "The gradient of `{}`.", extra: Vec::new(), output };
        self.define(head, &outcome, self.unseeded(one), gradient)
    }

    fn value_and_grad(&self) -> TokenStream {
        let ((outcome, one), (gradient_type, gradient)) = (self.objective(), self.gradient());
        let (value, value_type) = (&self.value, &outcome.value_type);
        let head = Head {
            role: "value_and_grad",
            doc: "The value of `{}`, and its gradient.",
            extra: Vec::new(),
            output: quote!((#value_type, #gradient_type)),
        };
        self.define(head, &outcome, self.unseeded(one), quote!((#value, #gradient)))
    }

    fn grad_into(&self) -> TokenStream {
        let (outcome, one) = self.objective();
        let declare = |input: &Input| {
            let (buffer, ty) = (&input.buffer, input.buffer_type());
            quote!(#buffer: #ty)
        };
        let head = Head {
            role: "grad_into",
            doc: "The value of `{}`. Its gradient overwrites the buffers.\n\n# Panics\n\n\
                  Before anything is written, if a buffer's lengths or keys differ from its argument's.",
            extra: self.wrt().map(declare).collect(),
            output: outcome.value_type.clone(),
        };
        let statements = (self.wrt().map(Input::check_buffer))
            .chain(self.inputs.iter().map(Input::prepare_buffer))
            .chain([self.call(one)])
            .chain(self.wrt().map(Input::write_buffer));
        self.define(head, &outcome, statements.collect(), self.value.to_token_stream())
    }
}

/// What tells one entry point's signature from another's.
struct Head<'a> {
    role: &'static str,
    /// `{}` stands for the function's name.
    doc: &'a str,
    /// The parameters after the function's own.
    extra: Vec<TokenStream>,
    output: TokenStream,
}
