//! Splices one template into the items by which the run-time tape differentiates that primitive.
//!
//! The tape's nodes have up to three operands, all floats. The caller has `Real` and `rt` in scope.

use crate::emit::Emitter;
use crate::ir::{Expr, FloatKind, Role, Ty, Var, Vars};
use crate::primitives;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

const OPERANDS: usize = 3;

pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let name: Ident = syn::parse2(input)?;
    let Some(template) = primitives::lookup(&name.to_string()).filter(|found| found.arity() <= OPERANDS)
    else {
        return Err(syn::Error::new(name.span(), format!("`{name}` has no template that fits a node")));
    };
    let kind = FloatKind::Generic("T".to_owned());
    let mut vars = Vars::default();
    let [seed, result, operands @ ..] = ["d", "y", "a", "b", "c"]
        .map(|name| vars.add(name, Role::Parameter, Ty::Float(kind.clone()), Span::call_site()));
    let argument = |at: usize| match Expr::from(operands[at]) {
        operand if template.is_integer(at) => {
            Expr::pure(quote!(rt::integer(__0)), vec![operand], Span::call_site())
        }
        operand => operand,
    };
    let arguments: Vec<Expr> = (0..template.arity()).map(argument).collect();
    let mut contributions = template.splice(&kind, result.into(), &arguments, seed.into());
    contributions.resize(OPERANDS, None);

    let mut emitter = Emitter::new(&vars, &BTreeSet::new(), false);
    let (mut arms, mut reads, mut poles, mut underflows) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (at, contribution) in contributions.iter().enumerate() {
        let Some(contribution) = contribution else {
            reads.push(quote!(None));
            continue;
        };
        let formula = optional(&mut emitter, &contribution.expr);
        arms.push(quote!(#at => #formula));
        if let Some(pole) = &contribution.pole {
            let pole = emitter.expr(pole);
            poles.push(quote!(#at => #pole));
        }
        if let Some([operand, result]) = &contribution.underflow {
            let (operand, result) = (emitter.expr(operand), emitter.expr(result));
            underflows.push(quote!(#at => #result == T::zero() && #operand != T::zero()));
        }
        let varies = |var| varies_with(&contribution.expr, var);
        let flags = operands.map(|operand| varies(operand) || varies(result));
        reads.push(quote!(Some([#(#flags),*])));
    }
    let [seed, result] = [seed, result].map(|var| emitter.name(var));
    let operands = operands.map(|var| emitter.name(var));
    let kinks = template.kinks.iter().map(|(first, second)| match second {
        Some(second) => quote!((#first, Some(#second))),
        None => quote!((#first, None)),
    });
    let tests = [(quote!(is_pole), poles), (quote!(underflows), underflows)].map(|(test, arms)| {
        quote! {
            #[inline]
            #[allow(unused_variables, clippy::match_single_binding, clippy::match_like_matches_macro)]
            pub fn #test<T: Real>(operand: usize, #result: T, [#(#operands),*]: [T; #OPERANDS]) -> bool {
                match operand {
                    #(#arms,)*
                    _ => false,
                }
            }
        }
    });
    Ok(quote! {
        pub const KINKS: &[(usize, Option<usize>)] = &[#(#kinks),*];
        #(#tests)*
        pub const READS: [Option<[bool; #OPERANDS]>; #OPERANDS] = [#(#reads),*];

        #[inline]
        #[allow(unused_variables, clippy::approx_constant)]
        pub fn partial<T: Real>(
            operand: usize,
            #seed: T,
            #result: T,
            [#(#operands),*]: [T; #OPERANDS],
        ) -> Option<T> {
            match operand {
                #(#arms,)*
                _ => None,
            }
        }
    })
}

/// A branch that is exactly 0 becomes `None`, so that the tape can tell it from a computed zero.
fn optional(emitter: &mut Emitter, formula: &Expr) -> TokenStream {
    match formula {
        Expr::Select(parts) => {
            let condition = emitter.expr(&parts[0]);
            let (then, otherwise) = (optional(emitter, &parts[1]), optional(emitter, &parts[2]));
            quote!(if #condition { #then } else { #otherwise })
        }
        _ if formula.as_float() == Some(0.0) => quote!(None),
        _ => {
            let value = emitter.expr(formula);
            quote!(Some(#value))
        }
    }
}

/// Whether the formula may have a slope in `var`. A condition gives it none.
fn varies_with(formula: &Expr, var: Var) -> bool {
    let any = |parts: &[Expr]| parts.iter().any(|part| varies_with(part, var));
    match formula {
        Expr::Select(parts) => any(&parts[1..]),
        Expr::Op(_, operands) => any(operands),
        Expr::Binary(_, left, right) => varies_with(left, var) || varies_with(right, var),
        Expr::Neg(inner) => varies_with(inner, var),
        Expr::Float(..) | Expr::Int(_) => false,
        other => other.as_var().is_none_or(|read| read == var),
    }
}
