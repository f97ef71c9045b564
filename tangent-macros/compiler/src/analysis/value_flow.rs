//! Which locals of a desugared body each one is computed from, and which it only depends on through a test.
//!
//! Unlike [`super::influences`] it reads syntax, and so also sees the code that lowering keeps as tokens. It serves a
//! warning, and is not exact.

use crate::syntax::bare;
use crate::syntax::desugar::{local_name, visit_macro_arguments};
use crate::syntax::written_types::last_segment;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Ident, Stmt};

/// The target of what the function returns.
pub const RESULT: &str = "return";

/// The locals that an expression reads, by their unique names.
#[derive(Clone, Default)]
pub struct Reads {
    /// Those that it is computed from.
    pub values: BTreeSet<String>,
    /// Those and the ones that it tests.
    pub all: BTreeSet<String>,
    is_testing: bool,
}

/// An `if` in a loop or a closure.
pub struct Choice<'a> {
    pub branch: &'a syn::ExprIf,
    /// The number of the innermost one around it, in [`Flows::loops`].
    pub repeated_by: usize,
}

#[derive(Default)]
pub struct Flows<'a> {
    /// Each write to a local, in the order of the text.
    pub writes: Vec<(String, Reads)>,
    /// The writes in each loop or closure.
    pub loops: Vec<Range<usize>>,
    pub choices: Vec<Choice<'a>>,
    /// The value of each `let` of one name.
    pub definitions: Vec<(&'a Ident, &'a Expr)>,
    by_target: BTreeMap<String, Vec<usize>>,
    around: Vec<usize>,
}

pub fn as_local(expr: &Expr) -> Option<&Ident> {
    let Expr::Path(path) = bare(expr) else { return None };
    path.path.get_ident().filter(|name| *name == "self" || local_name(name).is_some())
}

fn root(expr: &Expr) -> Option<&Ident> {
    match bare(expr) {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. }) => root(inner),
        other => as_local(other),
    }
}

pub fn is_comparison(op: &BinOp) -> bool {
    matches!(op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) | BinOp::Eq(_) | BinOp::Ne(_))
}

fn is_assigning(op: &BinOp) -> bool {
    matches!(op, BinOp::AddAssign(_) | BinOp::SubAssign(_) | BinOp::MulAssign(_) | BinOp::DivAssign(_))
}

impl Reads {
    pub fn of<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Reads {
        let mut reads = Reads::default();
        exprs.into_iter().for_each(|expr| reads.visit_expr(expr));
        reads
    }

    fn tested(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_testing, true);
        visit(self);
        self.is_testing = outer;
    }
}

impl syn::visit_mut::VisitMut for Reads {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        Visit::visit_expr(self, expr);
    }
}

