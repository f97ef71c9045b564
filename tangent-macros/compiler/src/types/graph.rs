//! What follows from the calls between the crate's functions.

use super::called::{Called, Derivative, Takes};
use super::findings::Findings;
use super::site::Site;
use crate::index::{FunctionId, Head, ModuleId, Owner, Type};
use crate::syntax::offline;
use std::collections::BTreeSet;

/// A pullback's type holds those of its callees. Past this many levels rustc's recursion limit is near.
const MAX_HEIGHT: usize = 12;
/// Past this many calls in all, the pullback and the code that is inlined into it would grow exponentially.
const MAX_CALLS: usize = 200;

impl Site {
    /// These functions, and all that they may call.
    pub(super) fn reached_from<'a>(&'a self, mut pending: Vec<Called<'a>>) -> BTreeSet<FunctionId> {
        let mut seen = BTreeSet::new();
        while let Some(function) = pending.pop() {
            if seen.insert(function.id) {
                pending.extend(
                    function.findings().calls.iter().flat_map(|&it| self.called(it).implementations()),
                );
            }
        }
        seen
    }
}

impl<'a> Called<'a> {
    /// What inference finds in its body.
    pub fn findings(&self) -> &'a Findings {
        let find = || {
            let mut item: syn::ItemFn = syn::parse_str(&self.source.as_ref()?.text).ok()?;
            // Findings outlast every plan, and so must depend on none.
            let site = self.site.at(self.id).unplanned();
            site.desugar(&mut item.sig, &mut item.block);
            Some(site.annotate(&item.sig, &mut item.block))
        };
        let known = &self.site.known.findings[self.id.0];
        known.get().unwrap_or_else(|| {
            let found = offline::run(find).unwrap_or_default();
            known.get_or_init(|| found)
        })
    }

    /// With those that the closures which it takes from fields call.
    fn callees(&self) -> impl Iterator<Item = FunctionId> + use<'a> {
        self.findings().calls.iter().copied().chain(self.site.called_through_closures(self.id))
    }

    /// The functions that may run for it: itself, or if a trait declares it, those of the impls.
    pub fn implementations(&self) -> Vec<Called<'a>> {
        let mut found = self.site.index().implementations(self.id, &Head::Object.into());
        found.extend((!found.contains(&self.id)).then_some(self.id));
        found.into_iter().map(|id| self.site.called(id)).collect()
    }

    /// Whether it passes `test`, or calls, through functions that pass `is_followed`, one that does.
    pub(super) fn reaches(
        &self,
        is_followed: impl Fn(Called) -> bool,
        test: impl Fn(Called) -> bool,
    ) -> bool {
        let (mut pending, mut seen) = (self.implementations(), BTreeSet::new());
        while let Some(function) = pending.pop() {
            if !seen.insert(function.id) {
                continue;
            }
            if test(function) {
                return true;
            }
            let callees = function.callees().map(|id| self.site.called(id));
            pending.extend(callees.filter(|&it| is_followed(it)).flat_map(|it| it.implementations()));
        }
        false
    }

    /// Whether it, or a function that it calls, applies this one of std's operators to a generic type.
    pub fn may_use_open_operator(&self, name: &str) -> bool {
        let has = |it: Called| {
            it.findings()
                .open_operators
                .iter()
                .any(|used| *used == name || ["Num", "NumOps", "Signed"].contains(&name))
        };
        self.reaches(|_| true, has)
    }

    pub fn may_test_exactly(&self) -> bool {
        self.reaches(|it| it.may_have_derivative(), |it| it.findings().tests_exactly)
    }

    /// Whether it may run a default method that calls one that takes a `&Self` beside its receiver.
    pub fn passes_borrowed_self(&self) -> bool {
        let is_borrowed_self =
            |it: &Type| it.is_reference() && it.peeled().head == Head::Parameter("Self".to_owned());
        let takes_one = |&id: &FunctionId| {
            self.site.index()[id].parameters.iter().skip(1).any(|it| is_borrowed_self(&it.ty))
        };
        let is_default = |it: Called| matches!(it.owner, Owner::Trait(_));
        self.reaches(
            |it| it.may_have_derivative(),
            |it| is_default(it) && it.findings().calls.iter().any(takes_one),
        )
    }

    /// Whether it may build a value that has a field with an erased adjoint.
    pub fn fills_erased_field(&self) -> bool {
        let has_one = |ty: &Type| matches!(ty.head, Head::Named(id) if !ty.arguments.is_empty() && !self.site.erased_parameters(id).is_empty());
        !self.site.plan.functions.is_empty()
            && self.reaches(|it| it.may_have_derivative(), |it| it.findings().values.iter().any(has_one))
    }

    /// Whether it has a collection of references to floats. The pullbacks of std's methods on that name its lifetime.
    pub fn collects_references(&self) -> bool {
        let (index, context) = (self.site.index(), self.site.index().context(self.id));
        let borrows = |ty: &Type| ty.any(&mut |it| it.is_reference() && index.may_hold_floats(&context, it));
        let collects = |ty: &Type| match index.std_name(ty) {
            Some("Option") => index.std_name(&ty.argument(0)) == Some("Option") && borrows(ty),
            Some("BTreeMap" | "BinaryHeap" | "HashMap" | "Vec" | "VecDeque") => borrows(ty),
            _ => false,
        };
        self.findings().locals.values().any(collects)
    }

    fn takes_floats(&self) -> bool {
        (0..self.parameters.len()).any(|at| self.may_take_floats(at))
    }

    /// Whether it may store a float where its caller can read it later: behind a `&mut`, in a cell, or through a closure.
    pub fn may_keep(&self) -> bool {
        self.may_store() || (0..self.parameters.len()).any(|at| self.takes_closure_at(at))
    }

    /// The same, if the closures that it is given keep nothing.
    pub fn may_store(&self) -> bool {
        let (index, context) = (self.site.index(), self.site.index().context(self.id));
        let implementations = self.implementations();
        let stores = || {
            implementations.iter().any(|it| it.findings().stores)
                || implementations.iter().all(|it| it.source.is_none())
        };
        self.parameters.iter().any(|it| index.may_lend_floats(&context, &it.ty)) && stores()
            || self.may_fill_cell()
    }

    pub fn may_fill_cell(&self) -> bool {
        self.reaches(|it| it.takes_floats(), |it| it.findings().fills_cell)
    }

    /// Whether its result may hold the bits of a float, and whether it may hold a float's text.
    pub fn encodes(&self) -> [bool; 2] {
        [0, 1].map(|kind| {
            self.reaches(|it| it.takes_floats() && !it.gives_floats(), |it| it.findings().encodes[kind])
        })
    }

    /// Whether it may make a float from bits, and from text.
    pub fn decodes(&self) -> [bool; 2] {
        [0, 1].map(|kind| {
            self.gives_floats() && self.reaches(|it| it.gives_floats(), |it| it.findings().decodes[kind])
        })
    }

    /// Whether it plainly prints or counts, or calls a function with derivatives that does.
    pub fn has_effects(&self) -> bool {
        self.reaches(|it| it.may_have_derivative(), |it| it.findings().has_effects)
    }

    /// Whether a backward sweep that runs it again cannot mute those effects. Other threads do not know of a second run.
    pub fn repeats_effects(&self) -> bool {
        let repeats = |it: &Findings| it.repeats_effects || it.uses_threads;
        self.has_effects() && self.reaches(|it| it.may_have_derivative(), |it| repeats(it.findings()))
    }

    /// Whether a second call with the same arguments surely gives the same, and does nothing more.
    pub fn is_repeatable(&self) -> bool {
        let acts = |it: &Findings| it.has_effects || it.calls_unknown || it.fills_cell;
        !self.parameters.iter().any(|it| it.ty.any(&mut |it| it.is_mutable_reference()))
            && !self.reaches(|_| true, |it| acts(it.findings()))
    }

    /// Whether a call surely has no effect, and ends without a panic.
    pub fn is_harmless(&self) -> bool {
        let index = self.site.index();
        let has_drop = |ty: &Type| {
            ty.any(&mut |it| matches!(it.head, Head::Named(_)) && !index.impls_for("Drop", it).is_empty())
        };
        let may_harm = |it: Called| {
            let found = it.findings();
            !found.is_safe
                || it.may_run_other_code()
                || found.values.iter().chain(found.locals.values()).any(has_drop)
                || found
                    .calls
                    .iter()
                    .any(|&next| self.site.called(next).reaches(|_| true, |back| back.id == it.id))
        };
        !self.reaches(|_| true, may_harm)
    }

    /// Whether a call surely touches nothing but its arguments, if the closures among those do not. It may panic.
    pub fn is_pure(&self) -> bool {
        !self.reaches(|_| true, |it| it.may_run_other_code() || !it.findings().is_pure)
    }

    /// Whether an argument may bring code of its own: a closure, an iterator or a generic value that is no float.
    pub fn takes_code(&self) -> bool {
        let (index, context) = (self.site.index(), self.site.index().context(self.id));
        let mut is_code = |ty: &Type| {
            ty.head == Head::Opaque || matches!(ty.head, Head::Parameter(_)) && !index.is_float(&context, ty)
        };
        self.parameters.iter().any(|it| it.ty.any(&mut is_code))
    }

    /// Whether a call may run anything but the body that the index has.
    fn may_run_other_code(&self) -> bool {
        self.may_be_changed
            || self.source.as_ref().is_none_or(|it| it.is_conditional)
            || matches!(self.owner, Owner::Trait(_))
    }

    /// Whether a trial of a shortcut may get to it.
    pub fn may_be_tried(&self) -> bool {
        let tried = self.site.known.tried.get_or_init(|| {
            let all = self.site.index().function_ids().map(|it| self.site.called(it));
            self.site
                .reached_from(all.filter(|it| it.may_have_derivative() && it.may_test_exactly()).collect())
        });
        tried.contains(&self.id)
    }

    /// Whether it may leave a NaN in the tangent of a result that has no floats. See `autodiff/shortcuts/vacant.rs`.
    pub fn may_doubt(&self) -> bool {
        let may_be_vacant = |it: Called| {
            let ty = &it.result;
            matches!(it.site.index().std_name(ty), Some("Option" | "Result" | "Vec"))
                || ty.foreign_name() == Some("Result")
        };
        may_be_vacant(*self)
            && self
                .reaches(|it| may_be_vacant(it) && it.may_have_derivative(), |it| it.findings().tests_exactly)
    }

    pub fn calls(&self, other: FunctionId) -> bool {
        self.reaches(|it| it.may_have_derivative(), |it| it.id == other)
    }

    pub fn calls_itself(&self) -> bool {
        self.findings().calls.iter().any(|&it| self.site.called(it).calls(self.id))
    }

    /// Whether it has a version that runs both sweeps at once, for callers that know its seed. That pays if it would
    /// need a tape.
    pub fn takes_seed(&self) -> bool {
        let (index, context) = (self.site.index(), self.site.index().context(self.id));
        let is_own = match self.derivative() {
            Derivative::Offered => true,
            _ => self.marking.as_ref().is_some_and(|it| it.is_ordinary) && !self.has_template,
        };
        let is_read = |at: usize| {
            let lends = self.parameters[at].ty.any(&mut |it| it.is_mutable_reference());
            matches!(self.takes(at), Takes::Value | Takes::Constant)
                && !self.takes_closure_at(at)
                && !(lends && self.may_take_floats(at) && !self.holds(at))
        };
        self.is_certain
            && is_own
            && index.is_float(&context, &self.result)
            && index.impl_of(self.id).is_none_or(|it| it.of.is_none())
            && !(self.may_run_other_code() || self.is_made_by_macro || self.handles_closures())
            && (0..self.parameters.len()).all(is_read)
            && (self.calls_itself()
                || self.reaches(|it| it.may_have_derivative(), |it| it.findings().has_loop))
    }

    /// Whether its sweep runs forward mode, which pays for an iteration from one float to another.
    pub fn is_preaccumulated(&self) -> bool {
        let (index, context) = (self.site.index(), self.site.index().context(self.id));
        let mut inputs = (0..self.parameters.len()).filter(|&at| self.may_take_floats(at) && !self.holds(at));
        let is_copied = |ty: &Type| {
            matches!(ty.head, Head::Primitive(_) | Head::Reference { mutable: false })
                || index.is_float(&context, ty)
        };
        self.marking.is_some()
            && inputs.next().is_some_and(|at| index.is_float(&context, &self.parameters[at].ty))
            && inputs.next().is_none()
            && self.parameters.iter().all(|it| is_copied(&it.ty))
            && self.findings().has_open_loop
            && self.takes_seed()
            && !self.calls_itself()
            && self.is_pure()
            && !self.reaches(|_| true, |it| it.has_template || it.marked_trait().is_some())
    }

    /// Whether its pullback must be on the heap, so that it does not hold itself, or too many others.
    pub fn is_boxed(&self) -> bool {
        self.site.known.boxed.get_or_init(|| offline::run(|| Sizes::of(self.site)))[self.id.0]
    }
}

