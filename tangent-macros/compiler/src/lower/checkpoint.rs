//! `#[checkpoint]`: marks the loops that it stands on, and refuses those that cannot be run twice.

use super::queries::Survey;
use super::{Lower, Refusal, Val};
use crate::ir::{self, Block, Callee, Expr, Kind, Mark, RuntimeRule, Stmt, Ty};
use crate::syntax::bare;
use crate::syntax::effects::{printer, without_messages};
use proc_macro2::{Span, TokenTree};
use quote::quote;
use syn::visit_mut::{self, VisitMut};

#[derive(Clone, PartialEq, Debug)]
pub enum Unreplayable {
    ChosenReference,
    InPassedClosure,
    NoLoop,
    Options,
    Prints,
}

impl Unreplayable {
    pub fn text(&self) -> (&'static str, &'static str) {
        match self {
            Self::ChosenReference => (
                "a checkpointed loop cannot be replayed through a `&mut` variable that may come to borrow another place",
                "bind it once, as in `let r = if first { &mut a } else { &mut b };`",
            ),
            Self::InPassedClosure => (
                "a loop cannot be checkpointed inside a closure that is passed to another function",
                "move the loop into a `#[grad]` function, and call that from the closure",
            ),
            Self::NoLoop => (
                "`#[checkpoint]` goes on a `for`, `while` or `loop`, or on a function",
                "write this as a loop",
            ),
            Self::Options => (
                "`#[checkpoint]` has one option, a number of snapshots above zero",
                "write `#[checkpoint]` or `#[checkpoint(snapshots = 20)]`",
            ),
            Self::Prints => (
                "a checkpointed loop runs more than once, and would print this again",
                "print with `println!` or a logger, which runs once, or take off `#[checkpoint]`",
            ),
        }
    }
}

fn is_mark(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("checkpoint")
}

/// `None` if the options are malformed.
fn snapshots(attribute: &syn::Attribute) -> Option<Option<syn::Expr>> {
    if matches!(attribute.meta, syn::Meta::Path(_)) {
        return Some(None);
    }
    let syn::MetaNameValue { path, value, .. } = attribute.parse_args().ok()?;
    let is_zero = matches!(&value, syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(count), .. }) if count.base10_digits() == "0");
    (path.is_ident("snapshots") && !is_zero).then_some(Some(value))
}

/// Takes the marks off a body, apart from those in items that have a `#[grad]` of their own.
pub fn strip_checkpoints(body: &mut syn::Block, errors: &mut Vec<syn::Error>) {
    Stripper { errors }.visit_block_mut(body);
}

