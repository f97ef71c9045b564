//! Statements and control flow.

use super::precedence::Precedence;
use super::{Emitter, format};
use crate::ir::{Arm, BinOp, Call, Callee, Expr, Kind, Label, Role, Stmt, Var};
use crate::syntax::marks;
use crate::syntax::tokens::is_punct;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

/// A loop or a block that jumps may leave.
pub(super) struct Target {
    label: Label,
    is_loop: bool,
    /// A jump has named the label.
    is_named: bool,
}

/// The inside of a block.
pub(super) struct Body {
    pub tokens: TokenStream,
    /// It is one tail expression.
    is_expr: bool,
    /// It is one `if`, which can follow `else`.
    is_if: bool,
}

impl Body {
    fn braced(self, span: Span) -> TokenStream {
        let tokens = self.tokens;
        quote_spanned!(span=> { #tokens })
    }

    fn expr(self, span: Span) -> TokenStream {
        if self.is_expr { self.tokens } else { self.braced(span) }
    }
}

/// The value that `stmt` gives its block if it comes last there. `exit` is the block's own label.
fn tail(stmt: &Stmt, exit: Option<Label>) -> Option<&Expr> {
    match &stmt.kind {
        Kind::Yield(_, value) => Some(&value.expr),
        Kind::Break(label, Some((_, value))) if exit == Some(*label) => Some(&value.expr),
        _ => None,
    }
}

fn is_marker(stmt: &Stmt) -> bool {
    matches!(stmt.kind, Kind::Comment(_) | Kind::Moved(_) | Kind::Record(_) | Kind::Restore(_))
}

/// `(a, b)`, but `a` alone.
fn tuple(mut parts: Vec<TokenStream>, span: Span) -> TokenStream {
    if parts.len() == 1 { parts.remove(0) } else { quote_spanned!(span=> (#(#parts),*)) }
}

impl Emitter<'_> {
    pub(super) fn body(&mut self, block: &[Stmt], exit: Option<Label>) -> Body {
        let outer = self.span;
        let mut shown: Vec<&Stmt> = block.iter().filter(|stmt| self.is_shown(stmt)).collect();
        // Nothing can follow a tail expression, so the markers after one move before it.
        let last =
            shown.iter().rposition(|stmt| !is_marker(stmt)).filter(|&at| tail(shown[at], exit).is_some());
        let last = last.map(|at| shown.remove(at));
        let value = last.and_then(|stmt| tail(stmt, exit));
        let forwarded = shown.pop_if(|stmt| value.is_some_and(|value| self.is_forwarded(stmt, value)));

        let mut parts = Vec::new();
        for stmt in &shown {
            self.enter(stmt, &mut parts);
            parts.extend(self.split_structs(stmt));
            parts.push(self.stmt(stmt));
            self.split.clear();
        }
        if let Some(stmt) = forwarded {
            self.enter(stmt, &mut parts);
            parts.push(self.unbound(stmt));
        } else if let (Some(stmt), Some(value)) = (last, value) {
            self.enter(stmt, &mut parts);
            parts.push(self.printed(value).statement(self.span));
        }
        self.span = outer;

        let ends_in_if = forwarded.is_some_and(|it| matches!(it.kind, Kind::If { .. }))
            || matches!(shown[..], [Stmt { kind: Kind::If { result: None, .. }, .. }]);
        let is_single = parts.len() == 1;
        Body {
            tokens: parts.into_iter().collect(),
            is_expr: is_single && last.is_some(),
            is_if: is_single && ends_in_if,
        }
    }

    fn is_shown(&self, stmt: &Stmt) -> bool {
        if matches!(stmt.kind, Kind::Comment(_)) { self.comments } else { self.notes || !is_marker(stmt) }
    }

    /// Whether `stmt` is `let t = if ..;` and `tail` is `t`, so that the `if` can be the tail itself.
    fn is_forwarded(&self, stmt: &Stmt, tail: &Expr) -> bool {
        let result = match stmt.kind {
            Kind::If { result: Some(result), .. } => result,
            Kind::Match { result: Some(result), .. } | Kind::Scope { result: Some(result), .. }
                if self.vars.are_for_reading =>
            {
                result
            }
            _ => return false,
        };
        let info = &self.vars[result];
        !self.notes
            && tail.as_var() == Some(result)
            && info.role == Role::Temporary
            && info.annotation.is_none()
    }

    fn enter(&mut self, stmt: &Stmt, parts: &mut Vec<TokenStream>) {
        self.span = Span::mixed_site().located_at(stmt.span);
        if self.notes {
            parts.extend(self.note(stmt));
        }
    }

    fn stmt(&mut self, stmt: &Stmt) -> TokenStream {
        let span = self.span;
        let result = match &stmt.kind {
            Kind::Let(result, Some(_)) | Kind::Lambda { result, .. } | Kind::Call(Call { result, .. }) => {
                Some(*result)
            }
            Kind::If { result, .. }
            | Kind::Match { result, .. }
            | Kind::Loop { result, .. }
            | Kind::Scope { result, .. } => *result,
            _ => None,
        };
        let Some(result) = result else { return self.unbound(stmt) };
        // The value first, so that temporaries are numbered in the order in which they are computed.
        let value = self.unbound(stmt);
        if self.vars.are_for_reading
            && self.vars[result].role == Role::Support
            && self.vars[result].name.starts_with("_done")
        {
            return quote_spanned!(span=> #value;);
        }
        if let Kind::Call(Call { pullback: Some(pullback), .. }) = stmt.kind {
            let (pullback, ty) = (self.binding(pullback), self.vars[result].annotation.iter());
            let result = self.binding(result);
            return quote_spanned!(span=> let (#result, #pullback) #(: (#ty, _))* = #value;);
        }
        let declaration = self.declaration(result);
        quote_spanned!(span=> let #declaration = #value;)
    }

    /// The value of a statement that declares its result; any other statement whole.
    fn unbound(&mut self, stmt: &Stmt) -> TokenStream {
        let span = self.span;
        match &stmt.kind {
            Kind::Let(_, Some(value)) => self.expr(&value.expr),
            Kind::Let(var, None) => {
                let declaration = self.declaration(*var);
                quote_spanned!(span=> let #declaration;)
            }
            Kind::Assign(place, value) => {
                let (place, value) = (self.written_place(place).tokens, self.expr(&value.expr));
                quote_spanned!(span=> #place = #value;)
            }
            Kind::Update(place, op, value) => {
                let (place, value) = (self.written_place(place).tokens, self.expr(value));
                match op {
                    BinOp::Add => quote_spanned!(span=> #place += #value;),
                    BinOp::Sub => quote_spanned!(span=> #place -= #value;),
                    BinOp::Mul => quote_spanned!(span=> #place *= #value;),
                    BinOp::Div => quote_spanned!(span=> #place /= #value;),
                    BinOp::Rem => quote_spanned!(span=> #place %= #value;),
                    BinOp::And => quote_spanned!(span=> #place &= #value;),
                    BinOp::Or => quote_spanned!(span=> #place |= #value;),
                    _ => {
                        quote_spanned!(span=> ::core::compile_error!("bug in tangent: a comparison has no assigning form");)
                    }
                }
            }
            Kind::Accumulate(place, value) => {
                let (place, value) = (self.borrow(true, place).tokens, self.expr(value));
                quote_spanned!(span=> rt::accumulate(#place, #value);)
            }
            Kind::Do(expr) | Kind::Yield(_, crate::ir::Value { expr, .. }) => {
                let expr = self.printed(expr).statement(span);
                quote_spanned!(span=> #expr;)
            }
            Kind::Bind { pattern, value, otherwise: None, .. } => {
                let (pattern, value) = (self.filled(pattern), self.expr(value));
                quote_spanned!(span=> let #pattern = #value;)
            }
            Kind::Bind { pattern, value, otherwise: Some(otherwise), .. } => {
                let (pattern, value) =
                    (self.filled(pattern), self.printed(value).operand(Precedence::Compare, span));
                let otherwise = self.body(otherwise, None).braced(span);
                quote_spanned!(span=> let #pattern = #value else #otherwise;)
            }
            Kind::Call(call) => self.call(call),
            Kind::If { condition, then, otherwise, .. } => self.branch(condition, then, otherwise),
            Kind::Match { scrutinee, arms, .. } => {
                let scrutinee = self.printed(scrutinee).condition(span);
                let arms = arms.iter().map(|arm| self.arm(arm));
                quote_spanned!(span=> match #scrutinee { #(#arms)* })
            }
            Kind::For { label, index, start, end, reversed, body } => {
                let (index, range) = (self.name(*index), self.range(start, end));
                let range = if *reversed { quote_spanned!(span=> (#range).rev()) } else { range };
                self.repeat(*label, quote_spanned!(span=> for #index in #range), body)
            }
            Kind::Each { label, pattern, iterator, body, .. } => {
                let (pattern, iterator) = (self.filled(pattern), self.printed(iterator).condition(span));
                self.repeat(*label, quote_spanned!(span=> for #pattern in #iterator), body)
            }
            Kind::Loop { label, condition: Some(condition), body, .. } => {
                let condition = self.printed(condition).condition(span);
                self.repeat(*label, quote_spanned!(span=> while #condition), body)
            }
            Kind::Loop { label, condition: None, body, .. } => {
                self.repeat(*label, quote_spanned!(span=> loop), body)
            }
            Kind::Scope { label, result, body } => self.scope(*label, body, result.is_some()),
            Kind::Break(label, value) => {
                let label = self.jump(*label);
                let value = value.as_ref().map(|(_, value)| self.printed(&value.expr).condition(span));
                // syn takes `'label ::path` for the start of a labelled block.
                let is_absolute = |it: &TokenStream| is_punct(it.clone().into_iter().next().as_ref(), ':');
                let value = value.map(|it| if is_absolute(&it) { quote_spanned!(span=> (#it)) } else { it });
                quote_spanned!(span=> break #label #value;)
            }
            Kind::Continue(label) => {
                let label = self.jump(*label);
                quote_spanned!(span=> continue #label;)
            }
            Kind::Lambda { parameters, value, body, .. } => {
                let (parameters, body) = (self.parameters(parameters), self.body(body, None));
                match value.and_then(|value| self.vars[value].annotation.as_ref()) {
                    Some(ty) => {
                        let body = body.braced(span);
                        quote_spanned!(span=> #parameters -> #ty #body)
                    }
                    None => [parameters, body.expr(span)].into_iter().collect(),
                }
            }
            Kind::Push(stack, values) => {
                let values = tuple(values.iter().map(|value| self.expr(value)).collect(), span);
                let stack = self.name(*stack);
                quote_spanned!(span=> #stack.push(#values);)
            }
            Kind::Pop(stack, vars) => {
                let pattern = tuple(vars.iter().map(|var| self.binding(*var)).collect(), span);
                let stack = self.name(*stack);
                quote_spanned!(span=> let #pattern = #stack.pop();)
            }
            Kind::Item(code) => self.filled(code),
            Kind::Comment(text) => format::comment(text),
            Kind::Moved(moves) => self.moves(moves),
            Kind::Record(segment) => format::comment(&format!("record {segment}")),
            Kind::Restore(segment) => format::comment(&format!("restore {segment}")),
        }
    }

    /// `x` or `mut x`.
    fn binding(&mut self, var: Var) -> TokenStream {
        let name = self.name(var);
        if self.vars[var].mutable { quote_spanned!(self.span=> mut #name) } else { name.into_token_stream() }
    }

    /// A binding with its annotation.
    fn declaration(&mut self, var: Var) -> TokenStream {
        let (binding, ty) = (self.binding(var), self.vars[var].annotation.iter());
        quote_spanned!(self.span=> #binding #(: #ty)*)
    }

    fn parameters(&mut self, parameters: &[Var]) -> TokenStream {
        let span = self.span;
        let parameters = parameters.iter().map(|var| self.declaration(*var));
        quote_spanned!(span=> |#(#parameters),*|)
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> TokenStream {
        let span = self.span;
        let condition = self.printed(condition).condition(span);
        let (then, otherwise) = (self.body(then, None).braced(span), self.body(otherwise, None));
        if otherwise.tokens.is_empty() {
            return quote_spanned!(span=> if #condition #then);
        }
        let otherwise = if otherwise.is_if { otherwise.tokens } else { otherwise.braced(span) };
        quote_spanned!(span=> if #condition #then else #otherwise)
    }

    fn arm(&mut self, arm: &Arm) -> TokenStream {
        let span = self.span;
        let pattern = self.filled(&arm.pattern);
        let guard = arm.guard.as_ref().map(|guard| self.expr(guard)).into_iter();
        let body = self.body(&arm.body, None).expr(span);
        quote_spanned!(span=> #pattern #(if #guard)* => #body,)
    }

    /// The body of a jump's target, and its label if a jump inside needs one.
    fn target(&mut self, label: Label, is_loop: bool, body: &[Stmt]) -> (Option<TokenStream>, Body) {
        self.enclosing.push(Target { label, is_loop, is_named: false });
        let body = self.body(body, (!is_loop).then_some(label));
        let is_named = self.enclosing.pop().is_some_and(|target| target.is_named);
        let label = is_named.then(|| self.names.label(label, self.span));
        (label.map(|label| quote_spanned!(self.span=> #label:)), body)
    }

    fn repeat(&mut self, label: Label, head: TokenStream, body: &[Stmt]) -> TokenStream {
        let (label, body) = self.target(label, true, body);
        let body = body.braced(self.span);
        quote_spanned!(self.span=> #label #head #body)
    }

    fn scope(&mut self, label: Label, body: &[Stmt], is_value: bool) -> TokenStream {
        let (label, body) = self.target(label, false, body);
        let body = if is_value && label.is_none() { body.expr(self.span) } else { body.braced(self.span) };
        quote_spanned!(self.span=> #label #body)
    }

    /// The label that a jump must name, if a plain one would go elsewhere or be refused.
    fn jump(&mut self, label: Label) -> Option<syn::Lifetime> {
        let innermost =
            self.enclosing.iter().rfind(|target| target.is_loop || self.jumped_to.contains(&target.label));
        if innermost.is_some_and(|target| target.is_loop && target.label == label) {
            return None;
        }
        if let Some(target) = self.enclosing.iter_mut().rfind(|target| target.label == label) {
            target.is_named = true;
        }
        Some(self.names.label(label, self.span))
    }

    /// The plain call.
    fn call(&mut self, call: &Call) -> TokenStream {
        let span = self.span;
        if let Callee::Spelled { text, .. } = &call.callee {
            return self.spelled(text, &call.arguments);
        }
        let has_receiver = matches!(call.callee, Callee::Method(..));
        let arguments: Vec<TokenStream> = (call.arguments.iter().enumerate())
            .map(|(at, argument)| match &argument.closure {
                Some(closure) => {
                    [self.parameters(&closure.parameters), self.scope(closure.label, &closure.body, true)]
                        .into_iter()
                        .collect()
                }
                None => {
                    let value = self.operand(&argument.expr, argument.written);
                    let value = self.printed(&value);
                    if has_receiver && at == 0 {
                        value.operand(Precedence::Postfix, span)
                    } else {
                        value.tokens
                    }
                }
            })
            .collect();
        let mut arguments = arguments.into_iter();
        let callee = match &call.callee {
            Callee::Function(path) | Callee::Associated(path) => marks::erased(path.to_token_stream()),
            Callee::Method(name, generics) => {
                let (receiver, name) = (arguments.next(), marks::unmarked(name));
                quote_spanned!(span=> #receiver.#name #generics)
            }
            Callee::Operator(name) => super::names::identifier(name, span).into_token_stream(),
            Callee::Runtime(rule) => super::names::identifier(rule.name(), span).into_token_stream(),
            Callee::Closure(var) => self.name(*var).into_token_stream(),
            Callee::Spelled { text, .. } => text.clone(),
        };
        quote_spanned!(span=> #callee(#(#arguments),*))
    }

    /// A call of the sweeps. Its closures stand where they are passed, so that rustc infers their parameters.
    fn spelled(&mut self, text: &TokenStream, arguments: &[crate::ir::Argument]) -> TokenStream {
        let span = self.span;
        let hole = |argument: &crate::ir::Argument| match &argument.closure {
            Some(closure) => {
                let (parameters, body) =
                    (self.parameters(&closure.parameters), self.scope(closure.label, &closure.body, true));
                Expr::effect(quote_spanned!(span=> &mut #parameters #body), Vec::new(), span)
            }
            None => self.operand(&argument.expr, argument.written).into_owned(),
        };
        let holes = arguments.iter().map(hole).collect();
        self.expr(&Expr::effect(text.clone(), holes, span))
    }
}
