//! The macros of `implicit`: the solution is constant, and Newton steps on the equation give it its derivatives.
//!
//! `types/equations.rs` has spelled the macro as a call of `solved`. The runtime's `newton.rs` has the rule of a step.

use super::{Lower, Val};
use crate::ir::{Callee, RuntimeRule, Ty};
use crate::syntax::bare;
use crate::syntax::written_types::{last_segment, owned};
use proc_macro2::{Literal, TokenStream};
use quote::quote_spanned;
use syn::{Expr, parse_quote_spanned};

/// What `&(inner)` borrows.
fn borrowed(expr: &Expr) -> Option<&Expr> {
    if let Expr::Reference(it) = bare(expr) { Some(bare(&it.expr)) } else { None }
}

/// Whether the equation, which this block declares as a function, borrows the unknowns.
fn takes_reference(products: &Expr) -> Option<bool> {
    let Expr::Block(it) = products else { return None };
    it.block.stmts.iter().find_map(|stmt| match stmt {
        syn::Stmt::Item(syn::Item::Fn(it)) if let Some(syn::FnArg::Typed(last)) = it.sig.inputs.last() => {
            Some(matches!(*last.ty, syn::Type::Reference(_)))
        }
        _ => None,
    })
}

impl Lower<'_> {
    pub(super) fn solved(
        &mut self,
        function: &syn::ExprPath,
        arguments: [&Expr; 4],
        expected: &Ty,
    ) -> Option<Val> {
        let ([solution, right, products, equation], span) = (arguments, self.span);
        let [unknowns, values, _] = last_segment(&function.path).1[..] else { return None };
        let (tangent, owned, equation) =
            (crate::syntax::crate_name::ident(span), owned(unknowns), borrowed(equation)?);
        let right =
            if let Expr::Call(some) = bare(right) { some.args.first().and_then(borrowed) } else { None };
        let [system, error, kept] = ["system", "error", "right"].map(|it| self.fresh_name(it));
        let copy = match unknowns {
            syn::Type::Slice(_) => quote_spanned!(span=> to_vec()),
            _ => quote_spanned!(span=> clone()),
        };
        let keep = right.map(|right| quote_spanned!(span=> let #kept: #owned = (#right).#copy;));
        let lent = right.map_or(quote_spanned!(span=> None), |_| quote_spanned!(span=> Some(&#kept)));
        let subtracted = right.map(|_| quote_spanned!(span=> #kept.clone()));
        let is_borrowed = takes_reference(products)?;
        self.note_solution(solution);
        // Constant code cannot jump out.
        let (attempt, solution) = match borrowed(solution)? {
            Expr::Try(syn::ExprTry { expr, question_token, .. }) => {
                let found = self.fresh_name("found");
                let attempt =
                    quote_spanned!(span=> let #found = ::#tangent::constant(#expr) #question_token;);
                (attempt, quote_spanned!(span=> &#found))
            }
            _ => (TokenStream::new(), quote_spanned!(span=> #solution)),
        };
        Some(self.scoped(|this| {
            let equation = this.callable(equation);
            let varies = !this.is_constant(&equation) || right.is_some_and(|it| this.mentions_varying(it));
            let (equation, orders) = (this.quoted(equation), if varies { this.signature.order } else { 0 });
            let mut point = this.fresh_name("point");
            let start = if varies { quote_spanned!(span=> root) } else { quote_spanned!(span=> given) };
            let mut steps = quote_spanned!(span=> let #point: #owned = #system.#start(););
            for order in 1..=orders {
                let [residual, next] = ["residual", "point"].map(|it| this.fresh_name(it));
                let (is_last, order) = (order == orders, Literal::usize_unsuffixed(order));
                let passed: TokenStream = match is_borrowed {
                    true => quote_spanned!(span=> &#point),
                    false => quote_spanned!(span=> #point.clone()),
                };
                steps.extend(quote_spanned! {span=>
                    let #residual: #values = #equation(#passed);
                    let #next: #owned =
                        ::#tangent::__private::newton_step((#point, #residual, #subtracted), #system.step(#order, #is_last));
                });
                point = next;
            }
            let spelled = parse_quote_spanned!(span=> {
                #attempt
                #keep
                match ::#tangent::constant(::#tangent::__implicit::linearised::<#unknowns, #values>(
                    #solution, ::core::option::Option::#lent, #products,
                )) {
                    Ok(#system) => { #steps Ok(#point) }
                    Err(#error) => Err(#error),
                }
            });
            this.expr(&spelled, expected)
        }))
    }

    pub(super) fn newton_step(&mut self, operands: &Expr, step: &Expr, expected: &Ty) -> Val {
        let operands = self.expr_term(operands, &Ty::Unknown);
        if !self.varies(&operands) {
            return self.expr(&parse_quote_spanned!(self.span=> (#step).value), expected);
        }
        let operands = self.variable(operands);
        let operands = vec![self.read(operands.into()).into(), self.opaque(step).into()];
        self.call_of_type(Callee::Runtime(RuntimeRule::NewtonStep), operands, expected.clone(), expected)
            .into()
    }
}
