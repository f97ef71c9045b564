//! `hvp`, `grad_and_hvp` and `third`: the gradient of a first or a second tangent, from a joint function of their own.

use super::{Entry, Head, Input, tuple};
use crate::autodiff::forward::Outlet;
use crate::autodiff::reverse::Motion;
use crate::ir::Level;
use crate::items::function::Function;
use crate::items::names::{self, local, rt};
use crate::items::{bounds, gradient, joint, tangent};
use crate::signature::Mode;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, parse_quote};

const PANICS: &str = "# Panics\n\nIf a direction's lengths or keys differ from its argument's.";

impl Entry<'_> {
    /// `hvp`, and at order 3 `third`.
    pub(super) fn higher(&self, errors: &mut Vec<Error>) -> TokenStream {
        let seed_type = self.function.seed_type();
        let (outlet, mut items) = (Outlet::Result(parse_quote!(#seed_type)), TokenStream::new());
        let mut previous: Option<Function> = None;
        let products = [
            ("hvp", "The product of the Hessian of `{}` with a direction."),
            ("third", "The third derivative of `{}`, applied to two directions."),
        ];
        for (role, doc) in products.into_iter().take(self.function.order - 1) {
            let mut function = tangent::derived(previous.as_ref().unwrap_or(self.function), &outlet, errors);
            let (name, level) = (joint::name(&function), function.level);
            items.extend(joint_of(&mut function, &name, errors));
            let (extra, (output, _)) =
                ((0..level.0).flat_map(|set| self.directions(set)).collect(), self.gradient());
            let (head, (statements, product)) =
                (Head { role, doc: &format!("{doc}\n\n{PANICS}"), extra, output }, self.product(level));
            items.extend(self.define(head, &self.objective().0, statements, product));
            previous = Some(function);
        }
        items
    }

    /// The tangent is linear in the direction, so the adjoint of the direction is the gradient.
    pub(super) fn grad_and_hvp(&self, errors: &mut Vec<Error>) -> TokenStream {
        let (rt, value, seed_type) = (rt(), &self.value, self.function.seed_type());
        let outlet =
            Outlet::ResultByDirection { ty: parse_quote!(#seed_type), marks_ties: self.may_run_again() };
        let name = self.function.item("joint_by_direction");
        let joint = joint_of(&mut tangent::derived(self.function, &outlet, errors), &name, errors);

        let directions: Vec<Input> = self.inputs.iter().map(Input::of_direction).collect();
        let slopes = tuple(directions.iter().filter(|it| !it.is_out).map(Input::gradient));
        let ((outcome, one), (gradient_type, of_arguments)) = (self.objective(), self.gradient());
        let [gradient, product] = ["gradient", "product"].map(|role| local(role, 0));
        let parts = |role| -> Vec<Ident> { (1..=self.wrt().count()).map(|at| local(role, at)).collect() };
        let (slope_parts, product_parts) = (parts("gradient"), parts("product"));
        let (all_slopes, all_products) = (tuple(&slope_parts), tuple(&product_parts));

        // A kink leaves a NaN here, where `grad` has a rule.
        let at_edge = if self.may_run_again() {
            let (first, (second, checked)) = (self.unseeded(one), self.product(Level(1)));
            let (title, earlier) = (self.function.name.to_string(), local("earlier", 0));
            let check =
                outcome.through.is_none().then(|| quote!(#rt::check_rerun(#title, #earlier, #value);));
            let keep = check.is_some().then(|| quote!(let #earlier = #value;));
            quote! {
                #keep
                let #gradient = { #first #check #of_arguments };
                let #product = { #second #checked };
                (#value, #gradient, #product)
            }
        } else {
            let unknown = tuple(product_parts.iter().map(|it| quote!(#rt::shortcuts::unknown_if(true, #it))));
            quote!((#value, #all_slopes, #unknown))
        };
        let tail = quote! {
            let (#all_slopes, #all_products) = (#slopes, #of_arguments);
            if false #(|| #rt::shortcuts::has_nan(&#slope_parts))* {
                #at_edge
            } else {
                (#value, #all_slopes, #all_products)
            }
        };
        let value_type = &outcome.value_type;
        let head = Head {
            role: "grad_and_hvp",
            doc: &format!(
                "The value of `{{}}`, its gradient, and the product of its Hessian with a direction.\n\n{PANICS}"
            ),
            extra: self.directions(0),
            output: quote!((#value_type, #gradient_type, #gradient_type)),
        };
        let statements = self.tangent_call(&name, Level(1), &directions);
        [joint, self.define(head, &outcome, statements, tail)].into_iter().collect()
    }

    /// Whether a second run is possible. A hidden generator would show in a plain float's value.
    fn may_run_again(&self) -> bool {
        let Function { signature, has_effects, .. } = self.function;
        !has_effects
            && (signature.result.is_float() || !self.may_draw())
            && signature.parameters.iter().all(|it| self.is_plainly_copy(&it.written))
    }

    /// The statements of `hvp` or `third`, and the expression for its result.
    fn product(&self, level: Level) -> (TokenStream, TokenStream) {
        let (rt, value, is_unknown) = (rt(), &self.value, local("is_unknown", 0));
        let call = self.tangent_call(&self.function.item(&joint::role(level)), level, &[]);
        let statements = quote! {
            #call
            let #is_unknown = {
                use #rt::shortcuts::Head as _;
                (&&#rt::shortcuts::Look(&#value)).has_nan_head_()
            };
        };
        let parts =
            self.wrt().map(Input::gradient).map(|it| quote!(#rt::shortcuts::unknown_if(#is_unknown, #it)));
        (statements, tuple(parts))
    }

    /// Calls the joint function of a tangent. `directions` get the adjoints of the first direction, if it has any.
    fn tangent_call(&self, joint: &Ident, level: Level, directions: &[Input]) -> TokenStream {
        let (rt, Entry { names, value, .. }, (_, one)) = (rt(), self, self.objective());
        let (mut statements, mut slots): (TokenStream, Vec<_>) =
            (0..level.0).map(|set| self.direction_slots(set)).unzip();
        let inputs = || self.inputs.iter().chain(directions);
        statements.extend(inputs().map(|input| input.prepare(false)));

        // The tangent of a `&mut` argument is overwritten, so it needs an adjoint, and a tangent of its own.
        let varying = self.function.signature.parameters.iter().filter(|it| it.mode != Mode::Constant);
        let written: Vec<_> =
            varying.zip(&self.inputs).filter(|(it, _)| it.ty.lends_mutably()).map(|(_, it)| it).collect();
        let mut count = 0;
        let mut spare = |input: &Input| {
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
        let unasked = slots.iter().skip(usize::from(!directions.is_empty()));
        let spares: Vec<TokenStream> = unasked.flat_map(|_| &written).map(|input| spare(input)).collect();

        let (arguments, slots) = (bounds::arguments(&self.generics), slots.concat());
        let (lent, returned) = (inputs().filter_map(Input::lent), inputs().filter_map(Input::returned));
        quote! {
            #statements
            let (#value, #(#returned),*) =
                Self::#joint::<#(#arguments),*>(#(#names,)* #(#slots,)* #(#lent,)* #(#spares,)* #one);
        }
    }
}

/// Leaves `tangent` ready to be differentiated again.
fn joint_of(tangent: &mut Function, name: &Ident, errors: &mut Vec<Error>) -> TokenStream {
    tangent::flatten(tangent);
    let sweeps = tangent.compiled(errors, |compiled| compiled.sweeps(Motion::Joint));
    let (attributes, code) =
        (&tangent.attributes, gradient::dispatched(tangent, name, sweeps.as_ref(), names::imports()));
    let inline = gradient::inline(tangent);
    quote!(#attributes #inline #code)
}
