//! The functions that `types/closures/` writes around the closures of a family.

use super::opaque::Holes;
use super::queries::Survey;
use super::{Lower, Lowered, Refusal, Term, Val};
use crate::index::{Head, Type};
use crate::ir::{Expr, Kind, Place, Rule, Step, Ty, each_statement};
use crate::syntax::bare;
use crate::syntax::marks::closure_marker;
use crate::types::{Findings, Site};
use quote::quote;

fn literal<T: std::str::FromStr<Err: std::fmt::Display>>(expr: &syn::Expr) -> Option<T> {
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(it), .. }) = bare(expr) else { return None };
    it.base10_parse().ok()
}

fn text(expr: &syn::Expr) -> Option<String> {
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(it), .. }) = bare(expr) else { return None };
    Some(it.value())
}

fn refusal(problem: &syn::Expr, rewrite: &syn::Expr) -> Option<Refusal> {
    Some(Refusal::Call(text(problem)?, text(rewrite)?))
}

/// The other branch of `if is_plain() { .. }`.
pub fn unless_plain(branch: &syn::ExprIf) -> Option<&syn::Expr> {
    let syn::Expr::Call(syn::ExprCall { func, .. }) = &*branch.cond else { return None };
    let is_it =
        matches!(&**func, syn::Expr::Path(it) if closure_marker(&it.path).is_some_and(|it| it == "is_plain"));
    branch.else_branch.as_ref().filter(|_| is_it).map(|(_, otherwise)| &**otherwise)
}

