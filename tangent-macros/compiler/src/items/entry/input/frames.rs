//! One varying parameter, as the runtime's drivers see it: scalars that pass through a `Frame`.

use super::{Input, Kind};
use crate::items::entry::is_inner;
use crate::items::names::rt;
use crate::items::normalize::with_lifetimes;
use crate::syntax::written_types::{bare, constructor};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Type, WherePredicate};

impl Input {
    /// The argument in its gradient's type.
    fn copy(&self) -> TokenStream {
        let (rt, Input { ty, adjoint_type, value, .. }) = (rt(), self);
        let copy = if self.is_slice() { quote!(copy_each) } else { quote!(copy_of) };
        quote!(#rt::#copy::<#ty, #adjoint_type>(#value))
    }

    /// The frames of the argument as it was given, and as the call leaves it.
    pub(super) fn frames(&self) -> (Option<Ident>, Option<Ident>) {
        let frame = |side| format_ident!("{}_{side}", self.adjoint);
        ((!self.is_out).then(|| frame("before")), (self.is_mutable || self.is_out).then(|| frame("after")))
    }

    pub fn input_frame(&self, layout: &Ident) -> TokenStream {
        let (frame, copy) = (self.frames().0.into_iter(), self.copy());
        quote!(#(let mut #frame = #layout.input(#copy);)*)
    }

    pub fn output_frame(&self, layout: &Ident) -> TokenStream {
        let (frame, copy) = (self.frames().1.into_iter(), self.copy());
        quote!(#(let mut #frame = #layout.output(#copy);)*)
    }

    /// Declares the adjoint, which in a forward sweep is the tangent.
    pub fn take(&self, run: &Ident) -> TokenStream {
        let adjoint = &self.adjoint;
        match self.frames() {
            (Some(before), Some(after)) => {
                quote!(let mut #adjoint = if #run.is_forward { #before.take(#run) } else { #after.take(#run) };)
            }
            (before, after) => quote!(let mut #adjoint = #before #after.take(#run);),
        }
    }

    /// For a sweep of order 2, declares the tangent, a zero adjoint, and the seed of the tangent that the call leaves.
    pub fn take_twice(&self, run: &Ident) -> TokenStream {
        let (Input { adjoint, seed, .. }, tangent, (before, after)) = (self, self.tangent(0), self.frames());
        let zero = before.as_ref().map_or(quote!(#after.take_direction(#run)), |it| quote!(#it.take(#run)));
        let seeded = after.as_ref().map_or_else(|| zero.clone(), |after| quote!(#after.take(#run)));
        let source = before.or(after);
        quote!(let (mut #tangent, mut #adjoint, mut #seed) = (#source.take_direction(#run), #zero, #seeded);)
    }

    pub fn direction_slot(&self) -> TokenStream {
        let (rt, lent) = (rt(), self.borrow_of(&self.tangent(0)));
        quote!(#rt::whole(#lent))
    }

    pub fn lent_seed(&self) -> TokenStream {
        self.borrow_of(&self.seed)
    }

    pub fn give(&self, run: &Ident) -> TokenStream {
        let adjoint = &self.adjoint;
        match self.frames() {
            (Some(before), Some(after)) => {
                quote!(if #run.is_forward { #after.give(#run, #adjoint) } else { #before.give(#run, #adjoint) })
            }
            (before, after) => quote!(#before #after.give(#run, #adjoint);),
        }
    }

    pub fn record(&self, run: &Ident) -> TokenStream {
        let copy = self.copy();
        if self.is_mutable { quote!(#run.output(|| #copy);) } else { quote!() }
    }

    /// A borrow of what [`Self::take`] declares.
    pub fn framed(&self) -> TokenStream {
        self.borrow_of(&self.adjoint)
    }

    fn borrow_of(&self, adjoint: &Ident) -> TokenStream {
        if self.is_slice() { quote!(&mut #adjoint.0[..]) } else { quote!(&mut #adjoint) }
    }

    pub fn framed_slot(&self) -> TokenStream {
        let (rt, lent) = (rt(), self.framed());
        quote!(#rt::whole(#lent))
    }

    /// The argument with the scalars of `point`, behind as many references as `written` has.
    pub fn moved(&self, written: &Type, point: &Ident) -> TokenStream {
        let (rt, value, mut borrows, mut rest) = (rt(), &self.value, Vec::new(), bare(written));
        while let Type::Reference(syn::TypeReference { mutability, elem, .. }) = rest {
            borrows.push(quote!(&#mutability));
            rest = bare(elem);
        }
        let (ty, is_vec) = (&self.ty, self.is_slice() && !matches!(rest, Type::Slice(_)));
        let moved = match self.viewing() {
            _ if self.is_slice() => quote!(#point.moved_each::<#ty>(#value)),
            Some(view) => quote!(#point.moved_copy::<#ty>(#value).#view()),
            None => quote!(*<#ty as #rt::Movable>::moved(#value, #point)),
        };
        let whole = (self.is_slice() && !is_vec).then(|| quote!([..]));
        quote!(#(#borrows)* #moved #whole)
    }

    /// A direction with the scalars of `point`.
    pub fn moved_direction(&self, point: &Ident) -> TokenStream {
        let direction = self.direction_type();
        self.moved(&syn::parse_quote!(#direction), point)
    }

    pub fn movable(&self, this: Option<&Type>) -> Option<WherePredicate> {
        let rt = rt();
        let is_owned = matches!(self.kind, Kind::Elements | Kind::Whole) && self.viewing().is_none();
        is_owned.then(|| self.bound(this, quote!(#rt::Movable)))
    }

    /// For a view of ndarray's or nalgebra's, the method that gives one of an owned copy. Such a view has the copy's
    /// strides, and a lifetime that the user cannot have named.
    pub fn viewing(&self) -> Option<TokenStream> {
        let (name, arguments) = constructor(&self.ty).filter(|_| cfg!(feature = "libraries"))?;
        let mut is_elided = true;
        with_lifetimes(&self.ty, |lifetime| {
            is_elided &= is_inner(lifetime);
            lifetime.clone()
        });
        let (_, sizes) =
            arguments.split_first().filter(|_| is_elided && !self.is_slice() && !self.is_mutable)?;
        let is_dynamic = |size: &&Type| constructor(size).is_some_and(|(name, _)| name == "Dyn");
        match name.trim_end_matches(|last: char| last.is_ascii_digit() || last == 'D' || last == 'x') {
            "ArrayView" | "ArrayRef" => Some(quote!(view)),
            "MatrixView" | "DMatrixView" | "VectorView" | "DVectorView" if sizes.iter().all(is_dynamic) => {
                Some(quote!(as_view))
            }
            _ => None,
        }
    }
}
