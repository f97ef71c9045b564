//! A trial's calls of a trait's methods, and of functions that are harmless as they are written.

use super::{Writer, number};
use crate::autodiff::shortcuts::syntax::{self, hole};
use crate::index::{Head, Owner};
use crate::ir::{Code, Expr};
use crate::syntax::marks;
use crate::types::Called;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

/// The member of a `#[grad]` trait that stands for a method in a trial.
pub fn member(method: &Ident) -> Ident {
    format_ident!("__tried_{}", marks::unmarked(method).unraw())
}

/// How a call names its function.
pub enum Named<'a> {
    Path(&'a syn::ExprPath),
    Method(&'a Ident, Option<&'a syn::AngleBracketedGenericArguments>),
}

impl Writer<'_> {
    /// Opaque code that the reader has left as one call.
    pub(super) fn opaque_call(&mut self, code: &Code) -> Option<TokenStream> {
        let site = &self.reader.types.site;
        match syntax::parsed(code)? {
            syn::Expr::MethodCall(call) => {
                let named = Named::Method(&call.method, call.turbofish.as_ref());
                self.own_call(site.callee(&call.method)?, named, &code.holes)
            }
            syn::Expr::Call(ref call) if let syn::Expr::Path(function) = &*call.func => {
                if let Some(called) = site.callee_at(&function.path) {
                    return self.own_call(called, Named::Path(function), &code.holes);
                }
                (function.path.segments.len() == 2).then_some(())?;
                // std has the only conversions from a primitive number to a primitive float.
                let operands = call.args.iter().map(|it| self.operand(hole(it, code)?));
                let operands: Vec<TokenStream> = operands.collect::<Option<_>>()?;
                let (owner, numbers) = (function.path.segments.first()?, operands.iter().map(number));
                self.checks.extend(quote!(#(#numbers;)*));
                self.check(quote!(rt::shortcuts::is_float::<#owner>()));
                Some(quote!(#function(#(#operands),*)))
            }
            _ => None,
        }
    }

    pub(super) fn own_call(
        &mut self,
        called: Called,
        named: Named,
        operands: &[Expr],
    ) -> Option<TokenStream> {
        let is_member = called.has_tried_member() && self.can_name_member(called);
        let lends = called.parameters.iter().any(|it| it.ty.any(&mut |it| it.is_mutable_reference()));
        if !called.is_certain || lends || called.other_name().is_some() || !is_member && !called.is_harmless()
        {
            return None;
        }
        let mut values = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            let is_receiver = at == 0 && matches!(named, Named::Method(..));
            let value = match self.type_of(operand) {
                _ if is_receiver && !called.consumes_receiver() => self.viewed(operand)?,
                ty if ty.lends_mutably() => return None,
                ty if ty.is_ref() => self.viewed(operand)?,
                _ => self.operand(operand)?,
            };
            // A read of the log needs the trial, which the call takes.
            values.push(match is_receiver && !called.consumes_receiver() {
                true if !self.type_of(operand).is_ref() => self.settle(quote!(&#value)),
                _ if matches!(operand, Expr::Lit(_) | Expr::Int(_) | Expr::Float(..)) => value,
                _ if syn::parse2::<Ident>(value.clone()).is_ok() => value,
                _ => self.settle(value),
            });
        }
        let lent = is_member.then(|| quote!(__lent));
        let call = match named {
            Named::Method(name, turbofish) => {
                let (name, (receiver, rest)) =
                    (if is_member { member(name) } else { name.clone() }, values.split_first()?);
                // The method is looked up from the receiver's own type.
                let is_borrowed = !called.consumes_receiver() && !self.type_of(&operands[0]).is_ref();
                let star = is_borrowed.then(|| quote!(*));
                quote!((#star #receiver).#name #turbofish(#(#rest,)* #lent))
            }
            Named::Path(function) => {
                let mut function = function.clone();
                let last = &mut function.path.segments.last_mut()?.ident;
                *last = if is_member { member(last) } else { last.clone() };
                quote!(#function(#(#values,)* #lent))
            }
        };
        self.has_open_type |= !called.generics.is_empty() && operands.is_empty();
        Some(if is_member { self.settle(quote!(__trial.lend(|__lent| #call)?)) } else { call })
    }

    /// The member of a method that has no `&self` asks for a type with a size, which the method may not.
    fn can_name_member(&self, called: Called) -> bool {
        let site = &self.reader.types.site;
        let Some(here) = site.function.map(|it| site.called(it)) else { return true };
        let (index, this) = (site.index(), Head::Parameter("Self".to_owned()).into());
        let is_sized = match (here.owner, index.impl_of(here.id)) {
            (Owner::Trait(_), _) => {
                let bounds = index.bounds_of(&index.context(here.id), &this);
                here.consumes_receiver()
                    || bounds.iter().any(|it| matches!(it.foreign_name(), Some("Clone" | "Copy" | "Sized")))
            }
            (_, Some(block)) => {
                !matches!(block.this.head, Head::Object | Head::Slice) && !block.header.contains('?')
            }
            _ => true,
        };
        let may_relax = here.source.as_ref().is_some_and(|it| it.text.replace(' ', "").contains("?Sized"));
        called.has_receiver || is_sized && !may_relax
    }
}