/// How many levels of pullbacks one holds, and how many in all.
#[derive(Clone, Copy, Default)]
struct Size {
    height: usize,
    calls: usize,
}

struct Sizes<'a> {
    site: &'a Site,
    /// `None` while its callees are being measured.
    sizes: Vec<Option<Option<Size>>>,
    boxed: Vec<bool>,
}

impl Sizes<'_> {
    fn of(site: &Site) -> Vec<bool> {
        let count = site.index().functions.len();
        let mut this = Sizes { site, sizes: vec![None; count], boxed: vec![false; count] };
        site.index().function_ids().for_each(|id| _ = this.measure(id));
        this.boxed
    }

    fn measure(&mut self, id: FunctionId) -> Size {
        let function = self.site.called(id);
        let is_generated = match function.derivative() {
            Derivative::Offered => self.site.plan.functions.contains_key(&id),
            other => other != Derivative::Missing && function.module != ModuleId::STD,
        };
        // A trait's pullbacks are always boxed.
        if !is_generated || function.marked_trait().is_some() {
            return Size::default();
        }
        match self.sizes[id.0] {
            Some(Some(size)) => return size,
            // One box in each cycle is enough.
            Some(None) => {
                self.boxed[id.0] = true;
                return Size::default();
            }
            None => self.sizes[id.0] = Some(None),
        }
        let mut size = Size { height: 1, calls: 1 };
        for callee in function.callees() {
            let inner = self.measure(callee);
            size = Size { height: size.height.max(inner.height + 1), calls: size.calls + inner.calls };
        }
        self.boxed[id.0] |= size.height > MAX_HEIGHT || size.calls > MAX_CALLS;
        let size = if self.boxed[id.0] { Size { height: 1, calls: 1 } } else { size };
        self.sizes[id.0] = Some(Some(size));
        size
    }
}
