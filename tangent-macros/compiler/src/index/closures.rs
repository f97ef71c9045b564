//! Which types hold closures.

use super::items::*;
use super::signatures::Context;
use super::ty::{Head, Type};

impl Crate {
    /// Gives a type's parameter the bound `Fn` that an impl or a function gives it, and notes whether closures are kept at all.
    pub(super) fn note_closures(&mut self) {
        let (mut bounds, mut is_passed_on) = (Vec::new(), false);
        for id in self.function_ids().filter(|&it| self[it].module != ModuleId::STD) {
            let (function, context) = (&self[id], self.context(id));
            let is_collection = |ty: &Type| {
                self.closure_in(&context, ty).is_some() && self.signature_of(&context, ty).is_none()
            };
            is_passed_on |= function.parameters.iter().any(|it| is_collection(&it.ty))
                || self.closure_in(&context, &function.result).is_some();
            for ty in function.parameters.iter().map(|it| &it.ty).chain([&function.result]) {
                ty.any(&mut |it| {
                    let (Head::Named(owner), None) = (&it.head, self.std_name(it)) else { return false };
                    for (at, argument) in it
                        .arguments
                        .iter()
                        .enumerate()
                        .filter(|it| matches!(it.1.head, Head::Parameter(_) | Head::Opaque))
                    {
                        let given = self.bounds_of(&context, argument);
                        let is_closure = given
                            .iter()
                            .any(|it| it.foreign_name() == Some("Fn") && it.binding(Type::POINTER).is_none());
                        bounds.extend(
                            given.into_iter().filter(|_| is_closure).map(|bound| (*owner, at, bound)),
                        );
                    }
                    false
                });
            }
        }
        for (owner, at, bound) in bounds {
            let known = self[owner].generics.get_mut(at).map(|it| &mut it.bounds);
            known
                .into_iter()
                .filter(|it| it.iter().all(|it| it.head != bound.head))
                .for_each(|it| it.push(bound.clone()));
        }
        let mut types = (0..self.types.len()).map(TypeId).filter(|&it| self[it].module != ModuleId::STD);
        self.keeps_closures = is_passed_on
            || types.any(|id| {
                self[id].fields().any(|it| self.closure_in(&self.type_context(id), &it.ty).is_some())
            });
    }

    fn is_closure(&self, context: &Context, ty: &Type) -> bool {
        self.bounds_of(context, ty)
            .iter()
            .any(|it| it.foreign_name() == Some("Fn") && it.binding(Type::ONCE).is_none())
    }

    /// The parts of a type that a value of it holds, without going through a field of the crate's.
    fn contents<'t>(&self, ty: &'t Type) -> &'t [Type] {
        let is_own = matches!(ty.head, Head::Named(_)) && self.std_name(ty).is_none();
        if is_own || self.std_name(ty) == Some("PhantomData") { &[] } else { &ty.arguments }
    }

    /// The type of the first closure that a value of this type holds outside the crate's own types.
    pub fn closure_in<'t>(&self, context: &Context, ty: &'t Type) -> Option<&'t Type> {
        if self.is_closure(context, ty) {
            Some(ty)
        } else {
            self.contents(ty).iter().find_map(|it| self.closure_in(context, it))
        }
    }

    /// Whether a type that shows no closure could stand for one.
    pub fn may_hide_closure(&self, context: &Context, ty: &Type) -> bool {
        ty.is_unknown()
            || matches!(ty.head, Head::Parameter(_) | Head::Opaque) && !self.is_float(context, ty)
            || matches!(ty.head, Head::Foreign(_)) && !ty.is_of_library()
            || self.contents(ty).iter().any(|it| self.may_hide_closure(context, it))
    }

    /// Whether a type holds closures, and no floats beside them.
    pub fn has_only_closures(&self, context: &Context, ty: &Type) -> bool {
        fn without(index: &Crate, context: &Context, ty: &Type) -> Type {
            match index.is_closure(context, ty) {
                true => Type::UNIT,
                false => ty.head.clone().of(ty.arguments.iter().map(|it| without(index, context, it))),
            }
        }
        self.closure_in(context, ty).is_some() && !self.may_hold_floats(context, &without(self, context, ty))
    }
}
