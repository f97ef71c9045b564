//! The entries for types, traits, impls and functions, with their types left open.

use super::attributes::{self, flattened, is_harmless, is_named};
use super::{Collector, Setting};
use crate::index::items::*;
use crate::index::ty::Type;
use crate::syntax::options::{Options, is_constant_mark};
use crate::syntax::tokens;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Item};

/// The parts that functions have in common, wherever they stand.
struct Declared<'a> {
    attributes: &'a [Attribute],
    visibility: &'a syn::Visibility,
    sig: &'a syn::Signature,
    body: Option<&'a syn::Block>,
}

fn generics(list: &syn::Generics) -> Vec<Generic> {
    let name = |param: &syn::GenericParam| match param {
        syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => Some(Generic {
            name: ident.to_string(),
            bounds: Vec::new(),
            is_constant: matches!(param, syn::GenericParam::Const(_)),
        }),
        syn::GenericParam::Lifetime(_) => None,
    };
    list.params.iter().filter_map(name).collect()
}

/// The attributes that generated items repeat.
fn conditions(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|it| matches!(it.style, syn::AttrStyle::Outer) && it.path().is_ident("cfg"))
}

impl Collector {
    pub(super) fn constant(
        &mut self,
        vis: &syn::Visibility,
        name: &syn::Ident,
        ty: &syn::Type,
        value: &syn::Expr,
        setting: &Setting,
    ) -> ConstantId {
        let id = ConstantId(self.index.constants.len());
        self.index.numbers.extend(crate::syntax::number(value).map(|number| (id, number)));
        self.index.constants.push(Type::UNKNOWN);
        self.syntax.constants.push((setting.module, ty.clone()));
        if name != "_" {
            self.bind(name, vis, Meaning::Item(Namespace::Values, Definition::Constant(id)), setting);
        }
        id
    }

    pub(super) fn initializer(&mut self, name: &syn::Ident, value: &syn::Expr, setting: &Setting) {
        let tokens = value.to_token_stream();
        let has_bar = tokens.clone().into_iter().any(|it| crate::syntax::tokens::is_punct(Some(&it), '|'));
        if has_bar || crate::syntax::written_types::any_ident(&tokens, &|_| true) {
            let (name, text) = (name.unraw().to_string(), tokens.to_string());
            self.index.initializers.push(Initializer { name, module: setting.module, text });
        }
    }

    pub(super) fn type_item(&mut self, item: &Item, setting: &Setting) {
        let (attrs, vis, name, list, variants) = match item {
            Item::Struct(it) => (&it.attrs, &it.vis, &it.ident, &it.generics, vec![(&it.ident, &it.fields)]),
            Item::Enum(it) => (
                &it.attrs,
                &it.vis,
                &it.ident,
                &it.generics,
                it.variants.iter().map(|it| (&it.ident, &it.fields)).collect(),
            ),
            Item::Type(it) => (&it.attrs, &it.vis, &it.ident, &it.generics, Vec::new()),
            _ => return,
        };
        let (id, is_enum) = (TypeId(self.index.types.len()), matches!(item, Item::Enum(_)));
        let field = |(field, member): (&syn::Field, syn::Member)| Field {
            name: member.to_token_stream().to_string(),
            ty: Type::UNKNOWN,
            visibility: self.visibility(&field.vis, setting).filter(|_| !is_enum),
            is_marked_constant: flattened(&field.attrs).iter().any(is_constant_mark),
            is_conditional: conditions(&field.attrs).next().is_some(),
        };
        let variant = |(name, fields): &(&syn::Ident, &syn::Fields)| Variant {
            name: name.unraw().to_string(),
            fields: fields.iter().zip(fields.members()).map(field).collect(),
        };
        let mut bare = item.clone();
        if let Item::Struct(syn::ItemStruct { attrs, .. }) | Item::Enum(syn::ItemEnum { attrs, .. }) =
            &mut bare
        {
            *attrs = conditions(attrs).cloned().collect();
        }
        let entry = TypeItem {
            name: name.unraw().to_string(),
            module: setting.module,
            visibility: self.visibility(vis, setting),
            position: setting.position(name.span()),
            lifetimes: list.lifetimes().count(),
            generics: generics(list),
            variants: variants.iter().map(variant).collect(),
            is_enum,
            is_conditional: conditions(attrs).next().is_some(),
            aliased: matches!(item, Item::Type(_)).then_some(Type::UNKNOWN),
            derives: attributes::derives(&flattened(attrs)),
            text: setting.is_copyable.then(|| bare.to_token_stream().to_string()),
        };
        self.index.types.push(entry);
        self.syntax.types.push(bare);
        self.bind(name, vis, Meaning::Item(Namespace::Types, Definition::Type(id)), setting);
        if matches!(item, Item::Struct(it) if !matches!(it.fields, syn::Fields::Named(_))) {
            self.bind(name, vis, Meaning::Item(Namespace::Values, Definition::Variant(id, 0)), setting);
        }
    }

