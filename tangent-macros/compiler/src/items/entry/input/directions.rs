//! One varying parameter, in a sweep that carries several directions.

use super::{Input, Kind};
use crate::items::names::{local, rt};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// For the runtime's drivers.
impl Input {
    /// What [`Self::take`] and [`Self::give`] are in such a sweep.
    pub fn directions(&self, run: &Ident) -> (TokenStream, TokenStream) {
        let (adjoint, (before, after)) = (&self.adjoint, self.frames());
        let (source, target) = (before.or(after.clone()), after.into_iter());
        (
            quote!(let mut #adjoint = #source.take_directions(#run);),
            quote!(#(#target.give_directions(#run, #adjoint);)*),
        )
    }

    pub fn direction_slots(&self) -> TokenStream {
        let (rt, adjoint, nth) = (rt(), &self.adjoint, local("nth", 0));
        match self.is_slice() {
            true => quote!(#adjoint.each_mut().map(|#nth| #rt::whole(&mut #nth.0[..]))),
            false => quote!(#adjoint.each_mut().map(#rt::whole)),
        }
    }
}

/// For a Jacobian that fits one sweep.
impl Input {
    /// An expression for the number of its scalars.
    pub fn count(&self) -> TokenStream {
        let (rt, Input { ty, adjoint_type, value, .. }) = (rt(), self);
        let count = if self.is_slice() { quote!(count_each) } else { quote!(count_of) };
        quote!(#rt::#count::<#ty, #adjoint_type>(#value))
    }

    /// Like [`Self::zero_gradient`], in memory that is used again.
    fn frame(&self) -> TokenStream {
        let (rt, Input { ty, adjoint_type, value, .. }) = (rt(), self);
        if self.is_slice() {
            quote!(#rt::frame_each::<#ty, #adjoint_type>(#value))
        } else {
            self.zero_gradient()
        }
    }

    /// For a Jacobian by rows: a statement for the start, and those that go before and after each pullback.
    pub fn row_part(&self, entries: &Ident) -> (TokenStream, (TokenStream, TokenStream)) {
        let (rt, zero, Input { adjoint, adjoint_type, zeroed, value, .. }) = (rt(), self.frame(), self);
        let start = match self.is_slice() {
            true => quote!(#rt::adjoint_each::<#adjoint_type>((#value).len())),
            false => quote!(#rt::nothing::<#adjoint_type>()),
        };
        let write = quote!(#rt::write_part(&mut #entries, &mut #zeroed, #adjoint););
        (quote!(let mut #zeroed = #zero;), (quote!(let mut #adjoint = #start;), write))
    }

    /// A statement that gives each scalar a direction of its own, unless the parameter is only an output.
    pub fn unit_directions(&self, units: &Ident, is_wide: bool) -> TokenStream {
        let (rt, zero, Input { ty, adjoint, value, lengths, .. }) = (rt(), self.frame(), self);
        let start = match (self.kind, self.is_out, is_wide) {
            (Kind::Floats, false, false) => quote!(#units.of_floats::<#ty>(#lengths)),
            (Kind::Floats, false, true) => quote!(#units.wide_floats::<#ty>(#lengths)),
            (Kind::Floats, true, false) => quote!(#rt::room::<#ty>(#lengths)),
            (Kind::Floats, true, true) => {
                quote!(#rt::Pooled::repeated(#rt::nothing::<#rt::Directions<#ty>>(), #lengths))
            }
            (_, false, false) => quote!(#units.of(#zero)),
            (_, false, true) => quote!(#units.wide(#zero)),
            (_, true, false) => quote!(#rt::splat(#rt::Parameter::to_adjoint(&#zero))),
            (_, true, true) => quote!(#rt::wide_zeros(#zero)),
        };
        let len = (self.kind == Kind::Floats).then(|| quote!(let #lengths = (#value).len();));
        quote!(#len let mut #adjoint = #start;)
    }

    pub fn wide_slot(&self) -> TokenStream {
        let (rt, Input { adjoint, lengths, .. }) = (rt(), self);
        if self.kind == Kind::Floats {
            quote!(#rt::whole(&mut #adjoint[..#lengths]))
        } else {
            self.framed_slot()
        }
    }

    /// For a slice of floats, a borrow of each direction's tangents.
    fn slices(&self) -> Option<TokenStream> {
        let (rt, Input { adjoint, lengths, .. }) = (rt(), self);
        (self.kind == Kind::Floats).then(|| quote!(#rt::Floats::slices(&mut #adjoint, #lengths)))
    }

    pub fn narrow_slots(&self) -> TokenStream {
        let rt = rt();
        self.slices().map_or_else(|| self.direction_slots(), |slices| quote!(#slices.map(#rt::whole)))
    }

    pub fn write_rows(&self, rows: &Ident, is_wide: bool) -> TokenStream {
        let (Input { adjoint, lengths, .. }, zero) = (self, self.frame());
        match (self.slices(), is_wide) {
            (Some(slices), false) => quote!(#rows.write_floats(#slices);),
            (Some(_), true) => quote!(#rows.write_wide_floats(&mut #adjoint[..#lengths]);),
            (None, false) => quote!(#rows.write(#zero, #adjoint);),
            (None, true) => quote!(#rows.write_wide(#zero, &mut #adjoint);),
        }
    }
}
