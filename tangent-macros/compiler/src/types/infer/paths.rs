//! What a path in an expression or a pattern names.

use super::Inference;
use crate::index::{Definition, FunctionId, Head, ModuleId, Namespace, Owner, Resolved, Type, names_of};
use crate::primitives::foreign;
use crate::syntax::desugar::local_name;
use crate::syntax::marks;

/// What a path that is called, or passed as a function, stands for.
pub enum Callable {
    Functions {
        candidates: Vec<FunctionId>,
        /// The type before the last name.
        owner: Option<Type>,
        is_certain: bool,
    },
    Constructor(Type, usize),
    /// A function of this type of number.
    OfNumber(Type),
    Value(Type),
    /// One of the derivatives of this function.
    EntryPoint(FunctionId),
    /// It is std's.
    Other,
    Unknown,
}

fn without_last(path: &syn::Path) -> syn::Path {
    syn::Path { segments: path.segments.iter().take(path.segments.len() - 1).cloned().collect(), ..*path }
}

impl Inference<'_> {
    fn resolve(&self, path: &syn::Path, namespace: Namespace) -> Option<Resolved> {
        let names = names_of(path);
        let is_hidden = self.hidden.contains(&names[0])
            || names[0] == "Self"
            || self.context.generic(&names[0]).is_some();
        self.index.resolve(self.context.module, &names, namespace).filter(|_| !is_hidden)
    }

    fn type_at(&mut self, path: &syn::Path) -> Type {
        let is_hidden = path.segments.is_empty() || self.hidden.contains(&names_of(path)[0]);
        if is_hidden { Type::UNKNOWN } else { self.opened(self.index.type_at(&self.context, path)) }
    }

    /// The struct or the variant that a path names, with variables for its type's arguments. Marks one that is renamed.
    pub(super) fn variant(&mut self, path: &mut syn::Path, namespace: Namespace) -> Option<(Type, usize)> {
        let (id, at) = match self
            .resolve(path, namespace)
            .filter(|it| it.left == 0 && it.is_certain)
            .map(|it| it.definition)
        {
            Some(Definition::Variant(id, at)) => (id, at),
            Some(Definition::Type(id)) => {
                let ty = self.type_at(path);
                self.mark_struct(path, id);
                return Some((ty, 0));
            }
            _ if path.is_ident("Self") => return Some((self.type_at(path), 0)),
            _ => {
                let owner = (path.segments.len() == 2 && path.segments[0].ident == "Self")
                    .then(|| self.context.this.clone())??;
                let Head::Named(id) = owner.head else { return None };
                let Definition::Variant(_, at) =
                    self.index.variant(id, &path.segments[1].ident.to_string())?
                else {
                    return None;
                };
                return Some((owner, at));
            }
        };
        let (meant, last) = (&self.index[id].variants[at].name, &mut path.segments.last_mut()?.ident);
        if *last != meant && (self.index[id].is_enum || !last.to_string().starts_with(char::is_uppercase)) {
            *last = marks::renamed_variant(last, meant);
        } else {
            self.mark_struct(path, id);
        }
        let arguments: Vec<Type> = self.index[id].generics.iter().map(|_| self.fresh()).collect();
        Some((Head::Named(id).of(arguments), at))
    }

    /// A lifted closure stands inside generated code, and must not declare a struct's accessor a second time. `Self` has none.
    fn mark_struct(&self, path: &mut syn::Path, id: crate::index::TypeId) {
        let ty = &self.index[id];
        if self.site.function.is_none() && !ty.is_enum && ty.aliased.is_none() && ty.module != ModuleId::STD {
            path.segments
                .last_mut()
                .into_iter()
                .for_each(|it| it.ident = marks::renamed_variant(&it.ident, "Self"));
        }
    }

    pub(super) fn path(&mut self, expr: &mut syn::ExprPath) -> Callable {
        let syn::ExprPath { qself, path, .. } = expr;
        let Some(name) = path.segments.last().map(|last| last.ident.clone()) else {
            return Callable::Unknown;
        };
        if let Some(owner) = qself {
            let owner = self.written(&owner.ty);
            return self.associated(owner, &name);
        }
        if path.get_ident().is_some() && (name == "self" || local_name(&name).is_some()) {
            return Callable::Value(self.found.locals.get(&name.to_string()).cloned().unwrap_or_default());
        }
        if let Some((ty, at)) = self.variant(path, Namespace::Values) {
            return Callable::Constructor(ty, at);
        }
        let found = self.resolve(path, Namespace::Values);
        match found.as_ref().map(|it| (&it.definition, it.left, it.is_certain)) {
            Some((&Definition::Function(id), 0, is_certain)) => {
                self.spell_out_import(path, id);
                Callable::Functions { candidates: vec![id], owner: None, is_certain }
            }
            Some((&Definition::Constant(id), 0, true)) => Callable::Value(self.index[id].clone()),
            Some((&Definition::Trait(id), 1, is_certain)) => {
                let candidates = self
                    .index
                    .namesakes(&name.to_string())
                    .filter(|&it| self.index[it].owner == Owner::Trait(id));
                Callable::Functions { candidates: candidates.collect(), owner: None, is_certain }
            }
            Some((Definition::Foreign(names), ..))
                if let [.., float, consts, _] = &names[..]
                    && consts == "consts" =>
            {
                Callable::Value(Type::primitive(float).unwrap_or_default())
            }
            Some((Definition::Foreign(names), _, true))
                if let Some((inputs, output)) =
                    foreign::find(names).and_then(|it| it.primitives.as_ref()) =>
            {
                let primitive = |name: &str| Type::primitive(name).unwrap_or_default();
                Callable::Value(
                    Head::Opaque.of([Type::callable(
                        inputs.iter().map(|it| primitive(it)).collect(),
                        primitive(output),
                    )]),
                )
            }
            _ if path.segments.len() > 1 => {
                let prefix = without_last(path);
                if let Some(Definition::Function(id)) =
                    self.resolve(&prefix, Namespace::Values).map(|it| it.definition)
                    && self.index[id].marking.is_some()
                {
                    return Callable::EntryPoint(id);
                }
                match (self.type_at(&prefix), found.map(|it| it.definition)) {
                    (Type { head: Head::Foreign(_), .. }, Some(Definition::Foreign(names)))
                        if names[0] == "std" =>
                    {
                        Callable::Other
                    }
                    (owner, _) => self.associated(owner, &name),
                }
            }
            Some((Definition::Foreign(names), ..)) if names[0] == "std" => {
                if names[1..] == ["array", "from_fn"] {
                    let span = proc_macro2::Span::mixed_site().located_at(name.span());
                    let arguments = path.segments.last().map(|it| &it.arguments);
                    *path = syn::parse_quote_spanned!(span=> ::core::array::from_fn #arguments);
                }
                Callable::Other
            }
            _ => Callable::Unknown,
        }
    }

    /// Lowering knows std's functions by the ends of their paths, which an import hides.
    fn spell_out_import(&self, path: &mut syn::Path, id: FunctionId) {
        let (function, Some(span)) = (&self.index[id], path.get_ident().map(syn::Ident::span)) else {
            return;
        };
        let module = match &*function.name {
            _ if function.module != ModuleId::STD => return,
            "replace" | "swap" | "take" => "mem",
            "chain" | "once" | "once_with" | "repeat" | "repeat_n" | "repeat_with" | "successors" | "zip" => {
                "iter"
            }
            "black_box" => "hint",
            _ => return,
        };
        let [module, name] = [module, &function.name].map(|name| syn::Ident::new(name, span));
        *path = syn::parse_quote_spanned!(proc_macro2::Span::mixed_site().located_at(span)=> ::core::#module::#name);
    }

    fn associated(&mut self, owner: Type, name: &syn::Ident) -> Callable {
        let (known, name) = (self.resolved(&owner), name.to_string());
        match self.index.associated_function(&self.context, &known, &name) {
            Some((candidates, is_certain)) => {
                Callable::Functions { candidates, owner: Some(owner), is_certain }
            }
            None if self.index.is_float(&self.context, &known) || known.is_integer() => {
                Callable::OfNumber(owner)
            }
            None if self.index.std_name(&known).is_some() => Callable::Other,
            // One that can be called is left to the analysis of closures.
            None => match self.index.associated_constant(&known, &name) {
                Some(ty) if !ty.any(&mut |it| matches!(it.head, Head::Object | Head::Opaque)) => {
                    Callable::Value(ty)
                }
                _ => Callable::Unknown,
            },
        }
    }
}
