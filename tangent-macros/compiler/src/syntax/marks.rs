//! Notes that name resolution leaves in a function's identifiers, for lowering to read.
//!
//! A mark changes the spelling. So the crate's own `len` or `drop` cannot be taken for std's by any later test of a name,
//! however deep in opaque code it stands. Emission erases the marks.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use syn::ext::IdentExt;

const MARKER: &str = "__tgm";
/// Ends a mark. What is appended after it, such as `_sweep`, stays when the mark is erased.
const END: &str = "__end";
const GETTER_END: &str = "__end_mut";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mark {
    /// It calls the function with this number in the index.
    Callee(usize),
    /// The same, with the generic arguments that have this key.
    Instance(usize, u64),
    /// The same as `Callee`, unless the receiver has a type that the index could not tell.
    LikelyCallee(usize),
    /// It calls an entry point, such as `grad`, of the function with this number.
    EntryPoint(usize),
    /// A field that carries no derivative.
    ConstantField,
    /// A field that the caller of an inlined helper cannot see. It stays marked in the IR; see `syntax/accessors.rs`.
    PrivateField { is_constant: bool },
    /// A macro of the crate's.
    Macro,
    /// A variant under another name. The marked name starts with the variant's own.
    Variant,
}

fn spelled(prefix: &str, mark: Mark, name: &str, suffix: &str) -> String {
    let tag = match mark {
        Mark::Callee(number) => format!("c{number}"),
        Mark::Instance(number, key) => format!("i{number}k{key}"),
        Mark::LikelyCallee(number) => format!("l{number}"),
        Mark::EntryPoint(number) => format!("e{number}"),
        Mark::ConstantField => "f".to_owned(),
        Mark::PrivateField { is_constant } => if is_constant { "q" } else { "p" }.to_owned(),
        Mark::Macro => "x".to_owned(),
        Mark::Variant => "v".to_owned(),
    };
    format!("{prefix}{MARKER}{tag}_{name}{suffix}")
}

/// The name of a function that returns a `&mut` ends in `_mut`, as those of std do.
pub fn marked(name: &Ident, mark: Mark, lends_mutably: bool) -> Ident {
    let suffix = if lends_mutably { GETTER_END } else { END };
    Ident::new(&spelled("", mark, &name.unraw().to_string(), suffix), name.span())
}

pub fn marked_field(member: &syn::Member, mark: Mark) -> syn::Member {
    syn::Member::Named(match member {
        syn::Member::Named(name) => marked(name, mark, false),
        syn::Member::Unnamed(at) => Ident::new(&spelled("", mark, &at.index.to_string(), END), at.span),
    })
}

pub fn renamed_variant(written: &Ident, meant: &str) -> Ident {
    Ident::new(&spelled(meant, Mark::Variant, &written.unraw().to_string(), END), written.span())
}

/// The mark, and the name as it was written.
fn decoded(text: &str) -> Option<(Mark, String)> {
    let (tag, rest) = text.split_once(MARKER)?.1.split_once('_')?;
    let mark = match tag.split_at_checked(1)? {
        ("c", number) => Mark::Callee(number.parse().ok()?),
        ("i", both) => {
            let (number, key) = both.split_once('k')?;
            Mark::Instance(number.parse().ok()?, key.parse().ok()?)
        }
        ("l", number) => Mark::LikelyCallee(number.parse().ok()?),
        ("e", number) => Mark::EntryPoint(number.parse().ok()?),
        ("f", "") => Mark::ConstantField,
        (kind @ ("p" | "q"), "") => Mark::PrivateField { is_constant: kind == "q" },
        ("x", "") => Mark::Macro,
        ("v", "") => Mark::Variant,
        _ => return None,
    };
    let (name, appended) = rest.rsplit_once(GETTER_END).or(rest.rsplit_once(END))?;
    Some((mark, [name, appended].concat()))
}

/// The name of one of the functions that `types/closures/` writes, if the path is of one.
pub fn closure_marker(path: &syn::Path) -> Option<&Ident> {
    let is_ours = path.segments.len() == 4
        && path.segments[1].ident == "__private"
        && path.segments[2].ident == "closures";
    is_ours.then(|| &path.segments[3].ident)
}