impl Visit<'_> for Reads {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Path(_) if let Some(name) = as_local(expr) => {
                self.all.insert(name.to_string());
                self.values.extend((!self.is_testing).then(|| name.to_string()));
            }
            Expr::Binary(it) if is_comparison(&it.op) => self.tested(|this| visit::visit_expr(this, expr)),
            Expr::Call(call) if let Expr::Path(function) = &*call.func => {
                match &*last_segment(&function.path).0 {
                    "constant" => {}
                    // A macro of `implicit` takes only the value of its solution.
                    "solved" => call.args.iter().skip(1).for_each(|it| self.visit_expr(it)),
                    _ => visit::visit_expr(self, expr),
                }
            }
            Expr::Macro(it) => _ = visit_macro_arguments(&mut it.mac.clone(), self),
            _ => visit::visit_expr(self, expr),
        }
    }

    /// Its other statements write to locals, which [`Flows`] notes.
    fn visit_block(&mut self, block: &syn::Block) {
        match block.stmts.last() {
            Some(Stmt::Expr(tail, None)) => self.visit_expr(tail),
            Some(Stmt::Macro(tail)) => _ = visit_macro_arguments(&mut tail.mac.clone(), self),
            _ => {}
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

struct Bound(Vec<String>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.push(binding.ident.to_string());
        visit::visit_pat_ident(self, binding);
    }
}

pub fn bound_by(pattern: &syn::Pat) -> Vec<String> {
    let mut bound = Bound(Vec::new());
    bound.visit_pat(pattern);
    bound.0
}

impl<'a> Flows<'a> {
    pub fn of(body: &'a syn::Block) -> Flows<'a> {
        let (mut flows, mut result) = (Flows::default(), Reads::default());
        flows.visit_block(body);
        result.visit_block(body);
        flows.writes.push((RESULT.to_owned(), result));
        for (at, (target, _)) in flows.writes.iter().enumerate() {
            flows.by_target.entry(target.clone()).or_default().push(at);
        }
        flows
    }

    pub fn writes_to(&self, target: &str, writes: Range<usize>) -> impl Iterator<Item = &Reads> + use<'_> {
        self.by_target
            .get(target)
            .into_iter()
            .flatten()
            .filter(move |at| writes.contains(at))
            .map(|&at| &self.writes[at].1)
    }

    /// The locals that are computed from `start`, itself included.
    pub fn computed_from(&self, start: &BTreeSet<String>) -> BTreeSet<String> {
        let (mut found, mut count) = (start.clone(), 0);
        while std::mem::replace(&mut count, found.len()) < found.len() {
            for (target, reads) in &self.writes {
                if reads.values.iter().any(|it| found.contains(it)) {
                    found.insert(target.clone());
                }
            }
        }
        found
    }

    /// The locals that `start` comes from by these writes, itself included.
    pub fn sources(
        &self,
        start: &BTreeSet<String>,
        writes: Range<usize>,
        through_tests: bool,
    ) -> BTreeSet<String> {
        let (mut found, mut pending) = (start.clone(), Vec::from_iter(start));
        while let Some(target) = pending.pop() {
            for reads in self.writes_to(target, writes.clone()) {
                let sources = if through_tests { &reads.all } else { &reads.values };
                pending.extend(sources.iter().filter(|it| found.insert((*it).clone())));
            }
        }
        found
    }

    fn bind(&mut self, pattern: &syn::Pat, reads: &Reads) {
        self.writes.extend(bound_by(pattern).into_iter().map(|name| (name, reads.clone())));
    }

    fn write<'e>(&mut self, place: &Expr, values: impl IntoIterator<Item = &'e Expr>) {
        self.writes.extend(root(place).map(|name| (name.to_string(), Reads::of(values))));
    }

    /// A callee may store any argument in what it borrows mutably, and pass any to a closure.
    fn call(&mut self, operands: &[&'a Expr]) {
        for operand in operands {
            match bare(operand) {
                Expr::Reference(it) if it.mutability.is_some() => {
                    self.write(operand, operands.iter().copied())
                }
                Expr::Closure(closure) => self.repeated(|this| {
                    let reads = Reads::of(operands.iter().copied());
                    closure.inputs.iter().for_each(|input| this.bind(input, &reads));
                    this.visit_expr(&closure.body);
                }),
                other => self.visit_expr(other),
            }
        }
    }

    fn repeated(&mut self, visit: impl FnOnce(&mut Self)) {
        let (number, start) = (self.loops.len(), self.writes.len());
        self.loops.push(start..start);
        self.around.push(number);
        visit(self);
        self.around.pop();
        self.loops[number].end = self.writes.len();
    }
}

impl<'a> Visit<'a> for Flows<'a> {
    fn visit_local(&mut self, local: &'a syn::Local) {
        let Some(init) = &local.init else { return };
        match (&local.pat, bare(&init.expr)) {
            (syn::Pat::Tuple(names), Expr::Tuple(values)) if names.elems.len() == values.elems.len() => names
                .elems
                .iter()
                .zip(&values.elems)
                .for_each(|(name, value)| self.bind(name, &Reads::of([value]))),
            (pattern, value) => self.bind(pattern, &Reads::of([value])),
        }
        let pattern = if let syn::Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
        if let syn::Pat::Ident(binding) = pattern {
            self.definitions.push((&binding.ident, &init.expr));
        }
        visit::visit_local_init(self, init);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Assign(it) => self.write(&it.left, [&*it.right]),
            Expr::Binary(it) if is_assigning(&it.op) => self.write(&it.left, [&*it.left, &it.right]),
            Expr::Call(it) => return self.call(&it.args.iter().collect::<Vec<_>>()),
            Expr::MethodCall(it) => {
                return self.call(&[&*it.receiver].into_iter().chain(&it.args).collect::<Vec<_>>());
            }
            Expr::Match(it) => it.arms.iter().for_each(|arm| self.bind(&arm.pat, &Reads::of([&*it.expr]))),
            Expr::If(branch) => {
                self.choices.extend(self.around.last().map(|&repeated_by| Choice { branch, repeated_by }))
            }
            // A loop's value is taken to reach the result.
            Expr::Return(syn::ExprReturn { expr: value, .. })
            | Expr::Break(syn::ExprBreak { expr: value, .. }) => {
                self.writes.push((RESULT.to_owned(), Reads::of(value.as_deref())));
            }
            Expr::ForLoop(it) => {
                self.bind(&it.pat, &Reads::of([&*it.expr]));
                return self.repeated(|this| visit::visit_expr(this, expr));
            }
            Expr::Loop(_) | Expr::While(_) => return self.repeated(|this| visit::visit_expr(this, expr)),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        // A method whose value is not used is there to change its receiver.
        if let Stmt::Expr(Expr::MethodCall(call), Some(_)) = stmt {
            self.write(&call.receiver, &call.args);
        }
        visit::visit_stmt(self, stmt);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
