//! Rust's method lookup, and the choice of an impl.

use super::items::*;
use super::signatures::{Context, substitution};
use super::ty::{Fit, Head, Substitution, Type};
use crate::primitives;
use crate::syntax::tokens::is_among;

/// Of dereferences, supertraits and the bounds of impls, each of which may go in a circle.
const MAX_DEPTH: usize = 8;
/// The methods of floats that have no template.
const OF_FLOATS: &str = "classify is_finite is_infinite is_nan is_normal is_sign_negative is_sign_positive is_subnormal sin_cos \
    to_be_bytes to_bits to_le_bytes to_ne_bytes total_cmp";
const OF_INTEGERS: &str = "abs abs_diff clamp count_ones div_ceil div_euclid ilog2 is_multiple_of is_negative is_positive \
    is_power_of_two isqrt leading_zeros max min next_power_of_two pow rem_euclid signum trailing_zeros unsigned_abs";

/// What a call of a method means.
pub enum Lookup {
    /// Several functions are those of one trait's impls, among which the arguments choose.
    Functions {
        candidates: Vec<FunctionId>,
        /// As the method takes it.
        receiver: Type,
        is_certain: bool,
    },
    /// One of the methods of this type of number.
    Number(Type),
    /// The crate has none. It is std's or another crate's.
    Foreign,
    /// The type of the receiver is unknown.
    Unknown,
}

fn is_of_floats(name: &str) -> bool {
    is_among(name, OF_FLOATS)
        || !is_among(name, "add sub mul div rem neg") && primitives::lookup(name).is_some()
}

fn is_of_integers(name: &str) -> bool {
    is_among(name, OF_INTEGERS)
        || ["checked_", "saturating_", "wrapping_"].iter().any(|it| name.starts_with(it))
}

