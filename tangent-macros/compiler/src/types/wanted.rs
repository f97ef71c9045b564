//! Which of a function's entry points anything can call. The others are not generated.

use super::called::Called;
use super::site::Site;
use crate::index::{Function, FunctionId, Head, ModuleId, Owner};
use crate::syntax::equations::Kind;
use crate::syntax::tokens::is_among;
use std::collections::BTreeSet;

/// They leave the paths in their arguments as they are. So does each of the crate's own, whose text the index has.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq eprint eprintln format matches panic print \
    println vec write writeln";
/// The entry points of a trait's method.
const OF_TRAITS: &str = "check grad grad_into jacobian jacobian_into jvp sparse_jacobian value_and_grad vjp";
/// The entry points that run a tangent function.
const FORWARD: &str = "JVP_EMITTED check jacobian jacobian_into jvp sparse_jacobian";

pub fn is_plain_macro(name: &str) -> bool {
    is_among(name, PLAIN_MACROS)
}

impl Site {
    /// Whether code that the index does not have may name a function's derivatives.
    fn is_exposed(&self, function: &Function) -> bool {
        self.index().is_library && function.visibility.is_none() || self.may_be_named_unseen(function)
    }

    /// The same, for code of this crate.
    fn may_be_named_unseen(&self, function: &Function) -> bool {
        let (index, mentions) = (self.index(), &self.index().mentions);
        let is_foreign = |name: &String| !index.macros.contains_key(name) && !is_plain_macro(name);
        let names = [&function.name].into_iter().chain(function.marking.iter().flat_map(|it| &it.name));
        let is_handed_on = |name: &String| {
            mentions.renamed.contains(name)
                || mentions.in_macros.get(name).is_some_and(|it| it.iter().any(is_foreign))
        };
        index.is_detached
            || mentions.is_partial
            || mentions.words.contains("paste")
            || names.into_iter().any(is_handed_on)
    }

    /// Whether the crate, or another, may call the entry point `role` of the function here.
    pub fn wants(&self, role: &str) -> bool {
        self.function.is_none_or(|id| self.wants_of(&self.index()[id], role))
    }

    /// The same for a text, such as `SOURCE`. It is not generated if the crate has a function of its name.
    pub fn wants_text(&self, name: &str) -> bool {
        let Some(function) = self.function.map(|id| &self.index()[id]) else { return true };
        let is_taken = self.index().namesakes(&format!("{}_{name}", function.name)).next().is_some();
        !is_taken && (self.names_text(name) || self.index().is_library && function.visibility.is_none())
    }

    /// Whether this crate may ask for a text. Its name must stand somewhere, even if the function's does not.
    pub fn names_text(&self, name: &str) -> bool {
        let Some(function) = self.function.map(|id| &self.index()[id]) else { return true };
        let mentions = &self.index().mentions;
        let is_unread = self.index().is_detached || mentions.is_partial;
        self.is_named(function, name)
            || self.may_be_named_unseen(function) && (is_unread || mentions.words.contains(name))
    }

    fn wants_of(&self, function: &Function, role: &str) -> bool {
        self.is_named(function, role) || self.is_exposed(function)
    }

    /// Whether the crate's text names an entry point.
    fn is_named(&self, function: &Function, role: &str) -> bool {
        let (index, mentions) = (self.index(), &self.index().mentions);
        let name = function.marking.as_ref().and_then(|it| it.name.as_ref()).unwrap_or(&function.name);
        // Any other word before the `::` may be an alias.
        let is_other =
            |first: &String| first != name && index.namesakes(first).any(|it| index[it].marking.is_some());
        let is_named = match function.owner {
            Owner::Module | Owner::Function(_) => {
                mentions.paths.get(role).is_some_and(|firsts| !firsts.iter().all(is_other))
            }
            _ => [name.clone(), name.to_uppercase()]
                .iter()
                .any(|name| mentions.words.contains(&format!("{name}_{role}"))),
        };
        // A macro of the crate's may pass the function on to `check!`.
        is_named
            || role == "check" && mentions.in_macros.contains_key(name) && mentions.words.contains("check")
    }

