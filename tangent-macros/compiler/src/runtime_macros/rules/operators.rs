//! The traits that take operators and `From` past reverse mode, and their impls for numbers.
//!
//! A provided method passes no derivative on. That is right for integers. Any other type overrides the methods up to
//! its `Order`, and the others do not compile with it.

use super::scalar::Operation;
use super::{FORMS, Rule, attributes, directions_attributes};
use crate::autodiff::forward::SEVERAL_ROLE;
use crate::ir::operator_trait;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

const BINARY: [&str; 5] = ["add", "sub", "mul", "div", "rem"];
const INTEGERS: [&str; 12] =
    ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];

pub fn expand() -> TokenStream {
    let names = BINARY.iter().flat_map(|name| [(*name).to_owned(), format!("{name}_assign")]);
    let operators = names.chain(["neg".to_owned()]).map(|name| Operator::new(&name));
    let numbers = operators.map(|operator| [operator.declaration(), operator.floats(), operator.integers()]);
    numbers.flatten().chain([Operator::new("from").declaration()]).collect()
}

struct Operator {
    name: String,
    is_assigned: bool,
    is_binary: bool,
}

impl Operator {
    fn new(name: &str) -> Operator {
        let is_binary = !["neg", "from"].contains(&name);
        Operator { name: name.to_owned(), is_assigned: name.ends_with("_assign"), is_binary }
    }

    /// The trait named after the operator with this suffix.
    fn path(&self, suffix: &str, right: &TokenStream) -> TokenStream {
        let name = format_ident!("{}{suffix}", operator_trait(&self.name));
        if self.name == "neg" { quote!(#name) } else { quote!(#name<#right>) }
    }

    /// `adjoints` are those of the two operands and of the result.
    fn rule(&self, right: &TokenStream, output: TokenStream, adjoints: [TokenStream; 3]) -> Rule {
        let ([left, other, seed], access) = (adjoints, self.is_assigned.then(|| quote!(rt::Write)));
        let mut slots = vec![quote!(rt::Slot<'_, #left, #access>)];
        slots.extend(self.is_binary.then(|| quote!(rt::Slot<'_, #other>)));
        Rule {
            name: self.name.clone(),
            receiver: (self.name != "from")
                .then(|| if self.is_assigned { quote!(&mut self) } else { quote!(self) }),
            arguments: (self.name != "neg").then(|| quote!(rhs: #right)).into_iter().collect(),
            result: if self.is_assigned { quote!(()) } else { output },
            slots,
            seed: if self.is_assigned { quote!(rt::Inert) } else { seed },
            is_operator: true,
            ..Rule::default()
        }
    }

    fn declaration(&self) -> TokenStream {
        let (right, method, attributes) = (quote!(Rhs), format_ident!("{}", self.name), attributes());
        let (output, call, parameters, captured) = match self.name.as_str() {
            "from" => (quote!(Self), quote!(Self::from(rhs)), quote!(Rhs), quote!(Self, Rhs)),
            "neg" => (quote!(Self::Output), quote!(-self), quote!(), quote!(Self)),
            _ => (
                quote!(Self::Output),
                quote!(Self::#method(self, rhs)),
                quote!(Rhs = Self),
                quote!(Self, Rhs),
            ),
        };
        let rule = self.rule(&right, output, [quote!(Self::Left), quote!(Self::Right), quote!(Self::Seed)]);
        let methods = FORMS.map(|form| {
            let order = (form.level.0 + usize::from(form.is_sweep)).max(1);
            let forward = quote!(assert!(Self::IS_DISCRETE); let value = #call;);
            let (head, body) =
                (rule.head(form, Some(captured.clone())), rule.body(form, forward, quote!(), false));
            let bound = (order > 1).then(|| quote!(where Self::Order: rt::Reaches<#order>));
            quote!(#attributes #head #bound #body)
        });
        let (name, of_reverse) = (self.path("Tangent", &parameters), self.path("Rule", &right));
        let directions = rule.directions_head(SEVERAL_ROLE);
        quote! {
            pub trait #name: rt::#of_reverse + Sized {
                type Order;
                const IS_DISCRETE: bool = false;
                #(#methods)*

                #attributes
                #directions {
                    if Self::IS_DISCRETE { Some(#call) } else { None }
                }
            }
        }
    }

    /// Whether each operand is a reference, for every impl that std has.
    fn borrowings(&self) -> impl Iterator<Item = (bool, bool)> {
        let all = [(false, false), (false, true), (true, false), (true, true)];
        all.into_iter().filter(|&(left, right)| !(left && self.is_assigned) && (self.is_binary || !right))
    }

    fn floats(&self) -> TokenStream {
        let (method, attributes) = (format_ident!("{}", self.name), attributes());
        let primitive = self.name.trim_end_matches("_assign");
        let implement = |(is_left, is_right): (bool, bool),
                         float: TokenStream,
                         generic: Option<TokenStream>| {
            let [left, right] =
                [is_left, is_right].map(|is_ref| if is_ref { quote!(&#float) } else { float.clone() });
            let rule = self.rule(&right, float.clone(), [float.clone(), float.clone(), float.clone()]);
            let [x0, x1] = [is_left || self.is_assigned, is_right].map(|is_ref| is_ref.then(|| quote!(*)));
            let start = match (self.is_assigned, self.is_binary) {
                (true, _) => {
                    quote!(let (x0, x1) = (*self, #x1 rhs); let value = self.#method(x1); let y = *self;)
                }
                (_, true) => {
                    quote!(let (x0, x1) = (#x0 self, #x1 rhs); let y = x0.#method(x1); let value = y;)
                }
                _ => quote!(let x0 = #x0 self; let y = -x0; let value = y;),
            };
            let (floats, is_assigned) = (rule.slots.len(), self.is_assigned);
            let operation = Operation { float, start, primitives: &[primitive], floats, is_assigned };
            let methods = FORMS.map(|form| {
                let (head, body) = (rule.head(form, Some(quote!(#generic))), operation.body(&rule, form));
                quote!(#attributes #head #body)
            });
            let assigning = format_ident!("{}", operator_trait(&self.name));
            let bound = self.is_assigned.then(|| quote!(+ core::ops::#assigning));
            let (generics, path) =
                (generic.map(|name| quote!(#name: rt::Scalar #bound)), self.path("Tangent", &right));
            let (attributes, head, body) = (
                directions_attributes(),
                rule.directions_head(SEVERAL_ROLE),
                operation.directions_body(&rule),
            );
            quote!(impl<#generics> #path for #left { type Order = rt::Order<3>; #(#methods)* #attributes #head #body })
        };
        let each = |borrowing| match borrowing {
            (false, false) => implement(borrowing, quote!(T), Some(quote!(T))),
            _ => [quote!(f64), quote!(f32)]
                .map(|float| implement(borrowing, float, None))
                .into_iter()
                .collect(),
        };
        self.borrowings().map(each).collect()
    }

    fn integers(&self) -> TokenStream {
        let mut impls = TokenStream::new();
        for integer in INTEGERS.iter().filter(|name| self.is_binary || name.starts_with('i')) {
            let integer = format_ident!("{integer}");
            for (is_left, is_right) in self.borrowings() {
                let [left, right] = [is_left, is_right]
                    .map(|is_ref| if is_ref { quote!(&#integer) } else { quote!(#integer) });
                let path = self.path("Tangent", &right);
                impls.extend(quote!(impl #path for #left { type Order = rt::Order<3>; const IS_DISCRETE: bool = true; }));
            }
        }
        impls
    }
}
