//! Closures. One that is called here is inlined. One that is passed on becomes a closure of the IR.

use super::control::Frame;
use super::opaque::Holes;
use super::queries::{Survey, as_local};
use super::value::ClosureDef;
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Callee, Closure, Expr, Role, Ty, Var};
use crate::primitives;
use crate::syntax::bare;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use std::rc::Rc;

impl ClosureDef {
    pub fn with_arity(&self, arity: usize) -> Rc<ClosureDef> {
        Rc::new(ClosureDef { arity, ..self.clone() })
    }

    pub fn on_floats(&self) -> Rc<ClosureDef> {
        Rc::new(ClosureDef { input: Ty::FLOAT, ..self.clone() })
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.syntax, syn::Expr::Closure(_))
    }
}

impl Val {
    /// Whether it is a closure whose text can stand for it anywhere: it writes nothing, and its parameters have types.
    pub fn is_plain_closure(&self) -> bool {
        let Val::Closure(closure) = self else { return false };
        let syn::Expr::Closure(syntax) = &closure.syntax else { return false };
        !closure.writes
            && syntax.inputs.iter().all(|it| matches!(it, syn::Pat::Type(_)))
            && closure.captured.iter().all(|(_, it)| !it.is_static() || it.is_plain_closure())
    }
}

fn arity(function: &syn::Expr, site: &crate::types::Site) -> usize {
    match function {
        syn::Expr::Closure(closure) => closure.inputs.len(),
        syn::Expr::Path(path) => {
            let name = super::queries::segments(&path.path).pop().unwrap_or_default();
            let template = primitives::lookup(&name).filter(|_| path.path.segments.len() > 1);
            template
                .map(|template| template.arity())
                .or(site.callee(&name).map(|it| it.parameters.len()))
                .unwrap_or(1)
        }
        _ => 1,
    }
}

