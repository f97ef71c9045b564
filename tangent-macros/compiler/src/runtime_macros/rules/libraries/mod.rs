//! `#[rules]`: turns a table of functions that `#[grad]` cannot see into their derivatives. `docs/rules.md` has the syntax.
//!
//! The generated code says `__rt` for the runtime and `__Float` for the table's float, until `Table::spelled`.

mod argument;
mod bodies;
mod entry;
mod formula;
mod signatures;

use super::{FIRST, FORMS, Form, attributes, inlined};
use crate::syntax::tokens::fingerprint;
use crate::syntax::written_types::{as_ident, bare, bounds_of, last_segment};
use entry::{Entry, Kind};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{
    Error, FnArg, GenericParam, Generics, ImplItem, ImplItemFn, ItemImpl, Result, Token, Type, parse_quote,
};

const OPERATORS: &str = "Add AddAssign Div DivAssign From Mul MulAssign Neg Rem RemAssign Sub SubAssign";

struct Table {
    block: ItemImpl,
    float: Ident,
    /// No type borrows, so a pullback of first order need not be boxed. An opaque one would capture a view's lifetime.
    is_inline: bool,
}

/// The options are the name of the trait to declare, `f32` and `inline`.
pub fn expand(options: TokenStream, block: TokenStream) -> Result<TokenStream> {
    let options = Punctuated::<Ident, Token![,]>::parse_terminated.parse2(options)?;
    let block: ItemImpl =
        syn::parse2(block).map_err(|error| Error::new(error.span(), "`#[rules]` goes on an `impl` block"))?;
    let is_scalar = |name: &Ident| {
        bounds_of(name, &block.generics).into_iter().any(|bound| last_segment(bound).0 == "Scalar")
    };
    let parameter = block.generics.type_params().map(|it| &it.ident).find(|name| is_scalar(name));
    let named = options.iter().find(|it| *it == "f32" || *it == "f64");
    let float = parameter.or(named).cloned().unwrap_or_else(|| format_ident!("f64"));
    let is_inline = options.iter().any(|it| it == "inline");
    let name = options.iter().find(|it| !["f32", "f64", "inline"].iter().any(|option| *it == option));
    let table = Table { block, float, is_inline };
    let rules = match &table.block.trait_ {
        Some((_, path, _)) => table.functions()?.into_iter().map(|it| table.operators(path, it)).collect(),
        None => table.methods(name),
    };
    Ok(table.spelled(rules?))
}

