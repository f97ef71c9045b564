//! Closures that a function keeps behind `dyn Fn`, in its own variables and collections.
//!
//! Each such value becomes a tuple with an `Option` for each closure that it may be, which holds that closure's captures. A call
//! finds the one that is present, and runs its body there.

use super::called::Called;
use super::findings::Findings;
use super::site::Site;
use crate::index::{Definition, Head, Namespace, Type, names_of};
use crate::syntax::desugar::{self, local_name, numbered};
use crate::syntax::macro_rules::{Bound, words};
use crate::syntax::written_types::{last_segment, mentions};
use crate::syntax::{bare, tokens};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, parse_quote_spanned};

/// Its variables are numbered from here, above those of any function.
const FIRST: usize = usize::MAX / 8;
/// Each call repeats every body.
const MAX_CLOSURES: usize = 64;

fn is_stored(ty: &Type) -> bool {
    ty.any(&mut |it| it.head == Head::Object && it.arguments.iter().any(|it| it.foreign_name() == Some("Fn")))
}

struct Stored {
    function: Expr,
    /// What it owns: each name and type, and whether that is `Copy`.
    captures: Vec<(Ident, syn::Type, bool)>,
    /// Their values, where it is made.
    values: Vec<Expr>,
}

struct Family<'a> {
    site: &'a Site,
    findings: &'a Findings,
    inputs: Vec<syn::Type>,
    members: Vec<Stored>,
    /// The members are known, and now the code changes.
    is_rewriting: bool,
    seen: usize,
    has_failed: bool,
}

impl Site {
    /// `body` has been desugared, and `findings` are those of a copy. `None` unless such closures stay in the function.
    pub fn without_stored_closures(
        &self,
        sig: &syn::Signature,
        body: &syn::Block,
        findings: &Findings,
    ) -> Option<syn::Block> {
        let (index, mut found) = (self.index(), Vec::new());
        findings.locals.values().for_each(|ty| {
            ty.any(&mut |it| {
                found.extend(
                    (it.head == Head::Object && is_stored(it) && !found.contains(it)).then(|| it.clone()),
                );
                false
            });
        });
        let mut signatures = findings.calls.iter().flat_map(|&it| {
            index[it]
                .parameters
                .iter()
                .map(|it| &it.ty)
                .chain((!self.called(it).returns_closure()).then_some(&index[it].result))
        });
        let is_shared = signatures.any(is_stored)
            || mentions(sig, "dyn")
            || mentions(body, "FnMut")
            || mentions(body, "FnOnce");
        let ([object], false) = (&found[..], is_shared) else { return None };
        let inputs = index
            .signature_of(&self.context, object)?
            .0
            .iter()
            .map(|it| self.as_syntax(it))
            .collect::<Option<_>>()?;
        let mut family = Family {
            site: self,
            findings,
            inputs,
            members: Vec::new(),
            is_rewriting: false,
            seen: 0,
            has_failed: false,
        };
        let mut body = body.clone();
        family.visit_block_mut(&mut body);
        family.is_rewriting = true;
        (!family.has_failed && (1..=MAX_CLOSURES).contains(&family.members.len())).then_some(())?;
        family.visit_block_mut(&mut body);
        Some(body)
    }
}

