//! A trial calls a `#[grad]` function through a version of it that is written like a trial.

use super::expressions::filled;
use super::{Writer, local};
use crate::autodiff::shortcuts::region::{MAX_REGION, Region};
use crate::autodiff::shortcuts::survey::Survey;
use crate::autodiff::shortcuts::syntax::Reader;
use crate::index::Head;
use crate::ir::{Argument, Call, Function, Kind, Step, Ty, statement_count};
use crate::signature::Types;
use crate::types::Called;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

/// The name of that version, or the suffix of a method's.
pub const ROLE: &str = "tried";

/// The most statements in a helper of one struct, such as its norm or its negation.
const MAX_ACCESSOR: usize = 30;

/// The body of that version, given the names of its parameters.
///
/// Every function would take longer to compile if it had one. A function of one slice, or a long one of one
/// struct, is most likely an objective and not a helper.
pub fn helper(function: &Function, types: &Types, names: &[Ident]) -> Option<TokenStream> {
    let Function { vars, parameters, body, result, .. } = function;
    let takes = |property: fn(&Ty) -> bool| parameters.iter().any(|&var| property(&vars[var].ty));
    let ty = &vars[*result].ty;
    let gives_value = ty.holds_numbers() || ty.is_opaque() && !ty.is_ref() || ty.payload().holds_numbers();
    let size = statement_count(body);
    let is_accessor = takes(|ty| ty.is_opaque()) && size <= MAX_ACCESSOR;
    let is_helper = takes(Ty::is_float) || parameters.len() > 1 || is_accessor;
    if !is_helper || takes(Ty::lends_mutably) || !gives_value || size > MAX_REGION {
        return None;
    }
    let scope =
        Kind::Scope { label: crate::ir::Label(0), result: None, body: body.clone() }.at(vars[*result].span);
    let (region, survey) = (Region { sides: vec![scope], ..Region::default() }, Survey::default());
    let mut writer = Writer::new(Reader::new(vars, types), &survey, &region, Vec::new());
    (writer.holes, writer.is_helper) = (parameters.clone(), true);
    let scales = writer.passed_scales(parameters);
    let statements = writer.block(body).filter(|_| writer.is_typed())?;
    writer.note_scale(&(*result).into());
    let (notes, result) = (writer.checks, local(*result));
    let names: Vec<TokenStream> = names.iter().map(ToTokens::to_token_stream).collect();
    Some(crate::syntax::marks::erased(filled(
        quote!(#scales #statements #notes ::core::option::Option::Some(#result)),
        &names,
    )))
}

/// A trait that answers for whatever has no such version.
fn stand_in(name: &Ident, receiver: TokenStream, arity: usize) -> TokenStream {
    let any = (0..arity).map(|_| quote!(_: impl Sized,));
    quote! {
        trait __Untried {
            fn #name<R>(#receiver #(#any)* _: &mut rt::shortcuts::Trial) -> ::core::option::Option<R> {
                ::core::option::Option::None
            }
        }
        impl<T: ?Sized> __Untried for T {}
    }
}

fn sibling(method: &Ident) -> Ident {
    format_ident!("{}_{ROLE}", method.unraw())
}

