//! The second pass: resolves the types in every item's signature.

use super::collect::Syntax;
use super::items::*;
use super::names::names_of;
use super::ty::{Head, Substitution, Type};
use crate::syntax::formula;
use crate::syntax::written_types::{bare, bounds_of, result_of, traits};
use quote::ToTokens;

/// Aliases of aliases.
const ALIAS_ROUNDS: usize = 8;
/// An alias that doubles in each round is cut off here.
const MAX_ALIAS_SIZE: usize = 500;

/// What the names in a type can mean.
#[derive(Clone)]
pub struct Context {
    pub module: ModuleId,
    pub generics: Vec<Generic>,
    pub this: Option<Type>,
    /// The trait whose impl this is, which is in scope without an import.
    pub within: Option<TraitId>,
}

impl Default for Context {
    fn default() -> Context {
        Context::of(ModuleId::ROOT)
    }
}

impl Context {
    pub fn of(module: ModuleId) -> Context {
        Context { module, generics: Vec::new(), this: None, within: None }
    }

    pub fn generic(&self, name: &str) -> Option<&Generic> {
        self.generics.iter().rfind(|it| it.name == name)
    }
}

fn parameters(generics: &[Generic]) -> impl Iterator<Item = Type> {
    generics.iter().map(|it| Head::Parameter(it.name.clone()).into())
}

impl Crate {
    pub(super) fn resolve_signatures(&mut self, syntax: &Syntax) {
        for _ in 0..ALIAS_ROUNDS {
            for (id, item) in (0..).map(TypeId).zip(&syntax.types) {
                if let syn::Item::Type(alias) = item {
                    let (aliased, mut size) =
                        (self.type_of(&self.type_context(id), &alias.ty), 0..MAX_ALIAS_SIZE);
                    self[id].aliased = Some(if aliased.any(&mut |_| size.next().is_none()) {
                        Type::UNKNOWN
                    } else {
                        aliased
                    });
                }
            }
        }
        for (id, item) in (0..).map(TypeId).zip(&syntax.types) {
            self.resolve_fields(id, item);
        }
        for (id, item) in (0..).map(TraitId).zip(&syntax.traits) {
            let context = self.trait_context(id);
            self[id].generics = self.bounded(&context, &self[id].generics, &item.generics);
            self[id].supertraits = self.bounds(&context, traits(&item.supertraits));
        }
        for (id, item) in (0..).map(ImplId).zip(&syntax.impls) {
            self.resolve_impl(id, item);
        }
        for (id, sig) in (0..).map(FunctionId).zip(&syntax.functions) {
            let context = self.context(id);
            self[id].generics = self.bounded(&context, &self[id].generics, &sig.generics);
            self[id].result = self.type_of(&context, &result_of(&sig.output));
            for (at, input) in sig.inputs.iter().enumerate() {
                let (syn::FnArg::Receiver(syn::Receiver { ty, .. })
                | syn::FnArg::Typed(syn::PatType { ty, .. })) = input;
                self[id].parameters[at].ty = self.type_of(&context, ty);
            }
        }
        self.constants =
            syntax.constants.iter().map(|(module, ty)| self.type_of(&Context::of(*module), ty)).collect();
        for at in 0..self.templates.len() {
            self.note_template(at);
        }
    }

    fn resolve_fields(&mut self, id: TypeId, item: &syn::Item) {
        let (list, variants) = match item {
            syn::Item::Struct(it) => (&it.generics, vec![&it.fields]),
            syn::Item::Enum(it) => (&it.generics, it.variants.iter().map(|it| &it.fields).collect()),
            _ => return,
        };
        let context = self.type_context(id);
        self[id].generics = self.bounded(&context, &self[id].generics, list);
        for (variant, fields) in variants.into_iter().enumerate() {
            for (at, field) in fields.iter().enumerate() {
                self[id].variants[variant].fields[at].ty = self.type_of(&context, &field.ty);
            }
        }
    }

    fn resolve_impl(&mut self, id: ImplId, item: &syn::ItemImpl) {
        let mut context = Context { generics: self[id].generics.clone(), ..Context::of(self[id].module) };
        self[id].this = self.type_of(&context, &item.self_ty);
        context.this = Some(self[id].this.clone());
        self[id].generics = self.bounded(&context, &self[id].generics, &item.generics);
        if let Some((_, path, _)) = &item.trait_ {
            let bound = self.bound(&context, path);
            let name = if let Head::Trait(it) = bound.head {
                &self[it].name
            } else {
                bound.foreign_name().unwrap_or_default()
            };
            self.impls_of.entry(name.to_owned()).or_default().push(id);
            self[id].of = Some(bound);
        }
        for member in &item.items {
            if let syn::ImplItem::Type(alias) = member {
                let ty = self.type_of(&context, &alias.ty);
                self[id].associated.insert(alias.ident.to_string(), ty);
            } else if let syn::ImplItem::Const(constant) = member {
                let ty = self.type_of(&context, &constant.ty);
                let (name, module) = (constant.ident.to_string(), self[id].module);
                let formula =
                    formula(&constant.ty, &constant.expr).filter(|_| item.generics.params.is_empty());
                let item = ConstantItem {
                    name,
                    module,
                    visibility: self.visibility(&constant.vis, module),
                    formula,
                };
                self.associated_constants.entry(item.name.clone()).or_default().push((id, ty, item));
            }
        }
    }

