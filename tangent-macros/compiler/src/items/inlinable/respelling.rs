//! Gives each path of a helper from another module a spelling that means the same in its caller.

use super::portable::{IMPORTED, is_callable};
use crate::index::{ConstantItem, Definition, Head, ModuleId, Namespace, Owner, Resolved, names_of};
use crate::syntax::desugar;
use crate::syntax::tokens::{is_among, respanned};
use crate::types::{Called, Site};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};

/// Constants that are made of each other could be in a circle, or double the text at each step.
const MAX_FORMULAS: usize = 32;

pub struct Respelling<'a> {
    called: Called<'a>,
    caller: &'a Site,
    /// Where the text stands. That of a constant's formula may be another than the helper's.
    module: ModuleId,
    formulas: usize,
    has_failed: bool,
}

impl<'a> Respelling<'a> {
    pub fn new(called: Called<'a>, caller: &'a Site) -> Self {
        Respelling { called, caller, module: called.module, formulas: 0, has_failed: false }
    }

    fn run(mut self, visit: impl FnOnce(&mut Self)) -> Option<()> {
        (self.called.module != self.caller.module()).then(|| visit(&mut self));
        (!self.has_failed).then_some(())
    }

    pub fn of_type(self, mut ty: syn::Type) -> Option<syn::Type> {
        self.run(|this| this.visit_type_mut(&mut ty)).map(|()| ty)
    }

    pub fn of_signature(self, sig: &mut syn::Signature) -> Option<()> {
        self.run(|this| {
            for input in &mut sig.inputs {
                if let syn::FnArg::Typed(typed) = input {
                    this.visit_type_mut(&mut typed.ty);
                }
            }
            this.visit_return_type_mut(&mut sig.output);
        })
    }

    /// `item` is desugared, so its locals are told from the items that it names.
    pub fn of_function(self, item: &mut syn::ItemFn) -> Option<()> {
        self.run(|this| this.visit_item_fn_mut(item))
    }

    fn is_called(&self, name: &syn::Ident) -> bool {
        self.called.findings().calls.iter().any(|&id| *name == self.caller.index()[id].name)
    }

    /// Whether a trait that only the caller has in scope could take the call of this method.
    fn may_be_captured(&self, method: &syn::Ident) -> bool {
        let index = self.caller.index();
        index.namesakes(&method.unraw().to_string()).filter(|&id| index[id].module != ModuleId::STD).any(
            |id| {
                let is_its_trait = |it: &Definition| match (it, index[id].owner) {
                    (&Definition::Trait(found), owner) => owner == Owner::Trait(found),
                    (Definition::Foreign(path), _) => index
                        .foreign_trait_of(id)
                        .is_some_and(|name| path.last().is_some_and(|it| it == name || it == "*")),
                    _ => false,
                };
                index.has_trait(self.caller.module(), &is_its_trait)
                    && !index.has_trait(self.called.module, &is_its_trait)
            },
        )
    }

    /// What a path means in the helper's module, and in the caller's.
    fn meanings(&self, path: &syn::Path, namespace: Namespace) -> [Option<Resolved>; 2] {
        let names = names_of(path);
        [self.module, self.caller.module()].map(|it| self.caller.index().resolve(it, &names, namespace))
    }

    fn is_local(path: &syn::Path) -> bool {
        path.get_ident().is_some_and(|name| desugar::local_name(name).is_some())
    }

    fn means_the_same(&self, path: &syn::Path) -> bool {
        [Namespace::Types, Namespace::Values].into_iter().all(|namespace| {
            let [there, here] = self.meanings(path, namespace);
            // A longer path into the crate may pass something private.
            let is_visible = there.as_ref().is_none_or(|found| match found.definition {
                _ if !found.is_certain => false,
                Definition::Foreign(_) => true,
                Definition::Variant(..) => path.segments.len() <= 2,
                Definition::Type(id) if self.caller.index()[id].module == ModuleId::STD => true,
                Definition::Function(id) if self.caller.index()[id].module == ModuleId::STD => true,
                _ => path.segments.len() - found.left == 1 && self.ends_in_sight(path, found),
            });
            there == here && is_visible
        })
    }

    /// Whether the caller can see what follows the name of a type. A call that it cannot make is found later.
    fn ends_in_sight(&self, path: &syn::Path, found: &Resolved) -> bool {
        let is_visible =
            |it: &ConstantItem| self.caller.index().is_visible(it.visibility, self.caller.module());
        let is_called = || path.segments.last().is_some_and(|it| self.is_called(&it.ident));
        found.left == 0 || found.left == 1 && (is_called() || self.constant(path).is_some_and(is_visible))
    }

