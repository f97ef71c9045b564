//! Writes out a generic helper for the types and constants of one call.

use super::portable::IMPORTED;
use super::traits;
use crate::index::{Context, Head, Owner, Type};
use crate::signature::Types;
use crate::syntax::tokens::{is_among, is_punct, respanned};
use crate::syntax::written_types::{any_ident, as_ident};
use crate::types::{Called, Instance, Site};
use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

/// The traits of std and of num-traits whose methods mean the same for `f64` and for a parameter, or are replaced below.
const BOUNDS: &str = "Add AddAssign Clone Copy Debug Default Display Div DivAssign Float FloatConst FromPrimitive Mul MulAssign \
    Neg Num NumAssign NumAssignOps NumCast NumOps One PartialEq PartialOrd Product Rem RemAssign Scalar Send Sized Sub \
    SubAssign Sum Sync ToPrimitive Zero";
/// The methods that a float has only through one of those, which the caller may not have imported.
const OF_BOUNDS: &str = "abs_sub integer_decode is_one is_zero set_one set_zero to_f32 to_f64 to_i8 to_i16 to_i32 to_i64 to_i128 \
    to_isize to_u8 to_u16 to_u32 to_u64 to_u128 to_usize";
/// The functions of `Float` that give a constant, each with std's name for it.
const CONSTANTS: [(&str, &str); 7] = [
    ("epsilon", "EPSILON"),
    ("infinity", "INFINITY"),
    ("max_value", "MAX"),
    ("min_positive_value", "MIN_POSITIVE"),
    ("min_value", "MIN"),
    ("nan", "NAN"),
    ("neg_infinity", "NEG_INFINITY"),
];
/// Those of `FloatConst`, which have std's names.
const MATHEMATICAL: &str = "E FRAC_1_PI FRAC_1_SQRT_2 FRAC_2_PI FRAC_2_SQRT_PI FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 \
    FRAC_PI_8 LN_10 LN_2 LOG10_E LOG2_E PI SQRT_2 TAU";

/// A type as the helper's module spells it, fit for an expression too. Its lifetimes are left out.
pub fn spelled(site: &Site, ty: &Type, span: Span) -> Option<syn::Type> {
    let text = site.spelled(ty)?.replace("'_, ", "").replace("<'_>", "").replacen('<', "::<", 1);
    let is_own_path = |word: &str| word.starts_with("crate::") || !word.contains("::");
    let is_named_here = text
        .replace("::<", " ")
        .split(|it: char| !it.is_alphanumeric() && !"_:#".contains(it))
        .all(is_own_path);
    syn::parse2(respanned(text.parse().ok()?, span)).ok().filter(|_| is_named_here)
}

/// `None` if the text might mean something else for these arguments.
pub fn instantiated(
    mut item: syn::ItemFn,
    called: Called,
    instance: &Instance,
    caller: &Types,
) -> Option<syn::ItemFn> {
    if instance.0.is_empty() {
        return Some(item);
    }
    let (site, span) = (called.site(), item.sig.ident.span());
    let (index, own) = (site.index(), site.index().context(called.id));
    let header = index.impl_of(called.id).and_then(|it| syn::parse_str::<syn::ItemImpl>(&it.header).ok());
    let constants =
        || header.iter().flat_map(|it| it.generics.const_params()).chain(item.sig.generics.const_params());
    let theirs = Context { generics: caller.generics().to_vec(), ..Context::default() };
    let mut values = BTreeMap::new();
    for (name, value) in &instance.0 {
        let constant = constants().find(|it| it.ident == name);
        let tokens = match (constant, value.number(), &value.head) {
            (Some(constant), Some(number), _) => {
                respanned(format!("{number}_{}", as_ident(&constant.ty)?).parse().ok()?, span)
            }
            (None, _, Head::Named(_)) if !traits::is_as_its_bounds_say(called, value) => return None,
            (None, _, Head::Primitive(_) | Head::Parameter(_))
                if !has_known_bounds(&site, &own, &Head::Parameter(name.clone()).into())
                    || !has_known_bounds(&site, &theirs, value) =>
            {
                return None;
            }
            _ => spelled(&site, value, span)?.into_token_stream(),
        };
        values.insert(name.clone(), tokens);
    }
    let needs_bound =
        |name: &Ident| [OF_BOUNDS, IMPORTED].iter().any(|list| is_among(&name.to_string(), list));
    let is_concrete = instance.0.values().any(Type::is_float);
    // Without std, a float has its methods only from `Float`.
    if is_concrete && (any_ident(&item.block, &needs_bound) || index.mentions.words.contains("no_std")) {
        return None;
    }
    remove_generics(&mut item.sig.generics, instance);
    let casts_numbers = called.findings().is_pure && index.impls_for("ToPrimitive", Type::ANY).is_empty();
    let structs = instance
        .0
        .iter()
        .filter(|it| matches!(it.1.head, Head::Named(_)))
        .map(|it| values[it.0].to_string())
        .collect();
    syn::parse2(Substitution { values, structs, casts_numbers }.tokens(item.to_token_stream())?).ok()
}

