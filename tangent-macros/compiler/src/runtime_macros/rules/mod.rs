//! The runtime's rules for forward mode and higher orders. Each is written once, and spelled here at every level.
//!
//! At level 1 a value has two *components*, itself and its tangent, and at level 2 it has four. Bit `k` of a
//! component's number says that it is a derivative along direction `k`. The caller has `rt` in scope.

pub mod components;
pub mod libraries;
pub mod linear;
mod mapping;
mod operators;
mod scalar;

use crate::ir::Level;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// The rules that come from the templates and from the tables here.
pub fn family(name: &Ident) -> TokenStream {
    match name.to_string().as_str() {
        "primitives" => scalar::primitives(),
        "methods" => scalar::methods(),
        "operators" => operators::expand(),
        "mappings" => mapping::expand(),
        _ => syn::Error::new(name.span(), "no such family of rules").into_compile_error(),
    }
}

/// One of the functions of a rule.
#[derive(Clone, Copy)]
struct Form {
    level: Level,
    is_sweep: bool,
}

const FIRST: Form = Form { level: Level(0), is_sweep: true };
const FORMS: [Form; 4] = [
    Form { level: Level(1), is_sweep: false },
    Form { level: Level(1), is_sweep: true },
    Form { level: Level(2), is_sweep: false },
    Form { level: Level(2), is_sweep: true },
];

/// What one argument of such a function holds: a component of an operand, or with `None` of the result.
#[derive(Clone, Copy)]
struct Position {
    operand: Option<usize>,
    component: usize,
}

impl Position {
    /// The slot that lends it.
    fn tangent(self) -> Ident {
        self.named("d")
    }

    /// The slot for its adjoint.
    fn adjoint(self) -> Ident {
        self.named("back")
    }

    fn named(self, role: &str) -> Ident {
        let of = self.operand.map_or("y".to_owned(), |at| format!("x{at}"));
        format_ident!("{role}{}_{of}", self.component)
    }
}

impl Form {
    fn components(self) -> usize {
        1 << self.level.0
    }

    /// In the order of the calling convention.
    fn positions(self, operands: usize) -> Vec<Position> {
        let mut all: Vec<Position> =
            (0..operands).map(|at| Position { operand: Some(at), component: 0 }).collect();
        for bit in (0..self.level.0).map(|level| 1 << level) {
            all.extend(all.clone().into_iter().map(|it| Position { component: it.component | bit, ..it }));
            all.push(Position { operand: None, component: bit });
        }
        all
    }
}

/// The signature of the plain function, and what its derivatives add.
#[derive(Default)]
struct Rule {
    name: String,
    generics: syn::Generics,
    receiver: Option<TokenStream>,
    /// The declarations after the receiver.
    arguments: Vec<TokenStream>,
    result: TokenStream,
    /// The type of each operand's slot.
    slots: Vec<TokenStream>,
    seed: TokenStream,
    /// An operator's sweep takes no flags, and its pullback nothing again.
    is_operator: bool,
    /// The type of the closure that the pullback takes for the last operand, if that is a closure.
    popping: Option<TokenStream>,
}

