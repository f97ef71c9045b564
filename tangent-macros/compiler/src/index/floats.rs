//! Which types hold floats, and which of those can carry derivatives.

use super::items::*;
use super::signatures::Context;
use super::ty::{Head, Type};
use crate::syntax::tokens::is_among;
use std::collections::BTreeSet;

/// The types of std that have the adjoint of what they hold.
const CONTAINERS: &str =
    "Arc BTreeMap BinaryHeap Box ControlFlow HashMap Items Option Range Rc Result Reverse Vec VecDeque";
/// The traits that only a type with `Clone` can have.
const COPIED: &str = "Clone ComplexField Copy Float Real RealField Scalar";
/// The crates whose types have rules, or are meant to.
const LIBRARIES: &str = "glam nalgebra ndarray num_complex";

impl Type {
    /// Whether it comes from a crate of random generators or distributions, none of which carries a derivative.
    fn is_of_rand(&self) -> bool {
        self.foreign_crate()
            .is_some_and(|name| name == "fastrand" || name == "rand" || name.starts_with("rand_"))
    }

    pub fn is_of_library(&self) -> bool {
        self.foreign_crate().is_some_and(|name| is_among(name, LIBRARIES))
    }
}

impl Crate {
    /// Whether `differentiable!()` stands beside a type's definition.
    pub fn is_offered(&self, id: TypeId) -> bool {
        self[self[id].module].offer.is_some() && self[id].text.is_some() && !self.is_derived(id)
    }

    pub fn is_derived(&self, id: TypeId) -> bool {
        self[id].derives.contains("Differentiable") || self.valued.contains(&self[id].name)
    }

    /// False only if no value of the type can have a float in it or behind it.
    pub fn may_hold_floats(&self, context: &Context, ty: &Type) -> bool {
        self.has_floats(context, ty, false, &mut BTreeSet::new())
    }

    /// False only if no float in a value of the type could have a derivative, whatever were derived.
    pub fn may_carry(&self, context: &Context, ty: &Type) -> bool {
        self.has_floats(context, ty, true, &mut BTreeSet::new())
    }

    /// Whether derivatives pass a field by.
    pub fn is_constant_field(&self, owner: TypeId, field: &Field) -> bool {
        let context = self.type_context(owner);
        let has_floats = if self.is_offered(owner) { Crate::may_carry } else { Crate::may_hold_floats };
        field.is_marked_constant
            || self.is_cell(&field.ty)
            || !has_floats(self, &context, &field.ty)
            || self.is_offered(owner) && field.ty.is_mutable_reference()
            // No valid distribution has zeros for its parameters, so none can be a gradient.
            || self.is_offered(owner) && field.ty.any(&mut |it| it.foreign_crate() == Some("statrs"))
    }

    /// Whether a type shows a cell or a lock that may hold floats.
    pub fn has_float_cell(&self, context: &Context, ty: &Type) -> bool {
        ty.any(&mut |it| self.is_cell(it) && self.may_hold_floats(context, it))
    }

    /// Whether it is a cell or a lock, or a shared pointer to one.
    pub fn is_cell(&self, ty: &Type) -> bool {
        match self.std_name(ty) {
            Some("Arc" | "Rc") => self.is_cell(&ty.arguments[0]),
            name => name.is_some_and(|name| {
                ["Cell", "Lock", "Mutex", "Sender"].iter().any(|kind| name.ends_with(kind))
            }),
        }
    }

    /// False only if a value of the type gives no access to change floats that another variable owns.
    pub fn may_lend_floats(&self, context: &Context, ty: &Type) -> bool {
        self.may_hold_floats(context, ty) && self.lends(context, ty, &mut BTreeSet::new())
    }

    fn lends(&self, context: &Context, ty: &Type, seen: &mut BTreeSet<TypeId>) -> bool {
        // A `&mut` has none of these traits.
        let is_copied = |bound: &Type| bound.foreign_name().is_some_and(|it| is_among(it, COPIED));
        let fields = match &ty.head {
            Head::Reference { mutable } => return *mutable,
            Head::Parameter(_) | Head::Opaque | Head::Object => {
                let bounds = self.bounds_of(context, ty);
                let is_harmless = |bound: &Type| {
                    is_copied(bound) || bound.binding("Item").is_some_and(|it| !self.lends(context, it, seen))
                };
                return !bounds.iter().any(is_harmless);
            }
            Head::Foreign(path) if path.contains("Mut") || path.contains("Guard") => return true,
            Head::Named(id) if self[*id].lifetimes > 0 && seen.insert(*id) => {
                self.fields_of_every_variant(ty, *id)
            }
            _ => Vec::new(),
        };
        ty.is_unknown() || ty.arguments.iter().chain(&fields).any(|it| self.lends(context, it, seen))
    }

    fn fields_of_every_variant(&self, ty: &Type, id: TypeId) -> Vec<Type> {
        let by =
            self[id].generics.iter().map(|it| it.name.clone()).zip(ty.arguments.iter().cloned()).collect();
        self[id].fields().map(|it| it.ty.substituted(&by)).collect()
    }

    fn has_floats(
        &self,
        context: &Context,
        ty: &Type,
        must_carry: bool,
        seen: &mut BTreeSet<TypeId>,
    ) -> bool {
        let mut any = |types: &[Type]| types.iter().any(|it| self.has_floats(context, it, must_carry, seen));
        match &ty.head {
            Head::Primitive(_) => ty.is_float(),
            Head::Never | Head::Constant(_) => false,
            Head::Array => any(&ty.arguments[..1]),
            Head::Reference { .. } | Head::Slice | Head::Tuple => any(&ty.arguments),
            Head::Named(_) if let Some(name) = self.std_name(ty) => match name {
                "PhantomData" => false,
                "HashMap" | "BTreeMap" if must_carry => any(&ty.arguments[1..]),
                _ => (!must_carry || is_among(name, CONTAINERS)) && any(&ty.arguments),
            },
            Head::Named(id) => {
                // The arguments answer for the parameters.
                let is_open = |field: &&Field| !(must_carry && field.is_marked_constant);
                let unit = self[*id].generics.iter().map(|it| (it.name.clone(), Type::UNIT)).collect();
                let fields: Vec<Type> =
                    self[*id].fields().filter(is_open).map(|it| it.ty.substituted(&unit)).collect();
                any(&ty.arguments)
                    || seen.insert(*id)
                        && fields.iter().any(|it| self.has_floats(context, it, must_carry, seen))
            }
            Head::Binding(_) => any(&ty.arguments),
            Head::Foreign(_) if ty.foreign_crate() == Some("std") => !must_carry && any(&ty.arguments),
            Head::Foreign(_) => !(must_carry && ty.is_of_rand()),
            Head::Object if must_carry => self.bounds_of(context, ty).iter().any(|bound| match bound.head {
                Head::Trait(id) => self[id].marking.is_some(),
                // What it captures may vary.
                _ if bound.foreign_name() == Some("Fn") => self.may_hold_floats(context, bound),
                _ => !bound.is_of_rand() && bound.foreign_crate() != Some("std"),
            }),
            Head::Parameter(_) | Head::Opaque => {
                let is_discrete = |name| {
                    self.converts_to(context, ty, name)
                        .is_some_and(|it| it != *ty && !self.may_hold_floats(context, &it))
                };
                !must_carry
                    || self.is_float(context, ty)
                    || !(self.bounds_of(context, ty).iter().any(Type::is_of_rand)
                        || is_discrete("Into")
                        || is_discrete("AsRef"))
            }
            _ => true,
        }
    }
}
