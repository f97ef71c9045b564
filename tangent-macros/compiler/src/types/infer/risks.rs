//! Whether a body may panic, hang or have an effect by itself. Only what is listed here counts as safe.

use super::Inference;
use crate::index::{Head, Type};
use crate::syntax::bare;
use crate::syntax::marks::{self, Mark};
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::last_segment;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr};

/// Methods of std that only look, whatever they are called on.
const LOOKS: &str =
    "is_empty is_finite is_infinite is_nan is_none is_sign_negative is_sign_positive is_some iter len";

/// What is known of a body's risks so far.
#[derive(Default)]
pub struct Risks {
    is_certain: bool,
    /// The variables that start at a literal and only ever gain 1, in a loop over a sequence.
    counters: BTreeSet<String>,
    /// Each type must turn out to pass its test.
    conditions: Vec<(Type, Test)>,
}

type Test = fn(&Type) -> bool;

fn local(expr: &Expr) -> Option<String> {
    let Expr::Path(it) = bare(expr) else { return None };
    it.path.get_ident().map(ToString::to_string)
}

fn integer(expr: &Expr) -> Option<u16> {
    let Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(it), .. }) = bare(expr) else { return None };
    it.base10_parse().ok()
}

/// The `n` of `n + 1` or `n += 1`.
fn incremented(expr: &Expr) -> Option<String> {
    let Expr::Binary(it) = bare(expr) else { return None };
    let is_step = matches!(it.op, BinOp::Add(_) | BinOp::AddAssign(_)) && integer(&it.right) == Some(1);
    local(&it.left).filter(|_| is_step)
}

#[derive(Default)]
struct Survey {
    risks: Risks,
    /// The variables that change in any other way than a counter does.
    changed: BTreeSet<String>,
    is_in_loop: bool,
}

impl Visit<'_> for Survey {
    fn visit_macro(&mut self, _: &syn::Macro) {
        self.risks.is_certain = true;
    }

    fn visit_local(&mut self, it: &syn::Local) {
        let pattern = if let syn::Pat::Type(typed) = &it.pat { &*typed.pat } else { &it.pat };
        if let (syn::Pat::Ident(name), Some(init)) = (pattern, &it.init) {
            self.risks.counters.extend(integer(&init.expr).map(|_| name.ident.to_string()));
        }
        visit::visit_local(self, it);
    }

    fn visit_pat_ident(&mut self, it: &syn::PatIdent) {
        self.risks.is_certain |= it.by_ref.is_some() && it.mutability.is_some();
        visit::visit_pat_ident(self, it);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let was_in_loop = self.is_in_loop;
        match expr {
            Expr::Assign(it) if incremented(&it.right) != local(&it.left) => {
                self.changed.extend(local(&it.left))
            }
            Expr::ForLoop(it) => {
                let is_sequence = matches!(bare(&it.expr), Expr::MethodCall(it) if it.method == "iter")
                    || matches!(bare(&it.expr), Expr::Reference(_));
                self.risks.is_certain |= was_in_loop || !is_sequence;
                self.is_in_loop = true;
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
        self.is_in_loop = was_in_loop;
    }
}

impl Risks {
    pub fn of(body: &syn::Block) -> Risks {
        let mut survey = Survey::default();
        survey.visit_block(body);
        survey.risks.counters.retain(|it| !survey.changed.contains(it));
        survey.risks
    }
}

fn is_float(ty: &Type) -> bool {
    ty.peeled().is_float()
}

fn is_known(ty: &Type) -> bool {
    !ty.peeled().is_unknown() && !matches!(ty.peeled().head, Head::Foreign(_))
}

/// The test that a call's result must pass, if the call can be safe. The caller asks a function of the crate's itself.
fn of_call(name: &str) -> Option<Test> {
    match marks::mark_of(name) {
        Some(Mark::Callee(_) | Mark::Instance(..) | Mark::Variant) => Some(|_| true),
        Some(_) => None,
        None if name.starts_with(char::is_uppercase) || is_among(name, LOOKS) => Some(is_known),
        None if name != "clamp" && crate::primitives::lookup(name).is_some() => Some(is_float),
        None => None,
    }
}

impl Inference<'_> {
    /// Looks at the outermost operation of an expression whose type is `ty`.
    pub(super) fn note_risk(&mut self, expr: &Expr, ty: &Type) {
        let mut ty = ty.clone();
        let test: Option<Test> = match expr {
            Expr::Binary(it) => match it.op {
                BinOp::And(_) | BinOp::Or(_) | BinOp::Eq(_) | BinOp::Ne(_) => return,
                BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => return,
                _ => {
                    let left = local(&it.left).and_then(|name| self.found.locals.get(&name));
                    ty = left.filter(|_| ty == Type::UNIT).cloned().unwrap_or(ty);
                    match incremented(expr).is_some_and(|it| self.risks.counters.contains(&it)) {
                        true => Some(|it| *it == Type::USIZE),
                        false => Some(is_float),
                    }
                }
            },
            Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_)) && integer(&it.expr).is_none() => {
                Some(is_float)
            }
            Expr::Unary(_) | Expr::Field(_) => Some(is_known),
            Expr::Reference(it) => it.mutability.is_none().then_some(is_known),
            Expr::MethodCall(it) => of_call(&it.method.to_string()),
            Expr::Call(it) => match &*it.func {
                Expr::Path(function) if function.path.segments.len() > 1 || !is_local(&function.path) => {
                    of_call(&last_segment(&function.path).0)
                }
                _ => None,
            },
            Expr::Array(_) | Expr::Assign(_) | Expr::Block(_) | Expr::Break(_) | Expr::Cast(_) => return,
            Expr::Continue(_) | Expr::ForLoop(_) | Expr::Group(_) | Expr::If(_) | Expr::Let(_) => return,
            Expr::Lit(_) | Expr::Match(_) | Expr::Paren(_) | Expr::Path(_) | Expr::Return(_) => return,
            Expr::Struct(_) | Expr::Tuple(_) => return,
            _ => None,
        };
        match test {
            Some(test) if !self.risks.is_certain => self.risks.conditions.push((ty, test)),
            _ => self.risks.is_certain = true,
        }
    }

    /// Once the types are settled.
    pub(super) fn has_risk(&self) -> bool {
        self.risks.is_certain || !self.risks.conditions.iter().all(|(ty, test)| test(&self.resolved(ty)))
    }
}

fn is_local(path: &syn::Path) -> bool {
    path.get_ident().is_some_and(|it| crate::syntax::desugar::local_name(it).is_some())
}
