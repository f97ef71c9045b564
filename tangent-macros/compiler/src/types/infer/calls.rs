//! Calls: which function is meant, and the types that it gives.

use super::Inference;
use super::paths::Callable;
use crate::index::{Fit, FunctionId, Head, ModuleId, Owner, Substitution, Type};
use crate::syntax::bare;
use crate::syntax::marks::{self, Mark};
use syn::Expr;

/// A call whose function is yet to be chosen among several.
pub struct Call<'e> {
    pub name: &'e mut syn::Ident,
    pub candidates: Vec<FunctionId>,
    pub is_certain: bool,
    /// The type before the function's name.
    pub owner: Option<Type>,
    /// Of a method call, as the method takes it.
    pub receiver: Option<Type>,
    pub turbofish: Vec<Type>,
    pub arguments: Vec<&'e mut Expr>,
}

impl Inference<'_> {
    pub(super) fn call(&mut self, call: &mut syn::ExprCall, expected: &Type) -> Type {
        let mut arguments: Vec<&mut Expr> = call.args.iter_mut().collect();
        // These give their last argument.
        if let Expr::Path(it) = &*call.func
            && marks::closure_marker(&it.path)
                .is_some_and(|it| ["constant", "wanted", "written"].iter().any(|name| it == name))
            && let Some(last) = arguments.pop()
        {
            return self.expr(last, expected);
        }
        let Expr::Path(function) = &mut *call.func else {
            let callee = self.expr(&mut call.func, &Type::UNKNOWN);
            return self.call_value(&callee, arguments);
        };
        let (callable, Some(last)) = (self.path(function), function.path.segments.last_mut()) else {
            return Type::UNKNOWN;
        };
        let name = last.ident.to_string();
        self.note_callee(&last.ident, &callable);
        match callable {
            Callable::Functions { candidates, owner, is_certain } if !candidates.is_empty() => {
                let turbofish = self.index.arguments(&self.context, &last.arguments);
                self.apply(
                    Call {
                        name: &mut last.ident,
                        candidates,
                        is_certain,
                        owner,
                        receiver: None,
                        turbofish,
                        arguments,
                    },
                    expected,
                )
            }
            Callable::Constructor(ty, variant) => {
                let fields = self.index.fields_of(&ty, variant).into_iter().map(|(_, ty)| ty).collect();
                let names_object = self.resolved(expected).any(&mut |it| it.head == Head::Object);
                names_object.then(|| self.unify(&ty, expected));
                self.arguments(arguments, fields);
                self.note_whole_struct(&ty);
                self.note_value(&ty);
                ty
            }
            Callable::EntryPoint(id) => self.entry_point(&mut last.ident, id, false, arguments),
            Callable::OfNumber(ty) => self.of_number(&name, &ty, arguments),
            Callable::Value(callee) => self.call_value(&callee, arguments),
            Callable::Other if name == "from_fn" && self.expanded(expected).head == Head::Array => {
                let element = Type::callable(vec![Type::USIZE], self.expanded(expected).argument(0));
                self.arguments(arguments, vec![Head::Opaque.of([element])]);
                expected.clone()
            }
            Callable::Other
                if name == "default"
                    && arguments.is_empty()
                    && matches!(self.expanded(expected).head, Head::Named(_)) =>
            {
                self.note_unnamed("Default", &self.resolved(expected), None);
                expected.clone()
            }
            other => {
                self.found.calls_unknown |= matches!(other, Callable::Unknown);
                self.found.encodes[0] |= name == "transmute";
                self.unknown_call(arguments)
            }
        }
    }

    fn call_value(&mut self, callee: &Type, arguments: Vec<&mut Expr>) -> Type {
        let callee = self.expanded(callee);
        // A closure that is written here shows its writes, and the caller answers for a parameter.
        let mut parameters = self.site.function.iter().flat_map(|&it| &self.index[it].parameters);
        self.found.stores |= callee.head != Head::Opaque && !parameters.any(|it| it.ty == callee);
        let Some((inputs, output)) = self.index.signature_of(&self.context, &callee) else {
            return self.unknown_call(arguments);
        };
        self.arguments(arguments, inputs);
        output
    }

    pub(super) fn unknown_call(&mut self, arguments: Vec<&mut Expr>) -> Type {
        self.arguments(arguments, Vec::new());
        Type::UNKNOWN
    }

    /// Closures come last, when the other arguments have settled their parameters.
    pub(super) fn arguments(&mut self, arguments: Vec<&mut Expr>, parameters: Vec<Type>) {
        let mut pairs: Vec<_> = arguments
            .into_iter()
            .zip(parameters.into_iter().chain(std::iter::repeat(Type::UNKNOWN)))
            .collect();
        pairs.sort_by_key(|(argument, _)| is_closure(argument));
        for (argument, parameter) in pairs {
            let ty = self.expr(argument, &parameter);
            self.pass(argument, &ty, &parameter);
        }
    }

    fn pass(&mut self, argument: &mut Expr, ty: &Type, parameter: &Type) {
        let (given, wanted) = (self.expanded(ty), self.expanded(parameter));
        if [&given, &wanted].into_iter().all(|it| self.index.may_lend_floats(&self.context, it)) {
            self.note_write(argument, &given);
        }
        if wanted.peeled().head != Head::Opaque {
            self.coerce_through_deref(argument, &given, &wanted);
            self.spell_out_unsizing(argument, &given, &wanted);
            // Lowering would take the argument for a place that the callee may write.
            if given.is_mutable_reference()
                && wanted.head == (Head::Reference { mutable: false })
                && matches!(argument, Expr::Path(_))
            {
                *argument = syn::parse_quote_spanned!(syn::spanned::Spanned::span(argument)=> &*#argument);
            }
            return self.coerce(&given, &wanted);
        }
        for bound in &wanted.peeled().arguments {
            if let Some(item) = bound.binding("Item") {
                self.note_iterated(argument, &given);
                self.unify(item, &self.index.element_of(&self.context, &given));
            } else if let Some(output) =
                bound.binding("Output").filter(|_| bound.foreign_name() == Some("Fn"))
            {
                let (inputs, given) = self.index.signature_of(&self.context, &given).unwrap_or_default();
                bound
                    .argument(0)
                    .arguments
                    .iter()
                    .zip(&inputs)
                    .for_each(|(ours, theirs)| self.unify(ours, theirs));
                self.unify(output, &given);
            }
        }
    }

    pub(super) fn of_number(&mut self, name: &str, ty: &Type, arguments: Vec<&mut Expr>) -> Type {
        let is_alike =
            !["from", "from_bits", "pow", "powi", "total_cmp"].contains(&name) && !name.starts_with("from_");
        self.found.encodes[0] |= name == "to_bits";
        let count = arguments.len();
        self.arguments(arguments, if is_alike { vec![ty.clone(); count] } else { Vec::new() });
        let is_generic = matches!(self.expanded(ty).head, Head::Parameter(_));
        match name {
            "sin_cos" => Head::Tuple.of([ty.clone(), ty.clone()]),
            "total_cmp" => self.index.of_std("Ordering", []),
            _ if name.starts_with("is_") => Type::BOOL,
            _ if name.starts_with("checked_") || is_generic && name.starts_with("from") => {
                self.index.of_std("Option", [ty.clone()])
            }
            "to_degrees" | "to_radians" => ty.clone(),
            _ if ["to_", "try_", "from_str", "count_", "ilog", "unsigned"]
                .iter()
                .any(|it| name.starts_with(it)) =>
            {
                Type::UNKNOWN
            }
            "abs_diff" | "classify" | "leading_zeros" | "trailing_zeros" => Type::UNKNOWN,
            _ => ty.clone(),
        }
    }

    /// A function's parameters and result, with a variable for each of its generics.
    pub(super) fn instance(&mut self, id: FunctionId, turbofish: &[Type]) -> (Vec<Type>, Type, Substitution) {
        let (function, context) = (&self.index[id], self.index.context(id));
        let by: Substitution = context.generics.iter().map(|it| (it.name.clone(), self.fresh())).collect();
        for (generic, given) in function.generics.iter().zip(turbofish) {
            let given = self.opened(given.clone());
            self.unify(&by[&generic.name], &given);
        }
        // A parameter that is called or iterated over learns its type from its bounds.
        let parameter = |ty: &Type| {
            let bounds = self.index.bounds_of(&context, ty.peeled());
            let is_telling = |it: &Type| it.binding("Item").is_some() || it.foreign_name() == Some("Fn");
            if bounds.iter().any(is_telling) { Head::Opaque.of(bounds) } else { ty.clone() }.substituted(&by)
        };
        (
            function.parameters.iter().map(|it| parameter(&it.ty)).collect(),
            function.result.substituted(&by),
            by,
        )
    }

    pub(super) fn apply(&mut self, mut call: Call, expected: &Type) -> Type {
        let skipped = usize::from(call.receiver.is_some());
        if let [callee] = call.candidates[..] {
            call.arguments
                .iter_mut()
                .zip(skipped..)
                .for_each(|(argument, at)| self.convert_argument(argument, callee, at));
        }
        // Where the arguments choose the function, they come first.
        let chooses = call.candidates.len() > 1 || self.has_rivals(call.candidates[0]);
        let mut given: Vec<Option<Type>> = Vec::new();
        for argument in &mut call.arguments {
            given.push((chooses && !is_closure(argument)).then(|| self.expr(argument, &Type::UNKNOWN)));
        }
        let known: Vec<Type> =
            given.iter().map(|it| it.as_ref().map(|it| self.resolved(it)).unwrap_or_default()).collect();
        let fit = |id: &FunctionId| {
            let parameters = self.index[*id].parameters.iter().skip(skipped).zip(&known);
            parameters
                .map(|(it, ty)| it.ty.peeled().fit(ty.peeled(), &mut Substitution::new()))
                .min()
                .unwrap_or(Fit::Yes)
        };
        let narrowed = |all: Vec<FunctionId>| match all
            .iter()
            .copied()
            .filter(|it| fit(it) != Fit::No)
            .collect::<Vec<_>>()
        {
            fitting if fitting.is_empty() && self.index.foreign_trait_of(all[0]) != Some("From") => all,
            fitting => fitting,
        };
        let candidates = if chooses { narrowed(call.candidates.clone()) } else { call.candidates.clone() };
        let Some(&first) = candidates.first() else { return call.owner.unwrap_or_default() };
        let (parameters, result, by) = self.instance(first, &call.turbofish);
        let this = self.index.context(first).this.unwrap_or_default().substituted(&by);
        call.owner.iter().for_each(|owner| self.unify(&this, owner));
        call.receiver
            .iter()
            .zip(&parameters)
            .for_each(|(receiver, parameter)| self.unify(parameter, receiver));
        let (mut waiting, mut wanted) = (Vec::new(), Vec::new());
        for (at, argument) in call.arguments.into_iter().enumerate() {
            let parameter = parameters.get(at + skipped).cloned().unwrap_or_default();
            match &given[at] {
                Some(ty) => self.pass(argument, ty, &parameter),
                None => (waiting.push(argument), wanted.push(parameter)).0,
            }
        }
        self.arguments(waiting, wanted);
        self.settle_by_bounds(first, &by, &result, expected);
        self.note_value(&result);
        if self.index[first].module == ModuleId::STD {
            return result;
        }
        let this = self.resolved(&this);
        let is_open =
            this.is_unknown() || matches!(this.head, Head::Parameter(_) | Head::Object | Head::Opaque);
        let fit = |id: &FunctionId| {
            let parameters = self.index[*id].parameters.iter().skip(skipped).zip(&known);
            parameters
                .into_iter()
                .all(|(it, ty)| it.ty.peeled().fit(ty.peeled(), &mut Substitution::new()) != Fit::No)
        };
        let running: Vec<FunctionId> =
            candidates.iter().flat_map(|&it| self.index.implementations(it, &this)).filter(fit).collect();
        let meant = if running.len() == 1 && !is_open { running[0] } else { first };
        let is_certain = call.is_certain && candidates.len() == 1;
        let by = if meant == first { by } else { self.generics_of_impl(meant, &this, &parameters) };
        self.mark(call.name, meant, is_certain);
        if is_certain && let Some(key) = self.note_instance(meant, &by).filter(|&it| it != 0) {
            let lends_mutably = self.site.called(meant).is_getter();
            let is_marked = marks::mark_of(&call.name.to_string()).is_some();
            let marked =
                marks::marked(&marks::unmarked(call.name), Mark::Instance(meant.0, key), lends_mutably);
            is_marked.then(|| *call.name = marked);
        }
        self.found.calls.extend(candidates.iter().skip(1));
        if candidates.len() == 1 { result } else { Type::UNKNOWN }
    }

    /// What those of an impl's method stand for, given the types that its trait's method has at this call.
    fn generics_of_impl(&mut self, id: FunctionId, this: &Type, parameters: &[Type]) -> Substitution {
        let (own, _, by) = self.instance(id, &[]);
        self.unify(&self.index.context(id).this.unwrap_or_default().substituted(&by), this);
        own.iter().zip(parameters).for_each(|(own, given)| self.unify(own, &self.resolved(given)));
        by
    }

    /// Gives the key of the instance, if the generics are settled by now.
    pub(super) fn note_instance(&mut self, id: FunctionId, by: &Substitution) -> Option<u64> {
        let instance =
            self.site.instance(id, |name| by.get(name).map(|it| self.resolved(it)).unwrap_or_default())?;
        let key = instance.key();
        self.found.instances.insert((id, instance));
        Some(key)
    }

    /// Whether the trait of a function takes arguments, so that one type may have several impls of it.
    fn has_rivals(&self, id: FunctionId) -> bool {
        match self.index[id].owner {
            Owner::Trait(definition) => !self.index[definition].generics.is_empty(),
            _ => self.index[id].module != ModuleId::STD && self.index.foreign_trait_of(id) == Some("From"),
        }
    }

    /// What is left open in a result takes the expected type, and then what the function's bounds say.
    fn settle_by_bounds(&mut self, id: FunctionId, by: &Substitution, result: &Type, expected: &Type) {
        let is_open = |this: &Self| {
            this.expanded(result).any(&mut |it| matches!(this.resolved(it).head, Head::Variable(_)))
        };
        if is_open(self) && !self.expanded(expected).is_unknown() {
            self.coerce(result, expected);
        }
        for generic in &self.index[id].generics {
            for bound in &generic.bounds {
                let (ty, item) = (self.expanded(&by[&generic.name]), bound.argument(0).substituted(by));
                match (bound.foreign_name(), self.index.std_name(&ty)) {
                    (Some("FromIterator"), Some("Vec" | "VecDeque")) => self.unify(&ty.argument(0), &item),
                    (Some(name @ ("Sum" | "Product")), _) => self.note_unnamed(
                        if name == "Sum" { "Sum" } else { "Product" },
                        self.resolved(&item).peeled(),
                        None,
                    ),
                    _ => {}
                }
            }
        }
    }

    pub(super) fn mark(&mut self, name: &mut syn::Ident, id: FunctionId, is_certain: bool) {
        let called = self.site.called(id);
        if called.std_trait() == Some("Clone") && called.name == "clone" && !self.has_own_clone(id) {
            return;
        }
        self.found.calls.push(id);
        if let Some(Head::Named(owner)) =
            self.index.impl_of(id).filter(|_| called.has_receiver).map(|it| &it.this.head)
        {
            self.found.opened.insert(*owner);
        }
        *name = marks::marked(
            name,
            if is_certain { Mark::Callee(id.0) } else { Mark::LikelyCallee(id.0) },
            called.is_getter(),
        );
    }

    /// The type of a path that is not called.
    pub(super) fn path_value(&mut self, path: &mut syn::ExprPath, expected: &Type) -> Type {
        let as_closure = |inputs, output| Head::Opaque.of([Type::callable(inputs, output)]);
        match (self.path(path), path.path.segments.last_mut()) {
            (Callable::Value(ty), _) => ty,
            (Callable::Constructor(ty, variant), _) => {
                self.note_whole_struct(&ty);
                self.note_value(&ty);
                let fields: Vec<Type> =
                    self.index.fields_of(&ty, variant).into_iter().map(|(_, ty)| ty).collect();
                if fields.is_empty() { ty } else { as_closure(fields, ty) }
            }
            (Callable::Functions { candidates, owner, is_certain }, Some(last))
                if let Some(&first) = candidates.first() =>
            {
                let (parameters, result, by) = self.instance(first, &[]);
                let this = self.index.context(first).this.unwrap_or_default().substituted(&by);
                owner.iter().for_each(|owner| self.unify(&this, owner));
                if self.index[first].module != ModuleId::STD {
                    self.mark(
                        &mut last.ident,
                        first,
                        is_certain && candidates.len() == 1 && !self.has_rivals(first),
                    );
                }
                if candidates.len() == 1 { as_closure(parameters, result) } else { Type::UNKNOWN }
            }
            (Callable::OfNumber(ty), Some(last)) => {
                let is_constant = !last.ident.to_string().contains(char::is_lowercase);
                let inputs =
                    self.index.signature_of(&self.context, &self.expanded(expected)).unwrap_or_default().0;
                let is_alike = crate::primitives::lookup(&last.ident.to_string()).is_some();
                if is_constant { ty } else { as_closure(inputs, if is_alike { ty } else { Type::UNKNOWN }) }
            }
            _ => Type::UNKNOWN,
        }
    }
}

fn is_closure(argument: &Expr) -> bool {
    match bare(argument) {
        Expr::Reference(it) => is_closure(&it.expr),
        other => matches!(other, Expr::Closure(_)),
    }
}
