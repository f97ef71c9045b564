//! Gathers what a tuned function may take from its neighbours.

use super::options::Options;
use crate::index::neighbours::{self, Neighbours};
use crate::ir::Ty;
use crate::lower::{Context, Helper};
use crate::pipeline::Effort;
use crate::signature::{Mode, Scope, Signature};
use crate::syntax::desugar;
use crate::syntax::written_types::{any_ident, mentions};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::cell::RefCell;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{Block, Ident};

/// A longer helper has enough work of its own to pay for a call.
const MAX_NAMES: usize = 200;
const MAX_HELPERS: usize = 32;
/// No function has this many locals, so each helper's can be numbered from a multiple of it.
const LOCALS: usize = 1 << 24;
/// What a method's body calls its receiver, once it stands in another function.
const THIS: &str = "this";
/// The methods of std's traits that take `self`, and so may come before an inherent method that borrows it.
const OF_STD: &str = "add sub mul div rem neg not min max clamp into try_into into_iter";
/// The macros that mean the same wherever they are written.
const MACROS: [&str; 8] =
    ["assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "panic", "unreachable", "vec"];

/// `written` is the function before any change, if it is to be tuned.
pub fn effort(
    written: Option<&(syn::Signature, Block)>,
    signature: &Signature,
    scope: &Scope,
    options: &Options,
) -> Effort {
    match written {
        _ if !options.optimize || options.check_finite => Effort::None,
        Some((sig, body)) => Effort::Tuned(context(sig, body, signature, scope, options.order)),
        None => Effort::Usual,
    }
}

fn context(
    sig: &syn::Signature,
    body: &Block,
    signature: &Signature,
    scope: &Scope,
    order: usize,
) -> Context {
    // An item inside the function could hide one that a helper means.
    let neighbours =
        if is_movable(body, |_| true) { Neighbours::of(sig, body) } else { Neighbours::default() };
    let fields = signature.parameters.iter().map(|parameter| match parameter.mode {
        Mode::Constant => neighbours.fields(&parameter.written, &signature.types),
        _ => Vec::new(),
    });
    let mut context =
        Context { fields: fields.collect(), records: neighbours.records(), ..Context::default() };
    let generics: Vec<Ident> =
        [&scope.generics, &sig.generics].into_iter().flat_map(super::bounds::arguments).cloned().collect();
    let (mut pending, mut tried) = (named_helpers(body, &neighbours), BTreeSet::new());
    // An operator is not named where it is used, but its operands' type is named somewhere.
    let is_named =
        |name: &&String| mentions(sig, name) || mentions(body, name) || mentions(&scope.this, name);
    pending.extend(
        context.records.keys().filter(is_named).flat_map(|name| neighbours.operators_on(name)).cloned(),
    );
    while let Some(key) = pending.pop_first().filter(|_| tried.len() < MAX_HELPERS) {
        let found = tried.insert(key.clone()).then(|| neighbours.helper(&key, sig.ident.span())).flatten();
        let found = found.filter(|found| !generics.iter().any(|name| mentions(&found.item, name)));
        if let Some(helper) = found.and_then(|found| prepared(&key, found, &context, order)) {
            pending.extend(named_helpers(&helper.item.block, &neighbours));
            let named = context.records.keys().filter(|name| mentions(&helper.item.sig, name));
            pending.extend(named.flat_map(|name| neighbours.operators_on(name)).cloned());
            context.helpers.insert(key, helper);
        }
    }
    context
}

fn named_helpers(body: &Block, neighbours: &Neighbours) -> BTreeSet<String> {
    let found = RefCell::new(BTreeSet::new());
    any_ident(body, &|name| {
        found.borrow_mut().extend(neighbours.named(&name.to_string()).cloned());
        false
    });
    found.into_inner()
}

/// `None` if the helper's own derivatives could differ from those of its body in the caller.
fn prepared(key: &str, found: neighbours::Helper, context: &Context, order: usize) -> Option<Helper> {
    let (neighbours::Helper { mut item, outer, operator }, mut errors) = (found, Vec::new());
    let (fingerprint, name) = (neighbours::fingerprint(&item.sig, &item.block), item.sig.ident.clone());
    let marks = outer.into_iter().chain([item.attrs.clone()]);
    let mut options =
        marks.fold(Options::default(), |outer, mut marks| outer.inside(&mut marks, &mut errors));
    let (is_method, mut confirmation) =
        (item.sig.receiver().is_some(), quote!(#name::FINGERPRINT == #fingerprint));
    if let Some((operands, fingerprint)) = &operator {
        let operands: Vec<Ident> =
            operands.iter().map(|it| syn::parse_str(it).ok()).collect::<Option<_>>()?;
        let ((left, right), rt) = (operands.split_first()?, super::names::rt());
        let rule = quote::format_ident!("{}Rule", crate::ir::operator_trait(&name.to_string()));
        confirmation = quote!(<#left as #rt::#rule<#(#right)*>>::FINGERPRINT == #fingerprint);
        item = as_free_function(item, left)?;
    } else if let Some((owner, _)) = key.split_once("::") {
        let owner = context.records.contains_key(owner).then(|| syn::parse_str::<Ident>(owner).ok())??;
        let mark = super::names::sibling(&name, "FINGERPRINT");
        confirmation = quote!(#owner::#mark == #fingerprint);
        item = as_free_function(item, &owner)?;
        let selected = options.selection.wrt.iter_mut().flatten().chain(&mut options.selection.out);
        selected.filter(|it| *it == "self").for_each(|it| *it = Ident::new(THIS, it.span()));
    }
    let signature =
        Signature::new(&item.sig, &Scope::default(), &options.selection).with_records(&context.records);
    let names = std::cell::Cell::new(0);
    let fits = errors.is_empty()
        && options.is_ordinary()
        && options.order >= order
        && item.sig.generics.params.is_empty()
        && (item.sig.asyncness.is_none() && item.sig.unsafety.is_none())
        && !item.attrs.iter().any(|it| it.path().is_ident("inline") && mentions(it, "never"))
        && !(is_method && operator.is_none() && OF_STD.split(' ').any(|it| name == it))
        && signature.parameters.iter().all(|it| it.name.is_some() && is_simple(&it.ty))
        && (signature.result.is_known() || item.sig.output == syn::ReturnType::Default)
        && is_movable(&item.block, |name| MACROS.iter().any(|known| name.is_ident(known)))
        && !any_ident(&item.block, &|name| {
            names.replace(names.get() + 1) > MAX_NAMES || name == "checkpoint" || name == "cfg"
        });
    if !fits {
        return None;
    }
    desugar::run_from(&mut item.sig, &mut item.block, (context.helpers.len() + 1) * LOCALS);
    let parameters = signature.parameters.into_iter().map(|it| (it.ty, it.mode)).collect();
    Some(Helper { key: key.to_owned(), item, is_method, parameters, result: signature.result, confirmation })
}

fn as_free_function(mut item: syn::ItemFn, owner: &Ident) -> Option<syn::ItemFn> {
    fn spelled_out(tokens: TokenStream, owner: &Ident) -> TokenStream {
        let spell = |token| match token {
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), spelled_out(group.stream(), owner));
                copy.set_span(group.span());
                copy.into()
            }
            TokenTree::Ident(name) if name == "self" => Ident::new(THIS, name.span()).into(),
            TokenTree::Ident(name) if name == "Self" => owner.clone().into(),
            other => other,
        };
        tokens.into_iter().map(spell).collect()
    }
    let text = item.block.to_token_stream().to_string();
    if mentions(&item, THIS) || text.replace(' ', "").contains("self::") || text.contains("{self") {
        return None;
    }
    if let Some(syn::Receiver { attrs, reference, mutability, ty, .. }) = item.sig.receiver() {
        let (mutability, this) =
            (mutability.filter(|_| reference.is_none()), Ident::new(THIS, item.sig.ident.span()));
        item.sig.inputs[0] = syn::parse_quote!(#(#attrs)* #mutability #this: #ty);
    }
    syn::parse2(spelled_out(item.to_token_stream(), owner)).ok()
}

/// Nothing happens when such a parameter is dropped, and a `let` can spell its type.
fn is_simple(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { mutable: false, to } if to.is_named() => true,
        Ty::Ref { to, .. } => to.is_known(),
        other => other.holds_numbers() || other.record().is_some_and(|record| record.is_copy),
    }
}

/// Whether a body declares no items, and uses only macros that are `allowed`.
fn is_movable(body: &Block, allowed: impl Fn(&syn::Path) -> bool) -> bool {
    struct Search<F>(F, bool);

    impl<F: Fn(&syn::Path) -> bool> Visit<'_> for Search<F> {
        fn visit_item(&mut self, _: &syn::Item) {
            self.1 = false;
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            self.1 &= self.0(&call.path);
        }
    }

    let mut search = Search(allowed, true);
    visit::visit_block(&mut search, body);
    search.1
}