impl Lower<'_> {
    /// Whether code makes a sealed closure. That counts as varying, so that only plain code's closures are constant.
    pub(super) fn makes_sealed(&self, survey: &Survey) -> bool {
        survey.seals
            || self.site().has_sealed_closures()
                && survey
                    .functions
                    .iter()
                    .any(|name| self.site().callee(name).is_some_and(|it| it.makes_sealed()))
    }

    /// A closure that plain code makes may call a sealed one, which would then answer in its place.
    pub(super) fn check_constant_makers(&mut self, expr: &syn::Expr, survey: &Survey) {
        let site = Some(self.site()).filter(|it| it.has_sealed_closures() && !self.type_of(expr).is_scalar());
        let maker =
            survey.functions.iter().find_map(|name| site?.callee(name).filter(|it| it.makes_sealed()));
        if let Some(title) = maker.map(|it| it.title()) {
            let problem = format!(
                "`{title}` makes a closure that derivatives must see into, so it cannot run as plain code"
            );
            let rewrite = "wrap its arguments in `tangent::constant(..)`, and not the call".to_owned();
            self.refuse(self.span, Refusal::Call(problem, rewrite));
        }
    }

    fn as_written(&mut self, expr: &syn::Expr) -> Term {
        self.guarded(expr, Holes::constant())
    }

    pub(super) fn marked_call(
        &mut self,
        whole: &syn::Expr,
        function: &syn::ExprPath,
        arguments: &[&syn::Expr],
        expected: &Ty,
    ) -> Option<Val> {
        Some(match (&*closure_marker(&function.path)?.to_string(), arguments) {
            ("refused" | "unsealable", [problem, rewrite]) => {
                self.refused(self.span, refusal(problem, rewrite)?).into()
            }
            ("wanted", [family, inner]) => {
                let errors = self.errors.len();
                let value = self.expr(inner, expected);
                let is_refused =
                    self.errors[errors..].iter().any(|it| matches!(it.1, Refusal::ConstantClosure));
                if is_refused || matches!(&value, Val::Closure(it) if it.varies) {
                    self.demands.closures.wanted.extend(literal::<usize>(family));
                }
                value
            }
            ("written", [whereabouts, body]) => {
                let (errors, value) = (self.errors.len(), self.expr(body, expected));
                for (span, refusal) in &mut self.errors[errors..] {
                    let message = refusal.error(*span).to_string();
                    if let Some((problem, rewrite)) = message.split_once("\nhelp: ") {
                        let rewrite = format!("{rewrite}\nnote: that is in a closure {}", text(whereabouts)?);
                        *refusal = Refusal::Call(problem.to_owned(), rewrite);
                    }
                }
                value
            }
            ("constant", [member, at, capture]) => {
                let term = self.expr_term(capture, &Ty::Unknown);
                if self.varies(&term) {
                    // The plan then moves it among the captures that vary.
                    self.demands.closures.varying.extend(literal(member).zip(literal(at)));
                    return Some(self.refused(self.span, Refusal::EscapingClosure).into());
                }
                term.into()
            }
            ("sealed", [varying, constants, make]) => {
                let constants = self.expr_term(constants, &Ty::Unknown);
                let (constants, varying) = (self.settled(constants), self.expr_term(varying, &Ty::Unknown));
                let holes = vec![varying.expr, constants, self.as_written(make).expr];
                let term = Term {
                    flows: varying.flows,
                    ..self.code(quote!(#function(__0, __1, __2)), holes, Ty::Unknown)
                };
                let var = self.temporary("closure", Ty::Unknown);
                self.vars[var].varying = true;
                self.emit(Kind::Let(var, Some(self.value(term))));
                self.read(var.into()).into()
            }
            ("ask", [problem, rewrite, call]) => {
                if !Survey::of(call).called.iter().any(|callee| self.name_varies(callee)) {
                    self.refuse(self.span, refusal(problem, rewrite)?);
                }
                Term { ty: Ty::Discrete, ..self.as_written(whole) }.into()
            }
            ("opened", [callee, captures]) => {
                let (callee, captures) = (self.expr_term(callee, &Ty::Unknown), self.as_written(captures));
                let term =
                    self.code(quote!(#function(__0, __1)), vec![callee.expr, captures.expr], Ty::Unknown);
                Term { flows: callee.flows, ..term }.into()
            }
            _ => return None,
        })
    }
}

impl Lowered {
    fn type_of(&self, place: &Place, findings: &Findings, site: &Site) -> Option<Type> {
        let root = findings.locals.get(self.keys.get(&place.root_var()?)?)?.clone();
        place.path.iter().try_fold(root, |ty, step| match step {
            Step::Field(member) => site.type_of_field(&ty, member),
            _ => Some(ty),
        })
    }

    /// Refuses a constant with closures that plain code made, where it goes among sealed ones.
    pub fn check_plain_closures(&mut self, findings: &Findings, site: &Site) {
        let mut errors = Vec::new();
        each_statement(&self.function.body, &mut |stmt| {
            let operands: Vec<&Expr> = match (&stmt.kind, stmt.value()) {
                (Kind::Call(call), _)
                    if site.target(call).is_none_or(|it| it.calls_sealed() || it.gives_sealed()) =>
                {
                    call.arguments.iter().map(|it| &it.expr).collect()
                }
                (_, Some(value)) if matches!(value.rule, Rule::Flows(_)) => value.expr.operands(),
                _ => return,
            };
            for place in
                operands.into_iter().filter_map(Expr::place).filter(|it| !self.function.vars.is_varying(it))
            {
                let is_plain = |ty: &Type| site.holds_sealed(ty) && site.pointee(ty).head != Head::Object;
                if let (Some(root), true) =
                    (place.root_var(), self.type_of(place, findings, site).is_some_and(|it| is_plain(&it)))
                {
                    let name = &self.function.vars[root].name;
                    let problem = format!(
                        "`{name}` holds a closure that plain code made, and derivatives cannot see into that"
                    );
                    let rewrite = format!("make `{name}` inside the differentiated code, from its numbers");
                    errors.push((stmt.span, Refusal::Call(problem, rewrite)));
                }
            }
        });
        match (&mut self.refusal, super::fence::report(errors).err()) {
            (Some(known), Some(more)) => known.combine(more),
            (known, more) => *known = known.take().or(more),
        }
    }
}
