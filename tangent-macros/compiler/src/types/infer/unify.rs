//! Type variables.

use super::Inference;
use crate::index::{Head, Type};

/// A type with more parts counts as unknown. Each `let b = (a, a);` doubles one.
const MAX_SIZE: usize = 200;

pub enum Variable {
    Open,
    /// `{float}` or `{integer}`.
    Literal(&'static str),
    Settled(Type),
}

impl Inference<'_> {
    fn variable(&mut self, variable: Variable) -> Type {
        self.variables.push(variable);
        Head::Variable(self.variables.len() - 1).into()
    }

    pub(super) fn fresh(&mut self) -> Type {
        self.variable(Variable::Open)
    }

    pub(super) fn literal(&mut self, kind: &'static str) -> Type {
        self.variable(Variable::Literal(kind))
    }

    /// With a variable for each part that a written type leaves out.
    pub(super) fn opened(&mut self, ty: Type) -> Type {
        match ty.head {
            Head::Unknown => self.fresh(),
            head => head.of(ty.arguments.into_iter().map(|it| self.opened(it)).collect::<Vec<_>>()),
        }
    }

    pub(super) fn written(&mut self, ty: &syn::Type) -> Type {
        let ty = self.index.type_of(&self.context, ty);
        self.opened(ty)
    }

    fn shallow<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        while let Head::Variable(at) = ty.head
            && let Variable::Settled(settled) = &self.variables[at]
        {
            ty = settled;
        }
        ty
    }

    /// As far as it is known. A literal's variable stays, so that a later use can settle it.
    pub(super) fn expanded(&self, ty: &Type) -> Type {
        self.expand(ty, &mut (0..MAX_SIZE), false)
    }

    /// The same for a lookup, which sees a literal's kind.
    pub(super) fn resolved(&self, ty: &Type) -> Type {
        self.expand(ty, &mut (0..MAX_SIZE), true)
    }

    fn expand(&self, ty: &Type, room: &mut std::ops::Range<usize>, shows_literals: bool) -> Type {
        let ty = self.shallow(ty);
        match &ty.head {
            _ if room.next().is_none() => Type::UNKNOWN,
            Head::Variable(at)
                if let (Variable::Literal(kind), true) = (&self.variables[*at], shows_literals) =>
            {
                Head::Primitive(kind).into()
            }
            Head::Projection(name) => {
                let owner = self.expand(&ty.argument(0), room, true);
                let given = match &**name {
                    "Item" => {
                        Some(self.index.element_of(&self.context, &owner)).filter(|it| !it.is_unknown())
                    }
                    "Target" => self.index.target_of(&self.context, &owner),
                    _ => None,
                };
                let given = given.or_else(|| self.index.associated(&self.context, &owner, name));
                given.map_or(Type::UNKNOWN, |given| self.expand(&given, room, shows_literals))
            }
            head => head.clone().of(ty.arguments.iter().map(|it| self.expand(it, room, shows_literals))),
        }
    }

    /// Cut to [`MAX_SIZE`].
    pub(super) fn bounded(&self, ty: Type) -> Type {
        self.expanded(&ty)
    }

    pub(super) fn unify(&mut self, a: &Type, b: &Type) {
        let (a, b) = (self.expanded(a), self.expanded(b));
        self.unify_expanded(&a, &b);
    }

    fn unify_expanded(&mut self, a: &Type, b: &Type) {
        let (a, b) = (self.shallow(a).clone(), self.shallow(b).clone());
        let is_open =
            |ty: &Type| matches!(ty.head, Head::Variable(at) if matches!(self.variables[at], Variable::Open));
        let (a, b) =
            if is_open(&b) || !is_open(&a) && matches!(b.head, Head::Variable(_)) { (b, a) } else { (a, b) };
        match (&a.head, &b.head) {
            _ if a == b => {}
            (_, Head::Never) => {}
            (Head::Variable(at), _) => {
                let fits = match (&self.variables[*at], self.resolved(&b)) {
                    (Variable::Literal(kind), other) => {
                        let is_placeholder = matches!(b.head, Head::Primitive(name) if name.starts_with('{'));
                        !is_placeholder
                            && if *kind == "{float}" { other.is_float() } else { other.is_integer() }
                    }
                    (_, other) => !other.any(&mut |it| it.head == a.head),
                };
                if fits {
                    self.variables[*at] = Variable::Settled(b);
                }
            }
            // What the index cannot see may have settled them.
            (Head::Unknown, _) => b.arguments.iter().for_each(|it| self.unify_expanded(it, &a)),
            (_, Head::Unknown) => a.arguments.iter().for_each(|it| self.unify_expanded(it, &b)),
            (ours, theirs) if ours == theirs => {
                a.arguments.iter().zip(&b.arguments).for_each(|(a, b)| self.unify_expanded(a, b));
            }
            _ => {}
        }
    }

    /// Notes that a value of type `from` stands where a `to` is wanted.
    pub(super) fn coerce(&mut self, from: &Type, to: &Type) {
        let (from, to) = (self.expanded(from), self.expanded(to));
        if !from.is_reference() || !to.is_reference() {
            return self.unify_expanded(&from, &to);
        }
        let (target, steps) = (&to.arguments[0], self.index.dereferences(&self.context, &from.arguments[0]));
        if let Some(step) =
            steps.iter().find(|step| step.head == target.head || target.is_unknown() || step.is_unknown())
        {
            self.unify_expanded(step, target);
        }
    }

    /// The type of branches or elements that must agree. Only `expected` can show that they are coerced to an object.
    pub(super) fn common(&mut self, types: Vec<Type>, expected: &Type) -> Type {
        if self.resolved(expected).any(&mut |it| it.head == Head::Object) {
            return expected.clone();
        }
        let mut types: Vec<Type> =
            types.iter().map(|it| self.expanded(it)).filter(|it| it.head != Head::Never).collect();
        let is_coerced = |it: &Type| it.any(&mut |it| matches!(it.head, Head::Object | Head::Slice));
        types.sort_by_key(|it| (it.head == Head::Unknown, !is_coerced(it)));
        let Some((first, rest)) = types.split_first() else { return Head::Never.into() };
        rest.iter().for_each(|other| self.coerce(other, first));
        first.clone()
    }
}
