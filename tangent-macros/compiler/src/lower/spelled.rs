//! Calls of std's methods that give way to simpler Rust, and the crate's own iterators. See `primitives/spellings.txt`.

use super::value::Iter;
use super::{Lower, Term, Val};
use crate::ir::{Failure, Place, SeqKind, Step, Ty};
use crate::primitives::foreign::Foreign;
use crate::primitives::spellings::{self, Spelling, THEN};
use crate::syntax::marks::{self, Mark};
use crate::syntax::tokens::{fingerprint, is_among, respanned};
use crate::syntax::written_types::as_ident;
use crate::syntax::{bare, crate_name, desugar};
use crate::types::{Access, Receiver};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

/// The locals of a spelling are numbered from a multiple of this, above those of any function and its helpers.
pub const LOCALS: usize = 64;
pub const FIRST: usize = usize::MAX / 4;

/// A call that has a spelling.
pub struct Spelled<'e> {
    spelling: &'static Spelling,
    receiver: Option<&'e syn::Expr>,
    arguments: Vec<&'e syn::Expr>,
    generic: Option<&'e syn::GenericArgument>,
}

impl Spelled<'_> {
    pub fn gives_items(&self) -> bool {
        self.spelling.gives_items
    }
}

impl<'a> Lower<'a> {
    /// What inference has found an expression to be.
    pub(super) fn receiver_kind(&self, expr: &syn::Expr) -> Option<&'a Receiver> {
        self.context.receivers.get(&bare(expr).to_token_stream().to_string())
    }

    fn owners(&self, receiver: &syn::Expr) -> &'static [&'static str] {
        match (self.receiver_kind(receiver), self.type_of(receiver).peeled()) {
            (Some(Receiver::Std("Vec", _)), _) | (_, Ty::Seq(SeqKind::Vec, _)) => &["Vec", "Slice"],
            (Some(Receiver::Std("Slice", _)), _) | (_, Ty::Seq(..)) => &["Slice"],
            (Some(Receiver::Std("VecDeque", _)), _) => &["VecDeque"],
            (Some(Receiver::Std("Map", _) | Receiver::TextMap(_)), _) => &["Map"],
            (Some(Receiver::Std("BinaryHeap", _)), _) => &["BinaryHeap"],
            (Some(Receiver::Std("Option", _)), _) => &["Option"],
            (Some(Receiver::Std("Result", _)), _) | (_, Ty::Maybe(_, Failure::Error(_))) => &["Result"],
            (None, ty) if cfg!(feature = "libraries") && (ty.is_named() || *ty == Ty::Unknown) => {
                &["Library"]
            }
            _ => &[],
        }
    }

    /// The longest chain of calls at the end of an expression that has a spelling.
    pub(super) fn spelled<'e>(&self, expr: &'e syn::Expr) -> Option<Spelled<'e>> {
        let (mut name, mut arguments, mut receiver) = (String::new(), Vec::new(), bare(expr));
        if let syn::Expr::Call(call) = receiver
            && let syn::Expr::Path(function) = bare(&call.func)
            && let [.., module, name] = &super::queries::segments(&function.path)[..]
            && module == "iter"
        {
            let spelling = spellings::find(module, name, call.args.len())?;
            return Some(Spelled {
                spelling,
                receiver: None,
                arguments: call.args.iter().collect(),
                generic: None,
            });
        }
        while let syn::Expr::MethodCall(call) = receiver {
            name = if name.is_empty() {
                call.method.to_string()
            } else {
                format!("{}{THEN}{name}", call.method)
            };
            spellings::ends_with(&name).then_some(())?;
            arguments.splice(0..0, &call.args);
            receiver = bare(&call.receiver);
            let name = if name == "into_iter" { self.iterating_method(receiver) } else { &name };
            if let Some(spelling) =
                self.owners(receiver).iter().find_map(|it| spellings::find(it, name, arguments.len()))
                // Another crate's method of such a name takes no closure.
                && (spelling.owner != "Library" || name != "apply" || arguments.iter().all(|it| matches!(bare(it), syn::Expr::Closure(_))))
            {
                return Some(Spelled {
                    spelling,
                    receiver: Some(receiver),
                    arguments,
                    generic: call.turbofish.as_ref().and_then(|it| it.args.first()),
                });
            }
        }
        None
    }

    /// The method that `into_iter` stands for.
    fn iterating_method(&self, receiver: &syn::Expr) -> &'static str {
        match self.receiver_kind(receiver) {
            Some(Receiver::Std(_, Access::Shared) | Receiver::TextMap(Access::Shared)) => "iter",
            Some(Receiver::Std(_, Access::Mutable) | Receiver::TextMap(Access::Mutable)) => "iter_mut",
            _ => "into_iter",
        }
    }

    /// The items of a map, an `Option` or an iterator of the crate's.
    pub(super) fn spelled_items(&mut self, expr: &syn::Expr) -> Option<Val> {
        if let &Receiver::Iterator(next, access) = self.receiver_kind(expr)? {
            let next = marks::marked(&Ident::new("next", self.span), Mark::Callee(next.0), false);
            // What a borrowing consumer leaves must stay in the variable.
            let is_kept = access != Access::Owned
                || super::method_names::is_place(expr)
                    && self.is_writable_expr(expr)
                    && !self.may_be_copy(expr);
            return Some(self.scoped(|this| {
                let iterator = this.taken_receiver(expr, true, is_kept);
                let iterator = this.quoted(iterator);
                this.expr(
                    &syn::parse_quote_spanned!(this.span=> (0_usize..).map_while(|_| #iterator.#next())),
                    &Ty::Unknown,
                )
            }));
        }
        let name = self.iterating_method(expr);
        let spelling = self.owners(expr).iter().find_map(|it| spellings::find(it, name, 0))?;
        Some(self.spell_call(
            expr,
            Spelled { spelling, receiver: Some(expr), arguments: Vec::new(), generic: None },
            &Ty::Unknown,
        ))
    }

    fn is_writable_expr(&self, expr: &syn::Expr) -> bool {
        super::queries::root(expr)
            .and_then(|root| self.env.var(root))
            .is_some_and(|var| self.vars.may_change(var))
    }

    fn may_be_copy(&self, expr: &syn::Expr) -> bool {
        let Some(Receiver::Iterator(next, _)) = self.receiver_kind(expr) else { return true };
        self.site().called(*next).has_copy_owner()
    }

    /// The receiver as a variable: a borrow of its place, or else its value.
    fn taken_receiver(&mut self, expr: &syn::Expr, mutable: bool, is_borrowed: bool) -> Val {
        let value = self.lent(expr, &Ty::Unknown);
        let is_temporary =
            !matches!(&value, Val::Term(term) if term.expr.place().is_some() || term.ty.is_ref());
        if !is_borrowed || is_temporary {
            let term = self.term(value);
            let var = if mutable { self.state("receiver", term) } else { self.variable(term) };
            return self.read(var.into()).into();
        }
        let mut place: Place = self.base(value);
        if place.as_var().is_none() {
            while self.vars.type_of(&place).is_ref() {
                place = place.then(Step::Deref);
            }
            place = self.variable(self.borrow(mutable, place)).into();
        }
        self.read(place).into()
    }

    /// A consumer that has a spelling.
    pub(super) fn spelled_consumer(
        &mut self,
        iter: &Iter,
        call: &syn::ExprMethodCall,
        expected: &Ty,
    ) -> Option<Val> {
        let (name, arity) = (call.method.to_string(), call.args.len());
        // An iterator that lasts keeps count only of its front.
        let is_kept = super::queries::root(&call.receiver)
            .is_some_and(|it| matches!(self.env.get(it), Some(Val::Iter(_))));
        if is_kept && is_among(&name, "next_back rfind rposition try_rfold") {
            return None;
        }
        let written = super::infer::turbofish(call).map(|ty| self.signature.types.of(ty));
        let is_of_floats = written.unwrap_or(expected.after(&Step::field(0))).element().is_float();
        let for_floats =
            is_of_floats.then(|| spellings::find("Items", &format!("{name}_floats"), arity)).flatten();
        let spelling = for_floats.or_else(|| spellings::find("Items", &name, arity))?;
        let spelled =
            Spelled { spelling, receiver: None, arguments: call.args.iter().collect(), generic: None };
        Some(self.spell_with(call.to_token_stream(), spelled, Some(Val::Iter(iter.clone())), expected))
    }

    /// See `primitives/foreign.txt`.
    pub(super) fn foreign_call(
        &mut self,
        whole: &syn::Expr,
        call: &syn::ExprCall,
        foreign: &'static Foreign,
        expected: &Ty,
    ) -> Val {
        if foreign.is_special && !cfg!(feature = "special") {
            let Spelling { owner, name, .. } = &foreign.spelling;
            let problem =
                format!("a varying value is passed to `{name}` of {owner}, whose rules are behind a feature");
            return self
                .refused(
                    self.span,
                    super::Refusal::Call(problem, format!("turn on Tangent's feature `{owner}`")),
                )
                .into();
        }
        let arguments = [&*call.func].into_iter().chain(&call.args).collect();
        self.spell_call(
            whole,
            Spelled { spelling: &foreign.spelling, receiver: None, arguments, generic: None },
            expected,
        )
    }

    pub(super) fn spell_call(&mut self, whole: &syn::Expr, call: Spelled, expected: &Ty) -> Val {
        self.spell_with(whole.to_token_stream(), call, None, expected)
    }

    fn spell_with(
        &mut self,
        whole: TokenStream,
        call: Spelled,
        mut receiver: Option<Val>,
        expected: &Ty,
    ) -> Val {
        let has_text_keys =
            call.receiver.is_some_and(|it| matches!(self.receiver_kind(it), Some(Receiver::TextMap(_))));
        let tokens = respanned(call.spelling.text.parse().unwrap_or_default(), self.span);
        let syn::ItemFn { mut sig, mut block, .. } = syn::parse2(tokens).expect("a spelling is a function");
        // What is learned about a local must hold from round to round, so its number follows from the call.
        let first = FIRST + fingerprint(whole) as usize % (FIRST / LOCALS) * LOCALS;
        desugar::run_from(&mut sig, &mut block, first);
        if let Some((this, expr)) = sig.receiver().zip(call.receiver) {
            receiver = Some(self.taken_receiver(expr, this.mutability.is_some(), this.reference.is_some()));
        }
        self.scoped(|this| {
            let receiver = receiver.map(|value| this.quoted(value));
            let typed = sig
                .inputs
                .iter()
                .filter_map(|it| if let syn::FnArg::Typed(it) = it { Some(it) } else { None });
            let mut constants = Vec::new();
            for (parameter, argument) in typed.zip(call.arguments) {
                let syn::Pat::Ident(syn::PatIdent { ident: name, .. }) = &*parameter.pat else { continue };
                let value = match &*as_ident(&parameter.ty).map(Ident::to_string).unwrap_or_default() {
                    // It is used once, and a closure gets the types of its parameters from there.
                    "Constant" => {
                        constants.push((name.clone(), argument));
                        continue;
                    }
                    "Closure" => this.callable(argument),
                    "Items" => Val::Iter(this.iterator(argument)),
                    "usize" => Term::constant(this.integer(argument), Ty::Int).into(),
                    "Key" => {
                        let key = this.discrete(argument, Ty::Discrete);
                        this.as_key(key, has_text_keys).into()
                    }
                    _ => this.lent(argument, &Ty::Unknown),
                };
                let value = this.settle(value);
                this.env.set(name, value);
            }
            let tangent = crate_name::ident(this.span);
            let mut fill = |token: TokenTree| -> TokenStream {
                let TokenTree::Ident(name) = &token else { return token.into() };
                match &*name.unraw().to_string() {
                    "self" => receiver.to_token_stream(),
                    "tangent" => quote!(::#tangent),
                    "core" => quote!(::core),
                    "Vec" => quote!(::#tangent::__private::Vec),
                    "Written" => call.generic.map_or(quote!(_), ToTokens::to_token_stream),
                    "as_key" if has_text_keys => quote!(::#tangent::__private::interned),
                    "as_key" => quote!(),
                    _ => constants
                        .iter()
                        .find(|it| it.0 == *name)
                        .map_or(token.clone().into(), |it| it.1.to_token_stream()),
                }
            };
            let block: syn::Block =
                syn::parse2(filled(block.to_token_stream(), &mut fill)).expect("it is still a block");
            this.statements(&block, Some(expected))
        })
    }

    /// An adjoint keeps its map's keys, perhaps for longer than a borrowed one lasts.
    pub(super) fn as_key(&self, key: Term, is_text: bool) -> Term {
        match is_text && !matches!(key.expr, crate::ir::Expr::Lit(_)) {
            true => self.code(quote!(rt::interned(__0)), vec![key.expr], Ty::Discrete),
            false => key,
        }
    }
}

fn filled(tokens: TokenStream, fill: &mut impl FnMut(TokenTree) -> TokenStream) -> TokenStream {
    let fill_in = |token| match token {
        TokenTree::Group(group) => {
            let mut copy = proc_macro2::Group::new(group.delimiter(), filled(group.stream(), fill));
            copy.set_span(group.span());
            TokenTree::Group(copy).into()
        }
        other => fill(other),
    };
    tokens.into_iter().map(fill_in).collect()
}
