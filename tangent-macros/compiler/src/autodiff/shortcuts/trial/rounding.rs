//! Follows the size of the terms that a float is computed from, since its rounding error is in proportion to that.
//!
//! So `x.sin()` at π is the same as 0, and `1e-30 * x` at 1 is not.

use super::{Writer, local, look, name};
use crate::ir::{BinOp, Expr, Ty, Var};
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
        let size = match self.type_of(operand) {
            ty if is_atom && ty.is_float() => size(&self.value(operand)?),
            Ty::Unknown if is_atom => {
                self.viewed(operand).map(|it| look(&it)).map(|it| quote!(#it.largest_float_()))?
            }
            _ => return None,
        };
        let terms = self.known_scale(operand).map_or(size.clone(), |known| quote!(#size.max(#known)));
        Some((size, terms))
    }

    fn may_be_float(&self, var: Var) -> bool {
        let info = &self.reader.vars[var];
        !self.reassigned.contains(&var) && (info.ty.is_float() || info.ty == Ty::Unknown)
    }

    /// Tells a helper the terms of its arguments, just before the call.
    pub(super) fn pass_scales(&mut self, operands: &[Expr]) {
        let scales: Vec<_> = operands.iter().map(|it| self.known_scale(it).unwrap_or(quote!(0.0))).collect();
        self.checks.extend(quote!(__trial.pass_scales(&[#(#scales),*]);));
    }

    /// What starts that helper.
    pub(super) fn passed_scales(&mut self, parameters: &[Var]) -> TokenStream {
        let floats: Vec<(usize, Var)> =
            parameters.iter().copied().enumerate().filter(|it| self.may_be_float(it.1)).collect();
        self.scaled.extend(floats.iter().map(|it| it.1));
        let scales = floats.into_iter().map(|(at, var)| (at, name("s", var.0 as usize)));
        scales.map(|(at, scale)| quote!(let #scale = __trial.passed_scale(#at);)).collect()
    }

    /// Follows a call or a branch that gives `var`. Its terms are those that are noted inside.
    pub(super) fn scale_inside(&mut self, var: Var, statement: TokenStream) -> TokenStream {
        if !self.may_be_float(var) {
            return statement;
        }
        let (result, checks) = (name("s", var.0 as usize), std::mem::take(&mut self.checks));
        self.scaled.insert(var);
        quote!(let #result = __trial.start_scale(); #checks #statement let #result = __trial.end_scale(#result);)
    }

    /// Follows `let var = expr;`, where terms may have cancelled.
    pub(super) fn scale(&mut self, var: Var, expr: &Expr) -> Option<TokenStream> {
        let operands = self.may_be_float(var).then(|| expr.operands())?;
        let (own, result) = (local(var), name("s", var.0 as usize));
        let is_scaled = operands.iter().any(|it| self.known_scale(it).is_some());
        let scale = match expr {
            Expr::Read(_) => self.known_scale(expr)?,
            Expr::Neg(inner) => self.known_scale(inner)?,
            Expr::Binary(op, left, right) => match (op, self.sizes(left)?, self.sizes(right)?) {
                (BinOp::Add | BinOp::Sub, (_, left), (_, right)) => quote!(#left + #right),
                (BinOp::Mul, (a, left), (b, right)) if is_scaled => quote!((#left * #b).max(#a * #right)),
                (BinOp::Div, (a, left), (b, right)) if is_scaled => {
                    quote!((#left / #b).max(#a / #b * (#right / #b)))
                }
                _ => return None,
            },
            Expr::Op(op, _) if op.is_method() && self.reader.vars[var].ty.is_float() => {
                match (op.name(), self.sizes(operands.first()?)?, size(&quote!(#own))) {
                    ("sin" | "cos" | "tan", (_, angle), own) => quote!(#own + (#angle).min(#MAX_ANGLE)),
                    ("ln", (argument, terms), own) => quote!(#own + #terms / #argument),
                    _ if !is_scaled => return None,
                    ("abs" | "cbrt" | "powf" | "powi" | "recip" | "sqrt", (argument, terms), own) => {
                        quote!(#own * (#terms / #argument))
                    }
                    ("acos" | "asin", (argument, terms), _) => {
                        quote!(#terms / rt::Float::sqrt(1.0 - #argument * #argument))
                    }
                    ("atan", (argument, terms), _) => quote!(#terms / (1.0 + #argument * #argument)),
                    ("exp", (_, terms), own) => quote!(#own * #terms),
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
