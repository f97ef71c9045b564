//! What the user's names stand for, and what lowering learns about them.

use super::{Lower, Refusal, Val};
use crate::ir::{Place, Role, Ty, Var};
use crate::syntax::desugar::local_name;
use proc_macro2::Ident;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Env {
    values: BTreeMap<String, Val>,
    /// What each `set` replaced. A closure's body is lowered once for each call, so its names must go again.
    trail: Vec<(String, Option<Val>)>,
}

impl Env {
    pub fn get(&self, name: &Ident) -> Option<&Val> {
        self.values.get(&name.to_string())
    }

    pub fn set(&mut self, name: &Ident, value: Val) {
        let old = self.values.insert(name.to_string(), value);
        self.trail.push((name.to_string(), old));
    }

    pub fn var(&self, name: &Ident) -> Option<Var> {
        match self.get(name)? {
            Val::Term(term) => term.expr.as_var(),
            _ => None,
        }
    }
}

/// Whether a unique name is one of the user's, and not from [`Lower::fresh_name`].
pub fn is_users(key: &str) -> bool {
    let number = key.rsplit("__tg").next().and_then(|digits| digits.parse::<usize>().ok());
    number.is_none_or(|number| number < usize::MAX / 2)
}

impl Lower<'_> {
    /// Forgets the names that `lower` binds.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.env.trail.len();
        let value = lower(self);
        for (name, old) in self.env.trail.drain(mark..).rev() {
            match old {
                Some(old) => self.env.values.insert(name, old),
                None => self.env.values.remove(&name),
            };
        }
        value
    }

    /// A variable for a name of the user's.
    pub(super) fn declare(&mut self, ident: &Ident, ty: Ty, mutable: bool) -> Var {
        let key = ident.to_string();
        let (name, pinned) = local_name(ident).unwrap_or_else(|| (key.clone(), key == "self"));
        let var = self.vars.add(name, Role::Named, ty, ident.span());
        let info = &mut self.vars[var];
        (info.pinned, info.mutable, info.varying) = (pinned, mutable, self.facts.promoted.contains(&key));
        info.fields = self.context.sizes.get(&key).cloned().unwrap_or_default();
        self.keys.insert(var, key);
        self.name(ident, var);
        var
    }

    pub(super) fn name(&mut self, ident: &Ident, var: Var) {
        let term = self.read(var.into());
        self.env.set(ident, Val::Term(term));
    }

    /// A name by which syntax that the compiler writes can refer to a value.
    pub(super) fn quoted(&mut self, value: Val) -> Ident {
        let ident = self.fresh_name("t");
        self.env.set(&ident, value);
        ident
    }

    /// Spelled as desugaring spells locals.
    pub(super) fn fresh_name(&mut self, stem: &str) -> Ident {
        self.work += 1;
        crate::syntax::desugar::numbered(stem, usize::MAX / 2 + self.work, self.span)
    }

    /// What inference says of a variable whose type lowering cannot tell.
    pub(super) fn or_inferred(&self, ident: &Ident, ty: Ty) -> Ty {
        match self.context.locals.get(&ident.to_string()) {
            Some(inferred)
                if ty == Ty::Unknown || ty.is_ref() == inferred.is_ref() && !ty.peeled().is_scalar() =>
            {
                ty.or(inferred)
            }
            _ => ty,
        }
    }

    pub(super) fn hint(&self, ident: &Ident) -> Ty {
        let key = ident.to_string();
        let hint = self.facts.types.get(&key).filter(|_| !self.facts.dereferenced.contains(&key));
        hint.cloned().unwrap_or(Ty::Unknown)
    }

    /// Notes for the next round what a use says about the type of a variable.
    pub(super) fn learn(&mut self, var: Var, ty: &Ty) {
        if let Some(key) = self.user_key(var)
            && self.vars[var].ty.or(ty) != self.vars[var].ty
        {
            let known = self.facts.types.entry(key).or_insert(Ty::Unknown);
            *known = known.or(ty);
        }
    }

    /// The compiler's own names differ from round to round, so nothing can be learned about them.
    pub(super) fn user_key(&self, var: Var) -> Option<String> {
        let key = self.keys.get(&var)?;
        is_users(key).then(|| key.clone())
    }

    /// Notes that a varying value may be stored in a place.
    pub(super) fn promote(&mut self, place: &Place) {
        let Some(owner) = self.vars.owner(place) else {
            return self.refuse(self.span, Refusal::StoredInStatic);
        };
        if self.vars.is_in_constant_field(place) {
            return self.refuse(self.span, Refusal::StoredInConstantField);
        }
        if let Some(choices) = self.choices.get(&owner).cloned() {
            self.facts.promoted.extend(self.user_key(owner));
            return choices.iter().for_each(|choice| self.promote(choice));
        }
        let (info, key) = (&self.vars[owner], self.user_key(owner));
        if info.role == Role::Parameter {
            if !info.varying {
                self.refuse(self.span, Refusal::StoredInConstant(info.name.clone()));
                self.demands.parameters.insert(owner);
            }
        } else if !info.mutable || info.ty.lends_mutably() && !info.varying {
            // It is a `&mut` to somewhere unknown.
            self.facts.followed.extend(key);
            self.refuse(self.span, Refusal::HiddenReference);
        } else if !info.varying {
            self.facts.promoted.extend(key);
            self.vars[owner].varying = true;
        }
    }
}
