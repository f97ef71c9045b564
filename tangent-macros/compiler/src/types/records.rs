//! The index's types as the passes see them.

use super::site::Site;
use crate::index::{Definition, Field, Generic, Head, ModuleId, Namespace, Type, TypeId};
use crate::ir::{FloatKind, Record, SeqKind, Ty};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How deeply records are followed into records. A struct may hold itself.
const DEPTH: usize = 3;

/// No name can be the same.
pub fn record_key(id: TypeId) -> String {
    id.0.to_string()
}

impl Site {
    /// Whether code here can write the struct's name alone.
    fn is_in_scope(&self, id: TypeId) -> bool {
        let name = crate::syntax::identifier(&self.index()[id].name, proc_macro2::Span::call_site());
        self.own_type(&name.into()) == Some(id)
    }

    /// How code here can write it.
    fn path_to_type(&self, id: TypeId) -> Option<String> {
        let it = &self.index()[id];
        let is_visible = self.is_in_scope(id) || self.index().is_visible(it.visibility, self.module());
        self.path_to(&Definition::Type(id), &it.name, it.module).filter(|_| is_visible)
    }

    /// The fields of a struct that code here cannot see.
    pub fn private_fields(&self, id: TypeId) -> impl Iterator<Item = &Field> {
        let it = Some(&self.index()[id]).filter(|it| !it.is_enum && it.module != ModuleId::STD);
        let fields = it.into_iter().flat_map(|it| it.fields());
        fields.filter(|field| !self.index().is_visible(field.visibility, self.module()))
    }

    /// Whether code here could not even hold a value of this type.
    pub fn has_private_type(&self, ty: &Type) -> bool {
        let (index, is_private) = (self.index(), |it| !self.index().is_visible(it, self.module()));
        ty.any(&mut |it| match it.head {
            Head::Named(id) => index[id].module != ModuleId::STD && is_private(index[id].visibility),
            Head::Trait(id) => index[id].module != ModuleId::STD && is_private(index[id].visibility),
            _ => false,
        })
    }

    /// Whether the derive has given a struct the methods of [`crate::syntax::accessors`].
    pub fn has_accessors(&self, id: TypeId) -> bool {
        let it = &self.index()[id];
        (it.derives.contains("Differentiable") || self.plan.types.contains_key(&id))
            && self.is_plain_struct(id)
            && it.fields().all(|field| !field.is_conditional)
    }

    fn is_plain_struct(&self, id: TypeId) -> bool {
        let it = &self.index()[id];
        !it.is_enum && it.aliased.is_none() && !it.is_conditional && self.erased_parameters(id).is_empty()
    }

    /// What the names in this module stand for: structs that have the derive, and aliases of those, of floats and of their
    /// arrays. A generic struct has no record until it has arguments. Each struct also stands under its [`record_key`].
    pub fn records(&self) -> BTreeMap<String, Ty> {
        let structs = (0..self.index().types.len()).map(TypeId).filter(|&id| self.has_record(id));
        let record = |id: TypeId| Ty::Named(self.coarsening(&[]).record(&Head::Named(id).into(), DEPTH));
        let aliases = self.index()[self.module()]
            .names
            .keys()
            .filter_map(|name| Some((name.clone(), self.alias(name)?)));
        let entries = structs.flat_map(|id| {
            let (name, record) = (self.is_in_scope(id).then(|| self.index()[id].name.clone()), record(id));
            name.into_iter().chain([record_key(id)]).map(move |key| (key, record.clone()))
        });
        entries.chain(aliases).collect()
    }

    fn has_record(&self, id: TypeId) -> bool {
        self.has_derive(id)
            && self.is_plain_struct(id)
            && self.path_to_type(id).is_some()
            && (self.private_fields(id).next().is_none() || self.has_accessors(id))
    }

