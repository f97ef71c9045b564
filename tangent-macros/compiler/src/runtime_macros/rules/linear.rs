//! Rules that only move floats about, so that every component goes the same way, and every adjoint comes back so.
//!
//! The input is `impl` blocks, and all but those of `FromTangent` declare their trait. A method has the signature of
//! std's. Its body runs before the plain call, and ends in `(push, pull)`. Each of the two closures takes a slot for each
//! operand. `push` moves one component forward, into an `Out` unless the result is `()`. `pull` moves a seed back.
//!
//! A body that does the method's work itself ends in `(value, push, pull)`. A conversion has only `push`, since its
//! pullback is that of its `FromRule`.

use super::{FORMS, Form, Position, Rule, attributes, inlined};
use crate::ir::Level;
use crate::primitives::std_methods;
use crate::syntax::written_types::{constructor, last_segment, mentions, result_of};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Error, Expr, FnArg, ImplItem, ImplItemFn, Item, ItemImpl, Pat, Result, Stmt};

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let block = |item: &Item| match item {
        Item::Impl(block) => rules(block),
        other => Err(Error::new_spanned(other, "expected an `impl` block")),
    };
    syn::parse2::<syn::File>(input)?.items.iter().map(block).collect()
}

fn rules(block: &ItemImpl) -> Result<TokenStream> {
    let ItemImpl { generics, self_ty, trait_: Some((_, path, _)), .. } = block else {
        return Err(Error::new_spanned(&block.self_ty, "expected the name of a trait"));
    };
    let (mut declared, mut defined, attributes) = (Vec::new(), Vec::new(), attributes());
    for item in &block.items {
        let ImplItem::Fn(method) = item else { return Err(Error::new_spanned(item, "expected a method")) };
        let linear =
            Linear::new(method, generics).ok_or_else(|| Error::new_spanned(&method.sig, "malformed rule"))?;
        let names = |list: &syn::Generics| -> Vec<syn::Ident> {
            let consts = list.const_params().map(|param| param.ident.clone());
            list.type_params().map(|param| param.ident.clone()).chain(consts).collect()
        };
        let captured = [names(generics), names(&method.sig.generics)].concat();
        let capturing = |this: TokenStream| (!linear.is_boxed).then(|| quote!(#this #(#captured),*));
        let first_order = linear.pull.map(|_| Form { level: Level(0), is_sweep: true });
        for form in first_order.into_iter().chain(FORMS) {
            let (head, body) = (linear.rule.head(form, capturing(quote!())), linear.body(form));
            declared.push(linear.rule.head(form, capturing(quote!(Self,))));
            let attributes =
                if form.level.0 == 0 { inlined(quote!(inline(always))) } else { attributes.clone() };
            defined.push(quote!(#attributes #head #body));
        }
        if std_methods::takes_directions(&linear.rule.name) {
            let (head, body) = (linear.rule.directions_head("per_direction"), linear.directions_body());
            defined.push(quote!(#attributes #head #body));
            declared.push(head);
        }
    }
    let (name, bounds) = (format_ident!("{}", last_segment(path).0), &generics.where_clause);
    let declaration = (name != "FromTangent")
        .then(|| quote!(#[allow(clippy::all)] pub trait #name #generics #bounds { #(#declared;)* }));
    let order = declaration.is_none().then(|| {
        quote!(
            type Order = rt::Order<3>;
        )
    });
    Ok(quote!(#declaration impl #generics #path for #self_ty #bounds { #order #(#defined)* }))
}

struct Linear<'a> {
    rule: Rule,
    statements: &'a [Stmt],
    push: &'a syn::ExprClosure,
    has_out: bool,
    /// The result, if the body computes it.
    value: Option<&'a Expr>,
    pull: Option<&'a Expr>,
    /// It takes a closure, or what may be a reference. An `impl` pullback would capture that type, and so all that it borrows.
    is_boxed: bool,
    arguments: Vec<&'a Pat>,
}

impl<'a> Linear<'a> {
    fn new(ImplItemFn { sig, block, .. }: &'a ImplItemFn, outer: &syn::Generics) -> Option<Self> {
        let (Stmt::Expr(tail, None), statements) = block.stmts.split_last()? else { return None };
        let parts: Vec<&Expr> =
            if let Expr::Tuple(parts) = tail { parts.elems.iter().collect() } else { vec![tail] };
        let (value, push, pull) = match parts[..] {
            [push] => (None, push, None),
            [push, pull] => (None, push, Some(pull)),
            [value, push, pull] => (Some(value), push, Some(pull)),
            _ => return None,
        };
        let Expr::Closure(push) = push else { return None };
        let written = |input: &'a Pat| if let Pat::Type(typed) = input { Some(&*typed.ty) } else { None };
        let types: Vec<&syn::Type> = push.inputs.iter().map(written).collect::<Option<_>>()?;
        let (slots, out) = types.split_at_checked(sig.inputs.len())?;
        let seed = match out.first() {
            Some(out) => constructor(out)?.1.first()?.to_token_stream(),
            None => quote!(rt::Inert),
        };
        let typed = || {
            sig.inputs.iter().filter_map(|input| if let FnArg::Typed(it) = input { Some(it) } else { None })
        };
        let rule = Rule {
            name: sig.ident.to_string(),
            generics: sig.generics.clone(),
            receiver: sig.receiver().map(ToTokens::to_token_stream),
            arguments: typed().map(ToTokens::to_token_stream).collect(),
            result: result_of(&sig.output).into_token_stream(),
            slots: slots.iter().map(ToTokens::to_token_stream).collect(),
            seed,
            is_operator: sig.receiver().is_none(),
            popping: None,
        };
        let arguments = typed().map(|typed| &*typed.pat).collect();
        Some(Linear {
            rule,
            statements,
            push,
            has_out: !out.is_empty(),
            value,
            pull,
            is_boxed: mentions(&sig.inputs, "impl") || mentions(outer, "Borrow"),
            arguments,
        })
    }

    /// The statements that leave the result in `value`.
    fn call(&self) -> TokenStream {
        let (Linear { statements, arguments, .. }, plain) = (self, format_ident!("{}", self.rule.name));
        let value = match self.value {
            Some(value) => quote!(#value),
            None if self.rule.is_operator => quote!(Self::#plain(#(#arguments),*)),
            None => quote!(self.#plain(#(#arguments),*)),
        };
        quote!(#(#statements)* let value = #value;)
    }

    fn directions_body(&self) -> TokenStream {
        let (Linear { rule, push, .. }, call) = (self, self.call());
        let slots =
            rule.added(FORMS[0]).filter(|it| self.has_out || it.operand.is_some()).map(Position::tangent);
        rule.directions_body(quote!(#call let push = #push;), quote!(push(#(#slots),*);))
    }

    fn body(&self, form: Form) -> TokenStream {
        let Linear { rule, statements, push, arguments, .. } = self;
        let count = rule.slots.len();
        let operands = |component| (0..count).map(move |at| Position { operand: Some(at), component });
        let result = |component| Position { operand: None, component };
        let sweep = format_ident!("{}_sweep", rule.name);
        let call = match self.pull {
            None if form.is_sweep => {
                quote!(#(#statements)* let (value, pull) = Self::#sweep(#(#arguments),*);)
            }
            _ => self.call(),
        };
        let pushes = (1..form.components()).map(|component| {
            let slots =
                operands(component).chain(self.has_out.then(|| result(component))).map(Position::tangent);
            quote!(push(#(#slots),*);)
        });
        let push = (form.level.0 > 0).then(|| quote!(let push = #push;));
        let pull = self.pull.filter(|_| form.is_sweep).map(|pull| quote!(let pull = #pull;));
        let pulls = (0..form.components()).rev().map(|component| {
            let (slots, seed) = (operands(component).map(Position::adjoint), result(component).adjoint());
            match component {
                0 => quote!(pull(#(#slots,)* seed);),
                _ => quote!(Clone::clone(&pull)(#(#slots,)* #seed.taken());),
            }
        });
        let forward = quote!(#call #push #(#pushes)* #pull);
        rule.body(form, forward, pulls.collect(), self.is_boxed)
    }
}
