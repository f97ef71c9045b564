//! Closures that are kept in a field, passed on in a collection, or returned with a state.
//!
//! The places between which such closures move form a *family*. A call of one becomes a choice among the bodies of the family's
//! closures. If none captures anything and the index sees them all, the family is *listed*: it stays constant, and the closure's
//! values show which one it is. Otherwise it is *sealed*: differentiated code makes closures that tell who they are and what they
//! captured, and their adjoint is that of their captures.

mod families;
mod family;
mod flows;
mod members;
mod relocation;
mod rewrite;

use super::called::Called;
use super::kept::{Families, Family, Kept, Node};
use super::site::Site;
use crate::index::{Field, FunctionId, Head, Type, TypeId};
use flows::field_of;
use std::collections::BTreeSet;

impl Site {
    fn families(&self) -> &Families {
        self.known.families.get().unwrap_or_else(|| {
            let found = crate::syntax::offline::run(|| Families::of(&self.unplanned()));
            self.known.families.get_or_init(|| found)
        })
    }

    /// Whether the crate has any family.
    pub fn keeps_closures(&self) -> bool {
        self.index().keeps_closures && !self.families().list.is_empty()
    }

    fn is_sealed(&self, family: usize) -> bool {
        self.plan.closures.wanted.contains(&family) && self.families().list[family].unlisted.is_some()
    }

    pub fn has_sealed_closures(&self) -> bool {
        self.plan.closures.wanted.iter().any(|&it| self.is_sealed(it))
    }

    /// `None` unless a varying value gets to the node's family.
    fn kept(&self, node: &Node) -> Option<Kept> {
        let wanted = Some(&self.plan.closures.wanted).filter(|it| !it.is_empty())?;
        let family = self.families().holders.get(node).filter(|it| wanted.contains(it))?;
        Some(if self.is_sealed(*family) { Kept::Sealed } else { Kept::Constant })
    }

    pub fn is_sealed_field(&self, owner: TypeId, field: &Field) -> bool {
        let mut variants = self.index()[owner].variants.iter().enumerate();
        variants.any(|(variant, it)| {
            let mut alike =
                it.fields.iter().enumerate().filter(|(_, it)| it.name == field.name && it.ty == field.ty);
            alike.any(|(at, _)| self.kept(&Node::Field(owner, variant, at)) == Some(Kept::Sealed))
        })
    }

    /// Whether a field has closures and nothing else that could vary.
    pub fn is_closure_field(&self, owner: TypeId, field: &Field) -> bool {
        self.index().has_only_closures(&self.index().type_context(owner), &field.ty)
    }

    /// Whether derivatives pass a field by.
    pub fn is_constant_field(&self, owner: TypeId, field: &Field) -> bool {
        match self.index().keeps_closures && self.is_closure_field(owner, field) {
            true => field.is_marked_constant || !self.is_sealed_field(owner, field),
            false => self.index().is_constant_field(owner, field),
        }
    }

    /// Whether a value of this type has a field with sealed closures somewhere inside.
    pub fn holds_sealed(&self, ty: &Type) -> bool {
        self.has_sealed_closures() && self.has_sealed_field(ty, &mut BTreeSet::new())
    }

    fn has_sealed_field(&self, ty: &Type, seen: &mut BTreeSet<TypeId>) -> bool {
        let index = self.index();
        let inner: Vec<&Type> = match (&ty.head, ty.argument(0).head) {
            (Head::Named(id), _) if seen.insert(*id) => {
                if index[*id].fields().any(|it| self.is_sealed_field(*id, it)) {
                    return true;
                }
                index[*id].fields().map(|it| &it.ty).collect()
            }
            (Head::Object, Head::Trait(id)) => self.impls_of(id).map(|it| &index[it].this).collect(),
            (Head::Object | Head::Opaque, _) => return false,
            _ => Vec::new(),
        };
        inner.into_iter().chain(&ty.arguments).any(|it| self.has_sealed_field(it, seen))
    }

