//! `rt::sweep!`, `rt::sweep_only!` and `rt::method!`: calls whose callee may turn out to have no rule.
//!
//! The runtime's `fallback.rs` has the types that pick a side.

use crate::ir::Level;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{AngleBracketedGenericArguments, Expr, PathArguments, Result, Token};

/// `[flags], arguments..` for a sweep, and `arguments..` for a tangent function. At any level but the first of its
/// kind, the level and a `;` come before.
struct Arguments {
    level: Level,
    flags: Option<Expr>,
    values: Vec<Expr>,
    has_directions: bool,
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut level = Level(0);
        if input.peek(syn::LitInt) && input.peek2(Token![;]) {
            level = Level(input.parse::<syn::LitInt>()?.base10_parse()?);
            input.parse::<Token![;]>()?;
        }
        let mut all = Punctuated::<Expr, Token![,]>::parse_terminated(input)?.into_iter();
        Ok(Arguments { level, flags: all.next(), values: all.collect(), has_directions: false })
    }
}

impl Arguments {
    /// What was read as the flags is a tangent function's first argument.
    fn of_tangent(mut self) -> Arguments {
        self.values.splice(0..0, self.flags.take());
        Arguments { level: Level(self.level.0.max(1)), ..self }
    }

    /// Those that the plain function takes, and those that forward mode added.
    fn split(&self, receivers: usize) -> (&[Expr], &[Expr]) {
        let count = self.level.written(self.values.len() + receivers).saturating_sub(receivers);
        self.values.split_at(count.min(self.values.len()))
    }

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
        let (written, added) = self.split(usize::from(!receiver.is_empty()));
        let any = quote_spanned!(span=> _: impl Sized);
        let slot = |value: &Expr| match value {
            Expr::Reference(_) => any.clone(),
            _ if self.has_directions => quote_spanned!(span=> _: rt::Directions<rt::Slot<'_, rt::Ignored>>),
            _ => quote_spanned!(span=> _: rt::Slot<'_, rt::Ignored>),
        };
        let parameters = self.flags.iter().chain(written).map(|_| any.clone()).chain(added.iter().map(slot));
        quote_spanned! {span=>
            #[allow(dead_code, non_snake_case, clippy::all)]
            fn #name<#(#generics),*>(#receiver #(#parameters),*) -> rt::NoSweep {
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

/// Whether the callee may be plain, and then a [`FunctionCall`] with several directions.
pub fn directions(input: ParseStream) -> Result<TokenStream> {
    let (may_be_plain, _): (syn::LitBool, Token![,]) = (input.parse()?, input.parse()?);
    let mut call: FunctionCall = input.parse()?;
    call.arguments.has_directions = true;
    Ok(call.tangent(may_be_plain.value))
}

impl FunctionCall {
    /// Falls back to the plain call, if its result is discrete.
    pub fn sweep(&self) -> TokenStream {
        let FunctionCall { path, turbofish, arguments: Arguments { flags, values, .. } } = self;
        // With the user's own span, rustc reports a missing rule once and not for each derivative.
        let span = path.span();
        let (rule, (written, added)) = (self.rule(), self.arguments.split(0));
        let steps = written.iter().map(|_| quote_spanned!(span=> .next_parameter()));
        let steps = steps.chain(added.iter().map(|_| quote_spanned!(span=> .added_parameter())));
        self.with_callee(quote_spanned! {span=>
            let (__side, __function) = (__callee::SIDE, __callee #turbofish);
            if __side.is_ruled() {
                rt::confirm_callee::<__callee, _>(__callee::IS_BESIDE_FUNCTION, &__function);
                __side.ruled(__callee::#rule #turbofish (#flags, #(#values),*))
            } else {
                use rt::NextParameter as _;
                let __seed = rt::witness();
                let __value = __function(#(#written),*);
                rt::witness!(__seed, __value);
                rt::constant_error!(__side.plain_result(&__value));
                let __pullback = __side.parameters(&__function, &__value) #(#steps)* .idle(__seed);
                __side.plain(__value, __pullback)
            }
        })
    }

    pub fn sweep_only(&self) -> TokenStream {
        let FunctionCall { path, turbofish, arguments: Arguments { flags, values, .. } } = self;
        let rule = self.rule();
        self.with_callee(quote_spanned! {path.span()=>
            let __side = __callee::SIDE;
            __side.require(__side);
            __side.ruled(__callee::#rule #turbofish (#flags, #(#values),*))
        })
    }

    /// The sweep beside it has refused a callee that needs a rule and has none, so this need not.
    pub fn tangent(mut self, may_be_plain: bool) -> TokenStream {
        self.arguments = self.arguments.of_tangent();
        let FunctionCall { path, turbofish, arguments } = &self;
        let (span, rule, values, (written, _)) =
            (hidden(path.span()), self.rule(), &arguments.values, arguments.split(0));
        let ruled = quote_spanned!(span=> __callee::SIDE.answer(__callee::#rule #turbofish (#(#values),*)));
        let ruled = match arguments.has_directions {
            true => {
                quote_spanned!(span=> match #ruled { ::core::option::Option::Some(value) => value, _ => return ::core::option::Option::None })
            }
            false => ruled,
        };
        self.with_callee(match may_be_plain {
            true => quote_spanned! {span=>
                let __function = __callee #turbofish;
                rt::confirm_callee::<__callee, _>(__callee::IS_BESIDE_FUNCTION, &__function);
                if __callee::SIDE.is_ruled() { #ruled } else { __function(#(#written),*) }
            },
            false => ruled,
        })
    }

    fn rule(&self) -> Ident {
        let name = match &self.arguments {
            Arguments { has_directions: true, .. } => crate::autodiff::forward::SEVERAL_ROLE.to_owned(),
            Arguments { level, flags: Some(_), .. } => level.sweep(),
            Arguments { level, .. } => level.tangent(),
        };
        Ident::new(&name, self.path.span())
    }

    /// Importing a function also imports its companion, which then hides the stand-in of the outer block.
    fn with_callee(&self, body: TokenStream) -> TokenStream {
        let (path, span) = (&self.path, hidden(self.path.span()));
        let stand_in = self.arguments.stand_in(&self.rule(), TokenStream::new(), self.turbofish.as_ref());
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
    pub fn tangent(self) -> TokenStream {
        let MethodCall { borrow, name, turbofish, rule, arguments } = self;
        let (place, span, arguments) = (&borrow.expr, hidden(name.span()), arguments.of_tangent());
        let stand_in = arguments.stand_in(&rule, quote_spanned!(span=> &self,), turbofish.as_ref());
        let (values, (written, _)) = (&arguments.values, arguments.split(1));
        quote_spanned! {span=> {
            use rt::Side as _;
            struct __Receiver;
            impl __Receiver {
                #stand_in
            }
            let side = (&&&&rt::probe(&#place)).side_of_receiver();
            if side.is_ruled() {
                side.answer(side.receiver(#borrow, __Receiver).#rule #turbofish (#(#values),*))
            } else {
                (#place).#name #turbofish (#(#written),*)
            }
        }}
    }

    pub fn expand(&self) -> TokenStream {
        let MethodCall { borrow, name, turbofish, rule, arguments } = self;
        let (place, span) = (&borrow.expr, hidden(name.span()));
        let (Arguments { flags, values, .. }, (written, _)) = (arguments, arguments.split(1));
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
                let (value, seed) = ((#place).#name #turbofish (#(#written),*), rt::witness());
                rt::witness!(seed, value);
                side.plain(value, rt::parameters::<#list>() #(#steps)* .idle(seed))
            }
        }}
    }
}
