//! What the crate as a whole decides about a `#[grad]` trait and its impls. Their expansions must agree on it.

use super::called::{Called, Derivative};
use super::site::Site;
use crate::index::{Head, ImplId, Owner, TraitId, Type, TypeId};
use crate::syntax::dyn_compatibility::is_harmless;
use std::collections::BTreeSet;

/// Deeper supertraits are taken for a circle.
const MAX_DEPTH: usize = 16;

impl Site {
    pub fn own_trait(&self, path: &syn::Path) -> Option<TraitId> {
        if let Head::Trait(id) = self.index().bound(&self.context, path).head { Some(id) } else { None }
    }

    pub fn impls_of(&self, id: TraitId) -> impl Iterator<Item = ImplId> {
        let index = self.index();
        let impls = index.impls_of.get(&index[id].name).into_iter().flatten().copied();
        impls.filter(move |&it| index[it].of.as_ref().is_some_and(|it| it.head == Head::Trait(id)))
    }

    /// Whether an impl of a `#[grad]` trait of the crate's has no attribute, and stands beside `differentiable!`.
    pub fn is_offered_impl(&self, id: ImplId) -> bool {
        let (index, block) = (self.index(), &self.index()[id]);
        let is_marked = block.of.as_ref().is_some_and(|it| self.is_marked_trait(it));
        is_marked && block.marking.is_none() && block.is_copyable && index[block.module].offer.is_some()
    }

    pub fn is_marked_trait(&self, bound: &Type) -> bool {
        matches!(bound.head, Head::Trait(id) if self.index()[id].marking.is_some())
    }

    /// The trait that a path names, if it has an impl without the attribute. Where no `differentiable!` stands beside that,
    /// the host gives rustc's error its words.
    pub fn hosted_trait(&self, path: &syn::Path) -> Option<TraitId> {
        let is_unmarked = |it: ImplId| {
            let block = &self.index()[it];
            self.is_offered_impl(it)
                || block.marking.is_none() && block.is_copyable && !block.header.contains("cfg")
        };
        self.own_trait(path).filter(|&id| self.impls_of(id).any(is_unmarked))
    }

    /// Whether no impl of a `#[grad]` trait has the attribute. Its methods then get derivatives only where a varying value
    /// gets to them.
    pub fn is_on_demand(&self, id: TraitId) -> bool {
        self.impls_of(id).any(|it| self.is_offered_impl(it))
            && self.impls_of(id).all(|it| self.index()[it].marking.is_none())
    }

    pub fn is_dyn_compatible(&self, id: TraitId) -> bool {
        self.is_dyn_compatible_within(id, MAX_DEPTH)
    }

    fn is_dyn_compatible_within(&self, id: TraitId, depth: usize) -> bool {
        let allows = |bound: &Type| match bound.head {
            Head::Trait(inner) if bound.arguments.is_empty() && self.index()[inner].associated.is_empty() => {
                depth > 0 && self.is_dyn_compatible_within(inner, depth - 1)
            }
            _ => bound.foreign_name().is_some_and(is_harmless),
        };
        self.index()[id].has_dyn_items && self.index()[id].supertraits.iter().all(allows)
    }

    /// Whether the crate has objects of a trait that takes no arguments.
    pub fn has_objects(&self, id: TraitId) -> bool {
        let definition = &self.index()[id];
        definition.generics.is_empty()
            && self.index().mentions.objects.contains(&definition.name)
            && self.is_dyn_compatible(id)
    }

    /// Whether gradients can hold its objects.
    pub fn has_object_gradients(&self, id: TraitId) -> bool {
        self.has_objects(id) && self.index()[id].associated.is_empty() && self.index()[id].marking.is_some()
    }

    /// For a trait with objects and associated types, each list of those types that an impl has.
    pub fn associated_lists(&self, id: TraitId) -> Vec<Vec<&Type>> {
        let mut lists = Vec::new();
        for block in self.impls_of(id).filter(|_| self.has_objects(id)) {
            let list: Vec<&Type> = self.index()[block].associated.values().collect();
            lists.extend((!list.is_empty() && !lists.contains(&list)).then_some(list));
        }
        lists
    }

    /// Whether a derivative may be called through the table of a trait object.
    pub fn has_any_objects(&self) -> bool {
        let index = self.index();
        index.traits.iter().any(|it| it.marking.is_some() && index.mentions.objects.contains(&it.name))
    }

    /// Whether a parameter's bounds say that it may be put behind `dyn`.
    pub fn may_become_object(&self, bounds: &[Type]) -> bool {
        bounds
            .iter()
            .any(|it| matches!(it.head, Head::Trait(id) if self.is_marked_trait(it) && self.has_objects(id)))
    }