    fn alias(&self, name: &str) -> Option<Ty> {
        let found = self.index().resolve(self.module(), &[name.to_owned()], Namespace::Types)?;
        let Definition::Type(id) = found.definition else { return None };
        let it = &self.index()[id];
        let aliased = it
            .aliased
            .as_ref()
            .filter(|_| it.generics.is_empty() && it.lifetimes == 0 && !it.is_conditional)?;
        let is_fit =
            |ty: &Ty| ty.holds_numbers() && ty.is_copy() && ty.shows_float() || ty.record().is_some();
        Some(self.coarsening(&[]).of(aliased)).filter(is_fit)
    }

    /// For a function in which these type parameters are floats.
    pub fn coarsening<'a>(&'a self, floats: &'a [String]) -> Coarsening<'a> {
        Coarsening { site: self, floats }
    }

    /// Without records.
    pub fn coarse(&self, ty: &Type) -> Ty {
        self.coarsening(&[]).to_depth(ty, 0)
    }

    /// The fields of numbers in the struct that a type names or borrows.
    pub fn number_fields(&self, ty: &syn::Type) -> Vec<(String, Ty)> {
        let id = self.type_named(crate::syntax::written_types::peeled(ty));
        let id = id.filter(|&id| self.index()[id].generics.is_empty() && self.is_plain_struct(id));
        let fields = id.into_iter().flat_map(|id| self.coarsening(&[]).fields(&Head::Named(id).into(), 0));
        let is_visible = |field: &Field| {
            self.index().is_visible(field.visibility, self.module()) && field.name.parse::<usize>().is_err()
        };
        fields
            .filter(|(field, ty)| ty.holds_numbers() && is_visible(field))
            .map(|(field, ty)| (field.name.clone(), ty))
            .collect()
    }
}

/// Turns the index's types into those of the IR.
#[derive(Clone, Copy)]
pub struct Coarsening<'a> {
    site: &'a Site,
    floats: &'a [String],
}

impl<'a> Coarsening<'a> {
    pub fn of(self, ty: &Type) -> Ty {
        self.to_depth(ty, DEPTH)
    }

    /// A type that inference has found, if it is made of floats and records. rustc refuses the arithmetic on any other.
    pub fn of_floats(self, ty: &Type) -> Option<Ty> {
        match &ty.head {
            Head::Reference { mutable: false } if !ty.argument(0).is_reference() => {
                Some(Ty::reference(false, self.of_floats(&ty.argument(0))?))
            }
            Head::Primitive("f32" | "f64") | Head::Parameter(_) => Some(self.of(ty)).filter(Ty::is_float),
            Head::Array => {
                let element = self.of_floats(&ty.argument(0)).filter(Ty::is_known)?;
                Some(Ty::seq(SeqKind::array(ty.argument(1).number()), element))
            }
            Head::Named(_) => Some(self.of(ty)).filter(|it| it.record().is_some_and(|it| it.is_copy)),
            _ => None,
        }
    }

    /// The same for a shared slice whose elements borrow nothing.
    pub fn of_slice(self, ty: &Type) -> Option<Ty> {
        let is_slice = ty.head == Head::Reference { mutable: false } && ty.argument(0).head == Head::Slice;
        let element = is_slice.then(|| self.to_depth(&ty.argument(0).argument(0), 0)).filter(Ty::is_owned)?;
        Some(Ty::reference(false, Ty::seq(SeqKind::Slice, element)))
    }

    /// The integer fields of a struct behind shared references, if it has some and no record.
    pub fn sizes(self, ty: &Type) -> Option<Vec<(String, Ty)>> {
        let Head::Named(id) = ty.peeled().head else { return None };
        (!ty.any(&mut Type::is_mutable_reference)).then_some(())?;
        let (site, it) = (self.site, &self.site.index()[id]);
        (it.module != ModuleId::STD && site.is_plain_struct(id) && !site.has_record(id)).then_some(())?;
        let is_size = |field: &&Field| {
            field.ty.is_integer()
                && !field.is_conditional
                && site.index().is_visible(field.visibility, site.module())
        };
        Some(it.fields().filter(is_size).map(|it| (it.name.clone(), Ty::Int)).collect())
            .filter(|it: &Vec<_>| !it.is_empty())
    }