/// Takes the mark off a function, and puts it on a loop of one step around `body`.
pub fn checkpoint_function(attributes: &mut Vec<syn::Attribute>, body: Option<&mut syn::Block>) {
    let marks: Vec<_> = attributes.extract_if(.., |it| is_mark(it)).collect();
    if let (Some(mark), Some(body)) = (marks.first(), body) {
        *body = syn::parse_quote_spanned!(name_of(mark)=> { #[checkpoint] loop { return #body; } });
    }
}

/// Whether these tokens are a mark. Constant code, which has no tape to save, drops it.
pub(super) fn is_mark_at(token: &TokenTree, next: Option<&TokenTree>) -> bool {
    matches!((token, next), (TokenTree::Punct(hash), Some(TokenTree::Group(inside))) if hash.as_char() == '#'
        && matches!(inside.stream().into_iter().next(), Some(TokenTree::Ident(name)) if name == "checkpoint"))
}

struct Stripper<'a> {
    errors: &'a mut Vec<syn::Error>,
}

impl VisitMut for Stripper<'_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        let mut counts = Vec::new();
        if let syn::Expr::ForLoop(syn::ExprForLoop { attrs, .. })
        | syn::Expr::While(syn::ExprWhile { attrs, .. })
        | syn::Expr::Loop(syn::ExprLoop { attrs, .. }) = expr
        {
            for mark in attrs.extract_if(.., |attribute| is_mark(attribute)) {
                match snapshots(&mark) {
                    Some(count) => counts.extend(count.filter(|count| !matches!(count, syn::Expr::Lit(_)))),
                    None => self.refuse(&mark, Unreplayable::Options),
                }
            }
        }
        visit_mut::visit_expr_mut(self, expr);
        // A variable that only the mark uses would raise a warning.
        if !counts.is_empty() {
            *expr = syn::Expr::Verbatim(quote!({ if false { #(let _: usize = #counts;)* } #expr }));
        }
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        for mark in attributes.extract_if(.., |attribute| is_mark(attribute)) {
            self.refuse(&mark, Unreplayable::NoLoop);
        }
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let is_grad =
            |it: &syn::Attribute| it.path().segments.last().is_some_and(|last| last.ident == "grad");
        if let syn::Item::Fn(function) = item
            && !function.attrs.iter().any(is_grad)
        {
            self.visit_item_fn_mut(function);
        }
    }
}

impl Stripper<'_> {
    fn refuse(&mut self, mark: &syn::Attribute, reason: Unreplayable) {
        self.errors.push(Refusal::Checkpoint(reason).error(name_of(mark)));
    }
}

fn name_of(mark: &syn::Attribute) -> Span {
    syn::spanned::Spanned::span(mark.path())
}

impl Lower<'_> {
    /// Lowers an expression, and marks its loops if it asks for that.
    pub(super) fn checkpointed(&mut self, expr: &syn::Expr, lower: impl FnOnce(&mut Self) -> Val) -> Val {
        let (syn::Expr::ForLoop(syn::ExprForLoop { attrs, .. })
        | syn::Expr::While(syn::ExprWhile { attrs, .. })
        | syn::Expr::Loop(syn::ExprLoop { attrs, .. })) = bare(expr)
        else {
            return lower(self);
        };
        let Some(mark) = attrs.iter().find(|attribute| is_mark(attribute)) else { return lower(self) };
        let (mut block, value) = self.nested(lower);
        let mut loops = Vec::new();
        own_loops(&block, self.span, &mut loops);
        // A statement is lowered as an effect, and within that as an expression.
        loops.retain(|looping| looping.label().is_some_and(|label| !self.vars.marks.contains_key(&label)));
        // The caller records each call of its closure. Where that caller inlines this function, the mark holds.
        loops.retain(|looping| !calls_parameter(looping));
        if !loops.is_empty() {
            let limit = snapshots(mark).flatten().map(|count| {
                let count = self.discrete(&count, Ty::Int).expr;
                self.variable(self.code(quote!(rt::replay::limit(__0)), vec![count], Ty::Discrete))
            });
            for looping in loops {
                self.check_replayable(looping, name_of(mark));
                self.vars.marks.extend(looping.label().map(|label| (label, Mark::Checkpoint(limit))));
            }
            // A constant closure borrows what it captures, so no copy of it could be kept. Inlined, it needs none.
            for name in Survey::of(expr).called {
                let closure = self.env.var(&name).filter(|var| self.closures.contains(var));
                self.facts.followed.extend(closure.and_then(|var| self.user_key(var)));
            }
        }
        self.block.append(&mut block);
        value
    }

    fn check_replayable(&mut self, looping: &Stmt, span: Span) {
        let mut found = Vec::new();
        if ir::free_in(std::slice::from_ref(looping)).iter().any(|var| self.choices.contains_key(var)) {
            found.push((span, Unreplayable::ChosenReference));
        }
        looping.visit(&mut |stmt| match &stmt.kind {
            // Its hook runs in the backward sweep, and once.
            Kind::Call(call) if matches!(call.callee, Callee::Runtime(RuntimeRule::OnGradient)) => {}
            Kind::Item(_) => {}
            _ => stmt.exprs().into_iter().for_each(|expr| {
                expr.visit(&mut |part| {
                    if let Expr::Code(code) = part {
                        found.extend(
                            printer(without_messages(code.text.clone(), false))
                                .map(|span| (span, Unreplayable::Prints)),
                        );
                    }
                });
            }),
        });
        found.into_iter().for_each(|(span, reason)| self.refuse(span, Refusal::Checkpoint(reason)));
    }

    /// The backward sweep of such a closure may get stand-ins for adjoints, which a replay would not know of.
    pub(super) fn check_passed_closures(&mut self) {
        let mut spans = Vec::new();
        crate::ir::each_statement(&self.block, &mut |stmt| {
            for body in stmt.blocks().into_iter().filter(|_| matches!(stmt.kind, Kind::Call(_))) {
                crate::ir::each_statement(body, &mut |inner| {
                    let mark = inner.label().and_then(|label| self.vars.marks.get(&label));
                    spans.extend(matches!(mark, Some(Mark::Checkpoint(_))).then_some(inner.span));
                });
            }
        });
        spans
            .into_iter()
            .for_each(|span| self.refuse(span, Refusal::Checkpoint(Unreplayable::InPassedClosure)));
    }
}

fn calls_parameter(looping: &Stmt) -> bool {
    let mut found = false;
    looping.visit(&mut |stmt| {
        found |= matches!(&stmt.kind, Kind::Call(call) if matches!(call.callee, Callee::Closure(_)))
    });
    found
}

/// The outermost loops that were emitted at `span`. `chain` gives two, and `collect` in a header one of its own.
pub(super) fn own_loops<'a>(block: &'a Block, span: Span, found: &mut Vec<&'a Stmt>) {
    for stmt in block {
        match &stmt.kind {
            Kind::Scope { body, .. } => own_loops(body, span, found),
            _ if stmt.label().is_some() && stmt.span.start() == span.start() => found.push(stmt),
            _ => {}
        }
    }
}
