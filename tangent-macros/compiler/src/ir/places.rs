//! What a place's type is, and which storage it names once references are followed.

use super::{Expr, Failure, Place, SeqKind, Step, Ty, Var, Vars};
use crate::syntax::marks;
use syn::ext::IdentExt;

impl Step {
    /// Stand for the index in a [`Step::Keyed`] that has only a key: that of a getter, and that of a library's mutable view.
    pub const NO_INDEX: Expr = Expr::Int(-1);
    pub const WINDOW: Expr = Expr::Int(-2);

    /// The key of a mutable view.
    pub fn window(&self) -> Option<&Expr> {
        if let Step::Keyed { index: Expr::Int(-2), key } = self { Some(key) } else { None }
    }

    pub fn has_only_key(&self) -> bool {
        matches!(self, Step::Keyed { index: Expr::Int(..0), .. })
    }

    /// Stands for a way into a value that leaves its adjoint as it is, and that no path can spell.
    pub fn transparent() -> Step {
        Step::Variant(String::new())
    }

    pub fn ok() -> Step {
        Step::Variant("Ok".to_owned())
    }

    pub fn err() -> Step {
        Step::Variant("Err".to_owned())
    }

    pub fn field(index: usize) -> Step {
        Step::Field(index.into())
    }

    /// The name of a field that has one, as it is declared but for `r#`.
    pub fn field_name(&self) -> Option<String> {
        let Step::Field(member) = self else { return None };
        let syn::Member::Named(name) = marks::unmarked_field(member) else { return None };
        Some(name.unraw().to_string())
    }

    pub fn is_private(&self) -> bool {
        matches!(self, Step::Field(member) if marks::is_private_field(member))
    }
}

impl Ty {
    pub fn after(&self, step: &Step) -> Ty {
        match (step, self, self.peeled()) {
            (Step::Chosen(_), ..) => self.clone(),
            (Step::Deref, Ty::Ref { to, .. }, _) => (**to).clone(),
            (Step::Index(_), ..) => self.element(),
            (Step::Range(..), ..) => Ty::seq(SeqKind::Slice, self.element()),
            (Step::Field(syn::Member::Unnamed(at)), _, Ty::Tuple(parts)) => {
                parts.get(at.index as usize).cloned().unwrap_or(Ty::Unknown)
            }
            (Step::Field(syn::Member::Unnamed(at)), ..) => {
                self.field(&at.index.to_string()).cloned().unwrap_or(Ty::Unknown)
            }
            (Step::Field(syn::Member::Named(name)), ..) => {
                self.field(&marks::written(&name.to_string())).cloned().unwrap_or(Ty::Unknown)
            }
            (Step::Variant(name), _, Ty::Maybe(inner, Failure::None)) if name.is_empty() => (**inner).clone(),
            (_, _, Ty::Maybe(inner, Failure::Error(_))) if *step == Step::ok() => (**inner).clone(),
            _ => Ty::Unknown,
        }
    }
}

impl Place {
    /// The integers in its path, in order.
    pub fn numbers(&self) -> Vec<Expr> {
        let of_step = |step: &Step| match step {
            Step::Index(index) | Step::Keyed { index, .. } => vec![index.clone()],
            Step::Range(start, end) => vec![start.clone(), end.clone()],
            _ => Vec::new(),
        };
        self.path.iter().flat_map(of_step).collect()
    }

    /// The place, with those integers replaced in order, and then by zeros.
    pub fn with_numbers(&self, numbers: &mut impl Iterator<Item = Expr>) -> Place {
        let mut next = || numbers.next().unwrap_or(Expr::Int(0));
        let path = self.path.iter().map(|step| match step {
            Step::Index(_) | Step::Keyed { .. } => Step::Index(next()),
            Step::Range(..) => Step::Range(next(), next()),
            other => other.clone(),
        });
        Place { root: self.root.clone(), path: path.collect() }
    }

    /// Appends a step. One into a range or a mutable view counts from the start of what that was cut from.
    pub fn folded(mut self, step: Step) -> Place {
        if let (Some(window), Step::Index(position) | Step::Keyed { key: position, .. }) =
            (self.path.last().and_then(Step::window), &step)
            && !step.has_only_key()
        {
            let holes = vec![window.clone(), position.clone()];
            let key = Expr::pure(quote::quote!(__0.within(__1)), holes, proc_macro2::Span::call_site());
            self.path.pop();
            return self.then(Step::Keyed { index: Step::NO_INDEX, key });
        }
        let Some(Step::Range(start, _)) = self.path.last().cloned() else { return self.then(step) };
        let step = match step {
            Step::Index(index) => Step::Index(start.plus(index)),
            Step::Range(from, to) => Step::Range(start.clone().plus(from), start.plus(to)),
            other => return self.then(other),
        };
        self.path.pop();
        self.then(step)
    }

    /// Whether Rust can spell the path.
    pub fn is_spelled(&self) -> bool {
        !self.path.iter().any(|step| {
            step.has_only_key() || matches!(step, Step::Variant(_) | Step::Selected(..) | Step::Chosen(_))
        })
    }

    /// Whether it takes an accessor to reach it.
    pub fn is_private(&self) -> bool {
        self.path.iter().any(Step::is_private)
    }

