//! Follows the size of the terms that a float is computed from, since its rounding error is in proportion to that.
//!
//! So `x.sin()` at π is the same as 0, and `1e-30 * x` at 1 is not.

use super::{Writer, local, name};
use crate::ir::{BinOp, Expr, Op, Var};
use proc_macro2::TokenStream;
use quote::quote;

/// Past this, the rounding of an angle would pass off a jump in its sine as the same value.
const MAX_ANGLE: f64 = 100.0;

fn size(value: &TokenStream) -> TokenStream {
    quote!(rt::shortcuts::size(#value))
}

impl Writer<'_> {
    fn known_scale(&self, expr: &Expr) -> Option<TokenStream> {
        let scale = name("s", expr.as_var().filter(|var| self.scaled.contains(var))?.0 as usize);
        Some(quote!(#scale))
    }

    /// The size of an operand of a primitive, and that of its terms.
    fn sizes(&mut self, operand: &Expr) -> Option<(TokenStream, TokenStream)> {
        let is_atom = operand.as_var().is_some() || operand.as_float().is_some();
        let size = size(&(is_atom && self.type_of(operand).is_float()).then(|| self.value(operand))??);
        Some((size.clone(), self.known_scale(operand).unwrap_or(size)))
    }

    /// Follows `let var = expr;`, where terms may have cancelled.
    pub(super) fn scale(&mut self, var: Var, expr: &Expr) -> Option<TokenStream> {
        let (info, operands) = (&self.reader.vars[var], expr.operands());
        if info.mutable || !info.ty.is_float() {
            return None;
        }
        let (own, result) = (local(var), name("s", var.0 as usize));
        let is_scaled = operands.iter().any(|it| self.known_scale(it).is_some());
        let scale = match expr {
            Expr::Read(_) => self.known_scale(expr)?,
            Expr::Neg(inner) => self.known_scale(inner)?,
            Expr::Binary(op, left, right) => match (op, self.sizes(left)?, self.sizes(right)?) {
                (BinOp::Add | BinOp::Sub, (_, left), (_, right)) => quote!(#left + #right),
                (BinOp::Mul, (a, left), (b, right)) if is_scaled => quote!((#left * #b).max(#a * #right)),
                (BinOp::Div, (_, left), (b, _)) if is_scaled => quote!(#left / #b),
                _ => return None,
            },
            Expr::Op(op, _) if op.is_method() => {
                match (op, self.sizes(operands.first()?)?, size(&quote!(#own))) {
                    (Op::Sin | Op::Cos | Op::Tan, (_, angle), own) => quote!(#own + (#angle).min(#MAX_ANGLE)),
                    (Op::Ln, (argument, terms), own) => quote!(#own + #terms / #argument),
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.scaled.insert(var);
        Some(quote!(let #result = #scale;))
    }

    /// Follows a statement that leaves `expr` in a place or a result.
    pub(super) fn note_scale(&mut self, expr: &Expr) {
        let scales: Vec<_> =
            expr.mentions().into_iter().filter_map(|var| self.known_scale(&var.into())).collect();
        self.checks.extend(quote!(#(__trial.note_scale(#scales);)*));
    }
}