    /// Whether the crate's differentiated code may call the function here.
    pub fn has_differentiated_caller(&self) -> bool {
        let (index, Some(id)) = (self.index(), self.function) else { return true };
        let callees = self.known.callees.get_or_init(|| {
            let callers = index
                .function_ids()
                .map(|it| self.called(it))
                .filter(|it| it.may_have_derivative() || it.may_lift_closure());
            callers.flat_map(|it| &it.findings().calls).copied().collect()
        });
        callees.contains(&id)
            || index.modules.iter().any(|it| it.is_open)
            || self.may_be_named_unseen(&index[id])
    }

    /// Whether anything in the crate, or outside it, may run the tangent of the function here.
    pub fn wants_tangents(&self) -> bool {
        let index = self.index();
        let is_wanted = || {
            let (mut has_impls, mut is_asked) = (index.modules.iter().any(|it| it.offer.is_some()), false);
            for function in index.functions.iter().filter(|it| it.marking.is_some()) {
                has_impls |= matches!(function.owner, Owner::Trait(_))
                    || matches!(function.owner, Owner::Impl(it) if index[it].of.is_some());
                is_asked |= function.marking.as_ref().is_some_and(|it| it.order > 1)
                    || FORWARD.split(' ').any(|role| self.wants_of(function, role));
            }
            is_asked
                || index.modules.iter().any(|it| it.is_open)
                || ["differentiate", "implicit"].iter().any(|it| index.mentions.words.contains(*it))
                || !index.templates.is_empty()
                // Another crate's generic code may call the tangent function of an operator or of a trait's method.
                || has_impls && (index.is_library || self.may_import_derivatives())
        };
        self.function.is_none_or(|id| {
            *self.known.wants_tangents.get_or_init(is_wanted) || self.run_forward().contains(&id)
        })
    }

    /// The functions whose tangents a preaccumulated sweep may need.
    fn run_forward(&self) -> &BTreeSet<FunctionId> {
        self.known.run_forward.get_or_init(|| {
            let all = self.index().function_ids().map(|it| self.called(it));
            self.reached_from(all.filter(Called::is_preaccumulated).collect())
        })
    }
}

impl Called<'_> {
    /// Whether it is a method of a type of the crate's, which has no other of that name, in an impl for no trait's arguments.
    pub fn is_only_method_of_its_name(&self) -> bool {
        let index = self.site.index();
        let Some(block) = index.impl_of(self.id) else { return false };
        let has_same_type =
            |&it: &FunctionId| index.impl_of(it).is_some_and(|it| it.this.head == block.this.head);
        matches!(block.this.head, Head::Named(id) if index[id].module != ModuleId::STD)
            && block.of.as_ref().is_none_or(|it| it.arguments.is_empty())
            && index.namesakes(&self.name).filter(has_same_type).count() == 1
    }

    /// Whether the crate's text may call one of its entry points.
    pub fn has_named_entry_point(&self) -> bool {
        self.marking.is_some()
            && super::roles::ROLES.iter().chain(&["check"]).any(|role| self.site.is_named(self, role))
    }

    /// Whether its text may have a macro that differentiates a closure.
    pub fn may_lift_closure(&self) -> bool {
        self.source.as_ref().is_some_and(|it| it.text.contains("differentiate") || Kind::may_be_in(&it.text))
    }

    /// Whether a trait's method gets entry points: one is wanted, and none of their names is taken.
    pub fn has_trait_entry_points(&self) -> bool {
        let is_free =
            |role: &str| self.site.index().namesakes(&format!("{}_{role}", self.name)).next().is_none();
        let is_wanted = |role| match self.is_on_demand() {
            true => self.site.is_named(self, role),
            false => self.site.wants_of(self, role),
        };
        OF_TRAITS.split(' ').any(is_wanted)
            && OF_TRAITS.split(' ').chain(["joint", "linearized"]).all(is_free)
    }
}