impl Rule {
    fn slot_type(&self, position: Position) -> TokenStream {
        let seed = &self.seed;
        position.operand.map_or_else(|| quote!(rt::Slot<'_, #seed, rt::Write>), |at| self.slots[at].clone())
    }

    fn added(&self, form: Form) -> impl Iterator<Item = Position> {
        form.positions(self.slots.len()).into_iter().skip(self.slots.len())
    }

    /// The names and types of what the pullback takes.
    fn pullback_parameters(&self, form: Form) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let positions = form.positions(self.slots.len());
        let rereads =
            positions.iter().filter(|_| !self.is_operator).map(|_| (quote!(_), quote!(rt::Reread<'_>)));
        let slots = positions.iter().enumerate().map(|(at, &position)| {
            let (name, popping) =
                (position.adjoint(), self.popping.clone().filter(|_| at + 1 == self.slots.len()));
            (quote!(mut #name), popping.unwrap_or_else(|| self.slot_type(position)))
        });
        rereads.chain(slots).chain([(quote!(mut seed), self.seed.clone())]).unzip()
    }

    /// `captured` has the type parameters that the pullback's type may mention. Without them it is boxed.
    fn head(&self, form: Form, captured: Option<TokenStream>) -> TokenStream {
        let Rule { generics, arguments, result, seed, .. } = self;
        let role = if form.is_sweep { form.level.sweep() } else { form.level.tangent() };
        let (name, receiver) = (format_ident!("{}_{role}", self.name), self.receiver.iter());
        let added = self.added(form).map(|position| {
            let is_bare = position.operand.is_none() && position.component.is_power_of_two();
            let (name, ty) =
                (position.tangent(), if is_bare { quote!(&mut #seed) } else { self.slot_type(position) });
            quote!(#name: #ty)
        });
        let (count, (_, types)) = (form.positions(self.slots.len()).len(), self.pullback_parameters(form));
        let flags = (form.is_sweep && !self.is_operator).then(|| quote!(_: [bool; #count],));
        let output = match captured {
            _ if !form.is_sweep => quote!(#result),
            Some(captured) => quote!((#result, impl FnOnce(#(#types),*) + 'static + use<#captured>)),
            None => quote!((#result, rt::ThinBox<dyn Fn(#(#types),*)>)),
        };
        let bounds = &generics.where_clause;
        quote!(fn #name #generics(#(#receiver,)* #flags #(#arguments,)* #(#added),*) -> #output #bounds)
    }

    /// The signature of the tangent function that takes several directions.
    fn directions_head(&self, role: &str) -> TokenStream {
        let Rule { generics, receiver, arguments, result, slots, seed, .. } = self;
        let (name, receiver) = (format_ident!("{}_{role}", self.name), receiver.iter());
        let (names, bounds) = (self.added(FORMS[0]).map(Position::tangent), &generics.where_clause);
        let types = slots
            .iter()
            .map(|slot| quote!(rt::Directions<#slot>))
            .chain([quote!(&mut rt::Directions<#seed>)]);
        quote!(fn #name #generics(#(#receiver,)* #(#arguments,)* #(#names: #types),*) -> Option<#result> #bounds)
    }

    /// Its block. `once` leaves the result in `value`, and `each` sees the slots of one direction.
    fn directions_body(&self, once: TokenStream, each: TokenStream) -> TokenStream {
        let mut slots: Vec<Ident> = self.added(FORMS[0]).map(Position::tangent).collect();
        let out = slots.pop();
        quote!({
            #(let mut #slots = #slots;)*
            #once
            rt::per_direction(#[inline(always)] |nth| {
                #(let mut #slots = #slots.0[nth].reread();)*
                let mut #out = rt::whole::<_, rt::Write>(&mut #out.0[nth]);
                #each
            });
            Some(value)
        })
    }

    /// A block. `forward` leaves the result in `value`. Both parts see every component in a slot.
    fn body(&self, form: Form, forward: TokenStream, backward: TokenStream, is_boxed: bool) -> TokenStream {
        let slots = self.added(form).map(|position| match (position.tangent(), position.operand) {
            (name, None) if position.component.is_power_of_two() => {
                quote!(let mut #name = rt::whole::<_, rt::Write>(#name);)
            }
            (name, _) => quote!(let mut #name = #name;),
        });
        let (names, types) = self.pullback_parameters(form);
        let pullback = quote!(move |#(#names: #types),*| { #backward });
        let tail = match (form.is_sweep, is_boxed) {
            (false, _) => quote!(value),
            (true, false) => quote!((value, #pullback)),
            (true, true) => {
                let handed: Vec<Ident> = (0..types.len()).map(|at| format_ident!("handed{at}")).collect();
                let forwarding = quote!(move |#(#handed: #types),*| pending.take()(#(#handed),*));
                quote!({
                    let pending = rt::Pending::new(#pullback);
                    (value, <rt::ThinBox<dyn Fn(#(#types),*)>>::new(rt::headed(#forwarding)))
                })
            }
        };
        quote!({ #(#slots)* #forward #tail })
    }
}

fn attributes() -> TokenStream {
    inlined(quote!(inline))
}

/// For a rule with directions, which LLVM would take for too long to inline.
fn directions_attributes() -> TokenStream {
    inlined(quote!(inline(always)))
}

fn inlined(inline: TokenStream) -> TokenStream {
    quote! {
        #[#inline]
        #[track_caller]
        #[allow(unused, deprecated, refining_impl_trait, clippy::all)]
    }
}
