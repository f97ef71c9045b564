//! Results that no derivative can pass through, converted to ones that it can. Only the derivatives see this.

use crate::signature::{Callable, OF_CLOSURE};
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::{any_ident, item_of, last_segment, mentions, traits};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, ReturnType, Stmt, parse_quote};

/// Names that suggest an iterator with no end, or one whose laziness could be noticed.
const LAZY: [&str; 9] =
    ["cycle", "repeat", "repeat_with", "successors", "from_fn", "scan", "return", "mut", "println"];

pub const REFUSAL: &str = "derivatives follow a returned iterator only if it is finite and has no effects, and a returned \
    `&mut Self` only if it is the last expression\nhelp: return a `Vec`, or nothing";

#[derive(PartialEq)]
pub enum Conversion {
    Unchanged,
    /// The function is differentiable as a callee only.
    Changed,
    Impossible,
}

pub fn run(sig: &mut syn::Signature, body: Option<&mut Block>, this: Option<&syn::Type>) -> Conversion {
    if is_chained(sig, this) {
        return body.map_or(Conversion::Impossible, |body| without_self(sig, body));
    }
    let ReturnType::Type(_, result) = &sig.output else { return Conversion::Unchanged };
    let Some(item) = item_of(result) else { return Conversion::Unchanged };
    match body {
        Some(body)
            if !any_ident(body, &|name| LAZY.iter().any(|word| name == word)) && !has_open_range(body) =>
        {
            let Some(Stmt::Expr(tail, None)) = body.stmts.last_mut() else { return Conversion::Impossible };
            let rt = super::names::rt();
            *tail = parse_quote!((#tail).into_iter().collect::<#rt::Vec<_>>());
            sig.output = parse_quote!(-> #rt::Vec<#item>);
            Conversion::Changed
        }
        _ => Conversion::Impossible,
    }
}

/// `fn f(a) -> impl Fn(B) -> C` becomes `fn f(a, b: B) -> C`.
pub fn uncurry(sig: &mut syn::Signature, body: Option<&mut Block>) -> Conversion {
    let result = crate::syntax::written_types::result_of(&sig.output);
    let (Some(call), Some(body)) = (Callable::of_result(&result), body) else {
        return Conversion::Impossible;
    };
    let names: Vec<Ident> =
        (0..call.inputs.len()).map(|at| quote::format_ident!("{OF_CLOSURE}{at}")).collect();
    sig.inputs
        .extend(names.iter().zip(&call.inputs).map(|(name, ty)| -> syn::FnArg { parse_quote!(#name: #ty) }));
    let output = call.output;
    sig.output = parse_quote!(-> #output);
    let mut results = Results(&names);
    results.visit_block_mut(body);
    results.call_tail(body);
    Conversion::Changed
}

/// A sealed closure is a `Box`, also where the result says `impl Fn`.
pub fn box_closures(sig: &mut syn::Signature) -> Conversion {
    struct Boxes;

    impl VisitMut for Boxes {
        fn visit_type_mut(&mut self, ty: &mut syn::Type) {
            match &*ty {
                syn::Type::ImplTrait(it) if Callable::of_result(ty).is_some_and(|it| it.item.is_none()) => {
                    let is_kept = |it: &&syn::Path| is_among(&last_segment(it).0, "Fn FnMut Send Sync");
                    let (rt, bounds) = (super::names::rt(), traits(&it.bounds).into_iter().filter(is_kept));
                    *ty = parse_quote!(#rt::Box<dyn #(#bounds)+*>);
                }
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    Boxes.visit_return_type_mut(&mut sig.output);
    Conversion::Changed
}

/// Calls each closure that a function returns on these arguments.
struct Results<'a>(&'a [Ident]);

impl Results<'_> {
    fn call_tail(&self, block: &mut Block) {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
            self.call(tail);
        }
    }

    fn call(&self, result: &mut Expr) {
        let arguments = self.0;
        match result {
            Expr::Block(it) if it.label.is_none() => self.call_tail(&mut it.block),
            Expr::Cast(syn::ExprCast { expr: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. }) => {
                *result = (**inner).clone();
                self.call(result);
            }
            Expr::Call(it)
                if it.args.len() == 1 && ["Arc", "Box", "Rc"].iter().any(|name| mentions(&it.func, name)) =>
            {
                *result = it.args[0].clone();
                self.call(result);
            }
            Expr::If(it) => {
                self.call_tail(&mut it.then_branch);
                it.else_branch.iter_mut().for_each(|(_, otherwise)| self.call(otherwise));
            }
            Expr::Match(it) => it.arms.iter_mut().for_each(|arm| self.call(&mut arm.body)),
            Expr::Macro(_) | Expr::Return(_) => {}
            Expr::Call(_) | Expr::Path(_) => *result = parse_quote!(#result(#(#arguments),*)),
            _ => *result = parse_quote!((#result)(#(#arguments),*)),
        }
    }
}

impl VisitMut for Results<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}

    fn visit_expr_return_mut(&mut self, jump: &mut syn::ExprReturn) {
        visit_mut::visit_expr_return_mut(self, jump);
        jump.expr.iter_mut().for_each(|result| self.call(result));
    }
}

/// `fn set(&mut self, ..) -> &mut Self { ..; self }` gives nothing, and its caller goes on with the receiver.
fn without_self(sig: &mut syn::Signature, body: &mut Block) -> Conversion {
    let ends_in_self =
        matches!(body.stmts.last(), Some(Stmt::Expr(Expr::Path(tail), None)) if tail.path.is_ident("self"));
    if !ends_in_self || any_ident(body, &|name| name == "return") {
        return Conversion::Impossible;
    }
    body.stmts.pop();
    sig.output = ReturnType::Default;
    Conversion::Changed
}

fn has_open_range(body: &Block) -> bool {
    struct Search(bool);

    impl syn::visit::Visit<'_> for Search {
        fn visit_expr_index(&mut self, index: &syn::ExprIndex) {
            self.visit_expr(&index.expr);
        }

        fn visit_expr_range(&mut self, range: &syn::ExprRange) {
            self.0 |= range.end.is_none();
        }
    }

    let mut search = Search(false);
    syn::visit::Visit::visit_block(&mut search, body);
    search.0
}

/// Whether a method takes `&mut self` and returns `&mut Self`, by that name or its type's.
fn is_chained(sig: &syn::Signature, this: Option<&syn::Type>) -> bool {
    let is_this = |ty: &syn::Type| {
        crate::syntax::written_types::as_ident(ty).is_some_and(|it| it == "Self") || Some(ty) == this
    };
    let ReturnType::Type(_, result) = &sig.output else { return false };
    sig.receiver().is_some()
        && matches!(&**result, syn::Type::Reference(it) if it.mutability.is_some() && is_this(&it.elem))
}