    /// The positions of the type's parameters whose adjoints are erased. An impl without the attribute cannot add the bound
    /// that would name them.
    pub fn erased_parameters(&self, id: TypeId) -> BTreeSet<usize> {
        let index = self.index();
        let impls = (0..).map(ImplId).zip(&index.impls);
        let is_reached = |block: &crate::index::Impl| {
            block.functions.iter().any(|it| self.plan.functions.contains_key(it))
        };
        let mut erased = BTreeSet::new();
        for (_, block) in impls
            .filter(|(at, it)| it.this.head == Head::Named(id) && self.is_offered_impl(*at) && is_reached(it))
        {
            let context = index.context(block.functions[0]);
            let is_fit = |(at, argument): &(usize, &Type)| {
                let Some(own) =
                    index[id].generics.get(*at).map(|it| Type::from(Head::Parameter(it.name.clone())))
                else {
                    return false;
                };
                matches!(argument.head, Head::Parameter(_))
                    && !index.is_float(&context, argument)
                    && index.bounds_of(&context, argument).iter().any(|it| self.is_marked_trait(it))
                    && index[id]
                        .fields()
                        .all(|it| *self.pointee(&it.ty) == own || !it.ty.any(&mut |part| *part == own))
            };
            erased.extend(block.this.arguments.iter().enumerate().filter(is_fit).map(|it| it.0));
        }
        if index.is_offered(id) { erased } else { BTreeSet::new() }
    }

    /// The name of the type parameter that an offered impl is for, perhaps behind a pointer. Its adjoint stays erased.
    pub fn forwarded_parameter(&self, id: ImplId) -> Option<&str> {
        let block = &self.index()[id];
        let this = self.pointee(&block.this);
        let Head::Parameter(name) = &this.head else { return None };
        let is_float = self.index().is_float(&self.index().context(*block.functions.first()?), this);
        (self.is_offered_impl(id) && !is_float).then_some(name)
    }

    /// Behind the references and smart pointers.
    pub fn pointee<'t>(&self, ty: &'t Type) -> &'t Type {
        match self.index().std_name(ty.peeled()) {
            Some("Arc" | "Box" | "Rc") => self.pointee(&ty.peeled().arguments[0]),
            _ => ty.peeled(),
        }
    }
}

impl Called<'_> {
    /// Whether its trait declares the parameter at this position as a generic type, or as a reference to one.
    pub fn is_generic_in_trait(&self, at: usize) -> bool {
        let parameter = self.declaration().and_then(|it| it.entry().parameters.get(at));
        parameter.is_some_and(|it| matches!(it.ty.peeled().head, Head::Parameter(_) | Head::Projection(_)))
    }

    /// Its declaration in a `#[grad]` trait.
    pub fn declaration(&self) -> Option<Called<'_>> {
        let (index, owner) = (self.site.index(), Owner::Trait(self.marked_trait()?));
        index.namesakes(&self.name).find(|&it| index[it].owner == owner).map(|it| self.site.called(it))
    }

    /// Whether its trait has a version of it for the trials of shortcuts.
    pub fn has_tried_member(&self) -> bool {
        self.declaration().is_some_and(|it| !it.is_skipped && it.is_tried_in_trait)
    }

    /// Whether it stands in a trait of which [`Site::is_on_demand`] holds.
    pub fn is_on_demand(&self) -> bool {
        matches!(self.owner, Owner::Trait(id) if self.marking.is_some() && self.site.is_on_demand(id))
    }

    /// For such a method, whether nothing needs its derivatives for any impl.
    pub fn is_unreached(&self) -> bool {
        self.is_on_demand()
            && !self.implementations().iter().any(|it| self.site.plan.functions.contains_key(&it.id))
    }

    /// For such a method, whether its default body goes without derivatives for now.
    pub fn is_put_off(&self) -> bool {
        let reached = self.site.plan.functions.get(&self.id);
        self.is_on_demand() && reached.is_none_or(|it| !it.errors.is_empty() && !it.is_required)
    }

    /// Whether it is a method of an impl without the attribute whose `&self` is constant at every call in the crate.
    pub fn has_unvaried_receiver(&self) -> bool {
        let Some(of) = self.marked_trait() else { return false };
        matches!(self.owner, Owner::Impl(_))
            && self.has_receiver
            && self.parameters[0].ty.head == Head::Reference { mutable: false }
            && (!self.site.index().is_library || self.site.is_on_demand(of))
            && self.derivative() == Derivative::Offered
            && !self.holds(0)
            && self.site.plan.functions.get(&self.id).is_some_and(|it| !it.varying.contains(&0))
    }
}
