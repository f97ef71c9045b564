//! The joint function of a function that can be repeated. It tries the sweeps in plain arithmetic, and if a derivative
//! is not finite, starts over with the edge rules. So code that meets no edge pays for one test.

use super::function::Function;
use super::names::{self, local, rt};
use super::{bounds, joint};
use crate::pipeline::{Compiled, Sweeps};
use crate::signature::{Form, Mode};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// `plain` is the name of the function that has the `sweeps`.
pub fn checked(function: &Function, sweeps: &Sweeps, name: &Ident, plain: &Ident) -> TokenStream {
    let (rt, attributes) = (rt(), &function.attributes);
    let (careful, generics) = (format_ident!("{name}_careful"), function.generics());
    let (turbofish, Sweeps { parameters, seed, .. }) =
        (bounds::arguments(&generics).collect::<Vec<_>>(), sweeps);
    let (lent, returned) = (adjoints(function, sweeps, false), adjoints(function, sweeps, true));
    let (head, _) = joint::parts(function, Some(&Sweeps { gives_up: None, ..sweeps.clone() }), quote!());
    let gives_up: Vec<_> = sweeps.gives_up.iter().collect();
    let (value, (_, rename)) = (local("value", 0), function.receiver(parameters));

    // The slots of a tangent function are not `Copy`.
    let (written, slots) = parameters.split_at(parameters.len() >> function.level.0);
    let fallback = match function.level.0 {
        0 => {
            // The sweep for differentiated callers is careful already.
            let body = joint::through_sweep(function, parameters, &sweeps.adjoints, seed);
            quote!(fn #careful #head { #rename #body })
        }
        _ => {
            let sweeps = function.compiled(&mut Vec::new(), Compiled::careful_sweeps);
            joint::named(function, &careful, sweeps.as_ref(), names::imports())
        }
    };
    quote! {
        fn #name #head {
            #rename
            #(let mut #slots = #slots;)*
            let (#value, #(#returned,)* #(#gives_up)*) = Self::#plain::<#(#turbofish),*>(
                #(#written,)* #(#slots.reread(),)* #(&mut *#lent,)* ::core::clone::Clone::clone(&#seed),
            );
            if true #(&& !#gives_up)* #(&& #rt::is_finite(&#returned))* #(&& #rt::is_finite(&*#lent))* {
                return (#value, #(#returned),*);
            }
            #(#rt::Reset::reset(&mut *#lent);)*
            Self::#careful::<#(#turbofish),*>(#(#parameters,)* #(#lent,)* #seed)
        }

        #attributes
        #[doc(hidden)]
        #[cold]
        #[inline]
        #fallback
    }
}

/// The adjoints of the parameters: those that the joint function returns, or those that it borrows.
fn adjoints<'a>(function: &Function, sweeps: &'a Sweeps, are_returned: bool) -> Vec<&'a Ident> {
    let is_wanted =
        |mode: &Mode| matches!(mode, Mode::Varying(form) if (*form == Form::Local) == are_returned);
    let all = function.signature.parameters.iter().zip(&sweeps.adjoints);
    all.filter(|(parameter, _)| is_wanted(&parameter.mode)).flat_map(|(_, adjoint)| adjoint).collect()
}
