//! Gives a variable its value, and decides whether it gets an adjoint of its own or refers to another's.
//!
//! A `&mut` must refer. A shared borrow may do either, since its target cannot change while it lives.

use super::{Lower, Refusal, Term};
use crate::ir::{Block, CHOICE_LEN, Code, Expr, Kind, Place, Role, Selection, Step, Ty, Value, Var};
use quote::quote;

impl Lower<'_> {
    /// Declares `var`, or gives its name to the temporary that already holds the value. Returns which.
    pub(super) fn initialise(&mut self, var: Var, term: Term) -> Var {
        if let Some(renamed) = self.take_over(var, &term) {
            return renamed;
        }
        if self.move_view(var, &term) {
            return var;
        }
        let ty = self.vars[var].ty.or(&term.ty);
        self.vars[var].ty = ty.clone();
        self.note_borrowed_fields(var, &term);
        let value = if ty.lends_mutably() && self.vars[var].mutable {
            self.choose(var, term)
        } else if let Some(target) = self.target(var, &term) {
            self.vars[var].varying = self.vars.is_varying(&target) && !ty.is_discrete();
            self.vars[var].target = Some(target);
            Value::passive(term.expr)
        } else {
            if ty.lends_mutably() && self.varies(&term) {
                self.refuse(self.span, Refusal::HiddenReference);
            }
            self.vars[var].varying = !ty.is_discrete() && (self.vars[var].varying || self.varies(&term));
            self.value(Term { ty, ..term })
        };
        self.emit(Kind::Let(var, Some(value)));
        var
    }

    fn take_over(&mut self, var: Var, term: &Term) -> Option<Var> {
        let last = self.block.last()?;
        let temporary = term.expr.as_var().filter(|var| last.declares().contains(var))?;
        let (info, wanted) = (&self.vars[temporary], self.vars[var].clone());
        if info.role != Role::Temporary || info.mutable || self.selectors.contains_key(&temporary) {
            return None;
        }
        // A coercion must happen where the value is made, and a call's value is made in the callee.
        let is_call = matches!(last.kind, Kind::Call(_));
        if let Some(annotation) = wanted.annotation.as_ref().filter(|_| !is_call) {
            annotate(&mut self.vars, &self.block, temporary, annotation);
        }
        let is_coerced = is_call && wanted.annotation.is_some() && !wanted.ty.is_scalar();
        if wanted.mutable || wanted.varying || is_coerced || wanted.role == Role::Temporary {
            return None;
        }
        let info = &mut self.vars[temporary];
        info.guessed &= !wanted.ty.is_scalar();
        info.ty = wanted.ty.or(&info.ty);
        (info.name, info.pinned, info.span, info.role) =
            (wanted.name, wanted.pinned, wanted.span, wanted.role);
        (info.annotation, info.fields) = (wanted.annotation, wanted.fields);
        if let Some(key) = self.keys.remove(&var) {
            self.keys.insert(temporary, key);
        }
        // The name is free again.
        self.vars[var].role = Role::Support;
        Some(temporary)
    }

    /// The place that an immutable variable with this value can stand for.
    pub(super) fn target(&self, var: Var, term: &Term) -> Option<Place> {
        let (source, info) = (term.source()?, &self.vars[var]);
        if info.mutable || info.ty.is_scalar() {
            return None;
        }
        let resolved = self.vars.resolve(source);
        let is_reborrow = source.as_var().is_some_and(|root| self.vars[root].target.is_some());
        let is_copy = matches!(term.expr, Expr::Read(_));
        // With an annotation, the value may be coerced to a type that has another adjoint.
        let holds = if info.ty.lends_mutably() {
            true
        } else if info.annotation.is_some() && !info.ty.is_seq() && !is_same_record(&info.ty, &term.ty) {
            false
        } else if matches!(term.expr, Expr::Borrow { .. }) {
            self.vars.stays_borrowed(&resolved)
        } else {
            is_copy && (self.vars.is_fixed(&resolved) || is_reborrow && info.ty.is_ref())
        };
        holds.then(|| match &term.expr {
            Expr::Read(_) if info.ty.is_ref() && !is_reborrow => resolved.then(Step::Deref),
            Expr::Read(_) | Expr::Borrow { .. } => resolved,
            _ => resolved.then(Step::transparent()),
        })
    }

    /// Notes that the `&mut` in `var` refers from now on to what `term` borrows.
    pub(super) fn choose(&mut self, var: Var, term: Term) -> Value {
        let selector = self.selector(var);
        let source = term.source().map(|source| self.vars.resolve(source));
        let is_promoted = self.user_key(var).is_some_and(|key| self.facts.promoted.contains(&key));
        if let Some(source) = source.as_ref().filter(|_| is_promoted) {
            self.promote(source);
        }
        let choice = match source {
            // Takes over all the choices of the temporary that an `if` or a `match` left its value in.
            Some(Place { root: crate::ir::Root::Var(other), path })
                if other != var
                    && self.choices[&var].is_empty()
                    && self.vars[other].role == Role::Temporary
                    && let [Step::Chosen(choice)] = path[..] =>
            {
                self.choices.insert(var, self.choices[&other].clone());
                Some(choice.into())
            }
            Some(source) => self.add_choice(var, source),
            None => None,
        };
        self.vars[var].varying |= self.choices[&var].iter().any(|place| self.vars.is_varying(place));
        if self.vars[var].varying {
            self.facts.promoted.extend(self.user_key(var));
        }
        match choice {
            Some(choice) => self.emit(Kind::Assign(selector.into(), Value::passive(choice))),
            None if self.vars[var].varying || self.varies(&term) => {
                self.refuse(self.span, Refusal::ChosenReference)
            }
            None => {}
        }
        Value::passive(term.expr)
    }

    fn add_choice(&mut self, var: Var, mut source: Place) -> Option<Expr> {
        // A key is out of scope where the choice is followed, and an `Option` needs none.
        for step in &mut source.path {
            if let Step::Selected(Selection::Payload, key) = step {
                self.run_code(quote!(rt::is_option(__0)), vec![key.clone()]);
                *step = Step::transparent();
            }
        }
        let is_plain = |step: &Step| match step {
            Step::Keyed { .. } => !step.has_only_key(),
            other => !matches!(other, Step::Chosen(_) | Step::Selected(..)),
        };
        let choices = self.choices.get_mut(&var)?;
        let mut numbers = vec![Expr::Int(choices.len() as i64)];
        numbers.extend(source.numbers());
        if numbers.len() > CHOICE_LEN || !source.path.iter().all(is_plain) {
            return None;
        }
        choices.push(source);
        numbers.resize(CHOICE_LEN, Expr::Int(0));
        let holes = (0..CHOICE_LEN).map(Code::hole);
        Some(Expr::pure(quote!([#(#holes),*]), numbers, self.span))
    }

    /// Declared at the top of the function, since the first choice may be made deep inside an expression.
    fn selector(&mut self, var: Var) -> Var {
        if let Some(&selector) = self.selectors.get(&var) {
            return selector;
        }
        let selector = self.temporary("choice", Ty::seq(crate::ir::SeqKind::ARRAY, Ty::Int));
        self.vars[selector].mutable = true;
        self.selectors.insert(var, selector);
        self.choices.insert(var, Vec::new());
        selector
    }

    pub(super) fn declare_selectors(&mut self) {
        for &selector in self.selectors.values() {
            let zeros = Expr::pure(quote!([0_usize; #CHOICE_LEN]), Vec::new(), self.span);
            self.block.insert(0, Kind::define(selector, zeros).at(self.span));
        }
    }

    /// The place of a variable, at this moment.
    pub(super) fn place_of(&mut self, var: Var) -> Place {
        let Some(&selector) = self.selectors.get(&var) else { return var.into() };
        let now = self.variable(Term::constant(selector, self.vars[selector].ty.clone()));
        Place::from(var).then(Step::Chosen(now))
    }
}

/// Annotates a temporary, and those that the branches of its statement leave their values in.
fn annotate(vars: &mut crate::ir::Vars, block: &Block, var: Var, annotation: &syn::Type) {
    let Some(stmt) = block.iter().rfind(|stmt| stmt.declares().contains(&var)) else { return };
    if vars[var].role != Role::Temporary || matches!(stmt.kind, Kind::Call(_)) || vars[var].target.is_some() {
        return;
    }
    if !vars[var].ty.is_scalar() {
        vars[var].annotation = Some(annotation.clone());
    }
    for inner in stmt.blocks() {
        if let Some(Kind::Yield(_, value)) = inner.last().map(|stmt| &stmt.kind)
            && let Some(yielded) = value.expr.as_var()
        {
            annotate(vars, inner, yielded, annotation);
        }
    }
}

fn is_same_record(written: &Ty, given: &Ty) -> bool {
    written.record().is_some() && written.record() == given.record()
}
