//! Code that is generic over nalgebra's `RealField`. Its derivatives ask for `Scalar` too, and the two traits have methods of
//! the same names. So generated code calls those by other names, which the runtime's `real_fields.rs` has.

use crate::index::{Head, ModuleId};
use crate::syntax::tokens::{is_among, is_punct};
use crate::types::Site;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::format_ident;
use syn::visit::Visit;

const WITHOUT_ARGUMENTS: &str = "abs acos acosh asin asinh atan atanh cbrt ceil cos cosh exp exp2 exp_m1 floor fract is_finite \
    is_sign_negative is_sign_positive ln ln_1p log10 log2 recip round signum sin sin_cos sinh sqrt tan tanh trunc";
const WITH_ARGUMENTS: &str = "atan2 clamp copysign hypot log max min mul_add powf powi";

struct Search<'a> {
    site: &'a Site,
    is_found: bool,
}

impl Visit<'_> for Search<'_> {
    fn visit_generics(&mut self, generics: &syn::Generics) {
        for parameter in generics.type_params() {
            let context = self.site.context_with([&Default::default(), generics]);
            let bounds =
                self.site.index().bounds_of(&context, &Head::Parameter(parameter.ident.to_string()).into());
            self.is_found |= bounds.iter().any(|it| it.foreign_name() == Some("RealField"));
        }
    }

    fn visit_block(&mut self, _: &syn::Block) {}
}

pub fn disambiguated(generated: TokenStream, item: &syn::Item, site: &Site) -> TokenStream {
    let mut search = Search { site, is_found: false };
    if cfg!(feature = "libraries") {
        search.visit_item(item);
    }
    if search.is_found { renamed(generated, site) } else { generated }
}

fn renamed(tokens: TokenStream, site: &Site) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for at in 0..tokens.len() {
        let follows_dot =
            is_punct(tokens.get(at.wrapping_sub(1)), '.') && !is_punct(tokens.get(at.wrapping_sub(2)), '.');
        tokens[at] = match (&tokens[at], tokens.get(at + 1)) {
            (TokenTree::Group(group), _) => {
                let mut copy = Group::new(group.delimiter(), renamed(group.stream(), site));
                copy.set_span(group.span());
                copy.into()
            }
            (TokenTree::Ident(name), Some(TokenTree::Group(arguments)))
                if follows_dot
                    && arguments.delimiter() == Delimiter::Parenthesis
                    && is_among(
                        &name.to_string(),
                        if arguments.stream().is_empty() { WITHOUT_ARGUMENTS } else { WITH_ARGUMENTS },
                    )
                    && site
                        .index()
                        .namesakes(&name.to_string())
                        .all(|it| site.index()[it].module == ModuleId::STD) =>
            {
                format_ident!("{name}_", span = name.span()).into()
            }
            _ => continue,
        };
    }
    tokens.into_iter().collect()
}
