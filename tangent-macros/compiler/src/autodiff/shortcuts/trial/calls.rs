//! The calls and the opaque statements that a trial knows.

use super::Writer;
use super::own_calls::Named;
use crate::autodiff::shortcuts::syntax::{self, last_name, macro_arguments};
use crate::index::Head;
use crate::ir::{BinOp, Call, Callee, Code, Expr, Kind, Place, Step};
use crate::types::Called;
use proc_macro2::TokenStream;
use quote::quote;

const OPERATORS: [(&str, BinOp); 5] =
    [("add", BinOp::Add), ("sub", BinOp::Sub), ("mul", BinOp::Mul), ("div", BinOp::Div), ("rem", BinOp::Rem)];

impl Writer<'_> {
    fn swap(&mut self, places: Vec<Place>) -> Option<TokenStream> {
        let [a, b] = <[Place; 2]>::try_from(places).ok()?;
        let (old_a, old_b) = (self.operand(&Expr::Read(a.clone()))?, self.operand(&Expr::Read(b.clone()))?);
        let first = self.change(&a, |place| quote!(#place = #old_b;))?;
        self.change(&b, |place| quote!(#place = #old_a;)).map(|second| quote!(#first #second))
    }

    pub(super) fn append(&mut self, sequence: &Place, element: &Expr) -> Option<TokenStream> {
        self.reader.vars.type_of(sequence).is_seq().then_some(())?;
        self.note_scale(element);
        let element = self.value(element)?;
        self.push(sequence, element)
    }

    /// Opaque code that stands as a statement.
    pub(super) fn effect(&mut self, code: &Code) -> Option<TokenStream> {
        let expr = syntax::parsed(code)?;
        if let Some(assignment) = self.reader.assignment(&expr, code) {
            return self.statement(&assignment);
        }
        let read = |expr: &syn::Expr| self.reader.expr(expr, code);
        let holds = match crate::syntax::bare(&expr) {
            syn::Expr::MethodCall(call) if call.method == "swap" => {
                let sequence = self
                    .reader
                    .place(&call.receiver, code)
                    .filter(|it| self.reader.vars.type_of(it).is_seq())?;
                let elements = call.args.iter().map(|it| Some(sequence.clone().then(Step::Index(read(it)?))));
                return self.swap(elements.collect::<Option<_>>()?);
            }
            syn::Expr::Call(call)
                if matches!(&*call.func, syn::Expr::Path(it) if last_name(&it.path) == "swap")
                    && code.holes.len() == 2 =>
            {
                let lent = |it: &Expr| {
                    matches!(it, Expr::Borrow { mutable: true, .. }).then(|| it.place().cloned())?
                };
                return self.swap(code.holes.iter().map(lent).collect::<Option<_>>()?);
            }
            syn::Expr::MethodCall(call) if call.method == "push" => {
                return self.append(&self.reader.place(&call.receiver, code)?, &read(call.args.first()?)?);
            }
            syn::Expr::Macro(call) => {
                match (
                    last_name(&call.mac.path).trim_start_matches("debug_"),
                    &macro_arguments(&call.mac)?[..],
                ) {
                    ("assert", [condition, ..]) => read(condition)?,
                    ("assert_eq", [left, right, ..]) => Expr::binary(BinOp::Eq, read(left)?, read(right)?),
                    ("assert_ne", [left, right, ..]) => Expr::binary(BinOp::Ne, read(left)?, read(right)?),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let holds = self.value(&holds)?;
        self.check(holds);
        Some(quote!())
    }

    /// An operator or a method whose operands may turn out to be numbers.
    pub(super) fn call(&mut self, call: &Call) -> Option<TokenStream> {
        let operands: Vec<Expr> = call.arguments.iter().map(|argument| argument.expr.clone()).collect();
        let operator = |name: &str| OPERATORS.iter().find(|(known, _)| *known == name).map(|(_, op)| *op);
        let called = self.reader.types.site.target(call);
        let is_in_trait = called.is_some_and(|it| it.marked_trait().is_some());
        let gives_number = |it: Called| it.result.is_float() || matches!(it.result.head, Head::Parameter(_));
        if let Some(called) = called {
            operands.iter().filter(|_| !gives_number(called)).for_each(|it| self.note_scale(it));
            self.pass_scales(&operands);
        }
        let value = match (&call.callee, &operands[..]) {
            _ if call.arguments.iter().any(|argument| argument.closure.is_some()) => return None,
            (Callee::Operator("neg"), [operand]) => self.value(&Expr::Neg(Box::new(operand.clone())))?,
            (Callee::Operator(name), [left, right]) => match (name.strip_suffix("_assign"), left) {
                (Some(name), Expr::Borrow { place, .. }) => {
                    return self.statement(&Kind::Update(place.clone(), operator(name)?, right.clone()));
                }
                _ => self.binary(operator(name)?, left, right)?,
            },
            (Callee::Function(function) | Callee::Associated(function), _) if is_in_trait => {
                self.own_call(called?, Named::Path(function), &operands)?
            }
            (Callee::Method(name, turbofish), _) if is_in_trait => {
                self.own_call(called?, Named::Method(name, turbofish.as_ref()), &operands)?
            }
            (Callee::Function(function), _) => self
                .function_call(function, call)
                .or_else(|| self.own_call(called?, Named::Path(function), &operands))?,
            (Callee::Method(name, None), [Expr::Read(sequence)])
                if name == "clear" && self.reader.vars.type_of(sequence).is_seq() =>
            {
                return self.change_own(sequence, quote!(.clear()));
            }
            (Callee::Associated(function), _) => self
                .associated_call(function, call)
                .or_else(|| self.own_call(called?, Named::Path(function), &operands))?,
            (Callee::Method(name, None), [Expr::Read(sequence), source])
                if self.reader.vars.type_of(sequence).is_seq()
                    && (name == "fill" || name == "copy_from_slice") =>
            {
                let value = if name == "fill" {
                    self.operand(source)?
                } else {
                    let source = self.viewed(source)?;
                    let (source, length) =
                        (self.settle(quote!(#source.to_vec())), self.value(&Expr::Len(sequence.clone()))?);
                    self.check(quote!(#source.len() == #length));
                    quote!(#source[__i])
                };
                return self.fill(sequence, value);
            }
            (Callee::Method(name, None), _)
                if call.target.function.is_some() && self.type_of(&operands[0]).is_opaque() =>
            {
                self.method_call(name, call)
                    .or_else(|| self.own_call(called?, Named::Method(name, None), &operands))?
            }
            (Callee::Method(name, None), _) if call.target.function.is_none() => {
                self.value(&self.reader.known_method(&name.to_string(), operands.clone())?)?
            }
            _ => return None,
        };
        let statement = self.giving(Some(call.result), value)?;
        let operation = match (&call.callee, &operands[..]) {
            (Callee::Operator(name), [left, right]) => {
                Expr::binary(operator(name)?, left.clone(), right.clone())
            }
            (Callee::Operator(_), [operand]) => Expr::Neg(Box::new(operand.clone())),
            _ if called.is_some_and(gives_number) => return Some(self.scale_inside(call.result, statement)),
            _ => return Some(statement),
        };
        let scale = self.scale(call.result, &operation);
        Some(quote!(#statement #scale))
    }
}
