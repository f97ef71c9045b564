//! The macros of `implicit` in a body. Each becomes a call of `solved`, which lowering knows.

use super::Inference;
use crate::index::{Head, Type};
use crate::syntax::desugar::{local_name, numbered};
use crate::syntax::equations::Kind;
use crate::syntax::written_types::{mentions, owned};
use syn::{Expr, ExprClosure, Ident, parse_quote, parse_quote_spanned};

/// A closure that a variable holds. An equation that calls it takes its text along.
#[derive(Clone)]
pub struct Held {
    name: Ident,
    closure: ExprClosure,
    captures: Vec<Ident>,
}

impl Inference<'_> {
    pub(super) fn kind_of_equation(&self, call: &syn::Macro) -> Option<Kind> {
        let may_be_ours =
            || mentions(&call.path, "implicit") || self.index.mentions.words.contains("implicit");
        Kind::of(call).filter(|_| self.site.own_macro(&call.path).is_none() && may_be_ours())
    }

    /// A closure that borrows what it captures sees the same values wherever it is written.
    pub(super) fn note_held_closure(&mut self, local: &syn::Local) {
        if let syn::Pat::Ident(syn::PatIdent { ident, mutability: None, .. }) = &local.pat
            && let Some(Expr::Closure(closure)) = local.init.as_ref().map(|it| &*it.expr)
            && closure.capture.is_none()
        {
            self.held.push(Held {
                name: ident.clone(),
                closure: closure.clone(),
                captures: self.captured_by(closure),
            });
        }
    }

    /// Whether a later variable has the same name, so that the user's name may no longer mean this one.
    fn may_be_hidden(&self, variable: &Ident) -> bool {
        let number = |name: &str| name.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
        let written = |name: &str| Some(local_name(&syn::parse_str(name).ok()?)?.0);
        let name = variable.to_string();
        self.found
            .locals
            .keys()
            .any(|other| number(other) > number(&name) && written(other) == written(&name))
    }

    /// Declares the closures that `closure` calls inside it. Returns whether there were any.
    fn inline_held(&self, closure: &mut ExprClosure, captures: &mut Vec<Ident>) -> bool {
        let mut declarations: Vec<syn::Stmt> = Vec::new();
        for Held { name, closure, captures: further } in self.held.iter().rev() {
            if captures.contains(name) && !further.iter().any(|it| self.may_be_hidden(it)) {
                captures.retain(|it| it != name && !further.contains(it));
                captures.extend(further.iter().cloned());
                declarations.insert(0, parse_quote!(let #name = #closure;));
            }
        }
        if !declarations.is_empty() {
            let body = &closure.body;
            *closure.body = parse_quote!({ #(#declarations)* #body });
        }
        !declarations.is_empty()
    }

    pub(super) fn equation(&mut self, whole: &mut Expr, kind: Kind) -> Type {
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = whole.clone() else { return Type::UNKNOWN };
        // The macro reports what is wrong, where the user's own function has it.
        *whole = parse_quote_spanned!(call.bang_token.span=> ::core::unreachable!());
        let Some((solved, unknowns)) = self.solved(&call, kind) else { return Type::UNKNOWN };
        *whole = solved;
        let error = Head::Foreign("tangent::implicit::Singular".into()).into();
        self.index.of_std("Result", [unknowns, error])
    }

    /// With the type of the unknowns.
    fn solved(&mut self, call: &syn::Macro, kind: Kind) -> Option<(Expr, Type)> {
        let (mut arguments, span) = (kind.arguments(call.tokens.clone()).ok()?, call.bang_token.span);
        let (mut closure, mut captures) = match &arguments.equation {
            Expr::Closure(closure) => (closure.clone(), self.captured_by(closure)),
            Expr::Path(path) => {
                let held = self.held.iter().find(|it| path.path.is_ident(&it.name))?;
                Some((held.closure.clone(), held.captures.clone()))
                    .filter(|it| !it.1.iter().any(|it| self.may_be_hidden(it)))?
            }
            _ => return None,
        };
        self.expr(&mut arguments.solution, &Type::UNKNOWN);
        let ty = self.expr(&mut arguments.equation, &Type::UNKNOWN);
        arguments.right.iter_mut().for_each(|right| _ = self.expr(right, &Type::UNKNOWN));
        let has_inlined = self.inline_held(&mut closure, &mut captures);
        let number = self.note_closure(call, &closure, captures.clone(), &ty);
        let found = &mut self.found.closures[number];
        (found.equation, found.has_inlined) = (Some(kind), has_inlined);

        let syn::Pat::Type(syn::PatType { ty: unknowns, .. }) = closure.inputs.first()? else { return None };
        if kind == Kind::Minimum {
            // Its equation is that the gradient is 0.
            let point = numbered("point", usize::MAX / 4 + number, span);
            self.declare(point.to_string(), self.index.type_of(&self.context, unknowns));
            let mut gradient: Expr = parse_quote_spanned!(span=> objective.grad(#point));
            self.call_differentiated(&mut gradient, number);
            arguments.equation = parse_quote_spanned!(span=> |#point: #unknowns| #gradient);
        }
        let Expr::Call(mut solved) = self.lift(number).ok()?.solved(kind, arguments, &captures, span).ok()?
        else {
            return None;
        };
        if let Some(Expr::Block(it)) = solved.args.get_mut(2) {
            let path = &call.path;
            it.block.stmts.insert(0, parse_quote_spanned!(span=> let () = #path!(@confirm);));
        }
        Some((solved.into(), self.written(&owned(unknowns))))
    }
}
