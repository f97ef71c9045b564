//! Code that is kept as tokens: what depends on no varying value, and what only reads varying values.

use super::effects::{self, Effects};
use super::queries::{self, Survey, has_call, is_local};
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Code, Expr, Ty, Var};
use crate::syntax::desugar::written_name;
use crate::syntax::marks::{self, Mark};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

#[derive(Default)]
pub struct Holes {
    pub vars: Vec<Var>,
    /// They say which variables are guarded.
    effects: Effects,
    /// The code's derivative is meant to be dropped, so it may have the text of a varying closure.
    is_constant: bool,
}

impl Holes {
    pub fn constant() -> Holes {
        Holes { is_constant: true, ..Holes::default() }
    }
}

impl Lower<'_> {
    pub(super) fn name_varies(&self, name: &Ident) -> bool {
        match self.env.get(name) {
            None | Some(Val::Nothing) => false,
            Some(Val::Term(term)) => {
                term.expr.as_var().map_or(self.varies(term), |var| self.vars[var].varying)
            }
            Some(Val::Closure(closure)) => closure.varies,
            Some(Val::Tuple(_) | Val::Parameter(..) | Val::Iter(_)) => true,
        }
    }

    pub(super) fn mentions_varying(&self, expr: &syn::Expr) -> bool {
        self.survey_varies(&Survey::of(expr))
    }

    pub(super) fn survey_varies(&self, survey: &Survey) -> bool {
        let is_passed_by =
            |at: usize, name: &Ident| survey.passed_by.contains(&at) && self.env.var(name).is_some();
        survey.locals.iter().enumerate().any(|(at, name)| self.name_varies(name) && !is_passed_by(at, name))
            || self.makes_sealed(survey)
    }

    /// The expression as it is written, with no derivative.
    pub(super) fn opaque(&mut self, expr: &syn::Expr) -> Term {
        let effects = if self.mentions_varying(expr) { self.effects(expr) } else { Effects::default() };
        self.guarded(expr, Holes { effects, ..Holes::default() })
    }

    pub(super) fn guarded(&mut self, expr: &syn::Expr, mut holes: Holes) -> Term {
        let ty = self.type_of(expr);
        let tokens = match self.is_in_loop() {
            true => super::macros::without_jumps(expr),
            false => expr.to_token_stream(),
        };
        let text = self.punch(tokens, &mut holes);
        let mut code = self.code_of(text, holes);
        if !effects::assigns(expr) && !has_call(expr.to_token_stream()) {
            code.writes.retain(|&var| !self.vars[var].ty.is_copy() && !matches!(ty, Ty::Bool | Ty::Int));
        }
        Term::constant(Expr::Code(code), ty)
    }

    pub(super) fn code_of(&self, text: TokenStream, holes: Holes) -> Code {
        let may_write = |&var: &Var| self.vars.may_change(var) || !self.vars[var].ty.is_copy();
        let writes = holes.vars.iter().copied().filter(may_write).collect();
        let holes = holes.vars.into_iter().map(Expr::from).collect();
        Code { text, holes, writes, pure: false, span: self.span }
    }

    /// Replaces the variables of the function by holes, and gives the code's own their names back.
    pub(super) fn punch(&mut self, tokens: TokenStream, holes: &mut Holes) -> TokenStream {
        let mut punched = TokenStream::new();
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let starts_path = matches!(tokens.peek(), Some(TokenTree::Punct(colon))
                if colon.as_char() == ':' && colon.spacing() == proc_macro2::Spacing::Joint);
            match token {
                _ if super::checkpoint::is_mark_at(&token, tokens.peek()) => _ = tokens.next(),
                TokenTree::Group(group) => {
                    let mut copy = Group::new(group.delimiter(), self.punch(group.stream(), holes));
                    copy.set_span(group.span());
                    punched.extend([TokenTree::Group(copy)]);
                }
                TokenTree::Ident(ident) if is_local(&ident) && !starts_path => {
                    punched.extend(self.hole(&ident, holes))
                }
                // Later stages read the marks of calls, and must see fields and variants as they are.
                TokenTree::Ident(name)
                    if matches!(
                        marks::mark_of(&name.to_string()),
                        Some(Mark::ConstantField | Mark::Variant)
                    ) =>
                {
                    punched.extend([marks::erased_name(name)])
                }
                other => punched.extend([other]),
            }
        }
        punched
    }

    fn hole(&mut self, ident: &Ident, holes: &mut Holes) -> TokenStream {
        let span = ident.span();
        let var = match self.env.get(ident).cloned() {
            None => return written_name(ident).into_token_stream(),
            Some(Val::Closure(closure)) if !closure.varies || holes.is_constant => {
                let text = self.closure_text(&closure, holes);
                return quote_spanned!(span=> (#text));
            }
            Some(value) => {
                let outer = std::mem::replace(&mut self.span, span);
                let term = self.term(value);
                let var = term.expr.as_var().unwrap_or_else(|| self.variable(term));
                self.span = outer;
                var
            }
        };
        let at = holes.vars.iter().position(|&known| known == var).unwrap_or_else(|| {
            holes.vars.push(var);
            holes.vars.len() - 1
        });
        let hole = Code::hole(at);
        let Effects { guards_varying, guarded, .. } = &holes.effects;
        if (*guards_varying && self.vars[var].varying || guarded.contains(ident))
            && self.is_worth_guarding(var)
        {
            quote_spanned!(span=> (*&#hole))
        } else {
            hole.into_token_stream()
        }
    }

    /// `tangent::constant(expr)`, and other code whose derivative the user means to drop.
    pub(super) fn constant(&mut self, expr: &syn::Expr) -> Term {
        let (survey, mut effects) = (Survey::of(expr), self.effects(expr));
        if effects.overwrites || survey.escapes {
            return self.refused(queries::span_of(expr), Refusal::WriteInConstant);
        }
        self.check_constant_makers(expr, &survey);
        let is_static = |name: &Ident| {
            self.name_varies(name)
                && self.env.get(name).is_some_and(|it| it.is_static() && !it.is_plain_closure())
        };
        if survey.locals.iter().any(is_static) {
            let value = self.expr(expr, &Ty::Unknown);
            return Term { flows: Vec::new(), ..self.term(value) };
        }
        // What it stores in a constant is meant to be constant.
        effects.guarded.retain(|name| self.name_varies(name));
        let term = self.guarded(expr, Holes { effects, is_constant: true, ..Holes::default() });
        match term.ty {
            // An exact test in it must still show that it asks for the side taken.
            Ty::Bool => self.wrapped(quote::quote!(rt::same_as_constant(|it| it, __0)), term, Ty::Bool),
            _ => term,
        }
    }
}
