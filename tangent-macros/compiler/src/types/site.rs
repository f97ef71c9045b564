//! Where a function stands in its crate.

use super::infer::Findings;
use super::plan::Plan;
use crate::index::{
    Context, Crate, Definition, FunctionId, Head, ModuleId, Namespace, Root, Template, TypeId, names_of,
};
use crate::syntax::written_types::{bare, constructor, mentions};
use std::sync::{Arc, LazyLock, OnceLock};

/// An index, and what has been worked out from it so far.
pub(super) struct Known {
    pub root: Root,
    pub index: Crate,
    pub findings: Vec<OnceLock<Findings>>,
    pub plan: OnceLock<Arc<Plan>>,
    pub boxed: OnceLock<Vec<bool>>,
    pub wants_tangents: OnceLock<bool>,
    may_import_derivatives: OnceLock<bool>,
}

impl Known {
    pub fn read(root: Root) -> Arc<Known> {
        let index = Crate::read(&root);
        let findings = index.functions.iter().map(|_| OnceLock::new()).collect();
        Arc::new(Known {
            root,
            index,
            findings,
            plan: OnceLock::new(),
            boxed: OnceLock::new(),
            wants_tangents: OnceLock::new(),
            may_import_derivatives: OnceLock::new(),
        })
    }
}

#[derive(Clone)]
pub struct Site {
    pub(super) known: Arc<Known>,
    pub plan: Arc<Plan>,
    /// That of the module, the impl or the trait. The function's own generics are not in it.
    pub context: Arc<Context>,
    /// `None` if the index does not have it, as when another crate's macro makes it.
    pub function: Option<FunctionId>,
}

impl Default for Site {
    /// In a crate of which nothing is known.
    fn default() -> Site {
        static EMPTY: LazyLock<Arc<Known>> = LazyLock::new(|| Known::read(Root::Items(String::new())));
        Site::new(EMPTY.clone(), ModuleId::ROOT)
    }
}

impl Site {
    pub(super) fn new(known: Arc<Known>, module: ModuleId) -> Site {
        let plan = known.plan.get().cloned().unwrap_or_default();
        Site { known, plan, context: Arc::new(Context::of(module)), function: None }
    }

    pub fn index(&self) -> &Crate {
        &self.known.index
    }

    pub fn module(&self) -> ModuleId {
        self.context.module
    }

    pub fn in_module(&self, module: ModuleId) -> Site {
        Site { context: Arc::new(Context::of(module)), function: None, ..self.clone() }
    }

    pub fn at(&self, function: FunctionId) -> Site {
        let mut context = self.index().context(function);
        context.generics.truncate(context.generics.len() - self.index()[function].generics.len());
        Site { context: Arc::new(context), function: Some(function), ..self.clone() }
    }

    /// With the crate's plan, which `make` works out the first time.
    pub fn planned(self, make: impl FnOnce(&Site) -> Plan) -> Site {
        Site { plan: self.known.plan.get_or_init(|| Arc::new(make(&self))).clone(), ..self }
    }

    pub fn unplanned(&self) -> Site {
        Site { plan: Default::default(), ..self.clone() }
    }

    /// The struct or enum of the crate's that a path names. An alias is none.
    pub fn own_type(&self, path: &syn::Path) -> Option<TypeId> {
        let (index, found) =
            (self.index(), self.index().resolve(self.module(), &names_of(path), Namespace::Types)?);
        match found.definition {
            Definition::Type(id)
                if found.left == 0 && index[id].aliased.is_none() && index[id].module != ModuleId::STD =>
            {
                Some(id)
            }
            _ => None,
        }
    }

    /// The same through aliases, and for `Self`.
    pub fn type_named(&self, ty: &syn::Type) -> Option<TypeId> {
        match self.index().type_of(&self.context, ty).head {
            Head::Named(id) if self.index()[id].module != ModuleId::STD => Some(id),
            _ => None,
        }
    }

    pub fn has_derive(&self, id: TypeId) -> bool {
        self.index().is_derived(id) || self.plan.types.contains_key(&id)
    }

    /// Whether a type lacks `Clone`, and can be copied as a gradient is.
    pub fn is_copied_by_derive(&self, ty: &syn::Type) -> bool {
        let (index, mut own) = (self.index(), Vec::new());
        index.type_of(&self.context, ty).any(&mut |it| {
            own.extend(if let (Head::Named(id), None) = (&it.head, index.std_name(it)) {
                Some((*id, it.clone()))
            } else {
                None
            });
            false
        });
        let is_clone = |(id, ty): &(TypeId, _)| {
            index[*id].derives.contains("Clone")
                || index.impls_for("Clone", ty).iter().any(|it| index[it.0].module != ModuleId::STD)
        };
        !own.iter().all(is_clone) && own.iter().all(|it| self.has_derive(it.0))
    }

