//! Refuses a number that is rebuilt from the bits or the text of a varying value.
//!
//! Integers and strings have no derivative, so nothing else follows them. To compare, hash or print them is fine.

use super::queries::{self, Survey, segments};
use super::{Lower, Refusal};
use proc_macro2::{Ident, Span};
use std::collections::BTreeMap;
use syn::Expr;
use syn::visit::{self, Visit};

/// The variables that hold bits or text of a varying value, with the refusal of that kind.
pub type Encoded = BTreeMap<Ident, Refusal>;

const KINDS: [Refusal; 2] = [Refusal::Bits, Refusal::Text];

fn decoder(name: &str) -> Option<Refusal> {
    match name {
        "from_bits" | "from_le_bytes" | "from_be_bytes" | "from_ne_bytes" => Some(Refusal::Bits),
        "parse" | "from_str" => Some(Refusal::Text),
        _ => None,
    }
}

/// `None` for a body that rebuilds nothing.
pub fn watch(body: &syn::Block, site: &crate::types::Site) -> Option<Encoded> {
    crate::syntax::written_types::any_ident(body, &|name| {
        decoder(&name.to_string()).is_some()
            || site.callee(name).is_some_and(|it| it.decodes().contains(&true))
    })
    .then(Encoded::new)
}

impl Lower<'_> {
    pub(super) fn check_encodings(&mut self, stmt: &syn::Stmt) {
        let Some(encoded) = self.encoded.take() else { return };
        let mut search = Search { lower: self, encoded, found: None, errors: Vec::new() };
        search.visit_stmt(stmt);
        let Search { encoded, errors, .. } = search;
        self.encoded = Some(encoded);
        self.errors.extend(errors);
    }
}

struct Search<'a, 'b> {
    lower: &'a Lower<'b>,
    encoded: Encoded,
    /// What the syntax so far holds.
    found: Option<Refusal>,
    errors: Vec<(Span, Refusal)>,
}

impl Search<'_, '_> {
    fn holds(&mut self, visit: impl FnOnce(&mut Self)) -> Option<Refusal> {
        let outer = self.found.take();
        visit(self);
        let inner = self.found.clone();
        self.found = self.found.take().or(outer);
        inner
    }

    fn store<'i>(&mut self, names: impl IntoIterator<Item = &'i Ident>, kind: Option<Refusal>) {
        self.encoded.extend(names.into_iter().filter_map(|name| Some((name.clone(), kind.clone()?))));
    }

    fn varies(&self, expr: &Expr) -> bool {
        !matches!(crate::syntax::bare(expr), Expr::Call(call) if is_constant(call))
            && self.lower.mentions_varying(expr)
    }

    fn decode(&mut self, name: &str, held: Option<Refusal>, span: Span) {
        let own = self.lower.site().callee(&name).map_or([false; 2], |it| it.decodes());
        let kinds = KINDS.into_iter().zip(own).filter_map(|(kind, decodes)| decodes.then_some(kind));
        if let Some(refusal) = kinds.chain(decoder(name)).find(|kind| held.as_ref() == Some(kind)) {
            self.errors.push((span, refusal));
            self.found = None;
        }
    }
}

fn is_constant(call: &syn::ExprCall) -> bool {
    queries::is_constant_call(call) || matches!(&*call.func, Expr::Path(it) if it.path.is_ident("constant"))
}

impl Visit<'_> for Search<'_, '_> {
    fn visit_local(&mut self, local: &syn::Local) {
        let held = self.holds(|this| visit::visit_local(this, local));
        self.store(&Survey::of_pattern(&local.pat).locals, held);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if matches!(expr, Expr::Call(call) if is_constant(call)) {
            return;
        }
        let held = self.holds(|this| visit::visit_expr(this, expr));
        match expr {
            Expr::Path(_) => {
                let own = queries::as_local(expr).and_then(|name| self.encoded.get(name)).cloned();
                self.found = own.or(self.found.take());
            }
            Expr::Assign(assign) => self.store(queries::root(&assign.left), held),
            Expr::Binary(binary) if queries::is_assigning(&binary.op) => {
                self.store(queries::root(&binary.left), held)
            }
            Expr::Call(call) if let Expr::Path(function) = &*call.func => {
                self.decode(
                    &segments(&function.path).pop().unwrap_or_default(),
                    held,
                    queries::span_of(expr),
                );
            }
            Expr::MethodCall(call) => match call.method.to_string().as_str() {
                "to_bits" | "to_le_bytes" | "to_be_bytes" | "to_ne_bytes" if self.varies(&call.receiver) => {
                    self.found = Some(Refusal::Bits);
                }
                "to_string" if self.varies(&call.receiver) => self.found = Some(Refusal::Text),
                "push" | "push_str" | "extend" | "extend_from_slice" | "insert" => {
                    self.store(queries::root(&call.receiver), held)
                }
                name => self.decode(name, held, call.method.span()),
            },
            _ => {}
        }
        let called = match expr {
            Expr::Call(call) if let Expr::Path(function) = &*call.func => {
                self.lower.site().callee_at(&function.path)
            }
            Expr::MethodCall(call) => self.lower.site().callee(&call.method),
            _ => None,
        };
        if let Some(called) = called.filter(|it| !it.gives_floats() && self.varies(expr)) {
            self.found = self
                .found
                .take()
                .or(KINDS.into_iter().zip(called.encodes()).find_map(|(kind, does)| does.then_some(kind)));
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let (name, arguments) =
            (super::macros::name(call), crate::lower::queries::macro_arguments(call).unwrap_or_default());
        arguments.iter().for_each(|argument| self.visit_expr(argument));
        if ["format", "write", "writeln"].contains(&&*name) && arguments.iter().any(|it| self.varies(it)) {
            self.found = Some(Refusal::Text);
            self.store(arguments.first().and_then(queries::root), Some(Refusal::Text));
        }
    }
}
