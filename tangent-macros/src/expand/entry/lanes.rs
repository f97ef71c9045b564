//! The tangent function that carries several directions, for the Jacobian of a function of plain numbers.

use super::Entry;
use crate::expand::names::{self, rt};
use crate::expand::{bounds, tangent};
use crate::forward::Outlet;
use crate::ir::Ty;
use crate::signature::syntax::{element, mentions, peeled};
use crate::signature::{Form, Mode};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Error, parse_quote};

fn is_floats(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { to: inner, .. } | Ty::Seq(_, inner) => is_floats(inner),
        Ty::Tuple(parts) => parts.iter().all(is_floats),
        other => other.is_float(),
    }
}

impl Entry<'_> {
    /// `None` if the function cannot have one, or has one output and so no use for it.
    pub(super) fn lanes(&self, errors: &mut Vec<Error>) -> Option<TokenStream> {
        let (rt, function, float) = (rt(), self.function, self.entry_type());
        let (signature, result) = (&function.signature, function.result());
        let varying = || signature.parameters.iter().enumerate().filter(|(_, it)| it.mode != Mode::Constant);
        let value = if let Ty::Maybe(inner) = &signature.result { inner } else { &signature.result };
        let (is_unit, is_written) = (result == parse_quote!(()), self.inputs.iter().any(|it| it.is_mutable));
        let has_outputs = (is_floats(value) || is_unit) && (is_written || !value.is_float());
        // Where the signature has several float types, `entry_type` is a path.
        let has_one_float = !mentions(&float, "primitive") && function.extras.is_none();
        if !(has_outputs && has_one_float && varying().all(|(_, parameter)| is_floats(&parameter.ty))) {
            return None;
        }
        let mut wide = tangent::derived(function, &Outlet::Lanes(parse_quote!(#float)), errors);
        wide.compiled(errors, |compiled| compiled.takes_lanes()).filter(|fits| *fits)?;

        let (adjoints, count) = (function.adjoints(), signature.parameters.len());
        for (at, parameter) in varying() {
            let access = parameter.ty.is_mut_ref().then(|| quote!(#rt::Write));
            let is_slice = parameter.mode == Mode::Varying(Form::Slice);
            let element = element(peeled(&parameter.written)).filter(|_| is_slice);
            let tangent = adjoints.of(if is_slice { element? } else { &parameter.written });
            let lent = if is_slice { quote!([#rt::Wide<#tangent>]) } else { quote!(#rt::Wide<#tangent>) };
            wide.signature.parameters[count + at].written = parse_quote!(#rt::Slot<'_, #lent, #access>);
        }
        let seed_type = function.seed_type();
        wide.signature.parameters.last_mut()?.written = parse_quote!(&mut #rt::Wide<#seed_type>);
        let ((head, body), imports) = (tangent::named_definition(&wide, "lanes", errors), names::imports());
        let attributes = &function.attributes;
        Some(quote!(#attributes #[inline] #head { #imports #body }))
    }

    /// A statement that returns the whole Jacobian, if one sweep can carry it. `finish` is the runtime's function
    /// for that, and `buffer` its last argument.
    pub(super) fn narrow(&self, finish: TokenStream, buffer: Option<&Ident>) -> Option<TokenStream> {
        let (rt, Entry { function, names, value, .. }, outcome) = (rt(), self, self.seeds().outcome);
        let through =
            outcome.through.as_ref().filter(|_| self.inputs.iter().all(|input| !input.is_mutable))?;
        let (cols, of_value, seed_type) =
            (names::local("cols", 0), names::local("of_value", 0), function.seed_type());
        let (lanes, generics) = (function.item("lanes"), bounds::arguments(&self.generics));
        let (counts, units): (Vec<_>, Vec<_>) =
            self.inputs.iter().map(|input| input.unit_lanes(&cols)).unzip();
        let slots = self.each_parameter(|input| input.framed_slot(), quote!(#rt::unlent()));
        let result = quote!(#rt::copy_of::<#through::Value, #seed_type>(&#value));
        let tail = outcome.wrap(value, quote!(#rt::#finish(#result, #of_value, #cols, #buffer)));
        Some(quote! {
            if #rt::fits_one_sweep(0 #(+ #counts)*) {
                let mut #cols = 0;
                #(#units)*
                let mut #of_value = #rt::nothing();
                let #value = Self::#lanes::<#(#generics),*>(#(#names,)* #(#slots,)* &mut #of_value);
                return #tail;
            }
        })
    }

    /// The branch of `linearized` that calls it. `frame` is the result's, and `finish` sees the value.
    pub(super) fn sweep_lanes(
        &self,
        arguments: &[TokenStream],
        [run, frame]: [&Ident; 2],
        finish: &TokenStream,
    ) -> TokenStream {
        let (rt, value, of_value) = (rt(), &self.value, names::local("of_value", 0));
        let (lanes, generics) = (self.function.item("lanes"), bounds::arguments(&self.generics));
        let (takes, gives): (Vec<_>, Vec<_>) = self.inputs.iter().map(|input| input.lanes(run)).unzip();
        let slots = self.each_parameter(|input| input.framed_slot(), quote!(#rt::unlent()));
        quote! {
            if #run.has_lanes() {
                #(#takes)*
                let mut #of_value = #rt::nothing();
                let #value = Self::#lanes::<#(#generics),*>(#(#arguments,)* #(#slots,)* &mut #of_value);
                #frame.give_lanes(#run, #of_value);
                #(#gives)*
                let _ = { #finish };
                return;
            }
        }
    }
}