impl Crate {
    /// Whether std has a method of this name, as far as the index knows.
    pub fn is_std_method(&self, name: &str) -> bool {
        is_of_floats(name)
            || is_of_integers(name)
            || self.namesakes(name).any(|it| self[it].module == ModuleId::STD)
    }

    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = FunctionId> + Clone + use<'_> {
        self.named.get(name).map_or(&[][..], Vec::as_slice).iter().copied()
    }

    /// The name of one of the types in `std_signatures.txt`.
    pub fn std_name(&self, ty: &Type) -> Option<&str> {
        if let Head::Named(id) = ty.head {
            (self[id].module == ModuleId::STD).then_some(&*self[id].name)
        } else {
            None
        }
    }

    pub fn of_std(&self, name: &str, arguments: impl IntoIterator<Item = Type>) -> Type {
        self.std_type(name).map_or(Type::UNKNOWN, |id| Head::Named(id).of(arguments))
    }

    /// The bounds of a parameter, an object or an opaque type, with their supertraits.
    pub fn bounds_of(&self, context: &Context, ty: &Type) -> Vec<Type> {
        let mut found = match &ty.head {
            Head::Parameter(name) => context.generic(name).map(|it| it.bounds.clone()).unwrap_or_default(),
            Head::Object | Head::Opaque => ty.arguments.clone(),
            _ => Vec::new(),
        };
        let mut at = 0;
        while let Some(bound) = found.get(at).cloned() {
            at += 1;
            let Head::Trait(id) = bound.head else { continue };
            let mut by = substitution(&self[id].generics, &bound.arguments);
            by.insert("Self".to_owned(), ty.clone());
            let is_new = |it: &&Type| {
                !matches!(it.head, Head::Trait(_)) || found.iter().all(|known| known.head != it.head)
            };
            let inherited: Vec<Type> =
                self[id].supertraits.iter().filter(is_new).map(|it| it.substituted(&by)).collect();
            found.extend(inherited);
        }
        found
    }

    /// Whether it is a float, or a parameter that is bounded by num-traits' `Float`.
    pub fn is_float(&self, context: &Context, ty: &Type) -> bool {
        let is_float =
            |bound: &Type| matches!(bound.foreign_name(), Some("Float" | "Real" | "RealField" | "Scalar"));
        ty.is_float() || self.bounds_of(context, ty).iter().any(is_float)
    }

    /// The inputs and the output of a closure's type.
    pub fn signature_of(&self, context: &Context, ty: &Type) -> Option<(Vec<Type>, Type)> {
        let ty = ty.peeled();
        let ty = if matches!(self.std_name(ty), Some("Box" | "Rc" | "Arc")) { &ty.arguments[0] } else { ty };
        let bound = self.bounds_of(context, ty).into_iter().find(|it| it.foreign_name() == Some("Fn"))?;
        Some((bound.argument(0).arguments, bound.binding("Output")?.clone()))
    }

    /// The impls of the traits with this last name that may be for `ty`, with the values of their parameters.
    pub fn impls_for(&self, name: &str, ty: &Type) -> Vec<(ImplId, Substitution, Fit)> {
        let fitted = |&id: &ImplId| {
            let mut found = Substitution::new();
            let fit = self[id].this.fit(ty, &mut found);
            self[id].generics.iter().for_each(|it| _ = found.entry(it.name.clone()).or_default());
            (fit != Fit::No).then_some((id, found, fit))
        };
        self.impls_of.get(name).into_iter().flatten().filter_map(fitted).collect()
    }

    /// The type of the constant `name` of `ty`, if just one inherent impl has one.
    pub fn associated_constant(&self, ty: &Type, name: &str) -> Option<Type> {
        let fitted = |(id, declared, _): &(ImplId, Type, _)| {
            let mut found = Substitution::new();
            (self[*id].this.fit(ty, &mut found) == Fit::Yes).then(|| declared.substituted(&found))
        };
        let mut found = self.associated_constants.get(name)?.iter().filter_map(fitted);
        found.next().filter(|_| found.next().is_none())
    }

    /// The associated type `name` of `ty`, if just one bound or impl gives one.
    pub fn associated(&self, context: &Context, ty: &Type, name: &str) -> Option<Type> {
        if let Some(bound) = self.bounds_of(context, ty).iter().find_map(|it| it.binding(name)) {
            return Some(bound.clone());
        }
        let given = self.impls.iter().filter(|_| !ty.is_unknown()).filter_map(|block| {
            let (given, mut found) = (block.associated.get(name)?, Substitution::new());
            (block.this.fit(ty, &mut found) == Fit::Yes).then(|| given.substituted(&found))
        });
        let mut given: Vec<Type> = given.collect();
        given.dedup();
        given.pop().filter(|_| given.is_empty())
    }

    /// What `*` gives.
    pub fn target_of(&self, context: &Context, ty: &Type) -> Option<Type> {
        match ty.head {
            Head::Reference { .. } => Some(ty.argument(0)),
            Head::Named(_) => {
                let (id, found, _) = self.impls_for("Deref", ty).pop()?;
                Some(self[id].associated.get("Target")?.substituted(&found))
            }
            _ => self.bounds_of(context, ty).iter().find_map(|it| it.binding("Target")).cloned(),
        }
    }

    /// A type, and each that dereferencing it gives.
    pub fn dereferences(&self, context: &Context, ty: &Type) -> Vec<Type> {
        let next = |ty: &Type| match ty.head {
            Head::Array => Some(Head::Slice.of([ty.argument(0)])),
            _ => self.target_of(context, ty),
        };
        std::iter::successors(Some(ty.clone()), next).take(MAX_DEPTH).collect()
    }

    /// The items of an iterator.
    pub fn item_of(&self, context: &Context, ty: &Type) -> Option<Type> {
        match (self.std_name(ty), &ty.head) {
            (Some("Items" | "Range"), _) => Some(ty.argument(0)),
            (None, Head::Reference { mutable: true }) => self.item_of(context, &ty.arguments[0]),
            (None, Head::Named(_)) => {
                let (id, found, _) = self.impls_for("Iterator", ty).pop()?;
                Some(self[id].associated.get("Item")?.substituted(&found))
            }
            _ => {
                let is_iterator = |it: &Type| {
                    it.foreign_name().is_some_and(|it| it.ends_with("Iterator") && it != "IntoIterator")
                };
                let bound = self.bounds_of(context, ty).into_iter().find(is_iterator)?;
                Some(bound.binding("Item").cloned().unwrap_or_default())
            }
        }
    }

    /// What a `for` loop over a value gives.
    pub fn element_of(&self, context: &Context, ty: &Type) -> Type {
        let of_impl = || {
            let (id, found, _) =
                self.impls_for("IntoIterator", ty).into_iter().find(|it| it.2 == Fit::Yes)?;
            Some(self[id].associated.get("Item")?.substituted(&found))
        };
        let of_bound = || self.bounds_of(context, ty).iter().find_map(|it| it.binding("Item")).cloned();
        let is_known = !ty.peeled().is_unknown();
        self.item_of(context, ty)
            .or_else(|| of_impl().filter(|_| is_known))
            .or_else(of_bound)
            .unwrap_or_default()
    }

    pub fn implements(&self, context: &Context, ty: &Type, id: TraitId) -> Fit {
        self.implements_within(context, ty, id, MAX_DEPTH)
    }

    fn implements_within(&self, context: &Context, ty: &Type, id: TraitId, depth: usize) -> Fit {
        if self.bounds_of(context, ty).iter().any(|bound| bound.head == Head::Trait(id)) {
            return Fit::Yes;
        }
        let meets = |ty: &Type, bound: &Type| match (&bound.head, bound.foreign_name()) {
            (Head::Trait(id), _) if depth > 0 => self.implements_within(context, ty, *id, depth - 1),
            (_, Some("Sized")) => Fit::Yes,
            _ => Fit::Maybe,
        };
        let fit = |(block, found, fit): (ImplId, Substitution, Fit)| {
            let bounds = self[block]
                .generics
                .iter()
                .flat_map(|it| it.bounds.iter().map(|bound| meets(&found[&it.name], bound)));
            let is_ours = self[block].of.as_ref().is_some_and(|it| it.head == Head::Trait(id));
            if is_ours { bounds.fold(fit, Fit::min) } else { Fit::No }
        };
        self.impls_for(&self[id].name, ty).into_iter().map(fit).max().unwrap_or(Fit::No)
    }

    /// The functions that a call of a trait's function may run when `Self` is `ty`. The trait's own stands for its default.
    pub fn implementations(&self, function: FunctionId, ty: &Type) -> Vec<FunctionId> {
        let Owner::Trait(id) = self[function].owner else { return vec![function] };
        let is_open = matches!(ty.head, Head::Parameter(_) | Head::Object | Head::Opaque);
        let impls = self.impls_for(&self[id].name, if is_open { Type::ANY } else { ty }).into_iter();
        let impls = impls
            .map(|it| &self[it.0])
            .filter(|it| it.of.as_ref().is_some_and(|it| it.head == Head::Trait(id)));
        let own =
            |block: &Impl| block.functions.iter().copied().find(|&it| self[it].name == self[function].name);
        let mut found: Vec<FunctionId> = impls.map(|block| own(block).unwrap_or(function)).collect();
        found.dedup();
        found
    }

    /// Whether a function belongs to `Self = ty` where `context` stands, and whether it counts as inherent.
    fn belongs(&self, context: &Context, function: FunctionId, ty: &Type) -> (Fit, bool) {
        match self[function].owner {
            Owner::Impl(id) => match &self[id].of {
                None => (Fit::Yes, true),
                Some(bound) if let Some(name) = bound.foreign_name() => {
                    let is_it = |it: &Definition| matches!(it, Definition::Foreign(path) if path.last().is_some_and(|last| last == name || last == "*"));
                    let is_in_scope = Crate::is_in_prelude(name) || self.has_trait(context.module, &is_it);
                    (
                        if is_in_scope || context.this.as_ref() == Some(&self[id].this) {
                            Fit::Yes
                        } else {
                            Fit::No
                        },
                        false,
                    )
                }
                // The trait's own declaration answers for it.
                Some(_) => (Fit::No, false),
            },
            Owner::Trait(id) if self.bounds_of(context, ty).iter().any(|it| it.head == Head::Trait(id)) => {
                (Fit::Yes, true)
            }
            Owner::Trait(id) => {
                let fit = self.implements(context, ty, id);
                let is_in_scope = || {
                    context.within == Some(id)
                        || self.has_trait(context.module, &|it| *it == Definition::Trait(id))
                };
                (if fit != Fit::No && is_in_scope() { fit } else { Fit::No }, false)
            }
            Owner::Module | Owner::Function(_) => (Fit::No, false),
        }
    }

    /// The best of the functions for which `fit` gives their `Self`.
    fn best(
        &self,
        context: &Context,
        name: &str,
        fit: impl Fn(FunctionId) -> Option<(Fit, Type)>,
    ) -> Option<(Vec<FunctionId>, Fit)> {
        let ranked = self.namesakes(name).filter_map(|function| {
            let (fit, this) = fit(function).filter(|(fit, _)| *fit != Fit::No)?;
            let (belongs, is_inherent) = self.belongs(context, function, &this);
            let is_visible = self.is_visible(self[function].visibility, context.module)
                || self[function].module == ModuleId::STD;
            // std's impls for every type give way to the crate's own.
            let rank = (is_inherent, self[function].module != ModuleId::STD);
            (belongs != Fit::No && (is_visible || !is_inherent)).then_some((rank, fit.min(belongs), function))
        });
        let ranked: Vec<_> = ranked.collect();
        let best = ranked.iter().map(|it| it.0).max()?;
        let best = || ranked.iter().filter(|it| it.0 == best);
        Some((best().map(|it| it.2).collect(), best().map(|it| it.1).max()?))
    }

    pub fn method(&self, context: &Context, receiver: &Type, name: &str) -> Lookup {
        let mut doubtful = None;
        for step in self.dereferences(context, receiver) {
            if step.peeled().is_unknown() {
                return doubtful.unwrap_or(Lookup::Unknown);
            }
            if self.is_float(context, &step) && is_of_floats(name)
                || step.is_integer() && is_of_integers(name)
            {
                return Lookup::Number(step);
            }
            let items = self.item_of(context, &step).filter(|_| self.std_name(&step) != Some("Items"));
            for this in [step.clone()].into_iter().chain(items.map(|it| self.of_std("Items", [it]))) {
                for receiver in
                    [this.clone(), Type::reference(false, this.clone()), Type::reference(true, this)]
                {
                    let fit = |function: FunctionId| {
                        let (taken, mut found) = (self[function].parameters.first()?, Substitution::new());
                        let fit = taken.ty.fit(&receiver, &mut found);
                        self[function].has_receiver.then(|| (fit, found.remove("Self").unwrap_or_default()))
                    };
                    let Some((candidates, fit)) = self.best(context, name, fit) else { continue };
                    // Another crate's type may have a method of its own.
                    let is_certain = fit == Fit::Yes && !matches!(step.peeled().head, Head::Foreign(_));
                    let is_std = self[candidates[0]].module == ModuleId::STD;
                    if is_certain || is_std {
                        let is_certain = doubtful.is_none();
                        return doubtful.filter(|_| !is_std).unwrap_or(Lookup::Functions {
                            candidates,
                            receiver,
                            is_certain,
                        });
                    }
                    doubtful = doubtful.or(Some(Lookup::Functions { candidates, receiver, is_certain }));
                }
            }
        }
        // Another crate's pointer may lead to one of this crate's types.
        let may_point = matches!(receiver.peeled().head, Head::Foreign(_))
            && receiver.peeled().any(&mut |it| matches!(it.head, Head::Named(_)));
        doubtful.filter(|_| !self.is_std_method(name)).unwrap_or(if may_point {
            Lookup::Unknown
        } else {
            Lookup::Foreign
        })
    }

    /// The functions that `<ty>::name` may mean, and whether it is certain to be one of them.
    pub fn associated_function(
        &self,
        context: &Context,
        ty: &Type,
        name: &str,
    ) -> Option<(Vec<FunctionId>, bool)> {
        // rustc prefers the bound's `from` to that of `From`.
        let is_cast = name == "from" && matches!(ty.head, Head::Parameter(_));
        let is_built_in = ty.is_unknown() || self.is_float(context, ty) && (is_cast || is_of_floats(name));
        let fit = |function: FunctionId| match self[function].owner {
            _ if is_built_in => None,
            Owner::Impl(block) => Some((self[block].this.fit(ty, &mut Substitution::new()), ty.clone())),
            _ => Some((Fit::Yes, ty.clone())),
        };
        let (found, fit) = self.best(context, name, fit)?;
        Some((found, fit == Fit::Yes || matches!(ty.head, Head::Named(_))))
    }
}
