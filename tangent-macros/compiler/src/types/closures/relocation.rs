//! Spells a closure so that it means the same in another function.

use super::family::spelled;
use super::members::Fault;
use crate::index::{Definition, FunctionId, Head, ModuleId, Namespace, Owner};
use crate::syntax::desugar::{self, local_name};
use crate::syntax::tokens::respanned;
use crate::types::Site;
use crate::types::kept::{Family, Member};
use syn::parse_quote;
use syn::visit_mut::{self, VisitMut};

struct Relocation<'a> {
    site: &'a Site,
    member: &'a Member,
    /// A name that cannot be spelled here.
    hidden: Option<String>,
}

impl Relocation<'_> {
    fn is_declared_in(&self, function: Option<FunctionId>, name: &str) -> bool {
        let index = self.site.index();
        function.is_some_and(|it| index[it].blocks.iter().any(|&block| index[block].names.contains_key(name)))
    }

    /// The path that means here what the first name of a path meant there.
    fn path_for(&self, name: &str, namespace: Namespace) -> Option<String> {
        let (site, index, home) = (self.site, self.site.index(), self.member.module);
        if name == "Self" {
            let this = index.context(self.member.function?).this?;
            let Head::Named(id) = this.head else { return site.spelled(&this) };
            return site.path_to(&Definition::Type(id), &index[id].name, index[id].module);
        }
        if self.is_declared_in(self.member.function, name) {
            return None;
        }
        let meaning =
            |module: ModuleId| index.resolve(module, &[name.to_owned()], namespace).map(|it| it.definition);
        let is_hidden = self.is_declared_in(site.function, name);
        if !is_hidden && meaning(home) == meaning(site.module()) {
            return Some(name.to_owned());
        }
        let inside = |module: ModuleId, name: &str| {
            let is_visible = index[module]
                .names
                .get(name)?
                .iter()
                .any(|it| index.is_visible(it.visibility, site.module()));
            Some(format!("{}::{name}", index.path_to(module, site.module()).filter(|_| is_visible)?))
        };
        inside(home, name).or_else(|| match meaning(home)? {
            Definition::Module(id) => index.path_to(id, site.module()),
            Definition::Type(id) => inside(index[id].module, &index[id].name),
            Definition::Variant(id, at) => Some(format!(
                "{}::{}",
                inside(index[id].module, &index[id].name)?,
                index[id].variants[at].name
            )),
            Definition::Trait(id) => inside(index[id].module, &index[id].name),
            Definition::Function(id) => inside(index[id].module, &index[id].name),
            Definition::Constant(_) => {
                let is_it = |&it: &ModuleId| meaning(it) == meaning(home);
                (0..index.modules.len()).map(ModuleId).filter(is_it).find_map(|it| inside(it, name))
            }
            Definition::Foreign(path) => Some(format!("::{}", path.join("::").trim_start_matches("::"))),
        })
    }

    fn relocate(&mut self, path: &mut syn::Path, last: Namespace) {
        let Some(first) = path
            .segments
            .first()
            .filter(|it| path.leading_colon.is_none() && local_name(&it.ident).is_none())
        else {
            return;
        };
        let (name, namespace) =
            (first.ident.to_string(), if path.segments.len() == 1 { last } else { Namespace::Types });
        let spelled = self.path_for(&name, namespace).and_then(|it| it.parse().ok());
        let Some(Ok(mut start)) =
            spelled.map(|it| syn::parse2::<syn::Path>(respanned(it, first.ident.span())))
        else {
            return self.hidden = Some(name);
        };
        start.segments.last_mut().into_iter().for_each(|last| last.arguments = first.arguments.clone());
        start.segments.extend(path.segments.iter().skip(1).cloned());
        *path = start;
    }
}

impl VisitMut for Relocation<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        desugar::visit_macro_arguments(call, self);
    }

    fn visit_expr_path_mut(&mut self, expr: &mut syn::ExprPath) {
        expr.qself.iter_mut().for_each(|it| self.visit_type_mut(&mut it.ty));
        visit_mut::visit_path_mut(self, &mut expr.path);
        let length = expr.path.segments.len();
        if expr.qself.as_ref().is_none_or(|it| it.position > 0) {
            self.relocate(&mut expr.path, Namespace::Values);
        }
        expr.qself.iter_mut().for_each(|it| it.position += expr.path.segments.len() - length);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        self.relocate(path, Namespace::Types);
    }

    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        // A constant or a variant that means nothing here would become a variable, and match anything.
        let name = binding.ident.to_string();
        if local_name(&binding.ident).is_none()
            && self.path_for(&name, Namespace::Values).as_ref() != Some(&name)
        {
            self.hidden = Some(name);
        }
        visit_mut::visit_pat_ident_mut(self, binding);
    }
}

/// A member's closure as it must be written at `site`.
pub fn moved(
    site: &Site,
    family: &Family,
    member: &Member,
    mut closure: syn::ExprClosure,
) -> Result<syn::ExprClosure, Fault> {
    let (index, place) = (site.index(), &member.whereabouts);
    let mut relocation = Relocation { site, member, hidden: None };
    if member.function != site.function || member.module != site.module() {
        relocation.visit_expr_closure_mut(&mut closure);
    }
    if let Some(name) = relocation.hidden {
        return Err((
            format!("this may call the closure {place}, which names `{name}`, and that cannot be named here"),
            format!("declare `{name}` in a module, as `pub(crate)`"),
        ));
    }
    if let Some(name) = member
        .generics(site)
        .into_iter()
        .find(|it| spelled(site, &Head::Parameter(it.clone()).into()).is_none())
    {
        return Err((
            format!("this may call the closure {place}, which depends on the type parameter `{name}`"),
            "let it capture and name only concrete types".to_owned(),
        ));
    }
    let mut traits: Vec<_> = member
        .calls
        .iter()
        .filter(|_| member.module != site.module())
        .filter_map(|&id| {
            match (index[id].owner, index.impl_of(id).and_then(|it| it.of.as_ref()).map(|it| &it.head)) {
                (Owner::Trait(id), _) | (_, Some(&Head::Trait(id))) => Some(id),
                _ => None,
            }
        })
        .collect();
    traits.dedup();
    let paths = traits
        .into_iter()
        .filter_map(|id| site.path_to(&Definition::Trait(id), &index[id].name, index[id].module));
    let paths: Vec<syn::Path> =
        paths.filter(|it| it.contains("::")).filter_map(|it| syn::parse_str(&it).ok()).collect();
    family.spell_inputs(site, &mut closure);
    if !paths.is_empty() {
        let body = &closure.body;
        *closure.body = parse_quote!({ #(use #paths as _;)* #body });
    }
    Ok(closure)
}
