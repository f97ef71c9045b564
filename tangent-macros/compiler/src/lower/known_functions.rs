//! The functions of std and of this crate that lowering knows by name.

use super::queries::segments;
use super::{Lower, Refusal, Term, Val, infer};
use crate::ir::{Callee, Expr, FloatKind, Role, RuntimeRule, SeqKind, Ty};
use quote::quote;

impl Lower<'_> {
    pub(super) fn known_function(
        &mut self,
        whole: &syn::Expr,
        function: &syn::ExprPath,
        arguments: &[&syn::Expr],
        expected: &Ty,
    ) -> Option<Val> {
        let names = segments(&function.path);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let owner = self.owner_of(&function.path);
        Some(match (&names[..], arguments) {
            (["$tangent", "constant"], [inner]) => self.constant(inner).into(),
            // rustc confirms that the name is this crate's.
            (["constant"], [inner]) => {
                let inner = self.constant(inner);
                self.code(quote!(rt::same_as_constant(#function, __0)), vec![inner.expr], inner.ty).into()
            }
            // See `types/caches.rs`.
            ([_, "__private", "cached"], [stored, fresh]) => {
                let (stored, fresh) = (self.constant(stored), self.expr_term(fresh, &Ty::Unknown));
                let term = self.code(quote!(#function(__0, __1)), vec![stored.expr, fresh.expr], fresh.ty);
                Term { flows: fresh.flows, ..term }.into()
            }
            ([_, "__implicit", "solved"], &[solution, right, products, equation]) => {
                self.solved(function, [solution, right, products, equation], expected)?
            }
            ([_, "__private", "newton_step"], [operands, step]) => self.newton_step(operands, step, expected),
            // See `primitives/foreign.txt`.
            ([_, "__private", "standing_in"], [value, stand_in]) => {
                let (value, stand_in) = (self.constant(value), self.expr_term(stand_in, &Ty::Unknown));
                let stand_in = self.variable(stand_in);
                let stand_in = self.read(stand_in.into());
                let ty = if stand_in.ty.is_float() { stand_in.ty.clone() } else { Ty::Unknown };
                let term = self.code(quote!(#function(__0, __1)), vec![value.expr, stand_in.expr], ty);
                Term { flows: stand_in.flows, ..term }.into()
            }
            (["$tangent", "taped"] | ["taped"], [call]) => self.taped(function, call, expected),
            (["$tangent", "on_gradient"] | ["on_gradient"], [value, hook]) => {
                self.on_gradient(function, value, hook, expected).into()
            }
            (_, [inner]) if super::fallible::is_ours(&function.path) => {
                self.own_function(function, inner, expected).into()
            }
            ([.., "mem", "swap"], [a, b]) => self.mem_swap(function, a, b),
            ([.., "mem", "replace"], [target, new]) => self.mem_replace(function, target, Some(new)),
            ([.., "mem", "take"], [target]) => self.mem_replace(function, target, None),
            (
                [.., "mem", "transmute" | "transmute_copy"]
                | [.., "f64" | "f32", "to_bits"]
                | [.., "Cell" | "RefCell" | "Mutex" | "RwLock" | "OnceCell" | "UnsafeCell", _],
                [syn::Expr::Call(inner)],
            ) if super::queries::is_constant_call(inner) => {
                let inner = self.expr_term(arguments[0], &Ty::Unknown);
                self.code(quote!(#function(__0)), vec![inner.expr], Ty::Unknown).into()
            }
            ([.., "mem", "transmute" | "transmute_copy"] | [.., "f64" | "f32", "to_bits"], _) => {
                self.refused(self.span, Refusal::Bits).into()
            }
            ([.., "Cell" | "RefCell" | "Mutex" | "RwLock" | "OnceCell" | "UnsafeCell", _], _) => {
                self.refused(self.span, Refusal::InteriorMutability).into()
            }
            (["drop"] | [.., "mem", "drop"], [inner]) => {
                let value = self.expr(inner, &Ty::Unknown);
                if !value.is_static() {
                    let term = self.term(value);
                    self.run_code(quote!(::core::mem::drop(__0)), vec![term.expr]);
                }
                Val::Nothing
            }
            (
                [.., "Box" | "Rc" | "Arc", "new" | "clone"]
                | [.., "hint", "black_box"]
                | [.., "Clone", "clone"],
                [inner],
            ) => {
                let is_closure = matches!(crate::syntax::bare(inner), syn::Expr::Closure(_));
                let inner = if is_closure { self.callable(inner) } else { self.expr(inner, &Ty::Unknown) };
                if inner.is_static() {
                    return Some(inner);
                }
                let mut inner = self.stored(inner);
                // The pointer may be coerced to a trait object, whose adjoint has no parts.
                if inner.source().is_none() && self.varies(&inner) {
                    let var = self.variable(inner);
                    inner = self.read(var.into());
                }
                self.wrapped(quote!(#function(__0)), inner, Ty::Unknown).into()
            }
            ([.., "array", "from_fn"], [element])
                if let Some(array) = self.short_from_fn(element, expected) =>
            {
                array.into()
            }
            ([.., "array", "from_fn"], [element]) => {
                let element = self.callable(element);
                let ty = Ty::seq(SeqKind::ARRAY, expected.element());
                self.call_of_type(Callee::Runtime(RuntimeRule::FromFn), vec![element], ty, expected).into()
            }
            ([.., "Vec", "with_capacity"], [_]) if self.only_reads(whole, true) => self.opaque(whole).into(),
            (
                [.., "HashMap" | "BTreeMap", "from" | "from_iter"] | [.., "Vec" | "VecDeque", "from_iter"],
                [items],
            ) => {
                let mut owner = function.path.clone();
                owner.segments = owner.segments.into_iter().take(names.len() - 1).collect();
                let last = owner.segments.last_mut()?;
                if last.arguments.is_none() {
                    let unknown =
                        if last.ident.to_string().ends_with("Map") { quote!(<_, _>) } else { quote!(<_>) };
                    last.arguments = syn::PathArguments::AngleBracketed(syn::parse_quote!(#unknown));
                }
                self.expr(
                    &syn::parse_quote_spanned!(self.span=> (#items).into_iter().collect::<#owner>()),
                    expected,
                )
            }
            ([.., _, "from" | "from_f64" | "from_f32"], [inner])
                if matches!(owner, Ty::Float(FloatKind::Generic(_))) =>
            {
                let (inner, target) =
                    (self.expr_term(inner, &Ty::Unknown), function.path.segments.iter().rev().nth(1)?);
                match self.varies(&inner) {
                    true => self.num_cast(inner, &syn::parse_quote!(#target)).into(),
                    false => self.code(quote!(#function(__0)), vec![inner.expr], Ty::option(owner)).into(),
                }
            }
            ([.., "BinaryHeap", "from"], [elements]) => {
                let (mut empty, heap) = (function.clone(), self.fresh_name("heap"));
                empty.path.segments.last_mut()?.ident = syn::Ident::new("new", self.span);
                let elements =
                    syn::parse_quote_spanned!(self.span=> (#elements).into_iter().collect::<Vec<_>>());
                let elements = self.expr(&elements, &Ty::Unknown);
                let elements = self.settle(elements);
                let elements = self.quoted(elements);
                self.expr(&syn::parse_quote_spanned!(self.span=> { let mut #heap = #empty(); #heap.extend_heap(#elements); #heap }), expected)
            }
            ([.., "iter", "once"], [item]) => {
                let item = self.expr(item, &Ty::Unknown);
                Val::Iter(self.repeating(item, Some(Expr::Int(1))))
            }
            ([.., "iter", "repeat"], [item]) => {
                let item = self.expr(item, &Ty::Unknown);
                Val::Iter(self.repeating(item, None))
            }
            ([.., "iter", "zip"], [a, b]) => {
                self.expr(&syn::parse_quote_spanned!(self.span=> (#a).into_iter().zip(#b)), expected)
            }
            ([.., "Float" | "Real" | "FloatCore", name], [receiver, rest @ ..])
                if owner.float_kind().is_none() && infer::is_float_method(name) =>
            {
                let name = &function.path.segments.last()?.ident;
                self.expr(&syn::parse_quote_spanned!(self.span=> (#receiver).#name(#(#rest),*)), expected)
            }
            ([.., name], [receiver, rest @ ..])
                if owner.is_float() && (infer::is_float_method(name) || *name == "sin_cos") =>
            {
                // The path says what the receiver's type is, which rustc may not know yet.
                let kind = owner.float_kind()?;
                let written = [&[*receiver], rest].concat();
                let mut receiver = self.float(receiver, kind);
                if receiver.expr.as_var().is_none_or(|var| self.vars[var].role != Role::Parameter) {
                    let typed = self.temporary("t", owner.clone());
                    let float = function.path.segments.iter().rev().nth(1)?;
                    self.vars[typed].annotation = Some(syn::parse_quote!(#float));
                    let typed = self.initialise(typed, receiver);
                    receiver = self.read(typed.into());
                }
                self.float_method(name, kind, receiver, &written)
            }
            ([.., name], _)
                if owner.is_float() && super::method_names::is_query(name) || owner.is_discrete() =>
            {
                if !self.only_reads(whole, true) {
                    return None;
                }
                let term = self.opaque(whole);
                self.wrapped(quote!(rt::discrete(__0)), term, Ty::Unknown).into()
            }
            _ => return None,
        })
    }
}
