//! What a generic parameter's bounds say about how its argument is taken.

use super::items::{Crate, FunctionId};
use super::signatures::Context;
use super::ty::{Head, Type};
use crate::syntax::tokens::is_among;

/// A parameter that is only there to be converted. Its derivatives take the target in its place.
pub enum Converted {
    Into(Type),
    /// `AsRef`, of a slice.
    Slice(Type),
}

impl Crate {
    /// What a bound `Into` or `AsRef` gives.
    pub fn converts_to(&self, context: &Context, ty: &Type, name: &str) -> Option<Type> {
        let mut bounds = self.bounds_of(context, ty).into_iter().filter(|it| it.foreign_name() == Some(name));
        bounds.next().filter(|_| bounds.next().is_none()).map(|it| it.argument(0))
    }

    /// Whether a generic type stands for something without derivatives, such as a generator or a name.
    pub fn is_inert(&self, context: &Context, ty: &Type) -> bool {
        matches!(ty.peeled().head, Head::Parameter(_) | Head::Opaque) && !self.may_carry(context, ty)
    }

    pub fn converted(&self, id: FunctionId, at: usize) -> Option<Converted> {
        let (function, context) = (&self[id], self.context(id));
        let ty = &function.parameters.get(at)?.ty;
        let is_alone = match &ty.head {
            Head::Parameter(name) => {
                let others = function
                    .parameters
                    .iter()
                    .map(|it| &it.ty)
                    .filter(|it| *it != ty)
                    .chain([&function.result]);
                let mut others = others.chain(context.generics.iter().flat_map(|it| &it.bounds));
                function.generics.iter().any(|it| it.name == *name)
                    && !others.any(|it| it.any(&mut |part| part == ty))
            }
            other => *other == Head::Opaque,
        };
        let is_marker = |it: &Type| {
            it.foreign_name().is_some_and(|name| is_among(name, "Clone Copy Debug Send Sized Sync"))
        };
        let bounds: Vec<Type> =
            self.bounds_of(&context, ty).into_iter().filter(|it| !is_marker(it)).collect();
        let [bound] = &bounds[..] else { return None };
        let target = Some(bound.argument(0)).filter(|it| is_alone && self.may_hold_floats(&context, it))?;
        match bound.foreign_name()? {
            "Into" => Some(Converted::Into(target)),
            "AsRef" if target.head == Head::Slice => Some(Converted::Slice(target)),
            _ => None,
        }
    }
}
