//! What a caller needs to know about one of the crate's functions.

use super::kept::Kept;
use super::site::Site;
use crate::index::{Crate, Function, FunctionId, Head, ModuleId, Owner, Type};
use crate::syntax::marks::{self, Mark};
use crate::syntax::tokens::is_among;
use std::ops::Deref;

const OPERATORS: &str = "Add AddAssign Div DivAssign Mul MulAssign Neg Rem RemAssign Sub SubAssign";
/// The other traits of std to whose impls `#[grad]` gives derivatives.
const RULED: &str = "Clone From Index Product Sum TryFrom";
/// Those whose methods are called without being named.
const UNNAMED: &str = "Deref DerefMut Drop IndexMut";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Derivative {
    /// An attribute or a template gives it one.
    Given,
    /// `differentiable!` makes one if a varying value gets there.
    Offered,
    Missing,
    /// Only rustc can tell.
    Unknown,
}

/// How a sweep takes one argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Value,
    /// With this many parameters.
    Closure(usize),
    Iterator,
    /// It is held constant, though its type could carry a derivative.
    Constant,
}

#[derive(Clone, Copy)]
pub struct Called<'a> {
    pub(super) site: &'a Site,
    pub id: FunctionId,
    /// Otherwise it is a guess by the name, and rustc picks the function.
    pub is_certain: bool,
    /// See [`super::Instance::key`].
    pub instance: u64,
}

impl Deref for Called<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.site.index()[self.id]
    }
}

impl Site {
    pub fn called(&self, id: FunctionId) -> Called<'_> {
        Called { site: self, id, is_certain: true, instance: 0 }
    }

    /// The function that a marked name calls.
    pub fn callee(&self, name: &impl ToString) -> Option<Called<'_>> {
        match marks::mark_of(&name.to_string())? {
            Mark::Callee(id) => Some(self.called(FunctionId(id))),
            Mark::Instance(id, instance) => Some(Called { instance, ..self.called(FunctionId(id)) }),
            Mark::LikelyCallee(id) => Some(Called { is_certain: false, ..self.called(FunctionId(id)) }),
            _ => None,
        }
    }

    /// The function whose entry point a marked name calls.
    pub fn behind_entry_point(&self, name: &syn::Ident) -> Option<Called<'_>> {
        let Mark::EntryPoint(id) = marks::mark_of(&name.to_string())? else { return None };
        Some(self.called(FunctionId(id)))
    }

    /// The function that a call in the IR calls.
    pub fn target(&self, call: &crate::ir::Call) -> Option<Called<'_>> {
        call.target.function.map(|(id, is_certain)| Called { is_certain, ..self.called(FunctionId(id)) })
    }

    pub fn callee_at(&self, path: &syn::Path) -> Option<Called<'_>> {
        self.callee(&path.segments.last()?.ident)
    }
}