    /// The length of the sequence here.
    pub fn length(&self) -> Expr {
        match self.path.last() {
            Some(Step::Range(start, end)) => end.clone().minus(start.clone()),
            _ => Expr::Len(self.clone()),
        }
    }
}

impl Vars {
    pub fn type_of(&self, place: &Place) -> Ty {
        let root = place.root_var().filter(|&root| !self[root].guessed);
        let Some(root) = root else { return Ty::Unknown };
        let (ty, rest) = self.first_step(root, &place.path);
        rest.iter().fold(ty.clone(), |ty, step| ty.after(step))
    }

    /// The type of the known field that a path starts with, or else the variable's, and the rest of the path.
    pub fn first_step<'p>(&self, root: Var, path: &'p [Step]) -> (&Ty, &'p [Step]) {
        let field = match path {
            [Step::Deref, rest @ ..] if self[root].ty.is_ref() && !self[root].fields.is_empty() => {
                return Some(self.first_step(root, rest))
                    .filter(|it| it.1.len() < rest.len())
                    .unwrap_or((&self[root].ty, path));
            }
            [Step::Field(syn::Member::Named(name)), rest @ ..] => {
                self[root].fields.iter().find(|(known, _)| name == known).map(|(_, ty)| (ty, rest))
            }
            _ => None,
        };
        field.unwrap_or((&self[root].ty, path))
    }

    /// The same storage, from a root that refers to no other place.
    pub fn resolve(&self, place: &Place) -> Place {
        let (mut resolved, path) = match place.root_var().map(|root| &self[root]) {
            Some(super::VarInfo { target: Some(target), ty, .. }) => {
                let implied = ty.is_ref() && place.path.first() == Some(&Step::Deref);
                (target.clone(), &place.path[implied.into()..])
            }
            _ => (Place { root: place.root.clone(), path: Vec::new() }, &place.path[..]),
        };
        for step in path {
            resolved = resolved.folded(step.clone());
        }
        resolved
    }

    /// The variable that owns the storage of a place.
    pub fn owner(&self, place: &Place) -> Option<Var> {
        let root = place.root_var()?;
        self[root].target.as_ref().map_or(Some(root), Place::root_var)
    }

    pub fn is_varying(&self, place: &Place) -> bool {
        self.owner(place).is_some_and(|owner| self[owner].varying) && !self.is_in_constant_field(place)
    }

    /// The path of a place from its owner, the same for all the elements of a sequence.
    fn shape(&self, place: &Place) -> Vec<Step> {
        let step = |step| match step {
            Step::Deref | Step::Range(..) => None,
            Step::Index(_) => Some(Step::Index(Expr::Int(0))),
            other => Some(other),
        };
        self.resolve(place).path.into_iter().filter_map(step).collect()
    }

    pub fn note_constant_field(&mut self, place: &Place) {
        if let Some(owner) = self.owner(place).filter(|_| !self.is_in_constant_field(place)) {
            let shape = self.shape(place);
            self.constant_fields.entry(owner).or_default().push(shape);
        }
    }

    pub fn is_in_constant_field(&self, place: &Place) -> bool {
        let fields = self
            .owner(place)
            .filter(|_| !self.constant_fields.is_empty())
            .and_then(|it| self.constant_fields.get(&it));
        fields.is_some_and(|fields| {
            let shape = self.shape(place);
            fields.iter().any(|field| shape.starts_with(field))
        })
    }

    /// Whether a variable may start as `None` or `Vec::new()`, and get its type only when an error is stored in it.
    /// That type decides which adjoint it has.
    pub fn is_typed_by_stores(&self, var: Var) -> bool {
        let info = &self[var];
        info.holds_error && info.mutable && info.role == super::Role::Named && info.annotation.is_none()
    }

    /// The variables of that kind that a statement stores in.
    pub fn typed_by(&self, kind: &super::Kind) -> Vec<Var> {
        let places = match kind {
            super::Kind::Assign(place, _) => vec![place],
            super::Kind::Moved(moves) => moves.iter().map(|(place, _)| place).collect(),
            _ => Vec::new(),
        };
        places
            .into_iter()
            .filter_map(|place| self.owner(place))
            .filter(|&var| self.is_typed_by_stores(var))
            .collect()
    }

    /// Whether nothing can ever overwrite a resolved place.
    pub fn is_fixed(&self, place: &Place) -> bool {
        place.root_var().is_none_or(|root| !self.may_change(root))
    }

    /// Whether a borrow of a resolved place keeps its root from being overwritten. One that passes through a
    /// shared reference does not: the root may come to refer to something else.
    pub fn stays_borrowed(&self, place: &Place) -> bool {
        let Some(root) = place.root_var().filter(|&root| self.may_change(root)) else { return true };
        let mut ty = self[root].ty.clone();
        for step in &place.path {
            match (&ty, ty.peeled()) {
                (Ty::Unknown | Ty::Ref { mutable: false, .. }, _) => return false,
                (_, named @ Ty::Named(_)) if !named.borrows() => return true,
                _ => ty = ty.after(step),
            }
        }
        true
    }

    /// Whether a variable, or something that it borrows, may be overwritten through it.
    pub fn may_change(&self, var: Var) -> bool {
        self[var].mutable || self[var].ty.lends_mutably()
    }
}
