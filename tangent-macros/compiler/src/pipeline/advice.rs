//! The words of the warning of a staircase.

use crate::analysis::Staircase;
use crate::emit;
use crate::syntax::{desugar, marks};
use quote::quote;
use syn::Expr;

fn residual([left, right]: &[Expr; 2]) -> String {
    let difference = match right {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(it), .. }) if it.base10_parse().ok() == Some(0.0) => {
            quote!(#left)
        }
        Expr::Binary(_) => quote!(#left - (#right)),
        _ => quote!(#left - #right),
    };
    let text = emit::statements(marks::erased(desugar::with_written_names(difference)));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn of_staircase(Staircase { span, point, varying, sides }: &Staircase) -> syn::Error {
    let line = match sides {
        Some(sides) => format!(
            "`let found = tangent::implicit::root!(found, |{point}: f64| {}).unwrap();`",
            residual(sides)
        ),
        None => format!(
            "`let found = tangent::implicit::root!(found, |{point}: f64| residual).unwrap();`, or `minimum!` with the objective"
        ),
    };
    let problem = format!(
        "`{point}` depends on `{varying}` only through comparisons, so this search loses the derivative of its answer\n\
         help: turn on the feature `implicit`, and after the loop add {line}\n\
         help: if the answer is meant to move in steps, wrap the test in `tangent::constant(..)`"
    );
    syn::Error::new(*span, problem)
}
