//! The direction that belongs to one varying parameter, and how it is lent to a tangent function.

use super::{Input, Kind};
use crate::items::names::{self, rt};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub struct Direction {
    pub declaration: TokenStream,
    /// Statements that check it and make a tangent of it. An `out` parameter starts from zero.
    pub prepare: TokenStream,
    pub slot: TokenStream,
}

impl Input {
    pub(super) fn tangent(&self, set: usize) -> Ident {
        format_ident!("{}_tangent{set}", self.adjoint)
    }

    pub fn direction_type(&self) -> TokenStream {
        let ty = &self.ty;
        match (self.is_slice(), self.is_borrowed) {
            (true, _) => quote!(&[#ty]),
            (false, true) => quote!(&(#ty)),
            (false, false) => quote!(#ty),
        }
    }

    /// `third` takes two directions, and `set` says which one this is.
    pub fn direction(&self, set: usize) -> Direction {
        let (rt, as_input, tangent) = (rt(), self.as_input(), self.tangent(set));
        let Input { ty, adjoint_type, value, subject, .. } = self;
        let name =
            if set == 0 { self.buffer.clone() } else { names::parameter(&format!("{}_2", self.buffer)) };
        let (borrowed, shape) = (if self.is_borrowed { quote!(#name) } else { quote!(&#name) }, self.shape());
        let check = match self.kind {
            _ if self.is_out => quote!(),
            Kind::Float => quote!(),
            Kind::Floats => quote!(#rt::check_len("direction", #name.len(), #subject, (#value).len());),
            Kind::Elements => {
                quote!(#rt::check_shape("direction", &#rt::shape_each::<#ty, #adjoint_type>(#name), #subject, &#shape);)
            }
            Kind::Whole => {
                quote!(#rt::check_shape("direction", &#rt::shape::<#ty, #adjoint_type>(#borrowed), #subject, &#shape);)
            }
        };
        let start = match self.kind {
            Kind::Floats | Kind::Elements if self.is_out => {
                quote!(#rt::adjoint_each::<#adjoint_type>((#value).len()))
            }
            _ if self.is_out => quote!(#rt::nothing::<#adjoint_type>()),
            Kind::Float => quote!(*#borrowed),
            Kind::Floats if self.is_mutable => quote!(#rt::Seq::copied(#name)),
            Kind::Floats => quote!(#name),
            Kind::Elements => quote!(#rt::tangent_each::<#ty, #adjoint_type>(#name)),
            Kind::Whole => quote!(#as_input::tangent(#borrowed)),
        };
        let slot = match self.kind {
            Kind::Floats if !self.is_mutable => quote!(#rt::shared(#tangent)),
            Kind::Floats | Kind::Elements => quote!(#rt::whole(&mut #tangent.0[..])),
            Kind::Float | Kind::Whole => quote!(#rt::whole(&mut #tangent)),
        };
        let direction_type = self.direction_type();
        let (declaration, prepare) =
            (quote!(#name: #direction_type), quote!(#check let mut #tangent = #start;));
        Direction { declaration, prepare, slot }
    }

    /// Declares a zero adjoint or tangent as `name`, and borrows it.
    pub fn spare(&self, name: &Ident) -> (TokenStream, TokenStream) {
        let (rt, Input { adjoint_type, value, .. }) = (rt(), self);
        match self.is_slice() {
            true => (
                quote!(let mut #name = #rt::adjoint_each::<#adjoint_type>((#value).len());),
                quote!(&mut #name.0[..]),
            ),
            false => (quote!(let mut #name = #rt::nothing::<#adjoint_type>();), quote!(&mut #name)),
        }
    }

    /// Like [`Self::prepare`], for a pullback, which does not return the adjoints of floats.
    pub fn prepare_all(&self) -> TokenStream {
        [self.declare_zeroed(), self.declare_adjoint(false)].into_iter().collect()
    }

    /// The tangent of a `&mut` argument, as the call has left it.
    pub fn tangent_after(&self) -> TokenStream {
        let (rt, as_input, tangent) = (rt(), self.as_input(), self.tangent(0));
        let Input { ty, adjoint_type, value, .. } = self;
        match self.kind {
            Kind::Float => quote!(#tangent),
            Kind::Floats => quote!(#tangent.0.into_vec()),
            Kind::Elements => quote!(#rt::filled(#rt::zeroed_each::<#ty, #adjoint_type>(#value), #tangent)),
            Kind::Whole => quote!(#rt::filled(#as_input::zeroed(#value), #tangent)),
        }
    }
}
