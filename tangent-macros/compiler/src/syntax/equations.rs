//! The macros of `tangent::implicit`, each of which names the equation that a solution satisfies.

use super::written_types::last_segment;
use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Token};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Root,
    FixedPoint,
    Minimum,
    Linear,
}

const KINDS: [(Kind, &str, &str); 4] = [
    (Kind::Root, "root", "root!(found, |x: f64| x * x - p)"),
    (Kind::FixedPoint, "fixed_point", "fixed_point!(found, |x: f64| p * x.cos())"),
    (Kind::Minimum, "minimum", "minimum!(found, |x: f64| x.exp() - p * x)"),
    (Kind::Linear, "linear", "linear!(found, |x: &[f64]| product(p, x), right)"),
];

pub struct Arguments {
    pub solution: Expr,
    /// A closure, or the name of one.
    pub equation: Expr,
    /// The right-hand side of a linear system.
    pub right: Option<Expr>,
}

impl Kind {
    /// By the macro's name alone.
    pub fn of(call: &syn::Macro) -> Option<Kind> {
        let name = last_segment(&call.path).0;
        KINDS.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    /// Whether source text may call one of the macros.
    pub fn may_be_in(text: &str) -> bool {
        let is_called = |name: &str| text.split(name).skip(1).any(|rest| rest.trim_start().starts_with('!'));
        KINDS.iter().any(|it| is_called(it.1))
    }

    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    /// That of the closure's derivative which is the equation's Jacobian.
    pub fn order(self) -> usize {
        1 + usize::from(self == Kind::Minimum)
    }

    pub fn arguments(self, tokens: TokenStream) -> syn::Result<Arguments> {
        let usage = |span| Error::new(span, format!("write it as in `{}`", KINDS[self as usize].2));
        let list = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens);
        let mut list = list.map_err(|error| usage(error.span()))?.into_iter();
        let is_equation = |it: &Expr| match super::bare(it) {
            Expr::Closure(closure) => closure.inputs.len() == 1,
            other => matches!(other, Expr::Path(_)),
        };
        match [list.next(), list.next(), list.next(), list.next()] {
            [Some(solution), Some(equation), right, None]
                if right.is_some() == (self == Kind::Linear) && is_equation(&equation) =>
            {
                Ok(Arguments { solution, equation: super::bare(&equation).clone(), right })
            }
            _ => Err(usage(proc_macro2::Span::call_site())),
        }
    }
}