impl Family<'_> {
    /// The closure or the function in `Box::new(..)` and its like, or the closure behind a `&`.
    fn made<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let inner = match bare(expr) {
            call if self.maker(call).is_some() => return Some(call),
            Expr::Call(call) if let (Expr::Path(path), Some(only)) = (&*call.func, call.args.first()) => {
                let owner = path.path.segments.iter().rev().nth(1)?.ident.to_string();
                (last_segment(&path.path).0 == "new" && tokens::is_among(&owner, "Arc Box Rc"))
                    .then(|| bare(only))?
            }
            Expr::Reference(it) => return Some(bare(&it.expr)).filter(|it| matches!(it, Expr::Closure(_))),
            _ => return None,
        };
        match inner {
            call if self.maker(call).is_some() => Some(call),
            Expr::Closure(closure) if closure.inputs.len() == self.inputs.len() => Some(inner),
            Expr::Path(it)
                if last_segment(&it.path).0.starts_with(char::is_lowercase)
                    && self.local(inner).is_none() =>
            {
                Some(inner)
            }
            _ => None,
        }
    }

    /// The free function that an expression calls, if that returns a closure.
    fn maker(&self, expr: &Expr) -> Option<Called<'_>> {
        let Expr::Call(call) = expr else { return None };
        let Expr::Path(function) = &*call.func else { return None };
        let found =
            self.site.index().resolve(self.site.module(), &names_of(&function.path), Namespace::Values)?;
        let Definition::Function(id) = found.definition else { return None };
        Some(self.site.called(id))
            .filter(|it| found.is_certain && it.returns_closure() && it.generics.is_empty())
    }

    /// The arguments of such a call are the captures.
    fn made_by(&self, call: &syn::ExprCall, maker: Called) -> Option<Stored> {
        let (span, function) = (call.span(), &call.func);
        let name = |stem, at| numbered(stem, 2 * FIRST - 1 - at, span);
        let capture = |(at, parameter): (usize, &crate::index::Parameter)| {
            let ty = self.site.as_syntax(&parameter.ty).filter(|_| !is_stored(&parameter.ty))?;
            Some((name("argument", self.inputs.len() + at), ty, self.site.is_copy(&parameter.ty)))
        };
        let captures: Vec<_> = maker.parameters.iter().enumerate().map(capture).collect::<Option<_>>()?;
        let kept =
            captures.iter().map(
                |(name, _, is_copy)| {
                    if *is_copy { quote!(#name) } else { quote_spanned!(span=> #name.clone()) }
                },
            );
        let (inputs, types): (Vec<_>, _) =
            ((0..self.inputs.len()).map(|at| name("input", at)).collect(), &self.inputs);
        let function =
            parse_quote_spanned!(span=> |#(#inputs: #types),*| #function(#(#kept),*)(#(#inputs),*));
        Some(Stored { function, captures, values: call.args.iter().cloned().collect() })
    }

    /// The type of the variable that an expression starts from.
    fn local(&self, expr: &Expr) -> Option<&Type> {
        match bare(expr) {
            Expr::Path(it) => self.findings.locals.get(&it.path.get_ident()?.to_string()),
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Index(syn::ExprIndex { expr: inner, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.local(inner),
            _ => None,
        }
    }

    fn member(&self, function: &Expr) -> Option<Stored> {
        if let (Expr::Call(call), Some(maker)) = (function, self.maker(function)) {
            return self.made_by(call, maker);
        }
        let mut stored = Stored { function: function.clone(), captures: Vec::new(), values: Vec::new() };
        let Expr::Closure(closure) = &mut stored.function else { return Some(stored) };
        for (input, ty) in
            closure.inputs.iter_mut().zip(&self.inputs).filter(|it| !matches!(it.0, syn::Pat::Type(_)))
        {
            *input = syn::PatType {
                attrs: Vec::new(),
                pat: Box::new(input.clone()),
                colon_token: Default::default(),
                ty: Box::new(ty.clone()),
            }
            .into();
        }
        let mut own = Bound::default();
        own.visit_expr(function);
        let moves = closure.capture.take().is_some();
        for word in words(function.to_token_stream()).difference(&own.0) {
            let Some(ty) = self.findings.locals.get(word) else { continue };
            (!is_stored(ty)).then_some(())?;
            let name = Ident::new(word, function.span());
            // What it only borrows lasts, unchanged, until its last call.
            if moves && local_name(&name).is_some() {
                stored.values.push(syn::parse_quote!(#name));
                stored.captures.push((name, self.site.as_syntax(ty)?, self.site.is_copy(ty)));
            }
        }
        Some(stored)
    }

    fn tuple_type(&self) -> TokenStream {
        let part = |stored: &Stored| {
            let types = stored.captures.iter().map(|it| &it.1);
            quote!(Option<(#(#types,)* bool,)>)
        };
        let parts = self.members.iter().map(part);
        quote!((#(#parts,)*))
    }

    fn value(&mut self, span: proc_macro2::Span) -> Expr {
        let part = |(at, stored): (usize, &Stored)| {
            let values = &stored.values;
            // A tuple of nothing would be taken for a value that no derivative can pass.
            if at == self.seen {
                quote_spanned!(span=> Some((#(#values,)* true,)))
            } else {
                quote_spanned!(span=> None)
            }
        };
        let (parts, name, ty) = (
            self.members.iter().enumerate().map(part),
            numbered("closure", FIRST + self.seen, span),
            self.tuple_type(),
        );
        let value = parse_quote_spanned!(span=> ({ let #name: #ty = (#(#parts,)*); #name }));
        self.seen += 1;
        value
    }

    fn call(&self, call: &syn::ExprCall) -> Expr {
        let (span, callee) = (call.func.span(), &call.func);
        let name = |stem, at| numbered(stem, FIRST + MAX_CLOSURES + at, span);
        let (closure, owned) = (name("closure", 0), name("captures", 1));
        let (names, arguments, types) = (
            (0..call.args.len()).map(|at| name("input", 2 + at)).collect::<Vec<_>>(),
            call.args.iter(),
            &self.inputs,
        );
        let mut chosen = quote_spanned!(span=> { ::core::unreachable!() });
        for (at, Stored { function, captures, .. }) in self.members.iter().enumerate().rev() {
            let bind = |(at, (name, _, is_copy)): (usize, &(Ident, syn::Type, bool))| {
                let (at, borrow) = (syn::Index::from(at), (!is_copy).then(|| quote!(&)));
                quote_spanned!(span=> let #name = #borrow #owned.#at;)
            };
            let (at, bindings) = (syn::Index::from(at), captures.iter().enumerate().map(bind));
            chosen = quote_spanned!(span=> match &#closure.#at { Some(#owned) => { #(#bindings)* (#function)(#(#names),*) } None => #chosen });
        }
        parse_quote_spanned!(span=> ({ let #closure = &#callee; #(let #names: #types = #arguments;)* #chosen }))
    }
}

impl VisitMut for Family<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if call.path.is_ident("vec") {
            desugar::visit_macro_arguments(call, self);
        }
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        let meant = self.site.index().type_of(&self.site.context, ty);
        match self.is_rewriting && is_stored(&meant) {
            true if self.site.pointee(&meant).head == Head::Object => {
                *ty = syn::parse2(self.tuple_type()).unwrap_or(ty.clone())
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Cast(cast) = expr
            && self.is_rewriting
            && self.made(&cast.expr).is_some()
        {
            *expr = (*cast.expr).clone();
        }
        match self.made(expr) {
            Some(_) if self.is_rewriting => return *expr = self.value(expr.span()),
            Some(function) => {
                let member = self.member(function);
                self.has_failed |= member.is_none();
                return self.members.extend(member);
            }
            None => visit_mut::visit_expr_mut(self, expr),
        }
        if let Expr::Call(call) = expr
            && self.is_rewriting
            && self.local(&call.func).is_some_and(is_stored)
        {
            *expr = self.call(call);
        }
    }
}