fn is_float(name: &str) -> bool {
    ["f32", "f64"].contains(&name)
}

fn has_known_bounds(site: &Site, context: &Context, ty: &Type) -> bool {
    let index = site.index();
    index.bounds_of(context, ty).iter().all(|bound| match bound.head {
        Head::Trait(id) => index.functions.iter().all(|it| it.owner != Owner::Trait(id)),
        _ => {
            let is_home = |home: &str| {
                is_among(home, "num num_traits std tangent") || Some(home) == bound.foreign_name()
            };
            bound.foreign_name().is_some_and(|it| is_among(it, BOUNDS))
                && bound.foreign_crate().is_some_and(is_home)
        }
    })
}

fn remove_generics(generics: &mut syn::Generics, instance: &Instance) {
    let has_value = |name: &Ident| instance.0.contains_key(&name.to_string());
    let is_kept = |parameter: &syn::GenericParam| match parameter {
        syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => !has_value(ident),
        syn::GenericParam::Lifetime(_) => true,
    };
    generics.params = std::mem::take(&mut generics.params).into_iter().filter(is_kept).collect();
    if let Some(clause) = &mut generics.where_clause {
        let is_about_one = |it: &syn::WherePredicate| matches!(it, syn::WherePredicate::Type(it) if as_ident(&it.bounded_ty).is_some_and(has_value));
        clause.predicates =
            std::mem::take(&mut clause.predicates).into_iter().filter(|it| !is_about_one(it)).collect();
    }
}

struct Substitution {
    values: BTreeMap<String, TokenStream>,
    /// The texts of those that are structs.
    structs: Vec<String>,
    /// Whatever the helper hands to `T::from` is a primitive number, which `as` converts alike.
    casts_numbers: bool,
}

impl Substitution {
    fn tokens(&self, tokens: TokenStream) -> Option<TokenStream> {
        let (tokens, mut at, mut done) = (Vec::from_iter(tokens), 0, TokenStream::new());
        while let Some((token, rest)) = tokens[at..].split_first() {
            let (made, used) = match token {
                TokenTree::Group(group) => {
                    let mut copy = Group::new(group.delimiter(), self.tokens(group.stream())?);
                    copy.set_span(group.span());
                    (copy.into_token_stream(), 0)
                }
                // A format string may name a constant.
                TokenTree::Literal(text)
                    if self.values.keys().any(|name| text.to_string().contains(&format!("{{{name}"))) =>
                {
                    return None;
                }
                TokenTree::Ident(name) if let Some(value) = self.values.get(&name.to_string()) => {
                    self.generic(value, &tokens[..at], rest)?
                }
                other => (other.to_token_stream(), 0),
            };
            done.extend(made);
            at += 1 + used;
        }
        Some(done)
    }

