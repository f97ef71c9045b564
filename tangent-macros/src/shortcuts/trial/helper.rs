//! A trial calls a `#[grad]` function through a version of it that is written like a trial.

use super::expressions::filled;
use super::{Writer, local};
use crate::ir::{Call, Expr, Function, Kind, Ty};
use crate::optimize::statement_count;
use crate::shortcuts::region::Region;
use crate::shortcuts::survey::Survey;
use crate::shortcuts::syntax::Reader;
use crate::signature::Types;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// The body of that version, given the names of its parameters.
///
/// Every function would take longer to compile if it had one. A function of a float is the likeliest to be called
/// where that float has been tested.
pub fn helper(function: &Function, types: &Types, names: &[Ident]) -> Option<TokenStream> {
    let Function { vars, parameters, body, result, .. } = function;
    let takes = |property: fn(&Ty) -> bool| parameters.iter().any(|&var| property(&vars[var].ty));
    let is_helper = takes(Ty::is_float) && !takes(Ty::lends_mutably) && vars[*result].ty.holds_numbers();
    if !is_helper || statement_count(body) > crate::shortcuts::MAX_REGION {
        return None;
    }
    let scope =
        Kind::Scope { label: crate::ir::Label(0), result: None, body: body.clone() }.at(vars[*result].span);
    let (region, survey) = (Region { sides: vec![scope], ..Region::default() }, Survey::default());
    let mut writer = Writer::new(Reader { vars, types }, &survey, &region, Vec::new());
    writer.holes.clone_from(parameters);
    let (statements, result) = (writer.block(body).filter(|_| writer.is_typed())?, local(*result));
    let names: Vec<TokenStream> = names.iter().map(ToTokens::to_token_stream).collect();
    Some(filled(quote!(#statements ::core::option::Option::Some(#result)), &names))
}

impl Writer<'_> {
    /// Importing a function also imports its companion, which then hides the type of the outer block.
    pub(super) fn helper_call(&mut self, function: &syn::ExprPath, call: &Call) -> Option<TokenStream> {
        if !call.may_be_plain || function.path.segments.iter().any(|segment| !segment.arguments.is_none()) {
            return None;
        }
        let mut argument = |expr: &Expr| match self.type_of(expr) {
            Ty::Ref { mutable: false, .. } => self.viewed(expr),
            ty => self.value(expr).filter(|_| !ty.lends_mutably()),
        };
        let arguments: Vec<TokenStream> =
            call.arguments.iter().map(|it| argument(&it.expr)).collect::<Option<_>>()?;
        let any = arguments.iter().map(|_| quote!(_: impl Sized));
        Some(quote!(({
            enum __callee {}
            trait __Untried {
                fn tried<R>(_: &mut rt::shortcuts::Trial, #(#any),*) -> ::core::option::Option<R> {
                    ::core::option::Option::None
                }
            }
            impl<T> __Untried for T {}
            {
                use #function as __callee;
                // The plain call only gives the result its type.
                if true { __callee::tried(__trial, #(#arguments),*)? } else { __callee(#(#arguments),*) }
            }
        })))
    }
}
