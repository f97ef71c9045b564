//! `array::from_fn` and `map` on short arrays, as straight-line code.

use super::{Lower, Term, Val};
use crate::ir::{Code, Expr, Place, SeqKind, Step, Ty};
use quote::{ToTokens, quote};

/// A longer array is better off in a loop.
const MAX_LEN: usize = 8;
/// Where a function may have grown to, in lowered expressions, and still have an array written out.
const MAX_WORK: usize = 3000;

impl Lower<'_> {
    /// The length of the array that `function` is called to fill, if it is short.
    fn short_length(&self, function: &syn::Expr) -> Option<usize> {
        let len = (*self.context.lengths.get(&function.to_token_stream().to_string())?)?;
        ((1..=MAX_LEN).contains(&len) && self.work < MAX_WORK).then_some(len)
    }

    pub(super) fn short_from_fn(&mut self, function: &syn::Expr, expected: &Ty) -> Option<Term> {
        let len = self.short_length(function)?;
        Some(self.written_out(function, len, expected, |this, at| {
            Term::constant(Expr::Lit(syn::LitInt::new(&format!("{at}_usize"), this.span).into()), Ty::Int)
        }))
    }

    pub(super) fn short_map(&mut self, array: &Place, function: &syn::Expr, expected: &Ty) -> Option<Term> {
        let ty = self.vars.type_of(array);
        let is_fit = matches!(ty.peeled(), Ty::Seq(SeqKind::Array(_), element) if element.is_copy());
        let len = self.short_length(function).filter(|_| is_fit)?;
        // The function may write to the array, of which `map` has a copy.
        let array = Place::from(self.variable(self.read(array.clone())));
        let literal = proc_macro2::Literal::usize_unsuffixed(len);
        self.run_code(quote!(rt::has_len::<_, #literal>(__0)), vec![Expr::borrow(false, array.clone())]);
        Some(self.written_out(function, len, expected, |this, at| {
            this.read(array.clone().then(Step::Index(Expr::Int(at as i64))))
        }))
    }

    fn written_out(
        &mut self,
        function: &syn::Expr,
        len: usize,
        expected: &Ty,
        argument: impl Fn(&Self, usize) -> Term,
    ) -> Term {
        let (function, mut ty, mut elements) = (self.callable(function), expected.element(), Vec::new());
        for at in 0..len {
            let argument = Val::Term(argument(self, at));
            let element = self.apply(&function, vec![argument], &ty);
            let element = self.stored(element);
            let element = self.settle(element.into());
            ty = element.ty().or(&ty);
            elements.push(self.term(element));
        }
        let holes = (0..len).map(Code::hole);
        let steps = |at: usize| vec![Step::Index(Expr::Int(at as i64))];
        self.assembled(quote!([#(#holes),*]), elements, Ty::seq(SeqKind::array(len), ty), steps)
    }
}