    /// Whether a name, which may stand in the middle of a path, is that of a type with the derive.
    pub fn names_derived(&self, name: &syn::Ident) -> bool {
        match self.own_type(&name.clone().into()) {
            Some(id) => self.has_derive(id),
            None => (0..)
                .map(TypeId)
                .zip(&self.index().types)
                .any(|(id, it)| *name == it.name && self.has_derive(id)),
        }
    }

    /// Whether a type surely takes no lifetime and no other argument.
    pub fn is_plain_type(&self, ty: &syn::Type) -> bool {
        let syn::Type::Path(syn::TypePath { qself: None, path }) = bare(ty) else { return false };
        self.own_type(path)
            .is_some_and(|id| self.index()[id].lifetimes == 0 && self.index()[id].generics.is_empty())
    }

    /// The functions with derivatives in the impls of one of std's traits.
    pub fn rules_of(&self, of_std: &str) -> impl Iterator<Item = super::Called<'_>> {
        let impls = self.index().impls_of.get(of_std).into_iter().flatten();
        let functions = impls.flat_map(|&it| &self.index()[it].functions).map(|&it| self.called(it));
        functions.filter(super::Called::may_have_derivative)
    }

    /// Whether a type has an impl of one of std's traits, with derivatives.
    pub fn has_rule(&self, of_std: &str, ty: &syn::Type) -> bool {
        let is_it = |it: super::Called| {
            self.index().impl_of(it.id).map(|it| &it.this.head)
                == self.type_named(ty).map(Head::Named).as_ref()
        };
        constructor(ty).is_some() && !mentions(ty, "_") && self.rules_of(of_std).any(is_it)
    }

    /// Whether an impl of a `#[grad]` trait of the crate's has no attribute, and stands beside `differentiable!`.
    pub fn is_offered_impl(&self, id: crate::index::ImplId) -> bool {
        let (index, block) = (self.index(), &self.index()[id]);
        let is_marked = matches!(block.of.as_ref().map(|it| &it.head), Some(&Head::Trait(it)) if index[it].marking.is_some());
        is_marked && block.marking.is_none() && !block.is_made_by_macro && index[block.module].offer.is_some()
    }

    /// The trait that a path names, if it has an impl without the attribute. Where no `differentiable!` stands beside that,
    /// the host gives rustc's error its words.
    pub fn hosted_trait(&self, path: &syn::Path) -> Option<crate::index::TraitId> {
        let Head::Trait(id) = self.index().bound(&self.context, path).head else { return None };
        let impls = self.index().impls_of.get(&self.index()[id].name).into_iter().flatten();
        let is_ours = |&it: &crate::index::ImplId| {
            self.index()[it].of.as_ref().is_some_and(|it| it.head == Head::Trait(id))
        };
        let is_unmarked = |it: crate::index::ImplId| {
            let block = &self.index()[it];
            self.is_offered_impl(it)
                || block.marking.is_none() && !block.is_made_by_macro && !block.header.contains("cfg")
        };
        impls.copied().filter(is_ours).any(is_unmarked).then_some(id)
    }

    /// Whether `?` may convert an error into this type by an impl of `From` that has derivatives.
    pub fn has_conversion(&self, ty: &syn::Type) -> bool {
        self.has_rule("From", ty)
            && self.type_named(ty).is_some_and(|id| self.has_derive(id) || !self.index().is_offered(id))
    }

    /// The name under which a template in scope takes the calls that spell this very path.
    pub fn template_for(&self, path: &syn::Path) -> Option<String> {
        let alias = [Template::alias(&names_of(path))];
        let is_named =
            path.segments.len() > 1 && !["self", "super"].iter().any(|it| path.segments[0].ident == it);
        self.index()
            .resolve(self.module(), &alias, Namespace::Values)
            .filter(|_| is_named)
            .map(|_| alias[0].clone())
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
            && super::role_of(name).is_none()
            && self.templates_named(name).next().is_none()
            && !index.mentions.renamed_to.contains(name)
            && index.namesakes(name).all(|it| !self.called(it).may_have_derivative())
            && index.functions.iter().flat_map(|it| &it.marking).all(|it| it.name.as_deref() != Some(name))
            && !self
                .known
                .may_import_derivatives
                .get_or_init(|| crate::index::may_import_derivatives(index.is_library))
    }

    pub fn templates_named(&self, name: &str) -> impl Iterator<Item = &Template> {
        self.index().templates.iter().filter(move |it| it.name == name)
    }
}