    /// How the crate's type `ty` keeps the type parameter `name`, if it keeps it as a closure.
    pub fn kept_argument(&self, ty: &Type, name: &str) -> Option<Kept> {
        let (index, mut found) = (self.index(), None);
        ty.any(&mut |it| {
            let Head::Named(id) = it.head else { return false };
            let given = index[id].generics.iter().zip(&it.arguments);
            for (own, _) in given.filter(|(_, it)| it.head == Head::Parameter(name.to_owned())) {
                let own = Type::from(Head::Parameter(own.name.clone()));
                if index.signature_of(&index.type_context(id), &own).is_some() {
                    let mut fields = index[id].fields().filter(|it| it.ty.any(&mut |it| *it == own));
                    let is_sealed = fields.any(|it| self.is_sealed_field(id, it));
                    found = Some(if is_sealed { Kept::Sealed } else { Kept::Constant });
                }
            }
            found.is_some()
        });
        found
    }

    /// What the closures call that `function` may take from a family.
    pub(super) fn called_through_closures(&self, function: FunctionId) -> Vec<FunctionId> {
        let mut calls = Vec::new();
        for (at, family) in self.plan.closures.wanted.iter().map(|&it| (it, &self.families().list[it])) {
            let members = self.families().listed.iter().chain(self.plan.closures.members.values());
            calls.extend(
                members
                    .filter(|it| it.family == at && family.callers.contains(&function))
                    .flat_map(|it| &it.calls),
            );
        }
        calls
    }

    /// The type of a field of a value of type `ty`, behind any pointers.
    pub fn type_of_field(&self, ty: &Type, member: &syn::Member) -> Option<Type> {
        field_of(self, &self.context, ty, member).map(|it| it.1)
    }
}

impl Called<'_> {
    pub fn keeps(&self, at: usize) -> Option<Kept> {
        self.site.kept(&Node::Parameter(self.id, at))
    }

    /// The family that stores the parameter at this position.
    pub fn family_of(&self, at: usize) -> Option<usize> {
        self.site
            .keeps_closures()
            .then(|| self.site.families().holders.get(&Node::Parameter(self.id, at)).copied())?
    }

    pub fn returns_sealed(&self) -> bool {
        self.site.kept(&Node::Result(self.id)) == Some(Kept::Sealed)
    }

    pub fn gives_sealed(&self) -> bool {
        self.returns_sealed() || self.site.holds_sealed(&self.result)
    }

    pub fn takes_sealed(&self, at: usize) -> bool {
        self.keeps(at) == Some(Kept::Sealed)
            || self.parameters.get(at).is_some_and(|it| self.site.holds_sealed(&it.ty))
    }

    /// Whether its own body makes, calls or is given a closure of any family.
    pub fn touches_family(&self) -> bool {
        let has_part = |it: &Family| it.callers.contains(&self.id) || it.makers.contains(&self.id);
        self.site.keeps_closures()
            && (self.site.families().list.iter().any(has_part)
                || (0..self.parameters.len()).any(|at| self.family_of(at).is_some()))
    }

    /// The same, for a family that a varying value gets to.
    pub fn handles_closures(&self) -> bool {
        let mut families = self.site.plan.closures.wanted.iter().map(|&it| &self.site.families().list[it]);
        families.any(|it| it.callers.contains(&self.id) || it.makers.contains(&self.id))
            || (0..self.parameters.len()).any(|at| self.keeps(at).is_some())
    }

    fn reaches_sealed(&self, test: impl Fn(&Family, Called) -> bool) -> bool {
        let sealed = || self.site.plan.closures.wanted.iter().filter(|&&it| self.site.is_sealed(it));
        self.reaches(|_| true, |function| sealed().any(|&it| test(&self.site.families().list[it], function)))
    }

    /// Whether it may hand its caller a sealed closure. Then only its derivatives may run, even on constants.
    pub fn makes_sealed(&self) -> bool {
        let is_written = |at: usize| self.parameters[at].ty.is_mutable_reference() && self.takes_sealed(at);
        self.site.has_sealed_closures()
            && (self.gives_sealed() || (0..self.parameters.len()).any(is_written))
            && self.reaches_sealed(|family, it| family.makers.contains(&it.id))
    }

    pub fn calls_sealed(&self) -> bool {
        self.reaches_sealed(|family, it| family.callers.contains(&it.id))
    }
}
