//! Method calls: which method is meant, by the receiver's type.

use super::Inference;
use super::calls::Call;
use crate::index::{Head, Lookup, ModuleId, Type};
use crate::syntax::bare;
use crate::syntax::marks::{self, Mark};
use crate::syntax::tokens::is_among;
use syn::Expr;
use syn::ext::IdentExt;

/// They put a value where a shared reference can reach it.
const CELL_WRITERS: &str = "borrow_mut get_or_init lock replace send set with_borrow_mut write";

impl Inference<'_> {
    pub(super) fn method_call(&mut self, whole: &mut Expr, expected: &Type) -> Type {
        let Expr::MethodCall(call) = whole else { return Type::UNKNOWN };
        let mut name = call.method.unraw().to_string();
        if let Some(spelled) = (name == "collect").then(|| self.as_from_iter(call, expected)).flatten() {
            *whole = spelled;
            return self.expr(whole, expected);
        }
        let wanted = match &*name {
            "unwrap" | "expect" => self.index.of_std("Result", [expected.clone(), Type::UNKNOWN]),
            _ => Type::UNKNOWN,
        };
        let written = self.expr(&mut call.receiver, &wanted);
        self.note_operand(&call.receiver, &written);
        let known = self.resolved(&written);
        // Older editions give the references of the slice.
        let is_boxed_slice =
            self.index.std_name(&known) == Some("Box") && known.argument(0).head == Head::Slice;
        if name == "into_iter"
            && (known.head == Head::Array && self.index.edition < 2021
                || is_boxed_slice && self.index.edition < 2024)
        {
            name = "iter".to_owned();
            call.method = syn::Ident::new(&name, call.method.span());
        }
        if let (Head::Differentiated(number), Expr::Path(_) | Expr::Tuple(_)) =
            (&known.peeled().head, bare(&call.receiver))
        {
            return self.call_differentiated(whole, *number);
        }
        self.note_method(&name, &known, &call.args);
        let lookup = self.index.method(&self.context, &known, &name);
        let is_own = matches!(&lookup, Lookup::Functions { candidates, .. } if self.index[candidates[0]].module != ModuleId::STD);
        if !is_own && crate::primitives::spellings::starts_with(&name) {
            self.note_receiver(&call.receiver, &written);
        } else if !is_own {
            self.note_iterated(&call.receiver, &written);
        }
        let arguments: Vec<&mut Expr> = call.args.iter_mut().collect();
        let (candidates, receiver, is_certain) = match lookup {
            Lookup::Functions { candidates, receiver, is_certain } => (candidates, receiver, is_certain),
            Lookup::Number(ty) => {
                // Only the variable can learn from the arguments.
                let ty = if known.peeled() == &ty { self.expanded(&written).peeled().clone() } else { ty };
                return self.of_number(&name, &ty, arguments);
            }
            Lookup::Foreign if name == "into_iter" || name == "into_par_iter" => {
                return self
                    .index
                    .of_std("Items", [self.index.element_of(&self.context, &self.expanded(&written))]);
            }
            Lookup::Foreign if name == "extend" && self.index.std_name(known.peeled()).is_some() => {
                self.note_write(&call.receiver, &Type::reference(true, known.clone()));
                for argument in arguments {
                    let items = self.expr(argument, &Type::UNKNOWN);
                    self.note_iterated(argument, &items);
                }
                return Type::UNIT;
            }
            Lookup::Foreign
                if is_among(&name, "context with_context")
                    && let Some(payload) = self.payload(&known) =>
            {
                self.unknown_call(arguments);
                return self.index.of_std("Result", [payload, Type::UNKNOWN]);
            }
            Lookup::Foreign if let Some(id) = self.method_behind(&known, &name) => {
                return self.entry_point(&mut call.method, id, true, arguments);
            }
            Lookup::Foreign if self.index.is_cell(known.peeled()) && self.may_hold_floats(&known) => {
                self.forbid(&mut call.method, "borrow");
                self.note_write(&call.receiver, &known);
                return self.unknown_call(arguments);
            }
            lookup => {
                if known.is_mutable_reference() || !known.is_reference() {
                    self.note_write(&call.receiver, &known);
                }
                if matches!(lookup, Lookup::Unknown) {
                    self.guess(&mut call.method, arguments.len() + 1);
                }
                return self.unknown_call(arguments);
            }
        };
        if self.index.may_lend_floats(&self.context, &receiver) {
            self.note_write(&call.receiver, &receiver);
        }
        self.spell_out_deref(&mut call.receiver, &known, |step| step.peeled().head == receiver.peeled().head);
        let turbofish = call.turbofish.clone().map(syn::PathArguments::AngleBracketed).unwrap_or_default();
        let turbofish = self.index.arguments(&self.context, &turbofish);
        let (is_std, taken) = (self.index[candidates[0]].module == ModuleId::STD, receiver.clone());
        // The lookup saw no variables.
        let receiver = self.with_variables(&receiver, &written);
        let call = Call {
            name: &mut call.method,
            candidates,
            is_certain,
            owner: None,
            receiver: Some(receiver),
            turbofish,
            arguments,
        };
        let result = self.apply(call, expected);
        if is_std {
            return self.std_method(whole, &known, result);
        }
        self.spell_out_namesake_of_operator(whole, &known, &taken);
        result
    }

    /// `taken`, with the variables of the receiver that it was found from.
    fn with_variables(&self, taken: &Type, written: &Type) -> Type {
        let steps = self.index.dereferences(&self.context, &self.expanded(written));
        let items =
            self.index.item_of(&self.context, &steps[0]).map(|item| self.index.of_std("Items", [item]));
        let adjusted =
            |step: Type| [step.clone(), Type::reference(false, step.clone()), Type::reference(true, step)];
        steps
            .into_iter()
            .chain(items)
            .flat_map(adjusted)
            .find(|it| self.resolved(it) == *taken)
            .unwrap_or(taken.clone())
    }

    fn note_method(
        &mut self,
        name: &str,
        receiver: &Type,
        arguments: &syn::punctuated::Punctuated<Expr, syn::Token![,]>,
    ) {
        let may_be_float = self.may_hold_floats(receiver);
        self.found.encodes[0] |=
            may_be_float && (name == "to_bits" || name.starts_with("to_") && name.ends_with("_bytes"));
        self.found.encodes[1] |= may_be_float && name == "to_string";
        self.found.tests_exactly |=
            may_be_float && ["contains", "eq", "is_one", "is_zero", "ne"].contains(&name);
        let is_writer = is_among(name, CELL_WRITERS);
        let has_float = || {
            arguments.iter().any(|it| matches!(bare(it), Expr::Path(it) if it.path.get_ident().and_then(|it| self.found.locals.get(&it.to_string())).is_some_and(|ty| self.resolved(ty).peeled().is_float())))
        };
        self.found.fills_cell |= is_writer
            && (self.index.has_float_cell(&self.context, receiver)
                || receiver.peeled().is_unknown() && has_float());
    }

    /// For a receiver of unknown type, marks the nearest of the crate's methods that could be meant.
    fn guess(&mut self, name: &mut syn::Ident, arity: usize) {
        let (site, text) = (self.site, name.unraw().to_string());
        let fits = |it: &crate::types::Called| {
            it.has_receiver && it.parameters.len() == arity && it.may_have_derivative()
        };
        let namesakes: Vec<_> = self.index.namesakes(&text).map(|id| site.called(id)).filter(fits).collect();
        // The `abs` that a vector's `abs` calls is a float's.
        if crate::primitives::lookup(&text).is_none() || !self.index.is_std_method(&text) {
            self.found.calls.extend(namesakes.iter().map(|it| it.id));
        }
        if self.index.is_std_method(&text) {
            return;
        }
        self.found.calls_unknown = true;
        let here = site.function.map_or(0, |it| it.0);
        let distance = |it: &&crate::types::Called| {
            (it.is_operator(), it.module != self.context.module, it.id.0.abs_diff(here))
        };
        if let Some(nearest) = namesakes.iter().min_by_key(distance) {
            *name = marks::marked(name, Mark::LikelyCallee(nearest.id.0), nearest.is_getter());
        }
    }
}