pub fn mark_of(name: &str) -> Option<Mark> {
    decoded(name).map(|(mark, _)| mark)
}

/// The name as the user wrote it.
pub fn written(name: &str) -> String {
    decoded(name).map_or(name.to_owned(), |(_, written)| written)
}

/// The name of the variant that a name in a path means.
pub fn variant_name(name: &str) -> &str {
    name.split_once(MARKER).filter(|_| mark_of(name) == Some(Mark::Variant)).map_or(name, |(meant, _)| meant)
}

pub fn unmarked(name: &Ident) -> Ident {
    decoded(&name.to_string())
        .map_or_else(|| name.clone(), |(_, written)| super::identifier(&written, name.span()))
}

fn mark_of_field(member: &syn::Member) -> Option<Mark> {
    if let syn::Member::Named(name) = member { mark_of(&name.to_string()) } else { None }
}

pub fn is_constant_field(member: &syn::Member) -> bool {
    matches!(mark_of_field(member), Some(Mark::ConstantField | Mark::PrivateField { is_constant: true }))
}

pub fn is_private_field(member: &syn::Member) -> bool {
    matches!(mark_of_field(member), Some(Mark::PrivateField { .. }))
}

pub fn unmarked_field(member: &syn::Member) -> syn::Member {
    let syn::Member::Named(name) = member else { return member.clone() };
    match decoded(&name.to_string()).map(|(_, written)| written.parse()) {
        Some(Ok(index)) => syn::Member::Unnamed(syn::Index { index, span: name.span() }),
        _ => syn::Member::Named(unmarked(name)),
    }
}

/// Its name without `r#`, or its number.
pub fn field_name(member: &syn::Member) -> String {
    match unmarked_field(member) {
        syn::Member::Named(name) => name.unraw().to_string(),
        syn::Member::Unnamed(at) => at.index.to_string(),
    }
}

/// A private field where it does not matter whether it is constant, as in a place or a literal.
pub fn private_field(member: &syn::Member) -> syn::Member {
    marked_field(member, Mark::PrivateField { is_constant: false })
}

/// The field as the steps of places name it.
pub fn field_in_place(member: &syn::Member) -> syn::Member {
    match is_private_field(member) {
        true => private_field(&unmarked_field(member)),
        false => unmarked_field(member),
    }
}

/// The token that a name stands for, without its mark.
pub fn erased_name(name: Ident) -> TokenTree {
    let text = name.to_string();
    match decoded(&text).map(|(_, written)| (written.parse(), written)) {
        Some((Ok(index), _)) => {
            let mut literal = Literal::u32_unsuffixed(index);
            literal.set_span(name.span());
            literal.into()
        }
        Some((Err(_), written)) => super::identifier(&written, name.span()).into(),
        None => name.into(),
    }
}

pub fn erased(tokens: TokenStream) -> TokenStream {
    super::tokens::map_leaves(tokens, &mut |token| {
        if let TokenTree::Ident(name) = token { erased_name(name) } else { token }
    })
}

#[test]
fn erasing_gives_back_what_was_written() {
    let name = |text| syn::parse_str::<Ident>(text).unwrap();
    let (getter, keyword) =
        (marked(&name("at_"), Mark::Callee(7), true), marked(&name("r#fn"), Mark::LikelyCallee(0), false));
    let (field, variant) =
        (marked_field(&1.into(), Mark::ConstantField), renamed_variant(&name("Left"), "Right"));
    assert_eq!(mark_of(&getter.to_string()), Some(Mark::Callee(7)));
    assert_eq!(variant_name(&variant.to_string()), "Right");
    assert_eq!(unmarked(&quote::format_ident!("{getter}_lens")), "at__lens");
    let code = quote::quote!(#variant(a.#field.#getter(#keyword)));
    assert_eq!(erased(code).to_string(), quote::quote!(Left(a.1.at_(r#fn))).to_string());
}
