//! What the attributes on an item say.

use crate::index::items::{Marking, ModuleId, Template};
use crate::syntax::options::{Options, is_grad};
use crate::syntax::written_types::is_float_type;
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Meta, Token};

/// They leave an item's signature and values as they are written.
const HARMLESS: &str = "allow cfg cfg_attr checkpoint cold constant deny deprecated derive doc expect forbid grad ignore inline instrument \
    must_use no_mangle non_exhaustive repr should_panic test track_caller warn";

pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == name)
}

pub fn is_harmless(attribute: &Attribute) -> bool {
    let is_tool =
        |it: &syn::PathSegment| ["clippy", "diagnostic", "rustfmt"].iter().any(|tool| it.ident == tool);
    attribute.path().segments.first().is_some_and(is_tool)
        || HARMLESS.split(' ').any(|name| is_named(attribute, name))
}

/// As if every `cfg_attr` held. Doc comments are left out.
pub fn flattened(attributes: &[Attribute]) -> Vec<Attribute> {
    let flatten = |attribute: &Attribute| match attribute.path().is_ident("cfg_attr") {
        true => {
            let list = attribute
                .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
                .unwrap_or_default();
            let inner = list.into_iter().skip(1).map(|meta| Attribute { meta, ..attribute.clone() });
            flattened(&inner.collect::<Vec<_>>())
        }
        false => vec![attribute.clone()],
    };
    attributes.iter().filter(|it| !it.path().is_ident("doc")).flat_map(flatten).collect()
}

/// The options of an item, if it or a block around it has `#[grad]`.
pub fn options(attributes: &[Attribute], outer: Option<&Options>) -> Option<Options> {
    let inside = |outer: &Options| outer.inside(&mut attributes.to_vec(), &mut Vec::new());
    outer.map(inside).or_else(|| attributes.iter().any(is_grad).then(|| inside(&Options::default())))
}

pub fn marking(options: Option<&Options>) -> Option<Marking> {
    let options = options.filter(|it| !it.skip)?;
    let listed =
        |wrt: &Vec<syn::Ident>| wrt.iter().chain(&options.selection.out).map(ToString::to_string).collect();
    Some(Marking {
        order: options.order,
        varying: options.selection.wrt.as_ref().map(listed),
        name: options.name.as_ref().map(ToString::to_string),
        is_direct: options.is_direct,
        is_foreign: options.foreign,
        is_ordinary: options.is_ordinary(),
        checks_finite: options.check_finite,
    })
}

pub fn derives(attributes: &[Attribute]) -> BTreeSet<String> {
    let lists = attributes.iter().filter(|it| is_named(it, "derive"));
    let paths = lists.flat_map(|it| it.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated));
    paths.flatten().filter_map(|path| Some(path.segments.last()?.ident.to_string())).collect()
}

/// The value of `#[path = ".."]`.
pub fn path(attributes: &[Attribute]) -> Option<String> {
    let value =
        &attributes.iter().find(|it| it.path().is_ident("path"))?.meta.require_name_value().ok()?.value;
    if let Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = value {
        Some(text.value())
    } else {
        None
    }
}

pub fn template(attributes: &[Attribute], function: &syn::ItemFn, module: ModuleId) -> Option<Template> {
    let attribute = attributes.iter().find(|it| is_named(it, "adjoint") || is_named(it, "tangent"))?;
    let arguments = attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
    let Some(Expr::Path(target)) = arguments.first() else { return None };
    let renamed = arguments.iter().find_map(|argument| match argument {
        Expr::Assign(it) if it.left.to_token_stream().to_string() == "name" => {
            Some(it.right.to_token_stream().to_string())
        }
        _ => None,
    });
    let mut path: Vec<String> = target.path.segments.iter().map(|it| it.ident.to_string()).collect();
    if let Some(owner) =
        target.qself.as_ref().and_then(|it| crate::syntax::written_types::constructor(&it.ty))
    {
        path.insert(0, owner.0);
    }
    let mut bare = function.clone();
    bare.attrs.clear();
    Some(Template {
        module,
        is_adjoint: is_named(attribute, "adjoint"),
        is_renamed: renamed.is_some(),
        name: renamed.or(path.last().cloned())?,
        path,
        has_float_result: matches!(function.sig.inputs.first(), Some(syn::FnArg::Typed(it)) if is_float_type(&it.ty)),
        text: (arguments.to_token_stream().to_string(), bare.to_token_stream().to_string()),
    })
}

/// The entries of a `#[rules]` table, each of which counts as a template.
pub fn rules(attributes: &[Attribute], block: &syn::ItemImpl, module: ModuleId) -> Option<Vec<Template>> {
    attributes.iter().find(|it| is_named(it, "rules"))?;
    let owner = crate::syntax::written_types::constructor(&block.self_ty).unwrap_or_default().0;
    let entry = |item: &syn::ImplItem| {
        let syn::ImplItem::Fn(function) = item else { return None };
        let name = function.sig.ident.to_string();
        let (path, text) = (vec![owner.clone(), name.clone()], Default::default());
        Some(Template {
            module,
            is_adjoint: true,
            is_renamed: false,
            name,
            path,
            has_float_result: false,
            text,
        })
    };
    Some(block.items.iter().filter_map(entry).collect())
}