    /// The constant of the crate's that a path surely names.
    fn constant(&self, path: &syn::Path) -> Option<&'a ConstantItem> {
        let (index, [found, _]) = (self.caller.index(), self.meanings(path, Namespace::Values));
        match found.filter(|it| it.is_certain)? {
            Resolved { definition: Definition::Constant(id), left: 0, .. } => index.constant_items.get(&id),
            Resolved { definition: Definition::Type(id), left: 1, .. } => {
                let namesakes = index.associated_constants.get(&path.segments.last()?.ident.to_string())?;
                let mut own = namesakes.iter().filter(|it| index[it.0].this.head == Head::Named(id));
                let only = own.next().filter(|_| own.next().is_none())?;
                index[only.0].of.is_none().then_some(&only.2)
            }
            _ => None,
        }
    }

    /// The path from the root of a crate.
    fn absolute(&self, path: &syn::Path) -> Option<syn::Path> {
        let (index, caller) = (self.caller.index(), self.caller);
        let [as_type, as_value] =
            [Namespace::Types, Namespace::Values].map(|it| self.meanings(path, it)[0].clone());
        let first = match (as_type, as_value) {
            // The path could mean either.
            (
                Some(it),
                Some(Resolved { definition: Definition::Function(_) | Definition::Constant(_), .. }),
            ) if it.left == 0 => {
                return None;
            }
            (as_type, as_value) => {
                as_type.or(as_value).filter(|it| it.is_certain && self.ends_in_sight(path, it))?
            }
        };
        let of_item = |name: &str, module: ModuleId| {
            let modules = index.path_to(module, caller.module()).filter(|it| it != "self")?;
            Some(format!("{modules}::{}", crate::syntax::identifier(name, proc_macro2::Span::call_site())))
        };
        let of_type = |id| {
            Some(&index[id])
                .filter(|it: &&crate::index::TypeItem| index.is_visible(it.visibility, caller.module()))
        };
        let text = match &first.definition {
            // Lowering takes the helper back unless it inlines this one too.
            &Definition::Function(id) if !is_callable(caller.called(id), caller) => {
                return Some(path.clone());
            }
            &Definition::Function(id) => of_item(&index[id].name, index[id].module)?,
            Definition::Constant(_) => {
                let constant =
                    self.constant(path).filter(|it| index.is_visible(it.visibility, caller.module()))?;
                of_item(&constant.name, constant.module)?
            }
            &Definition::Type(id) => of_type(id).and_then(|it| of_item(&it.name, it.module))?,
            &Definition::Variant(id, at) => {
                format!(
                    "{}::{}",
                    of_type(id).and_then(|it| of_item(&it.name, it.module))?,
                    index[id].variants[at].name
                )
            }
            Definition::Foreign(names)
                if let [std, _, consts, _] = &names[..]
                    && std == "std"
                    && consts == "consts" =>
            {
                format!("::core::{}", names[1..].join("::"))
            }
            _ => return None,
        };
        let (named, rest) = (
            path.segments.len() - first.left - 1,
            path.segments.iter().skip(path.segments.len() - first.left),
        );
        path.segments.iter().take(named).all(|it| it.arguments.is_none()).then_some(())?;
        let named = &path.segments[named];
        let mut absolute: syn::Path = syn::parse2(respanned(text.parse().ok()?, named.ident.span())).ok()?;
        absolute.segments.last_mut()?.arguments = named.arguments.clone();
        absolute.segments.extend(rest.cloned());
        Some(absolute)
    }

    /// The value of a constant that the caller has no name for.
    fn formula(&mut self, path: &syn::Path) -> Option<syn::Expr> {
        let constant =
            self.constant(path).filter(|_| !self.means_the_same(path) && self.absolute(path).is_none())?;
        let tokens = constant.formula.as_ref().filter(|_| self.formulas < MAX_FORMULAS)?.parse().ok()?;
        let mut value = syn::parse2(respanned(tokens, path.segments[0].ident.span())).ok()?;
        let outer = std::mem::replace(&mut self.module, constant.module);
        self.formulas += 1;
        self.visit_expr_mut(&mut value);
        self.module = outer;
        Some(value)
    }
}

impl VisitMut for Respelling<'_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Path(syn::ExprPath { qself: None, path, .. })
                if let Some(value) = self.formula(path) =>
            {
                *expr = value
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        if !Self::is_local(path) && !self.means_the_same(path) {
            match self.absolute(path) {
                Some(absolute) => *path = absolute,
                None => self.has_failed = true,
            }
        }
        visit_mut::visit_path_mut(self, path);
    }

    /// One that is not a local names a constant. A local must not do so in the caller.
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let (path, written) = (pattern.ident.clone().into(), desugar::written_name(&pattern.ident).into());
        self.has_failed |= match (Self::is_local(&path), self.meanings(&written, Namespace::Values)) {
            (true, [_, here]) => {
                here.is_some_and(|it| matches!(it.definition, Definition::Type(_) | Definition::Variant(..)))
            }
            (false, _) => !self.means_the_same(&path),
        };
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        self.has_failed |= is_among(&call.method.to_string(), IMPORTED) && !self.is_called(&call.method);
        self.has_failed |= self.may_be_captured(&call.method);
        visit_mut::visit_expr_method_call_mut(self, call);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        // A format string may name a constant.
        let names_constant =
            call.tokens.to_string().split('{').skip(1).any(|it| it.starts_with(char::is_uppercase));
        self.has_failed |= !desugar::visit_macro_arguments(call, self) | names_constant;
    }

    fn visit_item_use_mut(&mut self, _: &mut syn::ItemUse) {
        self.has_failed = true;
    }
}