impl Lower<'_> {
    pub(super) fn closure(&mut self, closure: &syn::ExprClosure) -> Val {
        if closure.asyncness.is_some() {
            return self.refused(self.span, Refusal::Async).into();
        }
        self.define_closure(syn::Expr::Closure(closure.clone()), closure.capture.is_some())
    }

    fn define_closure(&mut self, syntax: syn::Expr, moves: bool) -> Val {
        let survey = Survey::of(&syntax);
        let mut captured: Vec<(Ident, Val)> = Vec::new();
        let mut writes = false;
        for name in &survey.locals {
            let Some(mut value) = self.env.get(name).cloned() else { continue };
            if captured.iter().any(|(known, _)| known == name) {
                continue;
            }
            writes |= match (&value, self.env.var(name)) {
                (_, Some(var)) => self.may_change_capture(&syntax, var),
                (Val::Closure(closure), _) => closure.writes,
                (other, None) => other.is_static(),
            };
            if let Some(var) = self.env.var(name).filter(|&var| moves && self.vars[var].mutable) {
                let original = self.place_of(var);
                let original = self.read(original);
                let copy = self.scoped(|this| this.declare(name, original.ty.clone(), true));
                let copy = self.initialise(copy, original);
                value = self.read(copy.into()).into();
            }
            captured.push((name.clone(), value));
        }
        let varies = self.survey_varies(&survey);
        Val::Closure(Rc::new(ClosureDef {
            arity: arity(&syntax, self.site()),
            syntax,
            captured,
            varies,
            writes,
            input: Ty::Unknown,
            inlining: self.inlining.clone(),
        }))
    }

    /// An argument that is there to be called.
    pub(super) fn callable(&mut self, expr: &syn::Expr) -> Val {
        let expr = match bare(expr) {
            syn::Expr::Reference(reference) => bare(&reference.expr),
            other => other,
        };
        if let Some(value @ (Val::Closure(_) | Val::Parameter(..))) =
            as_local(expr).and_then(|name| self.env.get(name))
        {
            return value.clone();
        }
        match expr {
            syn::Expr::Closure(closure) => self.closure(closure),
            syn::Expr::Path(_) => self.define_closure(expr.clone(), false),
            other => match self.expr(other, &Ty::Unknown) {
                Val::Term(term) => self.scoped(|this| {
                    let var = this.state("function", Term { ty: Ty::Discrete, ..term });
                    let name = this.quoted(this.read(var.into()).into());
                    this.define_closure(syn::parse_quote!(#name), false)
                }),
                value => value,
            },
        }
    }

    fn within<T>(&mut self, closure: &ClosureDef, lower: impl FnOnce(&mut Self) -> T) -> T {
        let inlining = std::mem::replace(&mut self.inlining, closure.inlining.clone());
        let value = self.scoped(|this| {
            closure.captured.iter().for_each(|(name, value)| this.env.set(name, value.clone()));
            lower(this)
        });
        self.inlining = inlining;
        value
    }

    pub(super) fn apply(&mut self, function: &Val, arguments: Vec<Val>, expected: &Ty) -> Val {
        match function {
            Val::Closure(closure) => self.within(closure, |this| match &closure.syntax {
                syn::Expr::Closure(syntax) => this.inline(syntax, arguments, expected),
                function => {
                    let names: Vec<Ident> =
                        arguments.into_iter().map(|argument| this.quoted(argument)).collect();
                    this.expr(&syn::parse_quote_spanned!(this.span=> #function(#(#names),*)), expected)
                }
            }),
            Val::Parameter(var, _, output) => {
                self.call_of_type(Callee::Closure(*var), arguments, output.clone(), expected).into()
            }
            _ => self.refused(self.span, Refusal::EscapingClosure).into(),
        }
    }

    fn inline(&mut self, closure: &syn::ExprClosure, arguments: Vec<Val>, expected: &Ty) -> Val {
        let label = self.vars.label("closure");
        let result = self.temporary("t", Ty::Unknown);
        let mut expr = (*closure.body).clone();
        if let syn::ReturnType::Type(_, ty) = &closure.output {
            self.vars[result].ty = self.signature.types.of(ty);
            self.vars[result].annotation = Some((**ty).clone());
            super::type_hints::spell_out(&mut expr, ty);
        }
        let expected = self.vars[result].ty.or(expected);
        self.frames.push(Frame::function(label, result));
        let (body, value) = self.nested(|this| {
            closure.inputs.iter().zip(arguments).for_each(|(pattern, argument)| this.bind(pattern, argument));
            let value = this.branch(&expr, Some(&expected));
            match (this.vars[result].annotation.clone(), value) {
                (Some(annotation), Val::Term(term)) if !term.ty.is_scalar() => {
                    let typed = this.temporary("t", this.vars[result].ty.clone());
                    this.vars[typed].annotation = Some(annotation);
                    let typed = this.initialise(typed, term);
                    this.read(typed.into()).into()
                }
                (_, value) => value,
            }
        });
        self.frames.pop();
        self.enclose(label, Some(result), body, value)
    }

    /// The tokens of a closure that captures nothing varying.
    pub(super) fn closure_text(&mut self, closure: &ClosureDef, holes: &mut Holes) -> TokenStream {
        let mut syntax = closure.syntax.clone();
        if let syn::Expr::Closure(literal) = &mut syntax {
            // What it would own has been copied already.
            literal.capture = None;
        }
        self.within(closure, |this| this.punch(syntax.to_token_stream(), holes))
    }

    pub(super) fn closure_term(&mut self, closure: &ClosureDef) -> Term {
        if closure.varies {
            return self.refused(super::queries::span_of(&closure.syntax), Refusal::EscapingClosure);
        }
        let mut holes = Holes::default();
        let text = self.closure_text(closure, &mut holes);
        Term::constant(Expr::Code(self.code_of(text, holes)), Ty::Unknown)
    }

    /// A closure or an iterator as the argument of a differentiated call.
    pub(super) fn passed(&mut self, function: Val) -> Closure {
        let inputs: Vec<(Ty, Option<syn::Type>)> = match &function {
            Val::Closure(closure) => match &closure.syntax {
                syn::Expr::Closure(syntax) => {
                    let written = syntax.inputs.iter().map(|input| self.input_type(input));
                    written.map(|(ty, annotation)| (ty.or(&closure.input), annotation)).collect()
                }
                _ => vec![(Ty::Unknown, None); closure.arity],
            },
            Val::Parameter(_, inputs, _) => inputs.iter().map(|ty| (ty.clone(), None)).collect(),
            _ => Vec::new(),
        };
        let parameters: Vec<Var> =
            inputs.into_iter().map(|(ty, annotation)| self.input(ty, annotation)).collect();
        let function = match function {
            Val::Iter(iter) => Val::Iter(self.resumable(iter)),
            other => other,
        };
        let (label, result) = (self.vars.label("closure"), self.temporary("t", Ty::Unknown));
        let (body, ()) = self.nested(|this| {
            let arguments = parameters.iter().map(|&var| this.read(var.into()).into()).collect();
            let value = match &function {
                Val::Iter(iter) => this.next(iter),
                _ => this.apply(&function, arguments, &Ty::Unknown),
            };
            if !value.is_nothing() {
                let mut term = this.stored(value);
                // rustc learns the type of the result's tangent last, so it can only be written whole.
                if term.flows.iter().any(|flow| !flow.into.is_empty()) && this.varies(&term) {
                    let whole = this.variable(term);
                    term = this.read(whole.into());
                }
                this.give(result, term.into());
            }
        });
        // The callee has a seed for it in any case.
        self.vars[result].varying = !self.vars[result].ty.is_discrete();
        Closure { parameters, result, label, body }
    }

    fn input_type(&self, input: &syn::Pat) -> (Ty, Option<syn::Type>) {
        match input {
            syn::Pat::Type(typed) => (self.signature.types.of(&typed.ty), Some((*typed.ty).clone())),
            syn::Pat::Ident(name)
                if let Some(ty @ Ty::Float(_)) = self.context.locals.get(&name.ident.to_string()) =>
            {
                (ty.clone(), None)
            }
            _ => (Ty::Unknown, None),
        }
    }

    fn input(&mut self, ty: Ty, annotation: Option<syn::Type>) -> Var {
        let var = self.vars.add("input", Role::Parameter, ty.clone(), self.span);
        let info = &mut self.vars[var];
        // It may be a `&mut`.
        info.mutable = ty == Ty::Unknown;
        (info.varying, info.annotation) = (!ty.is_discrete(), annotation);
        var
    }

    /// Whether a variable is an input of a closure that is passed on, and of unknown type.
    pub(super) fn is_input(&self, var: Var) -> bool {
        self.vars[var].role == Role::Parameter && self.vars[var].mutable
    }

    /// A call to a variable.
    pub(super) fn call_local(&mut self, name: &Ident, arguments: &[&syn::Expr], expected: &Ty) -> Val {
        let Some(function @ (Val::Closure(_) | Val::Parameter(..))) = self.env.get(name).cloned() else {
            self.facts.followed.extend(self.env.var(name).and_then(|var| self.user_key(var)));
            match self.env.var(name).and_then(|var| self.as_parameter(var)) {
                Some(parameter) => _ = self.demands.parameters.insert(parameter),
                // It may be another name for any of them.
                None => self.demands.parameters.extend(&self.held_closures),
            }
            return self.refused(self.span, Refusal::ConstantClosure).into();
        };
        let inputs = match &function {
            Val::Parameter(_, inputs, _) => inputs.clone(),
            Val::Closure(closure) => match &closure.syntax {
                syn::Expr::Closure(syntax) => {
                    syntax.inputs.iter().map(|input| self.input_type(input).0).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        let values = self.operands(arguments.len(), |this, at| {
            this.lent(arguments[at], inputs.get(at).unwrap_or(&Ty::Unknown))
        });
        self.apply(&function, values, expected)
    }
}