    /// A template for a method is taken for that of every type of the owner's name.
    fn note_template(&mut self, at: usize) {
        let Template { module, path, name, is_renamed: false, .. } = &self.templates[at] else { return };
        let functions = match self.resolve(*module, path, Namespace::Values) {
            Some(super::names::Resolved { definition: Definition::Function(function), .. }) => {
                // One with an attribute of its own keeps those derivatives, and the template is refused.
                Vec::from_iter(
                    self[function].marking.as_ref().is_none_or(|it| !it.is_direct).then_some(function),
                )
            }
            _ => {
                let namesakes = self.named.get(name).into_iter().flatten().copied();
                namesakes
                    .filter(|&it| {
                        path.len() > 1 && matches!(self[it].owner, Owner::Impl(_) | Owner::Trait(_))
                    })
                    .collect()
            }
        };
        functions.into_iter().for_each(|function| self[function].has_template = true);
    }

    pub fn type_context(&self, id: TypeId) -> Context {
        let TypeItem { module, generics, .. } = &self[id];
        Context {
            generics: generics.clone(),
            this: Some(Head::Named(id).of(parameters(generics))),
            ..Context::of(*module)
        }
    }

    fn trait_context(&self, id: TraitId) -> Context {
        let Trait { module, generics, .. } = &self[id];
        let this = Generic {
            name: "Self".to_owned(),
            bounds: vec![Head::Trait(id).of(parameters(generics))],
            is_constant: false,
        };
        let generics = [&generics[..], &[this]].concat();
        Context { generics, this: Some(Head::Parameter("Self".to_owned()).into()), ..Context::of(*module) }
    }

    /// What a function's signature and body see. Its own generics come last.
    pub fn context(&self, id: FunctionId) -> Context {
        let mut context = match self[id].owner {
            Owner::Impl(block) => {
                let Impl { module, generics, this, of, .. } = &self[block];
                let within = if let Some(Type { head: Head::Trait(id), .. }) = of { Some(*id) } else { None };
                Context { module: *module, generics: generics.clone(), this: Some(this.clone()), within }
            }
            Owner::Trait(definition) => self.trait_context(definition),
            Owner::Module | Owner::Function(_) => Context::of(self[id].module),
        };
        context.generics.extend(self[id].generics.iter().cloned());
        context
    }

    /// The type and const parameters of a list, with their bounds.
    pub fn generics_of(&self, context: &Context, list: &syn::Generics) -> Vec<Generic> {
        let names = list
            .type_params()
            .map(|it| (&it.ident, false))
            .chain(list.const_params().map(|it| (&it.ident, true)));
        let bare: Vec<Generic> = names
            .map(|(name, is_constant)| Generic { name: name.to_string(), bounds: Vec::new(), is_constant })
            .collect();
        self.bounded(
            &Context { generics: [&context.generics[..], &bare].concat(), ..context.clone() },
            &bare,
            list,
        )
    }

    fn bounded(&self, context: &Context, generics: &[Generic], list: &syn::Generics) -> Vec<Generic> {
        let bounded = |generic @ Generic { name, .. }: &Generic| {
            let written = list.type_params().find(|it| it.ident == name).map(|it| bounds_of(&it.ident, list));
            Generic { bounds: self.bounds(context, written.unwrap_or_default()), ..generic.clone() }
        };
        generics.iter().map(bounded).collect()
    }

    fn bounds(&self, context: &Context, paths: Vec<&syn::Path>) -> Vec<Type> {
        paths.into_iter().map(|path| self.bound(context, path)).collect()
    }

    pub fn bound(&self, context: &Context, path: &syn::Path) -> Type {
        let (names, arguments) = (names_of(path), path.segments.last().map(|last| &last.arguments));
        if let Some(syn::PathArguments::Parenthesized(call)) = arguments {
            let inputs = call.inputs.iter().map(|it| self.type_of(context, it)).collect();
            return Type::callable(inputs, self.type_of(context, &result_of(&call.output)))
                .of_kind(&names[names.len() - 1]);
        }
        let head = match self.resolve(context.module, &names, Namespace::Types).map(|it| it.definition) {
            Some(Definition::Trait(id)) => Head::Trait(id),
            Some(Definition::Foreign(path)) => Head::Foreign(path.join("::")),
            _ => Head::Foreign(names.join("::")),
        };
        head.of(arguments.map(|it| self.arguments(context, it)).unwrap_or_default())
    }

    /// Lifetimes are left out.
    pub fn arguments(&self, context: &Context, arguments: &syn::PathArguments) -> Vec<Type> {
        let syn::PathArguments::AngleBracketed(list) = arguments else { return Vec::new() };
        let argument = |argument: &syn::GenericArgument| match argument {
            syn::GenericArgument::Type(ty) => Some(self.type_of(context, ty)),
            syn::GenericArgument::Const(value) => Some(self.constant(context, value)),
            syn::GenericArgument::AssocType(it) => {
                Some(Head::Binding(it.ident.to_string()).of([self.type_of(context, &it.ty)]))
            }
            _ => None,
        };
        list.args.iter().filter_map(argument).collect()
    }

