//! Rules for the methods and operators of floats whose type the macro cannot see.
//!
//! Each evaluates its template in the runtime's dual numbers. For the pullback the seed is a dual number too, with
//! its components in reverse order: the adjoint of a tangent is a first derivative, and that of a value a second.

use super::{FORMS, Form, Position, Rule, attributes, directions_attributes};
use crate::autodiff::forward::SEVERAL_ROLE;
use crate::emit::Emitter;
use crate::ir::{Expr, FloatKind, Op, Role, Ty, Vars, operator_trait};
use crate::primitives::{self, INHERENT, Template};
use crate::runtime_macros::float_rules::OPERATORS;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeSet;

pub fn marker(name: &str) -> Ident {
    format_ident!("{}Partials", operator_trait(name))
}

fn float_count(template: &Template) -> usize {
    (0..template.arity()).filter(|&at| !template.is_integer(at)).count()
}

/// An impl of `Primitive` for every template.
pub fn primitives() -> TokenStream {
    let primitive = |name: &str| {
        let (template, kind) = (primitives::lookup(name)?, FloatKind::Generic("N".to_owned()));
        let mut vars = Vars::default();
        let [d, y, n, operands @ ..] = ["d", "y", "n", "a", "b", "c"]
            .map(|name| vars.add(name, Role::Parameter, Ty::Float(kind.clone()), Span::call_site()));
        let argument = |at: usize| if template.is_integer(at) { n } else { operands[at] }.into();
        let arguments: Vec<Expr> = (0..template.arity()).map(argument).collect();
        let mut emitter = Emitter::new(&vars, &BTreeSet::new(), false);
        let (mut arms, mut careful_arms, mut pole_arms) = (Vec::new(), Vec::new(), Vec::new());
        for (at, contribution) in
            template.splice(&kind, y.into(), &arguments, d.into()).into_iter().enumerate()
        {
            let Some(contribution) = contribution else { continue };
            let (careful, pole) =
                (emitter.expr(&contribution.careful()), contribution.pole.map(|it| emitter.expr(&it)));
            careful_arms.push(quote!(#at => #careful));
            pole_arms.extend(pole.map(|pole| quote!(#at => #pole)));
            let mut formula = contribution.expr;
            formula.rewrite(&mut |part| {
                if let Expr::Op(op @ Op::FloatLike, _) = part {
                    *op = Op::Primitive(op.name());
                }
            });
            let formula = emitter.expr(&formula);
            arms.push(quote!(#at => #formula));
        }
        let (marker, count) = (marker(name), float_count(&template));
        let [d, y, n, operands @ ..] =
            [d, y, n, operands[0], operands[1], operands[2]].map(|var| emitter.name(var));
        let operands = &operands[..count];
        let kinks = template.kinks.iter().map(|(first, second)| {
            second.map_or(quote!((#first, None)), |second| quote!((#first, Some(#second))))
        });
        let is_norm = template.is_norm;
        Some(quote! {
            pub enum #marker {}

            impl Primitive<#count> for #marker {
                const KINKS: &'static [(usize, Option<usize>)] = &[#(#kinks),*];
                const IS_NORM: bool = #is_norm;

                #[inline(always)]
                #[allow(unused, clippy::all)]
                fn careful<N: Scalar>(operand: usize, #d: N, #y: N, [#(#operands),*]: [N; #count], #n: i32) -> N {
                    match operand {
                        #(#careful_arms,)*
                        _ => N::neg_zero(),
                    }
                }

                #[inline(always)]
                #[allow(unused, clippy::all)]
                fn is_pole<N: Scalar>(operand: usize, #y: N, [#(#operands),*]: [N; #count], #n: i32) -> bool {
                    match operand {
                        #(#pole_arms,)*
                        _ => false,
                    }
                }

                #[inline(always)]
                #[allow(unused, clippy::all)]
                fn partial<N: Number>(operand: usize, #d: N, #y: N, [#(#operands),*]: [N; #count], #n: i32) -> N {
                    match operand {
                        #(#arms,)*
                        _ => N::literal(0.0),
                    }
                }
            }
        })
    };
    primitives::names().into_iter().filter_map(primitive).collect()
}

/// One operation on floats, which its `start` leaves in `x0`, `x1` and so on, with any integer in `n`.
pub struct Operation<'a> {
    pub float: TokenStream,
    /// It also declares `y`, what the operation gives, and `value`, what the rule returns.
    pub start: TokenStream,
    /// Two for `sin_cos`.
    pub primitives: &'a [&'a str],
    pub floats: usize,
    /// The result overwrites the first operand.
    pub is_assigned: bool,
}

impl Operation<'_> {
    fn number(&self, form: Form) -> TokenStream {
        let float = &self.float;
        (0..form.level.0).fold(quote!(Real<#float>), |inner, _| quote!(Dual<#inner>))
    }

    /// For each primitive: the name of its dual result, its template, and its part of `y`.
    fn results(&self) -> (Vec<Ident>, Vec<Ident>, Vec<Option<TokenStream>>) {
        let (all, is_pair) = (0..self.primitives.len(), self.primitives.len() > 1);
        (
            all.clone().map(|at| format_ident!("y{at}")).collect(),
            self.primitives.iter().map(|name| marker(name)).collect(),
            all.map(|at| is_pair.then(|| syn::Index::from(at)).map(|at| quote!(.#at))).collect(),
        )
    }

    /// What follows `start`, and stores the result's tangents.
    fn tangents(&self, rule: &Rule, form: Form) -> TokenStream {
        let (floats, number, (results, markers, parts)) = (self.floats, self.number(form), self.results());
        let operands = (0..floats).map(|at| {
            let value = format_ident!("x{at}");
            let tangents =
                (1..form.components()).map(|component| Position { operand: Some(at), component }.tangent());
            quote!(<#number>::of(&[#value, #(#tangents.value()),*]))
        });
        let stores = (1..form.components()).map(|component| {
            let slot = Position { operand: self.is_assigned.then_some(0), component }.tangent();
            quote!(#slot.set((#(#results.part(#component)),*));)
        });
        let fixed = (rule.slots.len() == floats).then(|| quote!(let n = 0;));
        let (first, is_higher_order) = (&markers[0], form.is_sweep || form.level.0 > 1);
        let sided = is_higher_order.then(|| quote!(let x = toward::<#first, _, #floats>(x);));
        quote! {
            #fixed
            let x = [#(#operands),*];
            #sided
            #(let #results = <#number>::apply::<#markers, #floats>(y #parts, x, n);)*
            #(#stores)*
        }
    }

    pub(super) fn directions_body(&self, rule: &Rule) -> TokenStream {
        rule.directions_body(self.start.clone(), self.tangents(rule, FORMS[0]))
    }

    pub(super) fn body(&self, rule: &Rule, form: Form) -> TokenStream {
        let (Operation { start, floats, .. }, number) = (self, self.number(form));
        let (last, output) = (form.components() - 1, self.is_assigned.then_some(0));
        let ((results, markers, parts), tangents) = (self.results(), self.tangents(rule, form));
        let seeds = (0..=last).rev().map(|component| {
            match (Position { operand: output, component }.adjoint(), component) {
                (_, 0) if !self.is_assigned => quote!(seed),
                (slot, _) => quote!(#slot.taken()),
            }
        });
        let pulls = (0..*floats).map(|at| {
            let slots = (0..=last).rev().map(|component| Position { operand: Some(at), component }.adjoint());
            let components = 0..=last;
            quote! {
                let d = #(pulled::<#markers, _, #floats>(#at, <#number>::of(&seeds.map(|it| it #parts)), #results, x, n))+*;
                #(#slots.add(d.part(#components));)*
            }
        });
        rule.body(form, quote!(#start #tangents), quote!(let seeds = [#(#seeds),*]; #(#pulls)*), false)
    }
}

/// The traits of rules for the methods of floats.
pub fn methods() -> TokenStream {
    let (mut generic, mut declared, mut inherent, attributes) =
        (Vec::new(), Vec::new(), Vec::new(), attributes());
    for name in primitives::names().into_iter().filter(|name| !OPERATORS.contains(name)).chain(["sin_cos"]) {
        let primitives = if name == "sin_cos" { &["sin", "cos"][..] } else { &[name] };
        let Some(template) = primitives::lookup(primitives[0]) else { continue };
        let operand = |at: usize| match template.is_integer(at) {
            true => (format_ident!("n"), quote!(i32), quote!(rt::Slot<'_, rt::Inert>)),
            false => (format_ident!("x{at}"), quote!(Self), quote!(rt::Slot<'_, Self>)),
        };
        let (names, (types, slots)): (Vec<_>, (Vec<_>, Vec<_>)) =
            (0..template.arity()).map(operand).map(|(name, ty, slot)| (name, (ty, slot))).unzip();
        let result = if primitives.len() > 1 { quote!((Self, Self)) } else { quote!(Self) };
        let rule = Rule {
            name: name.to_owned(),
            receiver: Some(quote!(self)),
            arguments: names.iter().zip(types).skip(1).map(|(name, ty)| quote!(#name: #ty)).collect(),
            seed: result.clone(),
            result,
            slots,
            ..Rule::default()
        };
        let (method, rest) = (format_ident!("{name}"), &names[1..]);
        let start = quote!(let x0 = self; let y = x0.#method(#(#rest),*); let value = y;);
        let floats = float_count(&template);
        let operation = Operation { float: quote!(Self), start, primitives, floats, is_assigned: false };
        if !INHERENT.contains(&name) {
            let (head, body) = (rule.directions_head(SEVERAL_ROLE), operation.directions_body(&rule));
            generic.extend([directions_attributes(), head, body]);
        }
        for form in FORMS {
            let (in_trait, body) = (rule.head(form, Some(quote!(Self))), operation.body(&rule, form));
            if INHERENT.contains(&name) {
                let in_impl = rule.head(form, Some(quote!()));
                declared.push(in_trait);
                inherent.push(quote!(#attributes #in_impl #body));
            } else {
                generic.push(quote!(#attributes #in_trait #body));
            }
        }
    }
    quote! {
        pub trait FloatTangents: rt::Scalar { #(#generic)* }
        impl<T: rt::Scalar> FloatTangents for T {}

        #[cfg(feature = "std")]
        #[allow(clippy::all)]
        pub trait InherentFloatTangents: rt::Scalar { #(#declared;)* }
        #[cfg(feature = "std")]
        impl InherentFloatTangents for f64 { #(#inherent)* }
        #[cfg(feature = "std")]
        impl InherentFloatTangents for f32 { #(#inherent)* }
    }
}