impl<'a> Called<'a> {
    fn index(&self) -> &'a Crate {
        self.site.index()
    }

    pub fn entry(&self) -> &'a Function {
        &self.index()[self.id]
    }

    /// The name of the trait of std's that it implements.
    pub fn std_trait(&self) -> Option<&'a str> {
        let bound = self.index().impl_of(self.id)?.of.as_ref()?;
        // A glob brings a name without its path.
        let is_bare = bound.foreign_crate() == bound.foreign_name();
        let is_known = |name: &&str| [OPERATORS, RULED, UNNAMED].iter().any(|list| is_among(name, list));
        bound.foreign_name().filter(|name| bound.foreign_crate() == Some("std") || is_bare && is_known(name))
    }

    pub fn is_operator(&self) -> bool {
        self.std_trait().is_some_and(|name| is_among(name, OPERATORS))
    }

    /// The `#[grad]` trait that declares it, or that its impl is of.
    pub fn marked_trait(&self) -> Option<crate::index::TraitId> {
        let id = match (self.owner, self.index().impl_of(self.id).and_then(|it| it.of.as_ref())) {
            (Owner::Trait(id), _) | (_, Some(&Type { head: Head::Trait(id), .. })) => id,
            _ => return None,
        };
        self.index()[id].marking.as_ref().map(|_| id)
    }

    pub fn derivative(&self) -> Derivative {
        let block = self.index().impl_of(self.id);
        let is_foreign = block.and_then(|it| it.marking.as_ref()).is_some_and(|it| it.is_foreign);
        let has_rule = self
            .std_trait()
            .is_none_or(|name| is_foreign || is_among(name, OPERATORS) || is_among(name, RULED));
        match self.owner {
            _ if self.module == ModuleId::STD => Derivative::Missing,
            _ if self.has_template || self.marking.is_some() && has_rule => Derivative::Given,
            _ if self.may_be_changed => Derivative::Unknown,
            _ if self.is_offered() => Derivative::Offered,
            // Lowering puts the attribute on it.
            Owner::Function(outer) if self.site.called(outer).may_have_derivative() => Derivative::Unknown,
            // rustc asks for the attribute at the impl.
            Owner::Impl(_)
                if self.marked_trait().is_some() && block.is_some_and(|it| it.marking.is_none()) =>
            {
                Derivative::Unknown
            }
            // A macro that the index cannot read may write its template.
            _ if self.index()[self.module].is_open => Derivative::Unknown,
            _ => Derivative::Missing,
        }
    }

    fn is_offered(&self) -> bool {
        let is_fit = match (self.owner, self.index().impl_of(self.id)) {
            (Owner::Module, _) => true,
            (_, Some(block)) if block.of.is_some() && block.marking.is_some() => false,
            (_, Some(block))
                if self.marked_trait().is_none()
                    && !self.is_operator()
                    && self.std_trait() != Some("From") =>
            {
                let is_own =
                    matches!(block.this.head, Head::Named(id) if self.index()[id].module != ModuleId::STD);
                (is_own || block.of.is_none()) && self.std_trait().is_none_or(|name| !is_among(name, UNNAMED))
            }
            (_, block) => block.is_some(),
        };
        is_fit && self.index()[self.module].offer.is_some() && self.is_copyable
    }

    pub fn may_have_derivative(&self) -> bool {
        self.derivative() != Derivative::Missing
    }

    /// Whether a companion surely stands beside it, under its own name.
    pub fn has_companion(&self) -> bool {
        let is_marked = self.marking.as_ref().is_some_and(|it| it.is_direct && it.name.is_none());
        self.is_certain
            && matches!(self.owner, Owner::Module | Owner::Function(_))
            && !self.has_template
            && (is_marked || self.derivative() == Derivative::Offered)
    }

    /// The name of a companion that cannot be found under the function's, because a module has that too.
    pub fn other_companion(&self) -> Option<String> {
        let is_namesake = |module: &crate::index::Module| module.name.as_ref() == Some(&self.name);
        let is_hidden = match self.derivative() {
            Derivative::Offered => {
                self.index().mentions.starts_path(&self.name) || self.index().modules.iter().any(is_namesake)
            }
            _ => is_namesake(&self.index()[self.module]),
        };
        (self.has_companion() && is_hidden).then(|| format!("__derivatives_of_{}", self.name))
    }

    /// What its derivatives are named after, where a trait's method shares its name with another of the same type.
    pub fn other_name(&self) -> Option<String> {
        let block = self.index().impl_of(self.id).filter(|it| it.of.is_some())?;
        let has_siblings = |it: &Called| {
            let is_ours = it.index().impl_of(it.id).is_some_and(|other| other.this == block.this);
            is_ours && !it.is_ruled() && it.marked_trait().is_none() && it.may_have_derivative()
        };
        let namesakes: Vec<Called> =
            self.index().namesakes(&self.name).map(|it| self.site.called(it)).filter(has_siblings).collect();
        let number = namesakes.iter().position(|it| it.id == self.id).filter(|_| namesakes.len() > 1)?;
        let is_upstream =
            block.marking.as_ref().is_some_and(|it| !it.is_foreign) && self.std_trait().is_none();
        (!is_upstream).then(|| format!("{}_of_impl{number}", self.name))
    }

    pub fn site(&self) -> Site {
        self.site.at(self.id)
    }

    /// Where its name stands.
    pub fn place(&self) -> String {
        self.site.place(self.position)
    }

    pub fn order(&self) -> usize {
        let reached = || self.site.plan.functions.get(&self.id).map(|it| it.order);
        self.marking.as_ref().map(|it| it.order).or_else(reached).unwrap_or(0)
    }

    /// Whether it takes the parameter at this position as a constant, though its type could carry a derivative.
    pub fn holds(&self, at: usize) -> bool {
        let (parameter, is_fixed) = (&self.parameters[at], self.marked_trait().is_some() || self.is_ruled());
        let is_left_out = match (self.derivative(), self.marking.as_ref().and_then(|it| it.varying.as_ref()))
        {
            (Derivative::Offered, _) => {
                !is_fixed && self.site.plan.functions.get(&self.id).is_none_or(|it| !it.varying.contains(&at))
            }
            (_, listed) => {
                listed.is_some_and(|listed| parameter.name.as_ref().is_none_or(|name| !listed.contains(name)))
            }
        };
        let is_held_by_trait = || {
            let declared = self
                .index()
                .namesakes(&self.name)
                .find(|&it| Some(self.index()[it].owner) == self.marked_trait().map(Owner::Trait));
            declared.is_some_and(|it| it != self.id && self.site.called(it).holds(at))
        };
        parameter.is_marked_constant
            || self.keeps(at) == Some(Kept::Constant)
            || self.index().is_inert(&self.index().context(self.id), &parameter.ty)
            || is_left_out && self.may_take_floats(at)
            || self.marking.is_none() && is_held_by_trait()
    }

    /// The positions of the parameters that have a part in its gradient, if those in `added` do too.
    pub fn gradient_parts(&self, added: &std::collections::BTreeSet<usize>) -> Vec<usize> {
        let varies = |at: &usize| added.contains(at) || !self.holds(*at) && self.may_take_floats(*at);
        (0..self.parameters.len()).filter(varies).collect()
    }

    /// Whether its derivatives surely take the parameter at this position as a `&mut` that varies.
    pub fn writes_varying(&self, at: usize) -> bool {
        let Some(parameter) = self
            .parameters
            .get(at)
            .filter(|it| it.ty.any(&mut |it| it.is_mutable_reference()) && !self.holds(at))
        else {
            return false;
        };
        match self.derivative() {
            Derivative::Offered => self.index().may_carry(&self.index().context(self.id), &parameter.ty),
            other => {
                other == Derivative::Given && !self.has_template && parameter.ty.any(&mut |it| it.is_float())
            }
        }
    }

    /// Whether the runtime has a trait of rules for the trait that it implements, or a name for its derivatives.
    pub fn is_ruled(&self) -> bool {
        self.is_operator() || self.std_trait().is_some_and(|name| is_among(name, "From Index Product Sum"))
    }

    /// For the parameter at this position, counting the receiver.
    pub fn takes(&self, at: usize) -> Takes {
        let Some(parameter) = self.parameters.get(at) else { return Takes::Value };
        let (index, context) = (self.index(), self.index().context(self.id));
        let is_open = matches!(parameter.ty.peeled().head, Head::Parameter(_) | Head::Opaque | Head::Object);
        let is_iterator = |bound: &Type| {
            bound.foreign_name().is_some_and(|name| name.ends_with("Iterator"))
                && bound.binding("Item").is_some_and(|item| index.may_hold_floats(&context, item))
        };
        match index.signature_of(&context, &parameter.ty) {
            _ if self.holds(at) => Takes::Constant,
            _ if self.keeps(at).is_some() => Takes::Value,
            Some((inputs, _)) => Takes::Closure(inputs.len()),
            None if is_open && index.bounds_of(&context, parameter.ty.peeled()).iter().any(is_iterator) => {
                Takes::Iterator
            }
            None => Takes::Value,
        }
    }

    /// Whether the parameter at this position can bring in a float.
    pub fn may_take_floats(&self, at: usize) -> bool {
        self.parameters
            .get(at)
            .is_none_or(|it| self.index().may_hold_floats(&self.index().context(self.id), &it.ty))
    }

    /// The same, unless it is a type of the crate's that lacks the derive.
    pub fn takes_floats_at(&self, at: usize) -> bool {
        let lacks_derive = |ty: &Type| matches!(ty.head, Head::Named(id) if self.index().std_name(ty).is_none() && !self.site.has_derive(id));
        self.parameters.get(at).is_some_and(|it| !lacks_derive(it.ty.peeled()))
    }

    /// Whether the result can have a float in it, other than in an error that carries no derivative.
    pub fn may_give_floats(&self) -> bool {
        self.has_floats(&self.result, false)
    }

    /// The same, where the result shows them.
    pub fn gives_floats(&self) -> bool {
        self.has_floats(&self.result, true)
    }

    fn has_floats(&self, ty: &Type, must_show: bool) -> bool {
        let (index, any) = (self.index(), || ty.arguments.iter().any(|it| self.has_floats(it, must_show)));
        let has_derive = |it: &Type| match it.head {
            Head::Named(id) => self.site.has_derive(id) && index.may_hold_floats(&index.context(self.id), it),
            Head::Parameter(_) => !must_show,
            Head::Foreign(_) => !must_show && it.foreign_crate() != Some("std"),
            _ => it.is_float(),
        };
        match (&ty.head, index.std_name(ty)) {
            (_, Some("Result")) => {
                self.has_floats(&ty.arguments[0], must_show) || ty.arguments[1].any(&mut { has_derive })
            }
            (Head::Reference { .. } | Head::Slice | Head::Array | Head::Tuple, _) | (_, Some(_)) => any(),
            (Head::Foreign(_) | Head::Opaque | Head::Binding(_) | Head::Unknown | Head::Projection(_), _)
                if must_show =>
            {
                any()
            }
            _ => index.may_hold_floats(&index.context(self.id), ty),
        }
    }

    /// Whether no derivative can pass through it, so that a call on varying values runs as it is written.
    pub fn is_query(&self) -> bool {
        self.is_query_with_pure_closures() && !self.may_keep()
    }

    /// The same, at a call whose closures keep nothing.
    pub fn is_query_with_pure_closures(&self) -> bool {
        self.is_certain && self.module != ModuleId::STD && !self.may_give_floats() && !self.may_store()
    }

    pub fn takes_closure_at(&self, at: usize) -> bool {
        let context = self.index().context(self.id);
        self.parameters.get(at).is_some_and(|it| self.index().signature_of(&context, &it.ty).is_some())
            && self.keeps(at).is_none()
    }

    pub fn mutates_receiver(&self) -> bool {
        self.has_receiver && self.parameters[0].ty.is_mutable_reference()
    }

    pub fn consumes_receiver(&self) -> bool {
        self.has_receiver && !self.parameters[0].ty.is_reference()
    }

    /// It returns its `&mut self`, for chaining.
    pub fn is_chained(&self) -> bool {
        self.mutates_receiver() && self.result == self.parameters[0].ty
    }

    /// It returns a `&mut` to part of its receiver.
    pub fn is_getter(&self) -> bool {
        self.has_receiver && self.result.is_mutable_reference() && !self.is_chained()
    }

    /// Whether its derivatives are those of calling the closure that it returns. Each such call runs it again.
    pub fn returns_closure(&self) -> bool {
        let (index, context) = (self.index(), self.index().context(self.id));
        self.is_result_written_as_fn
            && index.signature_of(&context, &self.result).is_some()
            && self.index().impl_of(self.id).is_none_or(|it| it.of.is_none())
            && !matches!(self.owner, Owner::Trait(_))
            && !self.returns_sealed()
            && self.is_repeatable()
    }

    pub fn returns_iterator(&self) -> bool {
        let is_iterator = |bound: &Type| {
            bound.foreign_name().is_some_and(|it| it.ends_with("Iterator")) && bound.binding("Item").is_some()
        };
        self.result.head == Head::Opaque && self.result.arguments.iter().any(is_iterator)
            || self.result.foreign_name() == Some("Iter")
    }

    /// It returns the type whose impl it is in.
    pub fn returns_owner(&self) -> bool {
        self.index().impl_of(self.id).is_some_and(|block| block.this == self.result)
    }

    /// It is in an inherent impl of a type of the crate's that takes no arguments.
    pub fn has_plain_owner(&self) -> bool {
        self.index().impl_of(self.id).is_some_and(|block| {
            matches!(block.this.head, Head::Named(id) if self.index()[id].lifetimes == 0 && self.index()[id].module != ModuleId::STD)
                && block.this.arguments.is_empty() && block.of.is_none()
        })
    }

    /// Whether it is in an impl for a type that is `Copy`.
    pub fn has_copy_owner(&self) -> bool {
        let Some(this) = self.index().impl_of(self.id).map(|it| &it.this) else { return false };
        matches!(this.head, Head::Named(id) if self.index()[id].derives.contains("Copy"))
            || !self.index().impls_for("Copy", this).is_empty()
    }

    /// As a user would name it: `energy`, `Spring::energy`.
    pub fn title(&self) -> String {
        let owner = match (self.owner, self.index().impl_of(self.id).map(|it| &it.this.peeled().head)) {
            (Owner::Trait(id), _) => Some(&*self.index()[id].name),
            (_, Some(Head::Named(id))) => Some(&*self.index()[*id].name),
            (_, Some(Head::Primitive(name))) => Some(*name),
            _ => None,
        };
        owner.map_or(self.name.clone(), |owner| format!("{owner}::{}", self.name))
    }
}