    pub fn type_of(&self, context: &Context, ty: &syn::Type) -> Type {
        let of = |ty: &syn::Type| self.type_of(context, ty);
        match bare(ty) {
            syn::Type::Array(it) => Head::Array.of([of(&it.elem), self.constant(context, &it.len)]),
            syn::Type::BareFn(it) => {
                let inputs = it.inputs.iter().map(|input| of(&input.ty)).collect();
                Head::Opaque.of([Type::callable(inputs, of(&result_of(&it.output))).of_kind(Type::POINTER)])
            }
            syn::Type::ImplTrait(it) => Head::Opaque.of(self.bounds(context, traits(&it.bounds))),
            syn::Type::Never(_) => Head::Never.into(),
            syn::Type::Path(syn::TypePath { qself: Some(owner), path }) => {
                let last = path.segments.last().map(|last| last.ident.to_string());
                Head::Projection(last.unwrap_or_default()).of([of(&owner.ty)])
            }
            syn::Type::Path(it) => self.type_at(context, &it.path),
            syn::Type::Reference(it) => Type::reference(it.mutability.is_some(), of(&it.elem)),
            syn::Type::Slice(it) => Head::Slice.of([of(&it.elem)]),
            syn::Type::TraitObject(it) => Head::Object.of(self.bounds(context, traits(&it.bounds))),
            syn::Type::Tuple(it) => Head::Tuple.of(it.elems.iter().map(of)),
            _ => Type::UNKNOWN,
        }
    }

    /// The type that a path names. The arguments that it leaves out are unknown.
    pub fn type_at(&self, context: &Context, path: &syn::Path) -> Type {
        let (names, Some(last)) = (names_of(path), path.segments.last()) else { return Type::UNKNOWN };
        let owner = match &*names[0] {
            "Self" => Some(context.this.clone().unwrap_or_default()),
            name => context.generic(name).map(|_| Head::Parameter(name.to_owned()).into()),
        };
        if let Some(owner) = owner {
            return names[1..].iter().fold(owner, |owner, name| Head::Projection(name.clone()).of([owner]));
        }
        let mut arguments = self.arguments(context, &last.arguments);
        let primitive = Type::primitive(&names[names.len() - 1]);
        match self
            .resolve(context.module, &names, Namespace::Types)
            .map(|it| (it.definition, it.left, it.is_certain))
        {
            Some((Definition::Type(id), 0, true)) => {
                arguments.resize(self[id].generics.len(), Type::UNKNOWN);
                match &self[id].aliased {
                    Some(aliased) => aliased.substituted(&substitution(&self[id].generics, &arguments)),
                    None => Head::Named(id).of(arguments),
                }
            }
            Some((Definition::Foreign(path), ..)) => {
                primitive.unwrap_or(Head::Foreign(path.join("::")).of(arguments))
            }
            _ if let Some(primitive) = primitive => primitive,
            Some(_) => Type::UNKNOWN,
            None if self.resolve(context.module, &names, Namespace::Values).is_some() => self.constant(
                context,
                &syn::ExprPath { attrs: Vec::new(), qself: None, path: path.clone() }.into(),
            ),
            // A glob from another crate brings it, or a macro makes it.
            None if names.len() == 1 => Head::Foreign(names.join("::")).of(arguments),
            None => Type::UNKNOWN,
        }
    }

    /// A constant argument or a length. It is a numeral if it is a literal, or the name of one.
    pub fn constant(&self, context: &Context, value: &syn::Expr) -> Type {
        let text = value.to_token_stream().to_string();
        if context.generic(&text).is_some() {
            return Head::Parameter(text).into();
        }
        let named = || {
            let syn::Expr::Path(syn::ExprPath { qself: None, path, .. }) = value else { return None };
            let found = self.resolve(context.module, &names_of(path), Namespace::Values)?;
            let Definition::Constant(id) = found.definition else { return None };
            self.numbers.get(&id).copied().filter(|_| found.is_certain)
        };
        Head::Constant(crate::syntax::number(value).or_else(named).map_or(text, |it| it.to_string())).into()
    }

    /// The fields of one variant, in the type's arguments.
    pub fn fields_of(&self, ty: &Type, variant: usize) -> Vec<(&Field, Type)> {
        let Head::Named(id) = ty.head else { return Vec::new() };
        let by = substitution(&self[id].generics, &ty.arguments);
        let fields = self[id].variants.get(variant).into_iter().flat_map(|it| &it.fields);
        fields.map(|field| (field, field.ty.substituted(&by))).collect()
    }
}

pub(super) fn substitution(generics: &[Generic], arguments: &[Type]) -> Substitution {
    generics.iter().map(|it| it.name.clone()).zip(arguments.iter().cloned()).collect()
}
