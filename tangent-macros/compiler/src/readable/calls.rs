//! Shows a call as the user wrote it, inside `rt::call!`, and its pullback inside `rt::back!`.
//!
//! Those macros hand no argument to the pullback again. The callee then keeps copies, which changes no number.

use super::each_statement_mut;
use crate::ir::{Argument, Block, Call, Callee, Code, Expr, Function, Kind, Op, Var, each_statement};
use crate::syntax::{marks, spelled_calls};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

/// The short spelling of each call of a function, by the call's result.
pub struct Calls(BTreeMap<Var, Spelling>);

struct Spelling {
    text: TokenStream,
    arguments: usize,
    /// The first argument is a borrow, and the text has the place in its stead.
    shows_place: bool,
}

impl Calls {
    pub fn of(function: &Function) -> Calls {
        let mut calls = BTreeMap::new();
        each_statement(&function.body, &mut |stmt| {
            // A call of a tangent function has no spelling of the user's.
            if let (Kind::Call(call), 0) = (&stmt.kind, function.level.0) {
                calls.extend(spelling(call).map(|it| (call.result, it)));
            }
        });
        Calls(calls)
    }

    /// Expects sweeps that no pass has changed yet.
    pub fn shorten(&self, forward: &mut Block, backward: &mut Block) {
        let mut pullbacks = BTreeMap::new();
        each_statement_mut(forward, &mut |stmt| {
            let Kind::Call(call) = &mut stmt.kind else { return };
            let (Some(pullback), Some(spelling)) = (call.pullback, self.0.get(&call.result)) else { return };
            call.arguments.truncate(spelling.arguments);
            call.spell(spelling.text.clone());
            if spelling.shows_place
                && let Argument { expr, .. } = &mut call.arguments[0]
                && let Expr::Borrow { place, .. } = expr
            {
                *expr = Expr::Read(place.clone());
            }
            pullbacks.insert(pullback, spelling.arguments);
        });
        // A pullback takes the arguments again, a slot for each, and the seed. It stands last itself.
        let surplus = |len: usize, last: Option<&mut Expr>| {
            let (pullback, last) = (last.as_ref()?.as_pullback()?, last?);
            let surplus = len.checked_sub(2 + pullbacks.get(&pullback)?)?;
            *last = pullback.into();
            Some(surplus)
        };
        each_statement_mut(backward, &mut |stmt| match &mut stmt.kind {
            Kind::Do(Expr::Op(op @ Op::PullBack, operands)) => {
                if let Some(surplus) = surplus(operands.len(), operands.last_mut()) {
                    operands.drain(..surplus);
                    *op = Op::ShownPullBack;
                }
            }
            Kind::Call(call) => {
                let arguments = &mut call.arguments;
                if let Some(surplus) = surplus(arguments.len(), arguments.last_mut().map(|it| &mut it.expr)) {
                    arguments.drain(..surplus);
                    let holes: Vec<_> = (0..arguments.len()).map(Code::hole).collect();
                    let [slots @ .., seed, pullback] = &holes[..] else { return };
                    call.spell(quote!(rt::back!(#pullback(#seed #(, #slots)*))));
                }
            }
            _ => {}
        });
    }
}

/// What `rt::back!` takes for a slot: `&mut adjoint`, or `_` for none.
pub fn shorten_slot(slot: &mut Expr) {
    match slot {
        Expr::Op(Op::Lend, operands) => *slot = operands.swap_remove(0),
        Expr::Op(Op::Absent | Op::Nothing, _) => *slot = Expr::pure(quote!(_), Vec::new(), Span::call_site()),
        _ => {}
    }
}

fn spelling(call: &Call) -> Option<Spelling> {
    let holes: Vec<_> = (0..call.arguments.len()).map(Code::hole).collect();
    let first = call.arguments.first();
    let is_borrow = first.is_some_and(|it| matches!(it.expr, Expr::Borrow { mutable: true, .. }));
    let (mut shows_place, mut may_be_plain) = (false, call.may_be_plain);
    let written = match &call.callee {
        Callee::Function(function) => {
            let mut function = function.clone();
            if let Some(companion) = &call.target.companion {
                let arguments = function.path.segments.last()?.arguments.clone();
                (function.path, may_be_plain) = (companion.clone(), false);
                function.path.segments.last_mut()?.arguments = arguments;
            }
            let function: syn::ExprPath = syn::parse2(marks::erased(function.to_token_stream())).ok()?;
            (!spelled_calls::is_associated(&function)).then(|| quote!(#function(#(#holes),*)))?
        }
        Callee::Associated(function) => {
            let function: syn::ExprPath = syn::parse2(marks::erased(function.to_token_stream())).ok()?;
            may_be_plain = false;
            let is_conversion = function.path.segments.last()?.ident == "from";
            (spelled_calls::is_associated(&function) && (!is_conversion || holes.len() == 1))
                .then(|| quote!(#function(#(#holes),*)))?
        }
        Callee::Method(name, generics) => {
            // `rt::method!` borrows a place, which the short form shows only if the borrow is mutable.
            if may_be_plain {
                first?.place.as_ref().filter(|_| generics.is_none())?;
            }
            let rest = &holes[1..];
            quote!(__0.#name #generics(#(#rest),*))
        }
        Callee::Operator("neg") => quote!(-__0),
        Callee::Operator(name) => {
            (shows_place, may_be_plain) = (name.ends_with("_assign"), false);
            let symbol: TokenStream =
                spelled_calls::symbol(name).filter(|_| is_borrow || !shows_place)?.parse().ok()?;
            quote!(__0 #symbol __1)
        }
        Callee::Runtime(_) | Callee::Closure(_) | Callee::Spelled { .. } => return None,
    };
    let is_method = matches!(call.callee, Callee::Method(..));
    may_be_plain &= is_method || matches!(call.callee, Callee::Function(_));
    shows_place |= may_be_plain && is_method && first.is_some_and(|it| !it.written);
    let text = if may_be_plain { quote!(rt::any_call!(#written)) } else { quote!(rt::call!(#written)) };
    Some(Spelling { text, arguments: holes.len(), shows_place })
}