fn arguments(generics: &Generics) -> Vec<TokenStream> {
    let argument = |param: &GenericParam| match param {
        GenericParam::Type(syn::TypeParam { ident, .. })
        | GenericParam::Const(syn::ConstParam { ident, .. }) => Some(quote!(#ident)),
        GenericParam::Lifetime(_) => None,
    };
    generics.params.iter().filter_map(argument).collect()
}

fn definition(entry: &Entry, form: Form, captured: Option<&TokenStream>) -> TokenStream {
    // The values of a small type stay in registers only if its rule is inlined.
    let attributes = match entry.is_direct(form) {
        true => inlined(quote!(cfg_attr(not(debug_assertions), inline(always)))),
        false => attributes(),
    };
    let (head, body) = (entry.head(form, captured), entry.body(form, captured.is_none()));
    quote!(#attributes #head #body)
}

impl Table {
    fn functions(&self) -> Result<Vec<&ImplItemFn>> {
        let functions = self.block.items.iter().map(|item| match item {
            ImplItem::Fn(function) => Ok(function),
            other => Err(Error::new_spanned(other, "a table of rules has only functions")),
        });
        functions.collect()
    }

    /// Without a type parameter that could stand for a view, an opaque pullback captures no lifetime.
    fn is_opaque(&self, entry: &Entry) -> bool {
        let mut parameters = self.block.generics.type_params().chain(entry.sig.generics.type_params());
        let has_lifetimes = self.block.generics.lifetimes().next().is_some();
        self.is_inline
            || !has_lifetimes && !entry.has_closure() && parameters.all(|it| it.ident == self.float)
    }

    fn spelled(&self, tokens: TokenStream) -> TokenStream {
        let tangent = crate::syntax::crate_name::ident(Span::call_site());
        fn spell(tokens: TokenStream, rt: &TokenStream, float: &Ident) -> TokenStream {
            let token = |token| match token {
                TokenTree::Ident(name) if name == "__rt" => rt.clone(),
                TokenTree::Ident(name) if name == "__Float" => float.to_token_stream(),
                TokenTree::Group(group) => {
                    let mut copy = Group::new(group.delimiter(), spell(group.stream(), rt, float));
                    copy.set_span(group.span());
                    copy.into_token_stream()
                }
                other => other.into(),
            };
            tokens.into_iter().map(token).collect()
        }
        spell(tokens, &quote!(::#tangent::__private), &self.float)
    }

    /// A trait without a name is exported as `_`, so that any number of them can share a module.
    fn methods(&self, name: Option<&Ident>) -> Result<TokenStream> {
        let ItemImpl { attrs, generics, self_ty: this, .. } = &self.block;
        let (parameters, names, bounds) = generics.split_for_impl();
        let (mut declared, mut defined, mut formulas) = (Vec::new(), Vec::new(), Vec::new());
        for function in self.functions()? {
            let entry = Entry::new(function, this, &self.float, Kind::Method)?;
            let captured = [arguments(generics), arguments(&function.sig.generics)].concat();
            let (own, of_trait) = (quote!(#(#captured),*), quote!(Self, #(#captured),*));
            for form in [FIRST].into_iter().chain(FORMS) {
                let is_opaque = form.level.0 == 0 && self.is_opaque(&entry);
                declared.push(entry.head(form, is_opaque.then_some(&of_trait)));
                defined.push(definition(&entry, form, is_opaque.then_some(&own)));
            }
            formulas.push(entry.formula);
        }
        let unnamed = format_ident!("Rules");
        let (conditions, title) =
            (attrs.iter().filter(|it| it.path().is_ident("cfg")), name.unwrap_or(&unnamed));
        let items = quote! {
            #(#attrs)*
            #[allow(missing_docs, private_bounds, private_interfaces, clippy::all)]
            pub trait #title #parameters #bounds { #(#[doc(hidden)] #declared;)* }

            #(#conditions)*
            const _: () = {
                #(#formulas)*
                impl #parameters #title #names for #this #bounds { #(#defined)* }
            };
        };
        let module = format_ident!("rules_{:x}", fingerprint(self.block.to_token_stream()));
        Ok(match name {
            Some(_) => items,
            None => quote! {
                mod #module {
                    use super::*;
                    #items
                }
                pub use #module::Rules as _;
            },
        })
    }

    /// An operator gets a rule for each way to borrow its operands. Those that the library lacks never apply.
    fn operators(&self, path: &syn::Path, function: &ImplItemFn) -> Result<TokenStream> {
        let (block, operator) = (&self.block, format_ident!("{}", last_segment(path).0));
        if !crate::syntax::tokens::is_among(&operator.to_string(), OPERATORS) {
            let problem =
                "this is no operator; write the rules of a trait's methods in an `impl` of the type alone";
            return Err(Error::new_spanned(path, problem));
        }
        let right = function.sig.inputs.iter().find_map(|input| match input {
            FnArg::Typed(typed) => Some(entry::without_self(&typed.ty, &block.self_ty)),
            FnArg::Receiver(_) => None,
        });
        let is_conversion = operator == "From";
        let gives_result = !is_conversion && !operator.to_string().ends_with("Assign");
        let lefts = match gives_result {
            true => self.borrowed(&block.self_ty, "'left"),
            false => vec![(*block.self_ty).clone()],
        };
        let rights: Vec<Option<Type>> = match right {
            Some(right) if !is_conversion => self.borrowed(&right, "'right").into_iter().map(Some).collect(),
            right => vec![right],
        };

        let (mut rules, mut formula) = (TokenStream::new(), None);
        for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
            let (mut generics, mut function) = (block.generics.clone(), function.clone());
            for ty in [Some(left), right.as_ref()].into_iter().flatten().filter(|_| !is_conversion) {
                if let Type::Reference(syn::TypeReference { lifetime: Some(lifetime), .. }) = ty {
                    generics.params.insert(0, parse_quote!(#lifetime));
                }
            }
            if let (Some(FnArg::Typed(typed)), Some(right)) = (function.sig.inputs.last_mut(), right) {
                *typed.ty = right.clone();
            }
            let (right, module): (Vec<&Type>, _) =
                (right.iter().collect(), if is_conversion { quote!(convert) } else { quote!(ops) });
            let mut bound = quote!(::core::#module::#operator<#(#right),*>);
            if is_conversion {
                function.sig.output = parse_quote!(-> Self);
            } else if gives_result {
                generics.params.push(parse_quote!(__Output: __rt::libraries::Operand<__Float>));
                function.sig.output = parse_quote!(-> __Output);
                bound = quote!(::core::ops::#operator<#(#right,)* Output = __Output>);
            }
            generics.make_where_clause().predicates.push(parse_quote!(#left: #bound));

            let kind = Kind::Operator(quote!(::core::#module::#operator));
            let entry = Entry::new(&function, left, &self.float, kind)?;
            let (captured, (parameters, _, bounds)) = (arguments(&generics), generics.split_for_impl());
            let first = definition(&entry, FIRST, self.is_opaque(&entry).then_some(&quote!(#(#captured),*)));
            let (types, higher) =
                (entry.associated_types(), FORMS.map(|form| definition(&entry, form, None)));
            let [reverse, forward] = ["Rule", "Tangent"].map(|role| format_ident!("{operator}{role}"));
            rules.extend(quote! {
                #[diagnostic::do_not_recommend]
                impl #parameters __rt::#reverse<#(#right),*> for #left #bounds { #types #first }

                #[diagnostic::do_not_recommend]
                impl #parameters __rt::#forward<#(#right),*> for #left #bounds {
                    type Order = __rt::Order<3>;
                    #(#higher)*
                }
            });
            formula = entry.formula;
        }
        let attributes = block.attrs.iter().filter(|it| it.path().is_ident("cfg"));
        Ok(quote!(#(#attributes)* const _: () = { #formula #rules };))
    }

    fn borrowed(&self, ty: &Type, lifetime: &str) -> Vec<Type> {
        let lifetime = syn::Lifetime::new(lifetime, Span::call_site());
        match bare(ty) {
            // A parameter stands for references too.
            ty if self
                .block
                .generics
                .type_params()
                .any(|it| it.ident != self.float && as_ident(ty) == Some(&it.ident)) =>
            {
                vec![ty.clone()]
            }
            ty @ Type::Path(_) if argument::is_float(ty, &self.float) && !self.is_inline => vec![ty.clone()],
            Type::Reference(syn::TypeReference { elem, .. }) => vec![parse_quote!(&#lifetime #elem)],
            ty => vec![ty.clone(), parse_quote!(&#lifetime #ty)],
        }
    }
}
