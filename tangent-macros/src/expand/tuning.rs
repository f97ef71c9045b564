//! Gathers what a tuned function may take from its neighbours.

use super::options::Options;
use crate::compile::Effort;
use crate::desugar;
use crate::ir::Ty;
use crate::lower::{Context, Helper};
use crate::neighbours::{self, Neighbours};
use crate::signature::syntax::{any_ident, mentions};
use crate::signature::{Mode, Scope, Signature};
use std::cell::RefCell;
use syn::visit::{self, Visit};
use syn::{Block, Ident};

/// A longer helper has enough work of its own to pay for a call.
const MAX_NAMES: usize = 200;
const MAX_HELPERS: usize = 32;
/// No function has this many locals, so each helper's can be numbered from a multiple of it.
const LOCALS: usize = 1 << 24;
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
        _ if !options.optimize => Effort::None,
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
    let mut context = Context { fields: fields.collect(), ..Context::default() };
    let generics: Vec<Ident> =
        [&scope.generics, &sig.generics].into_iter().flat_map(super::bounds::arguments).cloned().collect();
    let mut pending = named_helpers(body, &neighbours);
    while let Some(name) = pending.pop().filter(|_| context.helpers.len() < MAX_HELPERS) {
        if context.helpers.contains_key(&name.to_string()) {
            continue;
        }
        let found = neighbours.helper(&name, sig.ident.span());
        let found = found.filter(|found| !generics.iter().any(|name| mentions(&found.item, name)));
        if let Some(helper) = found.and_then(|found| prepared(found, order, context.helpers.len() + 1)) {
            pending.extend(named_helpers(&helper.item.block, &neighbours));
            context.helpers.insert(name.to_string(), helper);
        }
    }
    context
}

fn named_helpers(body: &Block, neighbours: &Neighbours) -> Vec<Ident> {
    let found = RefCell::new(std::collections::BTreeSet::new());
    any_ident(body, &|name| {
        found.borrow_mut().extend(neighbours.has_helper(name).then(|| name.clone()));
        false
    });
    found.into_inner().into_iter().collect()
}

/// `None` if the helper's own derivatives could differ from those of its body in the caller.
fn prepared(found: neighbours::Helper, order: usize, number: usize) -> Option<Helper> {
    let (neighbours::Helper { mut item, mut outer }, mut errors) = (found, Vec::new());
    let options = Options::default().inside(&mut outer, &mut errors).inside(&mut item.attrs, &mut errors);
    let signature = Signature::new(&item.sig, &Scope::default(), &options.selection);
    let names = std::cell::Cell::new(0);
    let fits = errors.is_empty()
        && options.is_ordinary()
        && options.order >= order
        && item.sig.generics.params.is_empty()
        && (item.sig.asyncness.is_none() && item.sig.unsafety.is_none())
        && !item.attrs.iter().any(|it| it.path().is_ident("inline") && mentions(it, "never"))
        && signature.parameters.iter().all(|it| it.name.is_some() && is_simple(&it.ty))
        && (signature.result.holds_numbers() || item.sig.output == syn::ReturnType::Default)
        && is_movable(&item.block, |name| MACROS.iter().any(|known| name.is_ident(known)))
        && !any_ident(&item.block, &|name| {
            names.replace(names.get() + 1) > MAX_NAMES || name == "checkpoint"
        });
    if !fits {
        return None;
    }
    let fingerprint = neighbours::fingerprint(&item.sig, &item.block);
    desugar::run_from(&mut item.sig, &mut item.block, number * LOCALS);
    let modes = signature.parameters.into_iter().map(|parameter| parameter.mode).collect();
    Some(Helper { item, modes, fingerprint })
}

/// Nothing happens when such a parameter is dropped, and a `let` can spell its type.
fn is_simple(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { mutable: false, to } if **to == Ty::Named => true,
        Ty::Ref { to, .. } => to.holds_numbers(),
        other => other.holds_numbers(),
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