/// In each of these, the plain call only gives the result its type.
impl Writer<'_> {
    fn arguments(&mut self, arguments: &[Argument]) -> Option<Vec<TokenStream>> {
        let argument = |Argument { expr, .. }: &Argument| match self.type_of(expr) {
            Ty::Ref { mutable: false, .. } => self.viewed(expr),
            ty => self.value(expr).filter(|_| !ty.lends_mutably()),
        };
        arguments.iter().map(argument).collect()
    }

    /// A trait's version for trials has none of the bounds that a generic callee's version asks for.
    fn may_lack_bounds(&self, call: &Call) -> bool {
        let site = &self.reader.types.site;
        let is_generic = |it: Called| {
            let context = site.index().context(it.id);
            context
                .generics
                .iter()
                .any(|it| !site.index().is_float(&context, &Head::Parameter(it.name.clone()).into()))
        };
        self.is_helper
            && site.function.is_some_and(|it| site.called(it).marked_trait().is_some())
            && site.target(call).is_none_or(is_generic)
    }

    /// Importing a function also imports its companion, which then hides the type of the outer block.
    pub(super) fn function_call(&mut self, function: &syn::ExprPath, call: &Call) -> Option<TokenStream> {
        if !call.may_be_plain
            || self.may_lack_bounds(call)
            || function.path.segments.iter().any(|segment| !segment.arguments.is_none())
        {
            return None;
        }
        let (arguments, name) = (self.arguments(&call.arguments)?, format_ident!("{ROLE}"));
        let stand_in = stand_in(&name, quote!(), arguments.len());
        if let Some(tried) = call.in_companion(ROLE) {
            return Some(
                quote!(({ #stand_in if true { #tried(#(#arguments,)* __trial)? } else { #function(#(#arguments),*) } })),
            );
        }
        Some(quote!(({
            enum __callee {}
            #stand_in
            {
                use #function as __callee;
                if true { __callee::#name(#(#arguments,)* __trial)? } else { __callee(#(#arguments),*) }
            }
        })))
    }

    pub(super) fn associated_call(&mut self, function: &syn::ExprPath, call: &Call) -> Option<TokenStream> {
        let [owner, last] = &Vec::from_iter(&function.path.segments)[..] else { return None };
        if self
            .reader
            .types
            .site
            .target(call)
            .is_some_and(|it| it.consumes_receiver() && it.std_trait().is_none())
        {
            return self.call_on_receiver(
                &last.ident,
                call,
                |rest| quote!(#function(__receiver, #(#rest),*)),
            );
        }
        let is_type = owner.ident == "Self" || call.target.has_plain_owner;
        let is_plain =
            self.reader.types.site.target(call).is_some_and(|it| {
                !it.returns_iterator() && !it.consumes_receiver() && it.other_name().is_none()
            });
        if !is_type
            || !is_plain
            || self.may_lack_bounds(call)
            || function.qself.is_some()
            || !last.arguments.is_none()
        {
            return None;
        }
        let (arguments, name) = (self.arguments(&call.arguments)?, sibling(&last.ident));
        let stand_in = stand_in(&name, quote!(), arguments.len());
        Some(quote!(({
            #stand_in
            if true { #owner::#name(#(#arguments,)* __trial)? } else { #function(#(#arguments),*) }
        })))
    }

    pub(super) fn method_call(&mut self, method: &Ident, call: &Call) -> Option<TokenStream> {
        self.call_on_receiver(method, call, |rest| quote!(__receiver.#method(#(#rest),*)))
    }

    /// `plain` gives the plain call, from the arguments after the receiver.
    fn call_on_receiver(
        &mut self,
        method: &Ident,
        call: &Call,
        plain: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> Option<TokenStream> {
        let (receiver, rest) = call.arguments.split_first()?;
        let gives_value = |it: Called| {
            (it.result.is_float() || it.returns_owner())
                && !it.mutates_receiver()
                && it.other_name().is_none()
        };
        let place = receiver.expr.place().filter(|it| !matches!(it.path.last(), Some(Step::Deref)))?;
        if !self.reader.types.site.target(call).is_some_and(gives_value) || self.may_lack_bounds(call) {
            return None;
        }
        let (path, ty) = (self.path(place)?, self.reader.vars.type_of(place));
        let (receiver, arguments, name) = (self.unchanged(&path)?, self.arguments(rest)?, sibling(method));
        let (stand_in, star) = (
            stand_in(&name, quote!(&self,), arguments.len()),
            (ty.is_ref() && path.borrows == 0).then(|| quote!(*)),
        );
        let plain = plain(&arguments);
        // A stand-in for the receiver lets the method take it in any way.
        Some(quote!(({
            #stand_in
            match rt::shortcuts::none_like(&#receiver) {
                ::core::option::Option::None => (&#star #receiver).#name(#(#arguments,)* __trial)?,
                ::core::option::Option::Some(mut __receiver) => #plain,
            }
        })))
    }
}
