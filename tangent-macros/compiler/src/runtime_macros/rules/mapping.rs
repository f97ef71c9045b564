//! Rules for the functions of std that call a closure for each element.

use super::{FORMS, Form, Position, Rule, attributes};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse_quote;

struct Mapping {
    /// The adjoint of the receiver, if there is one.
    whole: Option<TokenStream>,
    result: TokenStream,
    /// The number of elements, as a constant for an array and otherwise as a `bool` about `self`.
    count: TokenStream,
    is_array: bool,
    is_result: bool,
}

pub fn expand() -> TokenStream {
    let array =
        |whole| Mapping { whole, result: quote!([U; N]), count: quote!(N), is_array: true, is_result: false };
    let one = |result, count| Mapping {
        whole: Some(quote!(T::Adjoint)),
        result,
        count,
        is_array: false,
        is_result: false,
    };
    let methods = [
        (
            "Array",
            quote!(, const N: usize),
            quote!(, N),
            quote!([T; N]),
            array(Some(quote!([T::Adjoint; N]))),
        ),
        ("Option", quote!(), quote!(), quote!(Option<T>), one(quote!(Option<U>), quote!(self.is_some()))),
        (
            "Result",
            quote!(, E),
            quote!(, E),
            quote!(Result<T, E>),
            Mapping {
                whole: Some(quote!(rt::ResultAdjoint<T::Adjoint>)),
                is_result: true,
                ..one(quote!(Result<U, E>), quote!(self.is_ok()))
            },
        ),
    ];
    let (attributes, mut items) = (attributes(), TokenStream::new());
    for (name, parameters, arguments, this, mapping) in methods {
        let name = format_ident!("{name}MapTangent");
        let (heads, bodies): (Vec<_>, Vec<_>) = FORMS.into_iter().map(|form| mapping.function(form)).unzip();
        items.extend(quote! {
            #[allow(clippy::all)]
            pub trait #name<T: rt::Varying #parameters> { #(#heads;)* }
            impl<T: rt::Varying #parameters> #name<T #arguments> for #this { #(#attributes #heads #bodies)* }
        });
    }
    let from_fn = FORMS.map(|form| array(None).function(form));
    items.extend(from_fn.map(|(head, body)| quote!(#attributes pub #head #body)));
    items
}

impl Mapping {
    /// The signature and the body.
    fn function(&self, form: Form) -> (TokenStream, TokenStream) {
        let Mapping { whole, result, count, is_array, is_result } = self;
        let (input, of_input) = match whole {
            Some(_) => (quote!(T), quote!(T::Adjoint)),
            None => (quote!(usize), quote!(rt::Inert)),
        };
        // What the closure takes, its input included.
        let positions = form.positions(1);
        let lent = positions
            .iter()
            .map(|it| if it.operand.is_some() { of_input.clone() } else { quote!(U::Adjoint) });
        let lent: Vec<TokenStream> = lent.map(|ty| quote!(&mut #ty)).collect();
        // The result's adjoint, and the way from it to that of one element.
        let (seed, at) = match (is_array, is_result) {
            (true, _) => (quote!([U::Adjoint; N]), quote!([at])),
            (_, true) => (quote!(rt::ResultAdjoint<U::Adjoint>), quote!(.ok)),
            _ => (quote!(U::Adjoint), quote!()),
        };
        let rest = &lent[1..];
        let receiver_slot = whole.iter().map(|whole| quote!(rt::Slot<'_, #whole>));
        let rule = Rule {
            name: if whole.is_some() { "map" } else { "from_fn" }.to_owned(),
            generics: match whole {
                Some(_) => parse_quote!(<U: rt::Varying>),
                None => parse_quote!(<U: rt::Varying, const N: usize>),
            },
            receiver: whole.as_ref().map(|_| quote!(self)),
            arguments: vec![quote!(f: &mut dyn FnMut(#input, #(#rest),*) -> U)],
            result: result.clone(),
            slots: receiver_slot.chain([quote!(rt::Slot<'_, rt::Constant>)]).collect(),
            seed: seed.clone(),
            is_operator: false,
            popping: Some(quote!(&mut dyn FnMut(#(#lent,)* U::Adjoint))),
        };

        let part = |position: &Position| match (
            position.named("all"),
            position.operand.is_some() && whole.is_none(),
        ) {
            (_, true) => quote!(&mut rt::Inert),
            (all, false) => quote!(&mut #all #at),
        };
        let parts: Vec<TokenStream> = positions.iter().map(part).collect();
        let (mut open, mut close, mut take, mut add) = (vec![], vec![], vec![], vec![]);
        for &position in &positions {
            let (all, tangent, adjoint) = (position.named("all"), position.tangent(), position.adjoint());
            match (position.operand, whole) {
                (Some(_), None) => {}
                (Some(_), Some(whole)) => {
                    open.extend((position.component > 0).then(|| quote!(let mut #all = #tangent.value();)));
                    take.push(quote!(let mut #all: #whole = rt::nothing();));
                    add.push(quote!(#adjoint.add(#all);));
                }
                (None, _) => {
                    open.push(quote!(let mut #all: #seed = rt::nothing();));
                    close.push(quote!(#tangent.set(#all);));
                    take.push(quote!(let mut #all = #adjoint.taken();));
                }
            }
        }
        // An error passes by the closure.
        for component in (0..form.components()).filter(|_| *is_result) {
            let [input, output] = [Some(0), None].map(|operand| Position { operand, component }.named("all"));
            let seed = if component == 0 { quote!(seed) } else { quote!(#output) };
            open.extend((component > 0).then(|| quote!(#output.error = rt::take(&mut #input.error);)));
            take.push(quote!(#input.error = rt::take(&mut #seed.error);));
        }
        let (function, tangents) =
            (if whole.is_some() { quote!(self.map) } else { quote!(core::array::from_fn) }, &parts[1..]);
        let forward = quote! {
            #(#open)*
            let (count, mut positions) = (usize::from(#count), 0..);
            let value = #function(|input| {
                let at: usize = positions.next().unwrap_or_default();
                f(input, #(#tangents),*)
            });
            #(#close)*
        };
        let pop = Position { operand: Some(rule.slots.len() - 1), component: 0 }.adjoint();
        let backward = quote! {
            #(#take)*
            for at in (0..count).rev() {
                #pop(#(#parts,)* rt::take(&mut seed #at));
            }
            #(#add)*
        };
        (rule.head(form, None), rule.body(form, forward, backward, true))
    }
}
