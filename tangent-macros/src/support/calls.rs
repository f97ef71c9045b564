//! `rt::sweep!`, `rt::sweep_only!` and `rt::method!`: calls whose callee may turn out to have no rule.
//!
//! The runtime's `fallback.rs` has the types that pick a side.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{AngleBracketedGenericArguments, Expr, PathArguments, Result, Token};

/// `[flags], arguments..`.
struct Arguments {
    flags: Expr,
    values: Vec<Expr>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut all = Punctuated::<Expr, Token![,]>::parse_terminated(input)?.into_iter();
        let flags = all.next().ok_or_else(|| input.error("expected the flags"))?;
        Ok(Arguments { flags, values: all.collect() })
    }
}

impl Arguments {
    /// A function that takes these arguments, and these generic ones, in place of a rule.
    fn stand_in(
        &self,
        name: &Ident,
        receiver: TokenStream,
        turbofish: Option<&AngleBracketedGenericArguments>,
    ) -> TokenStream {
        let span = hidden(name.span());
        let generics = turbofish.iter().flat_map(|list| &list.args).enumerate().map(|(at, argument)| {
            let name = format_ident!("G{at}");
            match argument {
                syn::GenericArgument::Const(_) => quote_spanned!(span=> const #name: usize),
                _ => quote_spanned!(span=> #name: ?Sized),
            }
        });
        let parameters = self.values.iter().map(|_| quote_spanned!(span=> _: impl Sized));
        quote_spanned! {span=>
            #[allow(dead_code, non_snake_case, clippy::all)]
            fn #name<#(#generics),*>(#receiver _: impl Sized, #(#parameters),*) -> rt::NoSweep {
                rt::NoSweep
            }
        }
    }
}

fn hidden(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// `path::to::f::<T>, [flags], arguments..`.
pub struct FunctionCall {
    path: syn::Path,
    turbofish: Option<AngleBracketedGenericArguments>,
    arguments: Arguments,
}

impl Parse for FunctionCall {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut path = input.parse::<syn::ExprPath>()?.path;
        let turbofish = match path.segments.last_mut().map(|last| std::mem::take(&mut last.arguments)) {
            Some(PathArguments::AngleBracketed(list)) => Some(list),
            _ => None,
        };
        input.parse::<Token![,]>()?;
        Ok(FunctionCall { path, turbofish, arguments: input.parse()? })
    }
}

impl FunctionCall {
    /// Falls back to the plain call, if its result is discrete.
    pub fn sweep(&self) -> TokenStream {
        let FunctionCall { path, turbofish, arguments: Arguments { flags, values } } = self;
        // With the user's own span, rustc reports a missing rule once and not for each derivative.
        let span = path.span();
        let steps = values.iter().map(|_| quote_spanned!(span=> .next_parameter()));
        self.with_callee(quote_spanned! {span=>
            let __side = __callee::SIDE;
            if __side.is_ruled() {
                __side.ruled(__callee::sweep #turbofish (#flags, #(#values),*))
            } else {
                use rt::NextParameter as _;
                let (__function, __seed) = (__callee #turbofish, rt::witness());
                let __value = __function(#(#values),*);
                rt::witness!(__seed, __value);
                let __pullback = __side.parameters(&__function, &__value) #(#steps)* .idle(__seed);
                __side.plain(__value, __pullback)
            }
        })
    }

    pub fn sweep_only(&self) -> TokenStream {
        let FunctionCall { path, turbofish, arguments: Arguments { flags, values } } = self;
        self.with_callee(quote_spanned! {path.span()=>
            let __side = __callee::SIDE;
            __side.require(__side);
            __side.ruled(__callee::sweep #turbofish (#flags, #(#values),*))
        })
    }

    /// Importing a function also imports its companion, which then hides the stand-in of the outer block.
    fn with_callee(&self, body: TokenStream) -> TokenStream {
        let (path, span) = (&self.path, hidden(self.path.span()));
        let name = Ident::new("sweep", span);
        let stand_in = self.arguments.stand_in(&name, TokenStream::new(), self.turbofish.as_ref());
        quote_spanned! {span=> {
            #[allow(dead_code, non_camel_case_types)]
            enum __callee {}
            impl __callee {
                #[allow(dead_code)]
                const SIDE: rt::Plain = rt::Plain;
                #stand_in
            }
            {
                use #path as __callee;
                #body
            }
        }}
    }
}

/// `&mut place, name::<T>, name_sweep, [flags], arguments..`. The turbofish serves both names.
pub struct MethodCall {
    borrow: syn::ExprReference,
    name: Ident,
    turbofish: Option<AngleBracketedGenericArguments>,
    rule: Ident,
    arguments: Arguments,
}

fn method_name(input: ParseStream) -> Result<(Ident, Option<AngleBracketedGenericArguments>)> {
    let name = input.parse()?;
    let turbofish = input.peek(Token![::]).then(|| AngleBracketedGenericArguments::parse_turbofish(input));
    input.parse::<Token![,]>()?;
    Ok((name, turbofish.transpose()?))
}

impl Parse for MethodCall {
    fn parse(input: ParseStream) -> Result<Self> {
        let borrow = input.parse()?;
        input.parse::<Token![,]>()?;
        let ((name, turbofish), (rule, _)) = (method_name(input)?, method_name(input)?);
        Ok(MethodCall { borrow, name, turbofish, rule, arguments: input.parse()? })
    }
}

impl MethodCall {
    pub fn expand(&self) -> TokenStream {
        let MethodCall { borrow, name, turbofish, rule, arguments } = self;
        let (place, span) = (&borrow.expr, hidden(name.span()));
        let Arguments { flags, values } = arguments;
        let stand_in = arguments.stand_in(rule, quote_spanned!(span=> &self,), turbofish.as_ref());
        let positions = || (0..=values.len()).map(|_| ());
        let list = positions().fold(quote_spanned!(span=> ()), |rest, ()| quote_spanned!(span=> ((), #rest)));
        let steps = positions().map(|()| quote_spanned!(span=> .next_parameter()));
        quote_spanned! {span=> {
            use rt::{NextParameter as _, Side as _};
            struct __Receiver;
            impl __Receiver {
                #stand_in
            }
            let side = (&&&&rt::probe(&#place)).side_of_receiver();
            if side.is_ruled() {
                side.ruled(side.receiver(#borrow, __Receiver).#rule #turbofish (#flags, #(#values),*))
            } else {
                let (value, seed) = ((#place).#name #turbofish (#(#values),*), rt::witness());
                rt::witness!(seed, value);
                side.plain(value, rt::parameters::<#list>() #(#steps)* .idle(seed))
            }
        }}
    }
}