    /// With records to this depth.
    fn to_depth(self, ty: &Type, depth: usize) -> Ty {
        let (index, first) = (self.site.index(), || self.to_depth(&ty.argument(0), depth));
        match (&ty.head, index.std_name(ty)) {
            _ if ty.is_float() => Ty::FLOAT,
            _ if ty.is_integer() => Ty::Int,
            (Head::Primitive("bool"), _) => Ty::Bool,
            (Head::Parameter(name), _) if self.floats.contains(name) => {
                Ty::Float(FloatKind::Generic(name.clone()))
            }
            (Head::Array, _) => Ty::seq(SeqKind::array(ty.argument(1).number()), first()),
            (_, Some("Vec")) => Ty::seq(SeqKind::Vec, first()),
            (Head::Tuple, _) if !ty.arguments.is_empty() => {
                Ty::Tuple(ty.arguments.iter().map(|it| self.to_depth(it, depth)).collect())
            }
            (Head::Named(id), None) if index[*id].lifetimes == 0 => match self.record(ty, depth) {
                None if !ty.arguments.is_empty() => Ty::Unknown,
                record => Ty::Named(record),
            },
            _ => Ty::Unknown,
        }
    }

    fn record(self, ty: &Type, depth: usize) -> Option<Arc<Record>> {
        let (index, Head::Named(id)) = (self.site.index(), &ty.head) else { return None };
        let it = Some(&index[*id]).filter(|it| depth > 0 && it.generics.len() == ty.arguments.len())?;
        let argument = |(generic, ty): (&Generic, &Type)| match &ty.head {
            Head::Primitive(float @ ("f32" | "f64")) => Some((*float).to_owned()),
            Head::Parameter(name) if generic.is_constant || self.floats.contains(name) => Some(name.clone()),
            _ => ty.number().map(|it| it.to_string()),
        };
        let arguments = it.generics.iter().zip(&ty.arguments).map(argument).collect::<Option<_>>()?;
        let fields = self.site.has_record(*id).then(|| self.fields(ty, depth - 1))?;
        let fields = fields
            .filter(|(field, ty)| is_known_field(ty) && (!field.is_marked_constant || ty.is_discrete()));
        let fields: Vec<(String, Ty)> = fields.map(|(field, ty)| (field.name.clone(), ty)).collect();
        let is_copy = it.derives.contains("Copy");
        let holds_only_numbers =
            fields.len() == it.fields().count() && fields.iter().all(|(_, ty)| !ty.may_run_drop());
        let may_drop = !is_copy && (!holds_only_numbers || index.mentions.words.contains("Drop"));
        let (name, borrows) = (self.site.path_to_type(*id)?, it.lifetimes > 0);
        let is_visible = |field: &Field| index.is_visible(field.visibility, self.site.module());
        let declared = it.fields().map(|it| (it.name.clone(), is_visible(it))).collect();
        Some(Arc::new(Record { id: id.0, name, arguments, fields, declared, is_copy, may_drop, borrows }))
    }

    fn fields(self, ty: &Type, depth: usize) -> impl Iterator<Item = (&'a Field, Ty)> + use<'a> {
        let fields = self.site.index().fields_of(ty, 0).into_iter().filter(|(it, _)| !it.is_conditional);
        fields.map(move |(field, ty)| (field, self.of_field(&ty, depth)))
    }

    /// With shared borrows and `Option`s too.
    fn of_field(self, ty: &Type, depth: usize) -> Ty {
        match &ty.head {
            Head::Reference { mutable: false } => Ty::reference(false, self.of_field(&ty.argument(0), depth)),
            Head::Slice => Ty::seq(SeqKind::Slice, self.to_depth(&ty.argument(0), depth)),
            Head::Named(id) if self.site.index()[*id].lifetimes > 0 => {
                self.record(ty, depth).map_or(Ty::Unknown, |it| Ty::Named(Some(it)))
            }
            _ if self.site.index().std_name(ty) == Some("Option") => {
                Ty::option(self.to_depth(&ty.argument(0), depth))
            }
            _ => self.to_depth(ty, depth),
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
