//! Calls of derivatives in a body: `f::grad(x)`, `model.loss_grad(x)` and `differentiate!(..).grad(x)`.

use super::{Closure, Inference};
use crate::index::{FunctionId, Head, Lookup, Position, Type};
use crate::syntax::desugar::{self, local_name};
use crate::syntax::marks::{self, Mark};
use crate::syntax::tokens::fingerprint;
use crate::syntax::written_types::any_ident;
use crate::types::lifting::Lifted;
use crate::types::roles::{LIFTED, order_of_entry_point, role_of};
use quote::{ToTokens, format_ident, quote};
use std::cell::RefCell;
use syn::{Expr, Ident};

impl Inference<'_> {
    /// The method whose entry point a name is.
    pub(super) fn method_behind(&self, receiver: &Type, name: &str) -> Option<FunctionId> {
        let method = name.strip_suffix(role_of(name)?)?.strip_suffix('_')?;
        match self.index.method(&self.context, receiver, method) {
            Lookup::Functions { candidates, is_certain: true, .. } if let [only] = candidates[..] => {
                self.index[only].marking.as_ref().map(|_| only)
            }
            _ => None,
        }
    }

    /// With `has_receiver`, `arguments` are those after it.
    pub(super) fn entry_point(
        &mut self,
        name: &mut Ident,
        id: FunctionId,
        has_receiver: bool,
        arguments: Vec<&mut Expr>,
    ) -> Type {
        let ((parameters, result, _), called) = (self.instance(id, &[]), self.site.called(id));
        self.arguments(arguments, parameters[usize::from(has_receiver)..].to_vec());
        let Some(role) = role_of(&name.to_string()) else { return Type::UNKNOWN };
        self.found.calls.push(id);
        self.found.calls_partial_gradient |= (0..parameters.len()).any(|at| called.holds(at));
        *name = marks::marked(name, Mark::EntryPoint(id.0), false);
        let varying = called.gradient_parts(&Default::default()).into_iter().map(|at| parameters[at].clone());
        self.result_of_entry_point(role, varying.collect(), result)
    }

    fn result_of_entry_point(&self, role: &str, varying: Vec<Type>, result: Type) -> Type {
        let part = |ty: Type| match self.expanded(&ty).peeled() {
            slice if slice.head == Head::Slice => self.index.of_std("Vec", [slice.argument(0)]),
            other => other.clone(),
        };
        let mut parts: Vec<Type> = varying.into_iter().map(part).collect();
        let gradient = if parts.len() == 1 { parts.remove(0) } else { Head::Tuple.of(parts) };
        match role {
            _ if !self.resolved(&result).is_float() => Type::UNKNOWN,
            "grad" | "hvp" | "third" => gradient,
            "value_and_grad" => Head::Tuple.of([result, gradient]),
            "grad_and_hvp" => Head::Tuple.of([result, gradient.clone(), gradient]),
            "jvp" => Head::Tuple.of([result.clone(), result]),
            _ => Type::UNKNOWN,
        }
    }

    pub(super) fn differentiate(&mut self, call: &syn::Macro) -> Type {
        let Ok(mut closure) = call.parse_body::<syn::ExprClosure>() else { return Type::UNKNOWN };
        let (variables, written) = (self.captured_by(&closure), closure.clone());
        let ty = self.closure(&mut closure, &Type::UNKNOWN);
        let number = self.note_closure(call, &written, variables, &ty);
        // What it has moved may have changed by the time of a call.
        if closure.capture.is_some() { Type::UNKNOWN } else { Head::Differentiated(number).into() }
    }

    /// The variables that a closure mentions, before inference has declared its own.
    pub(super) fn captured_by(&self, closure: &syn::ExprClosure) -> Vec<Ident> {
        let variables = RefCell::new(Vec::new());
        any_ident(closure, &|name| {
            let is_new =
                self.found.locals.contains_key(&name.to_string()) && !variables.borrow().contains(name);
            variables.borrow_mut().extend(is_new.then(|| name.clone()));
            false
        });
        variables.take()
    }

    /// Notes the closure that a macro lifts, and gives its number. `closure` has no marks.
    pub(super) fn note_closure(
        &mut self,
        call: &syn::Macro,
        closure: &syn::ExprClosure,
        variables: Vec<Ident>,
        ty: &Type,
    ) -> usize {
        let capture = |name: &Ident| {
            (
                local_name(name).map_or(name.to_string(), |it| it.0),
                self.found.locals[&name.to_string()].clone(),
            )
        };
        let captures = variables.iter().map(capture).collect();
        let (written, start) =
            (desugar::with_written_names(closure.to_token_stream()), call.bang_token.span.start());
        let (inputs, result) = self.index.signature_of(&self.context, ty).unwrap_or_default();
        self.found.closures.push(Closure {
            position: Position { file: None, line: start.line, column: start.column },
            module: self.context.module,
            text: written.to_string(),
            fingerprint: fingerprint(desugar::with_written_names(call.tokens.clone())),
            captures,
            has_inlined: false,
            result,
            equation: None,
        });
        self.closures.push(Written { closure: written, variables, inputs });
        self.closures.len() - 1
    }

    /// The closure with this number as a function, with the types that are known by now.
    pub(super) fn lift(&self, number: usize) -> syn::Result<Lifted> {
        let mut found = self.found.closures[number].clone();
        found
            .captures
            .iter_mut()
            .map(|it| &mut it.1)
            .chain([&mut found.result])
            .for_each(|ty| *ty = self.resolved(ty));
        self.site.lifted(syn::parse2(self.closures[number].closure.clone())?, &found)
    }

    /// A method of the `differentiate!` with this number becomes a block that declares a function, and calls the entry
    /// point of that. The captures are its first parameters.
    pub(super) fn call_differentiated(&mut self, whole: &mut Expr, number: usize) -> Type {
        let Expr::MethodCall(call) = whole else { return Type::UNKNOWN };
        let Written { variables, inputs: types, .. } = self.closures[number].clone();
        self.arguments(call.args.iter_mut().collect(), types.clone());
        let (role, arguments, span) = (call.method.clone(), &call.args, call.method.span());
        let Ok(Lifted { generics, captures, inputs, result, body }) = self.lift(number) else {
            // The macro reports it, where the user's own function has it.
            *whole = syn::parse_quote_spanned!(span=> ::core::unreachable!());
            return Type::UNKNOWN;
        };
        let (name, tangent) =
            (format_ident!("{LIFTED}{number}", span = span), crate::syntax::crate_name::ident(span));
        let order = proc_macro2::Literal::usize_unsuffixed(order_of_entry_point(&role.to_string()));
        let (names, captured) = (captures.iter().map(|it| &it.name), captures.iter().map(|it| &it.ty));
        let values = captures
            .iter()
            .zip(&variables)
            .map(|(it, name)| if it.is_copied { quote!(#name) } else { quote!(&#name) });
        let where_clause = &generics.where_clause;
        *whole = syn::parse_quote_spanned!(span=> {
            #[::#tangent::grad(order = #order, __entry(#role))]
            fn #name #generics(#(#[constant] #names: #captured,)* #(#inputs),*) -> #result #where_clause { #body }
            #name::#role(#(#values,)* #arguments)
        });
        let varying = types.into_iter().filter(|it| self.may_hold_floats(it)).collect();
        self.result_of_entry_point(
            &role.to_string(),
            varying,
            self.resolved(&self.found.closures[number].result),
        )
    }
}

/// The syntax of a `differentiate!`, which the findings cannot hold.
#[derive(Clone)]
pub struct Written {
    /// With the user's names.
    closure: proc_macro2::TokenStream,
    /// The unique names of its captures.
    variables: Vec<Ident>,
    inputs: Vec<Type>,
}