    /// What stands for one generic, and for how many of the tokens after it.
    fn generic(
        &self,
        value: &TokenStream,
        before: &[TokenTree],
        after: &[TokenTree],
    ) -> Option<(TokenStream, usize)> {
        let is_joined = |token: &TokenTree, symbol| matches!(token, TokenTree::Punct(it) if it.as_char() == symbol && it.spacing() == Spacing::Joint);
        let is_other_name = match before {
            [.., first, last] if is_punct(Some(last), '.') => !is_joined(first, '.'),
            [.., first, last] => is_joined(first, ':') && is_punct(Some(last), ':'),
            _ => false,
        };
        match after {
            _ if is_other_name => None,
            [colon, _, TokenTree::Ident(name), rest @ ..]
                if is_joined(colon, ':') && is_float(&value.to_string()) =>
            {
                let (made, used) = self.of_float(value, &name.to_string(), rest)?;
                Some((respanned(made, name.span()), 3 + used))
            }
            // Only a trait can name an associated type.
            [colon, _, TokenTree::Ident(name), ..]
                if is_joined(colon, ':')
                    && self.structs.contains(&value.to_string())
                    && name.to_string().starts_with(char::is_uppercase) =>
            {
                None
            }
            [colon, ..] if is_punct(Some(colon), ':') && !is_joined(colon, ':') => None,
            _ => Some((value.clone(), 0)),
        }
    }

    /// The same for `float::name`.
    fn of_float(&self, float: &TokenStream, name: &str, after: &[TokenTree]) -> Option<(TokenStream, usize)> {
        let ident = |name: &str| Ident::new(name, Span::call_site());
        if crate::primitives::lookup(name).is_some() {
            let name = ident(name);
            return Some((quote!(#float::#name), 0));
        }
        let arguments = match after.first()? {
            TokenTree::Group(it) if it.delimiter() == Delimiter::Parenthesis => it.stream(),
            _ => return None,
        };
        let made = match name {
            "zero" | "default" => format!("0.0_{float}").parse().ok()?,
            "one" => format!("1.0_{float}").parse().ok()?,
            _ if let Some(constant) = CONSTANTS.iter().find(|it| it.0 == name).map(|it| ident(it.1)) => {
                quote!(#float::#constant)
            }
            _ if is_among(name, MATHEMATICAL) => {
                let constant = ident(name);
                quote!(::core::#float::consts::#constant)
            }
            _ => return Some((self.conversion(float, name, arguments, &after[1..])?, 4)),
        };
        Some((made, 1))
    }

    /// `T::from(number).unwrap()` or the like, which cannot fail, as a cast.
    fn conversion(
        &self,
        float: &TokenStream,
        name: &str,
        number: TokenStream,
        after: &[TokenTree],
    ) -> Option<TokenStream> {
        let is_unwrapped = match after {
            [dot, TokenTree::Ident(method), TokenTree::Group(message), ..] if is_punct(Some(dot), '.') => {
                method == "unwrap"
                    || method == "expect" && syn::parse2::<syn::LitStr>(message.stream()).is_ok()
            }
            _ => false,
        };
        let number: syn::Expr = syn::parse2(self.tokens(number)?).ok().filter(|_| is_unwrapped)?;
        let mut literal = &number;
        while let syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. })
        | syn::Expr::Paren(syn::ExprParen { expr, .. }) = literal
        {
            literal = expr;
        }
        // A cast would tell rustc the type of a literal, and so round it otherwise.
        let source = match (name.strip_prefix("from_"), literal) {
            (Some(source), _) => Type::primitive(source).map(|_| source)?.parse().ok(),
            _ if name != "from" => return None,
            (_, syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(it), .. })) if it.suffix().is_empty() => {
                Some(quote!(f64))
            }
            (_, syn::Expr::Lit(_) | syn::Expr::Cast(_)) => None,
            _ => self.casts_numbers.then_some(None)?,
        };
        let source = source.iter();
        Some(quote!(((#number) #(as #source)* as #float)))
    }
}
