//! Blocks and their statements.

use super::control::Frame;
use super::drops::{PatternSearch, extends_a_temporary};
use super::opaque::Holes;
use super::queries::{Survey, each_ident};
use super::{Lower, Refusal, Val, type_hints};
use crate::ir::{Code, Kind, Stmt, Ty};
use crate::syntax::bare;
use crate::syntax::options::is_grad;
use crate::types::{Access, Receiver};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;

impl Lower<'_> {
    /// Lowers a block's statements into the current block. Without `expected`, its value is not wanted.
    pub(super) fn statements(&mut self, block: &syn::Block, expected: Option<&Ty>) -> Val {
        self.scoped(|this| {
            for stmt in &block.stmts {
                if let syn::Stmt::Item(item) = stmt {
                    this.item(item);
                }
            }
            for (at, stmt) in block.stmts.iter().enumerate() {
                this.check_encodings(stmt);
                let is_last = at + 1 == block.stmts.len();
                let (expr, is_tail) = match stmt {
                    syn::Stmt::Local(_)
                        if let Some(value) = this.with_chosen_borrow(&block.stmts[at..], expected) =>
                    {
                        return value;
                    }
                    syn::Stmt::Local(local) => {
                        this.local(local);
                        continue;
                    }
                    syn::Stmt::Item(_) => continue,
                    syn::Stmt::Expr(expr, semicolon) => (expr, semicolon.is_none()),
                    syn::Stmt::Macro(call) => {
                        let mac = call.mac.clone();
                        (
                            &syn::Expr::Macro(syn::ExprMacro { attrs: call.attrs.clone(), mac }),
                            call.semi_token.is_none(),
                        )
                    }
                };
                match expected.filter(|_| is_last && is_tail) {
                    Some(expected) => return this.branch_value(expr, expected),
                    None => this.effect(expr),
                }
            }
            Val::Nothing
        })
    }

    /// An expression whose value is not wanted.
    pub(super) fn effect(&mut self, expr: &syn::Expr) {
        self.dropping_temporaries(expr, |this| {
            this.at(expr, |this| {
                let value = match bare(expr) {
                    _ if this.is_passive(expr) => this.opaque(expr).into(),
                    _ if let Some(step) = this.solver_step(expr, &[]) => step.into(),
                    syn::Expr::Block(block) => this.block_expr(block, None),
                    syn::Expr::If(branch) => this.if_expr(branch, None),
                    syn::Expr::Loop(looping) => this.endless_loop(looping, None),
                    syn::Expr::Match(branch) => this.match_expr(branch, None),
                    _ => this.expr(expr, &Ty::Unknown),
                };
                this.discard(value);
                Val::Nothing
            })
        });
    }

    fn branch_value(&mut self, expr: &syn::Expr, expected: &Ty) -> Val {
        self.keeping_temporaries(expr, |this| match bare(expr) {
            syn::Expr::MethodCall(_) => this.lent(expr, expected),
            _ => this.expr(expr, expected),
        })
    }

    /// A branch's expression, or its effect where the value is not wanted.
    pub(super) fn branch(&mut self, expr: &syn::Expr, expected: Option<&Ty>) -> Val {
        match (expr, expected) {
            (syn::Expr::Block(it), _)
                if let Some(value) = self.lifted_call(&it.block, expected.unwrap_or(&Ty::Unknown)) =>
            {
                value
            }
            (syn::Expr::Block(block), _) if block.label.is_none() => self.statements(&block.block, expected),
            (_, Some(expected)) => self.branch_value(expr, expected),
            (_, None) => {
                self.effect(expr);
                Val::Nothing
            }
        }
    }

    pub(super) fn block_expr(&mut self, block: &syn::ExprBlock, expected: Option<&Ty>) -> Val {
        let label = self.label(block.label.as_ref(), "block");
        let result = expected.map(|_| self.temporary("t", Ty::Unknown));
        self.frames.push(Frame::block(block.label.as_ref(), label, result));
        let (body, value) = self.nested(|this| this.statements(&block.block, expected));
        self.frames.pop();
        // The temporary in `let r = { &make() };` has become a variable, which must outlive the block.
        let lends = matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if extends_a_temporary(tail));
        self.enclose_if(!lends && self.leaves_drop(&body, &value), label, result, body, value)
    }

    /// Emits the statements of a block, without the block where that changes nothing.
    pub(super) fn enclose(
        &mut self,
        label: crate::ir::Label,
        result: Option<crate::ir::Var>,
        body: Vec<Stmt>,
        value: Val,
    ) -> Val {
        self.enclose_if(self.leaves_drop(&body, &value), label, result, body, value)
    }

    /// With `may_drop`, the end of the block matters for its varying variables too.
    fn enclose_if(
        &mut self,
        may_drop: bool,
        label: crate::ir::Label,
        result: Option<crate::ir::Var>,
        mut body: Vec<Stmt>,
        value: Val,
    ) -> Val {
        let is_left = body.iter().any(|stmt| stmt.breaks_to(label));
        let must_stay = self.must_stay(&value);
        if !is_left && (must_stay || body.iter().all(|stmt| self.may_outlive_block(stmt))) {
            if must_stay || !may_drop {
                self.block.extend(body);
                return value;
            }
            self.drops.scopes.insert(label);
        }
        let result = result.filter(|_| is_left || !value.is_nothing());
        if let Some(result) = result {
            body.extend(self.nested(|this| this.give(result, value)).0);
        }
        self.emit(Kind::Scope { label, result, body });
        self.result(result)
    }

    /// Whether a statement declares nothing whose end could matter, such as a lock's guard or an item's name.
    fn may_outlive_block(&self, stmt: &Stmt) -> bool {
        let is_harmless = |var: crate::ir::Var| {
            let info = &self.vars[var];
            info.varying
                || info.target.is_some()
                || info.role == crate::ir::Role::Temporary
                || info.ty.is_copy() && !(holds_opaque(&info.ty) && borrows_a_temporary(stmt))
                || info.ty.is_seq() && !holds_opaque(&info.ty)
        };
        !matches!(stmt.kind, Kind::Item(_)) && stmt.declares().into_iter().all(is_harmless)
    }

    fn item(&mut self, item: &syn::Item) {
        let span = item.span();
        let text = match item {
            syn::Item::Static(_) => return self.refuse(span, Refusal::NestedStatic),
            syn::Item::Impl(block) if block.trait_.is_none() || !block.items.is_empty() => {
                item.to_token_stream()
            }
            syn::Item::Fn(function) if self.facts.nested.contains(&function.sig.ident.to_string()) => {
                let tangent = crate::syntax::crate_name::ident(span);
                let order = proc_macro2::Literal::usize_unsuffixed(self.signature.order);
                let mark = (!function.attrs.iter().any(is_grad))
                    .then(|| quote_spanned!(span=> #[::#tangent::grad(order = #order)]));
                self.demands.nested.extend(
                    mark.as_ref().map(|_| (item.to_token_stream().to_string(), self.signature.order)),
                );
                quote_spanned!(span=> #mark #item)
            }
            syn::Item::Macro(definition) => {
                let mut sees_local = false;
                each_ident(definition.mac.tokens.clone(), &mut |ident| {
                    sees_local |= super::queries::is_local(ident)
                });
                if sees_local {
                    return self.refuse(span, Refusal::LocalMacro);
                }
                item.to_token_stream()
            }
            _ => item.to_token_stream(),
        };
        if let syn::Item::Fn(function) = item {
            self.env.set(&function.sig.ident, Val::Nothing);
        }
        self.emit(Kind::Item(Code { text, holes: Vec::new(), writes: Vec::new(), pure: false, span }));
    }

    pub(super) fn local(&mut self, local: &syn::Local) {
        if let Some(init) = &local.init
            && let Some((slice, pat)) = self.as_slice_pattern(&init.expr, &local.pat)
        {
            let init = Some(syn::LocalInit { expr: Box::new(slice), ..init.clone() });
            return self.local(&syn::Local { pat, init, ..local.clone() });
        }
        let outer = std::mem::replace(&mut self.span, local.let_token.span);
        let (pattern, annotation) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            other => (other, None),
        };
        match &local.init {
            None => self.deferred(&local.pat),
            Some(init) => {
                let mut expr = (*init.expr).clone();
                annotation.into_iter().for_each(|annotation| type_hints::spell_out(&mut expr, annotation));
                let may_store = self.may_store(&expr);
                let mut value = self.matched_value(pattern, annotation, &expr);
                if let (syn::Pat::Ident(binding), Val::Term(map)) = (pattern, &value)
                    && let name = binding.ident.to_string()
                    && self.context.receivers.get(&name) == Some(&Receiver::TextMap(Access::Owned))
                    && self.facts.promoted.contains(&name)
                    && !self.varies(map)
                {
                    value = self
                        .wrapped(quote::quote!(rt::with_interned_keys(__0)), map.clone(), Ty::Unknown)
                        .into();
                }
                if let (syn::Pat::Wild(_), Val::Term(term)) = (pattern, &value)
                    && let Some(place) = term.expr.place().filter(|place| !place.operands().is_empty())
                {
                    self.check_bounds(place);
                }
                match &init.diverge {
                    Some((_, otherwise)) => self.destructure(&local.pat, value, Some(otherwise)),
                    None => self.bind(&local.pat, value),
                }
                for name in Survey::of_pattern(pattern).locals.iter().filter(|_| may_store) {
                    self.writers.extend(self.env.var(name).filter(|&var| !self.vars[var].ty.is_scalar()));
                }
                if let syn::Pat::Ident(binding) = pattern
                    && self.is_float_cell(annotation, &expr)
                {
                    self.cells.extend(self.env.var(&binding.ident));
                }
                if let (syn::Pat::Ident(binding), syn::Expr::Closure(_)) = (pattern, bare(&expr)) {
                    self.closures.extend(self.env.var(&binding.ident));
                }
            }
        }
        self.span = outer;
    }

    /// The value for a `let`'s pattern, with the temporaries gone that Rust drops at the end of the statement.
    fn matched_value(&mut self, pattern: &syn::Pat, annotation: Option<&syn::Type>, expr: &syn::Expr) -> Val {
        let mut search = PatternSearch::default();
        search.visit_pat(pattern);
        // A pattern may take a part of a place that could not be moved as a whole.
        let takes_part = !matches!(pattern, syn::Pat::Ident(_))
            && matches!(bare(expr), syn::Expr::Field(_) | syn::Expr::Index(_) | syn::Expr::Unary(_));
        if search.borrows || takes_part || extends_a_temporary(expr) {
            return self.initial_value(pattern, annotation, expr);
        }
        let value = self.dropping_temporaries(expr, |this| this.initial_value(pattern, annotation, expr));
        self.given_up(pattern, value)
    }

    fn initial_value(&mut self, pattern: &syn::Pat, annotation: Option<&syn::Type>, expr: &syn::Expr) -> Val {
        let written = annotation.map_or(Ty::Unknown, |annotation| self.signature.types.of(annotation));
        let hint = self.pattern_hint(pattern);
        let names = Survey::of_pattern(pattern).locals;
        if self.gives_several_views(expr)
            || names.iter().any(|name| self.facts.followed.contains(&name.to_string()))
        {
            return self.at(expr, |this| match bare(expr) {
                syn::Expr::Path(path) if super::call::is_function_name(path) => this.callable(expr),
                _ => this.structure(expr, &written),
            });
        }
        if !names.is_empty()
            && !self.is_passive(expr)
            && let Some(step) = self.solver_step(expr, &names)
        {
            return step.into();
        }
        let value = self.expr(expr, &written.or(&hint));
        // Other expressions may well give a reference, and the variable must stay one.
        let is_value = matches!(
            bare(expr),
            syn::Expr::Field(_)
                | syn::Expr::Index(_)
                | syn::Expr::Call(_)
                | syn::Expr::Unary(_)
                | syn::Expr::Binary(_)
        );
        match (value, &hint) {
            (Val::Term(term), Ty::Float(kind))
                if is_value && term.ty == Ty::Unknown && annotation.is_none() =>
            {
                self.as_float(term, kind, true).into()
            }
            (value, _) => value,
        }
    }

    /// `let pattern;`
    fn deferred(&mut self, pattern: &syn::Pat) {
        let mut vars = Vec::new();
        for name in Survey::of_pattern(pattern).locals {
            vars.push(self.declare(&name, self.hint(&name), true));
        }
        if let (syn::Pat::Type(typed), &[var]) = (pattern, &vars[..])
            && matches!(*typed.pat, syn::Pat::Ident(_))
        {
            self.vars[var].ty = self.signature.types.of(&typed.ty).or(&self.vars[var].ty);
            self.vars[var].annotation = Some((*typed.ty).clone());
        }
        vars.into_iter().for_each(|var| self.emit(Kind::Let(var, None)));
    }

    /// A pattern's tokens, with holes for the variables that are already declared for it.
    pub(super) fn pattern_code(&mut self, pattern: &syn::Pat) -> Code {
        let mut holes = Holes::default();
        let text = self.punch(pattern.to_token_stream(), &mut holes);
        Code { writes: Vec::new(), ..self.code_of(text, holes) }
    }
}

/// Whether a value of an unseen type, which may implement `Drop`, is behind any references and sequences.
fn holds_opaque(ty: &Ty) -> bool {
    match ty.peeled() {
        Ty::Seq(_, element) => holds_opaque(element),
        Ty::Tuple(parts) => parts.iter().any(holds_opaque),
        other => other.is_opaque(),
    }
}

/// Whether a statement is like `let guard = &lock();`, whose temporary lasts as long as the variable.
fn borrows_a_temporary(stmt: &Stmt) -> bool {
    let [crate::ir::Expr::Code(code)] = stmt.exprs()[..] else { return false };
    matches!(syn::parse2(code.text.clone()), Ok(syn::Expr::Reference(it)) if !super::queries::names_a_place(&it.expr))
}