    pub(super) fn trait_item(&mut self, item: &syn::ItemTrait, setting: &Setting) {
        let (id, marks) = (TraitId(self.index.traits.len()), flattened(&item.attrs));
        let options = attributes::options(&marks, setting.options.as_ref());
        let types = item
            .items
            .iter()
            .filter_map(|it| if let syn::TraitItem::Type(it) = it { Some(it) } else { None });
        let mut associated: Vec<String> = types.map(|it| it.ident.to_string()).collect();
        associated.sort();
        let entry = Trait {
            associated,
            has_dyn_items: crate::syntax::dyn_compatibility::has_fit_items(item),
            name: item.ident.unraw().to_string(),
            module: setting.module,
            visibility: self.visibility(&item.vis, setting),
            generics: generics(&item.generics),
            supertraits: Vec::new(),
            marking: attributes::marking(options.as_ref()),
        };
        self.index.traits.push(entry);
        self.syntax.traits.push(syn::ItemTrait { items: Vec::new(), ..item.clone() });
        self.bind(&item.ident, &item.vis, Meaning::Item(Namespace::Types, Definition::Trait(id)), setting);
        for member in &item.items {
            if let syn::TraitItem::Const(syn::TraitItemConst { ident, default: Some((_, value)), .. }) =
                member
            {
                self.initializer(ident, value, setting);
            }
            if let syn::TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. }) = member {
                let declared =
                    Declared { attributes: attrs, visibility: &item.vis, sig, body: default.as_ref() };
                let function = self.function(declared, Owner::Trait(id), options.as_ref(), setting);
                self.index[function].may_be_changed |= !marks.iter().all(is_harmless);
            }
        }
    }

    pub(super) fn impl_block(&mut self, item: &syn::ItemImpl, setting: &Setting) {
        let (id, marks) = (ImplId(self.index.impls.len()), flattened(&item.attrs));
        if let Some(templates) = attributes::rules(&marks, item, setting.module) {
            return self.index.templates.extend(templates);
        }
        let options = attributes::options(&marks, setting.options.as_ref());
        let types = item.items.iter().filter(|it| matches!(it, syn::ImplItem::Type(_))).cloned().collect();
        let syn::ItemImpl { generics: list, trait_, self_ty, .. } = item;
        let mut header = syn::ItemImpl {
            attrs: conditions(&item.attrs).cloned().collect(),
            generics: list.clone(),
            trait_: trait_.clone(),
            self_ty: self_ty.clone(),
            items: types,
            ..*item
        };
        self.index.impls.push(Impl {
            module: setting.module,
            generics: generics(list),
            this: Type::UNKNOWN,
            of: None,
            associated: Default::default(),
            functions: Vec::new(),
            marking: attributes::marking(options.as_ref()),
            header: header.to_token_stream().to_string(),
            is_copyable: setting.is_copyable,
        });
        let is_constant = |it: &&syn::ImplItem| matches!(it, syn::ImplItem::Const(it) if trait_.is_none() && conditions(&it.attrs).next().is_none());
        header.items.extend(item.items.iter().filter(is_constant).cloned());
        self.syntax.impls.push(header);
        let items = self.impl_items(&item.items, setting);
        for (syn::ImplItemFn { attrs, vis, sig, block, .. }, own) in &items {
            let declared = Declared { attributes: attrs, visibility: vis, sig, body: Some(block) };
            // An attribute on the block does not see into a macro.
            let outer = options.as_ref().filter(|_| own.depth == setting.depth);
            let function = self.function(declared, Owner::Impl(id), outer, own);
            let entry = &mut self.index[function];
            entry.may_be_changed |= !marks.iter().all(is_harmless);
            entry.visibility = entry.visibility.filter(|_| trait_.is_none());
            self.index[id].functions.push(function);
        }
    }

    pub(super) fn free_function(&mut self, item: &syn::ItemFn, setting: &Setting) {
        let syn::ItemFn { attrs, vis, sig, block } = item;
        if let Some(template) = attributes::template(&flattened(attrs), item, setting.module) {
            let name =
                if template.is_renamed { template.name.clone() } else { Template::alias(&template.path) };
            let meaning = Meaning::Item(Namespace::Values, Definition::Foreign(vec![name.clone()]));
            let private = syn::Visibility::Inherited;
            self.bind_name(name, if template.is_renamed { vis } else { &private }, meaning, setting);
            return self.index.templates.push(template);
        }
        let owner = setting.function.map_or(Owner::Module, Owner::Function);
        let declared = Declared { attributes: attrs, visibility: vis, sig, body: Some(block) };
        let id = self.function(declared, owner, setting.options.as_ref(), setting);
        let renamed = self.index[id].marking.as_ref().and_then(|it| it.name.clone());
        for name in [self.index[id].name.clone()].into_iter().chain(renamed) {
            self.bind_name(name, vis, Meaning::Item(Namespace::Values, Definition::Function(id)), setting);
        }
    }

    fn function(
        &mut self,
        declared: Declared,
        owner: Owner,
        outer: Option<&Options>,
        setting: &Setting,
    ) -> FunctionId {
        let (id, Declared { attributes, visibility, sig, body }) =
            (FunctionId(self.index.functions.len()), declared);
        let (name, marks) = (sig.ident.unraw().to_string(), flattened(attributes));
        let parameter = |input: &syn::FnArg| {
            let (attrs, name) = match input {
                syn::FnArg::Receiver(it) => (&it.attrs, Some("self".to_owned())),
                syn::FnArg::Typed(it) => (
                    &it.attrs,
                    if let syn::Pat::Ident(it) = &*it.pat { Some(it.ident.to_string()) } else { None },
                ),
            };
            Parameter { name, ty: Type::UNKNOWN, is_marked_constant: attrs.iter().any(is_constant_mark) }
        };
        let source = |body: &syn::Block| {
            let first = sig.to_token_stream().into_iter().next().map_or(sig.fn_token.span, |it| it.span());
            let whole = first.join(body.brace_token.span.close()).filter(|_| !setting.is_made_by_macro);
            let lead = conditions(attributes)
                .chain(marks.iter().filter(|it| is_named(it, "inline") || is_named(it, "checkpoint")));
            let printed = || {
                let (mut sig, mut body) = (sig.clone(), body.clone());
                // A marked function is found again by its very tokens.
                if attributes::options(&marks, outer).is_none() {
                    crate::syntax::desugar::show_groups(&mut sig, &mut body);
                }
                quote!(#sig #body).to_string()
            };
            let all = quote!(#(#attributes)* #sig #body);
            Source {
                is_conditional: conditions(attributes).next().is_some()
                    || tokens::has_cfg(quote!(#sig #body)),
                has_checkpoint: tokens::has_attribute(all, "checkpoint"),
                lead: quote!(#(#lead)* #visibility).to_string(),
                text: whole.and_then(|it| it.source_text()).unwrap_or_else(printed),
                hides_groups: setting.is_made_by_macro
                    && attributes::options(&marks, outer).is_some()
                    && crate::syntax::tokens::has_invisible_group(quote!(#sig #body)),
                start: setting.position(first),
            }
        };
        let entry = Function {
            name: name.clone(),
            module: setting.module,
            owner,
            visibility: self.visibility(visibility, setting),
            position: setting.position(sig.ident.span()),
            generics: generics(&sig.generics),
            parameters: sig.inputs.iter().map(parameter).collect(),
            has_receiver: sig.receiver().is_some(),
            result: Type::UNKNOWN,
            marking: attributes::marking(attributes::options(&marks, outer).as_ref()),
            is_tried_in_trait: crate::syntax::written_types::can_be_tried(sig),
            is_result_written_as_fn: crate::syntax::written_types::mentions(&sig.output, "Fn"),
            has_template: false,
            is_skipped: attributes::options(&marks, outer).is_some_and(|it| it.skip),
            may_be_changed: !marks.iter().all(is_harmless),
            is_made_by_macro: setting.is_made_by_macro,
            is_copyable: setting.is_copyable,
            source: body.map(source),
            blocks: Vec::new(),
            macros: self.macro_names.clone(),
        };
        self.index.functions.push(entry);
        self.index.named.entry(name).or_default().push(id);
        self.syntax.functions.push(sig.clone());
        let setting = Setting { function: Some(id), ..setting.clone() };
        self.blocks_in(|search| body.into_iter().for_each(|body| search.visit_block(body)), &setting);
        id
    }
}
