//! Impls of std's traits. Those that can pass a derivative on get an impl of the runtime's trait of rules.

use super::function::Function;
use super::names::{self, rt};
use super::sweep::{self, Sweep};
use super::{bounds, inherited, methods, tangent, trial};
use crate::signature::Place;
use crate::syntax::options::Options;
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::last_segment;
use crate::types::Site;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, ItemImpl, parse_quote};

const WITH_RULES: &str = "Add AddAssign Div DivAssign From Mul MulAssign Neg Rem RemAssign Sub SubAssign";

const WITHOUT_RULES: &str = "AsMut AsRef Binary BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign Borrow \
    BorrowMut Copy Debug Default Deref DerefMut Display DoubleEndedIterator Drop Eq Error \
    ExactSizeIterator Extend FromIterator FromStr FusedIterator Hash IndexMut Into IntoIterator Iterator \
    LowerExp LowerHex Not Ord PartialEq PartialOrd Product Send Shl ShlAssign Shr ShrAssign Sum Sync \
    TryInto Unpin UpperExp UpperHex";

pub enum StdTrait {
    /// An operator or `From`, by its name.
    Ruled(String),
    Index,
    /// Its derivatives are inherent methods.
    Inherent,
    NeedsNothing,
}

impl StdTrait {
    pub fn of(path: &syn::Path) -> Option<StdTrait> {
        let (name, arguments) = last_segment(path);
        let is_in = |list: &str| is_among(&name, list);
        let is_mutable =
            |ty: &&syn::Type| matches!(ty, syn::Type::Reference(lent) if lent.mutability.is_some());
        if name == "Index" {
            Some(StdTrait::Index)
        } else if is_in("Clone TryFrom") {
            Some(StdTrait::Inherent)
        } else if is_in(WITH_RULES) && arguments.iter().any(is_mutable) {
            // A rule only reads its argument.
            Some(StdTrait::NeedsNothing)
        } else if is_in(WITH_RULES) {
            Some(StdTrait::Ruled(name))
        } else {
            is_in(WITHOUT_RULES).then_some(StdTrait::NeedsNothing)
        }
    }
}

pub fn expand(
    block: &mut ItemImpl,
    path: &syn::Path,
    std_trait: &StdTrait,
    options: &Options,
    site: &Site,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let enclosure = methods::enclosure(block, Place::Operator, site);
    let mut rules = TokenStream::new();
    for method in methods::methods(&mut block.items) {
        let Some(function) = methods::function(method, &enclosure, options, errors).1 else { continue };
        let mut generics = block.generics.clone();
        bounds::add(&mut generics, function.bounds.iter().map(|bound| bound.predicate.clone()));
        let (name, items) = match std_trait {
            StdTrait::Ruled(name) => (format_ident!("{name}Rule"), rule(&function, name, errors)),
            _ => {
                let index = last_segment(path).1;
                bounds::add(
                    &mut generics,
                    index
                        .iter()
                        .filter(|index| is_generic(index, &function))
                        .map(|index| parse_quote!(#index: ::core::clone::Clone)),
                );
                (format_ident!("Locate"), locate(&function, errors))
            }
        };
        let (rt, attributes, this) = (rt(), inherited(&block.attrs), &block.self_ty);
        let arguments = path.segments.last().map(|last| &last.arguments);
        let (generics, _, where_clause) = generics.split_for_impl();
        rules.extend(
            quote!(#attributes impl #generics #rt::#name #arguments for #this #where_clause { #items }),
        );
        if let Some((tried, items)) = trial::of_operator(&function, &last_segment(path).1, errors) {
            rules.extend(quote!(#attributes impl #generics #tried for #this #where_clause { #items }));
        }
        if let StdTrait::Ruled(name) = std_trait {
            let (name, mut items) =
                (format_ident!("{name}Tangent"), super::directions::expand(&function, errors));
            items.extend(tangent::expand(&function, errors).items);
            let order = function.order;
            let items = quote!(type Order = #rt::Order<#order>; #items);
            rules.extend(
                quote!(#attributes impl #generics #rt::#name #arguments for #this #where_clause { #items }),
            );
        }
    }
    rules
}

fn is_generic(ty: &syn::Type, function: &Function) -> bool {
    crate::syntax::written_types::as_ident(ty).is_some_and(|name| function.signature.types.is_parameter(name))
}

fn rule(function: &Function, operator: &str, errors: &mut Vec<Error>) -> TokenStream {
    let sides = [quote!(Left), quote!(Right)].into_iter().zip(&function.signature.parameters);
    let sides = sides.map(|(side, parameter)| {
        let lent = sweep::lent_type(function, parameter);
        quote!(type #side = #lent;)
    });
    let seed =
        (!operator.ends_with("Assign")).then(|| function.seed_type()).map(|ty| quote!(type Seed = #ty;));
    let (name, inline) = (names::sibling(&function.sig.ident, "sweep"), sweep::inline(function));
    let Sweep { receiver, declarations, output, body, .. } = Sweep::new(function, errors);
    let fingerprint = function.fingerprint.filter(|_| operator != "From").into_iter();
    quote! {
        #(const FINGERPRINT: u64 = #fingerprint;)*
        #(#sides)*
        #seed

        #inline
        fn #name(#receiver #(#declarations),*) -> #output #body
    }
}

fn locate(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let (lens, imports) = (sweep::lens_type(function), names::imports());
    let (names, body) = sweep::lens_body(function, errors);
    let this = function.sig.receiver().map(|receiver| receiver.self_token);
    let (index, ty) = (names.get(1), function.signature.parameters.get(1).map(|index| &index.written));
    let fingerprint = function.fingerprint.into_iter();
    quote! {
        #(const FINGERPRINT: u64 = #fingerprint;)*
        type Key = #lens;

        #[inline(always)]
        fn locate(&#this, #index: &#ty) -> Self::Key {
            #imports
            let #index: #ty = ::core::clone::Clone::clone(#index);
            #body
        }
    }
}
