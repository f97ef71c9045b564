//! Which impls, templates and other crates' functions have derivatives.

use super::called::Called;
use super::roles::role_of;
use super::site::Site;
use crate::index::{Definition, Head, Namespace, Root, Template, names_of};
use crate::primitives::foreign::{self, Foreign};
use crate::syntax::written_types::{constructor, mentions};

impl Site {
    /// The functions with derivatives in the impls of one of std's traits.
    pub fn rules_of(&self, of_std: &str) -> impl Iterator<Item = Called<'_>> {
        let impls = self.index().impls_of.get(of_std).into_iter().flatten();
        let functions = impls.flat_map(|&it| &self.index()[it].functions).map(|&it| self.called(it));
        functions.filter(Called::may_have_derivative)
    }

    /// Whether a type has an impl of one of std's traits, with derivatives.
    pub fn has_rule(&self, of_std: &str, ty: &syn::Type) -> bool {
        let is_it = |it: Called| {
            self.index().impl_of(it.id).map(|it| &it.this.head)
                == self.type_named(ty).map(Head::Named).as_ref()
        };
        constructor(ty).is_some() && !mentions(ty, "_") && self.rules_of(of_std).any(is_it)
    }

    /// Whether `?` may convert an error into this type by an impl of `From` that has derivatives.
    pub fn has_conversion(&self, ty: &syn::Type) -> bool {
        self.has_rule("From", ty)
            && self.type_named(ty).is_some_and(|id| self.has_derive(id) || !self.index().is_offered(id))
    }

    /// The name under which a template in scope takes the calls that spell this very path.
    pub fn template_for(&self, path: &syn::Path) -> Option<String> {
        let written: Vec<String> =
            names_of(path).iter().map(|it| crate::syntax::marks::written(it)).collect();
        let alias = [Template::alias(&written)];
        let is_named =
            path.segments.len() > 1 && !["self", "super"].iter().any(|it| path.segments[0].ident == it);
        self.index()
            .resolve(self.module(), &alias, Namespace::Values)
            .filter(|_| is_named)
            .map(|_| alias[0].clone())
    }

    /// The function of another crate that a path leads to, if Tangent has a stand-in for it and the user has no template.
    pub fn foreign_function(&self, path: &syn::Path) -> Option<&'static Foreign> {
        let found = self
            .index()
            .resolve(self.module(), &names_of(path), Namespace::Values)
            .filter(|it| it.is_certain)?;
        let Definition::Foreign(names) = found.definition else { return None };
        foreign::find(&names).filter(|it| self.templates_named(&it.spelling.name).next().is_none())
    }

    /// Whether a path leads into a crate other than this one and Tangent.
    pub fn is_foreign(&self, path: &syn::Path) -> bool {
        let found =
            self.index().resolve(self.module(), &names_of(path), Namespace::Values).map(|it| it.definition);
        // A name that starts a path and is not found may also be a generic parameter, or an item of a block.
        let is_crate =
            |name: &str| name.starts_with(char::is_lowercase) && !crate::syntax::crate_name::is(name);
        matches!(found, Some(Definition::Foreign(names)) if names.len() > 1 && is_crate(&names[0]))
    }

    /// Whether nothing can give a derivative to a function or a method of this name that the index does not have.
    pub fn lacks_derivative(&self, name: &str) -> bool {
        let index = self.index();
        let is_whole =
            matches!(self.known.root, Root::Target { .. }) && !index.modules.iter().any(|it| it.is_open);
        is_whole
            && !crate::primitives::rule_names::may_have_rule(name)
            && role_of(name).is_none()
            && self.templates_named(name).next().is_none()
            && !index.mentions.renamed_to.contains(name)
            && index.namesakes(name).all(|it| !self.called(it).may_have_derivative())
            && index.functions.iter().flat_map(|it| &it.marking).all(|it| it.name.as_deref() != Some(name))
            && !self.may_import_derivatives()
    }

    pub(super) fn may_import_derivatives(&self) -> bool {
        let is_library = self.index().is_library;
        *self.known.may_import_derivatives.get_or_init(|| crate::index::may_import_derivatives(is_library))
    }

    /// The free function with an attribute of its own that a path names.
    pub fn marked_function(&self, path: &syn::Path) -> Option<Called<'_>> {
        let found = self
            .index()
            .resolve(self.module(), &names_of(path), Namespace::Values)
            .filter(|it| it.left == 0)?;
        let Definition::Function(id) = found.definition else { return None };
        self.index()[id]
            .marking
            .as_ref()
            .filter(|it| it.is_direct && it.name.is_none())
            .map(|_| self.called(id))
    }

    pub fn templates_named(&self, name: &str) -> impl Iterator<Item = &Template> {
        self.index().templates.iter().filter(move |it| it.name == name)
    }
}
