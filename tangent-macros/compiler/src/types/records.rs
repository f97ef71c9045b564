//! The index's types as the passes see them.

use super::site::Site;
use crate::index::{Definition, Head, Namespace, Type, TypeId};
use crate::ir::{Record, SeqKind, Ty};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How deeply records are followed into records. A struct may hold itself.
const DEPTH: usize = 3;

impl Site {
    /// Whether code here can write the struct's name alone, and all its fields.
    fn is_at_hand(&self, id: TypeId) -> bool {
        let (index, name) =
            (self.index(), crate::syntax::identifier(&self.index()[id].name, proc_macro2::Span::call_site()));
        self.own_type(&name.into()) == Some(id)
            && index[id].fields().all(|it| index.is_visible(it.visibility, self.module()))
    }

    fn is_plain_struct(&self, id: TypeId) -> bool {
        let it = &self.index()[id];
        it.generics.is_empty() && !it.is_enum && it.aliased.is_none() && !it.is_conditional
    }

    /// What the names in this module stand for: structs without type parameters that have the derive, and aliases of floats and their arrays.
    pub fn records(&self) -> BTreeMap<String, Ty> {
        let records = (0..self.index().types.len()).filter_map(|id| self.record(TypeId(id), DEPTH));
        let aliases = self.index()[self.module()]
            .names
            .keys()
            .filter_map(|name| Some((name.clone(), self.alias(name)?)));
        records.map(|record| (record.name.clone(), Ty::Named(Some(record)))).chain(aliases).collect()
    }

    fn alias(&self, name: &str) -> Option<Ty> {
        let found = self.index().resolve(self.module(), &[name.to_owned()], Namespace::Types)?;
        let Definition::Type(id) = found.definition else { return None };
        let it = &self.index()[id];
        let aliased = it
            .aliased
            .as_ref()
            .filter(|_| it.generics.is_empty() && it.lifetimes == 0 && !it.is_conditional)?;
        Some(self.coarse(aliased, 0)).filter(|ty| ty.holds_numbers() && ty.is_copy() && ty.shows_float())
    }

    fn record(&self, id: TypeId, depth: usize) -> Option<Arc<Record>> {
        let it = &self.index()[id];
        let is_fit = depth > 0 && self.is_plain_struct(id) && self.has_derive(id) && self.is_at_hand(id);
        let fields = is_fit.then(|| self.named_fields(id, depth - 1))?;
        let fields = fields
            .filter(|(field, ty)| is_known_field(ty) && (!field.is_marked_constant || ty.is_discrete()));
        let fields: Vec<(String, Ty)> = fields.map(|(field, ty)| (field.name.clone(), ty)).collect();
        let is_copy = it.derives.contains("Copy");
        let holds_only_numbers =
            fields.len() == it.fields().count() && fields.iter().all(|(_, ty)| !ty.may_run_drop());
        let may_drop = !is_copy && (!holds_only_numbers || self.index().mentions.words.contains("Drop"));
        Some(Arc::new(Record { name: it.name.clone(), fields, is_copy, may_drop, borrows: it.lifetimes > 0 }))
    }

    fn named_fields(&self, id: TypeId, depth: usize) -> impl Iterator<Item = (&crate::index::Field, Ty)> {
        let fields = self.index()[id].fields().filter(|it| !it.is_conditional);
        fields.map(move |field| (field, self.of_field(&field.ty, depth)))
    }

    /// Like [`Self::coarse`], with shared borrows and `Option`s too.
    fn of_field(&self, ty: &Type, depth: usize) -> Ty {
        match &ty.head {
            Head::Reference { mutable: false } => Ty::reference(false, self.of_field(&ty.argument(0), depth)),
            Head::Slice => Ty::seq(SeqKind::Slice, self.coarse(&ty.argument(0), depth)),
            Head::Named(id) if self.index()[*id].lifetimes > 0 => {
                self.record(*id, depth).map_or(Ty::Unknown, |it| Ty::Named(Some(it)))
            }
            _ if self.index().std_name(ty) == Some("Option") => {
                Ty::option(self.coarse(&ty.argument(0), depth))
            }
            _ => self.coarse(ty, depth),
        }
    }

    /// The fields of numbers in the struct that a type names or borrows.
    pub fn number_fields(&self, ty: &syn::Type) -> Vec<(String, Ty)> {
        let id =
            self.type_named(crate::syntax::written_types::peeled(ty)).filter(|&id| self.is_plain_struct(id));
        let fields = id.into_iter().flat_map(|id| self.named_fields(id, 0));
        let is_visible = |field: &crate::index::Field| {
            self.index().is_visible(field.visibility, self.module()) && field.name.parse::<usize>().is_err()
        };
        fields
            .filter(|(field, ty)| ty.holds_numbers() && is_visible(field))
            .map(|(field, ty)| (field.name.clone(), ty))
            .collect()
    }

    /// A type that inference has found, if it is made of floats and records. rustc refuses the arithmetic on any other.
    pub fn of_floats(&self, ty: &Type) -> Option<Ty> {
        match &ty.head {
            Head::Reference { mutable: false } if !ty.argument(0).is_reference() => {
                Some(Ty::reference(false, self.of_floats(&ty.argument(0))?))
            }
            Head::Primitive("f32" | "f64") => Some(Ty::FLOAT),
            Head::Array => {
                Some(Ty::seq(SeqKind::Array, self.of_floats(&ty.argument(0)).filter(Ty::is_known)?))
            }
            Head::Named(_) => {
                Some(self.coarse(ty, DEPTH)).filter(|it| it.record().is_some_and(|it| it.is_copy))
            }
            _ => None,
        }
    }

    /// With records to this depth.
    pub fn coarse(&self, ty: &Type, depth: usize) -> Ty {
        let first = || self.coarse(&ty.argument(0), depth);
        match (&ty.head, self.index().std_name(ty)) {
            _ if ty.is_float() => Ty::FLOAT,
            _ if ty.is_integer() => Ty::Int,
            (Head::Primitive("bool"), _) => Ty::Bool,
            (Head::Array, _) => Ty::seq(SeqKind::Array, first()),
            (_, Some("Vec")) => Ty::seq(SeqKind::Vec, first()),
            (Head::Tuple, _) if !ty.arguments.is_empty() => {
                Ty::Tuple(ty.arguments.iter().map(|it| self.coarse(it, depth)).collect())
            }
            (Head::Named(id), None) if self.index()[*id].lifetimes == 0 && ty.arguments.is_empty() => {
                Ty::Named(self.record(*id, depth))
            }
            _ => Ty::Unknown,
        }
    }
}

fn is_known_field(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { to, .. } if to.is_known() => true,
        Ty::Maybe(inner, _) => inner.is_known() && !inner.is_discrete(),
        other => other.is_known() || other.borrows(),
    }
}
