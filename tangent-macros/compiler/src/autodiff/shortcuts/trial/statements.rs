//! A trial's statements. Each step of a loop costs fuel, and a block that cannot be tried ends the trial.

use super::expressions::{allows, filled, symbol};
use super::{Held, Writer, local};
use crate::autodiff::shortcuts::region::{panics, result_of};
use crate::autodiff::shortcuts::syntax;
use crate::ir::{Arm, Code, Expr, Kind, Label, Op, Place, Step, Stmt, Ty, Var};
use proc_macro2::{Span, TokenStream};
use quote::quote;

const ADAPTORS: [&str; 7] = ["iter", "rev", "copied", "cloned", "enumerate", "skip", "take"];

fn lifetime(label: Label) -> syn::Lifetime {
    syn::Lifetime::new(&format!("'__l{}", label.0), Span::mixed_site())
}

fn give_up() -> TokenStream {
    quote!(return ::core::option::Option::None;)
}

impl Writer<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Option<TokenStream> {
        let outer = std::mem::take(&mut self.checks);
        let statements = block.iter().map(|stmt| {
            let statement = if panics(stmt) { Some(give_up()) } else { self.statement(&stmt.kind) };
            let is_branch = matches!(stmt.kind, Kind::If { .. } | Kind::Match { .. } | Kind::Scope { .. });
            let statement = match result_of(stmt).filter(|_| is_branch && !stmt.escapes()) {
                Some(result) => statement.map(|it| self.scale_inside(result, it)),
                None => statement,
            };
            let checks = std::mem::take(&mut self.checks);
            statement.map(|statement| quote!(#checks #statement))
        });
        let statements = statements.collect();
        self.checks = outer;
        statements
    }

    fn labelled(&mut self, label: Label, repeats: bool, body: &[Stmt]) -> Option<TokenStream> {
        let was_in_loop = self.is_in_loop;
        self.is_in_loop |= repeats;
        self.labels.push(label);
        let body = self.block(body);
        self.labels.pop();
        self.is_in_loop = was_in_loop;
        body
    }

    /// The arms of a branch. One that gives the result its type must be left.
    fn arms(&mut self, arms: &[&[Stmt]], has_result: bool) -> Option<Vec<TokenStream>> {
        let tried: Vec<Option<TokenStream>> = arms.iter().map(|arm| self.block(arm)).collect();
        let gives = |arm: &[Stmt]| {
            !has_result || matches!(arm.last(), Some(it) if it.value().is_some() && !it.escapes())
        };
        let gaps = tried.iter().filter(|arm| arm.is_none()).count();
        if gaps > 0 && !tried.iter().zip(arms).any(|(tried, arm)| tried.is_some() && gives(arm)) {
            return None;
        }
        self.gaps += gaps;
        Some(tried.into_iter().map(|arm| arm.unwrap_or_else(give_up)).collect())
    }

    fn declaration(&self, var: Var) -> Option<TokenStream> {
        let (info, name) = (&self.reader.vars[var], local(var));
        let (mutability, annotation) = (info.mutable.then(|| quote!(mut)), info.annotation.iter());
        (!info.ty.lends_mutably()).then(|| quote!(let #mutability #name #(: #annotation)*))
    }

    pub(super) fn giving(&self, result: Option<Var>, value: TokenStream) -> Option<TokenStream> {
        let Some(result) = result else { return Some(quote!(#value;)) };
        self.declaration(result).map(|declaration| quote!(#declaration = #value;))
    }

    pub(super) fn statement(&mut self, kind: &Kind) -> Option<TokenStream> {
        match kind {
            Kind::Let(var, _) if self.reader.vars[*var].ty == Ty::Key => Some(quote!()),
            Kind::Let(var, Some(value)) => self.definition(*var, &value.expr),
            Kind::Let(var, None) => self.declaration(*var).map(|declaration| quote!(#declaration;)),
            Kind::Assign(place, value) => {
                self.note_scale(&value.expr);
                let new = self.value(&value.expr)?;
                match place.as_var().filter(|var| self.held.get(var) == Some(&Held::Fresh)) {
                    Some(var) => {
                        self.assigned.insert(var);
                        let name = local(var);
                        Some(quote!(#name = ::core::option::Option::Some(#new);))
                    }
                    None => self.change(place, |place| quote!(#place = #new;)),
                }
            }
            Kind::Update(place, op, value) => {
                self.note_scale(value);
                let are_floats = self.reader.vars.type_of(place).is_float() && self.type_of(value).is_float();
                let (value, symbol) =
                    (self.operand(value)?, format!("{}=", symbol(*op)).parse::<TokenStream>().ok()?);
                let check = |place: &TokenStream| (!are_floats).then(|| allows(*op, place, &value));
                self.change(place, |place| {
                    check(&place).into_iter().chain([quote!(#place #symbol #value;)]).collect()
                })
            }
            Kind::Do(Expr::Code(code)) => self.effect(code),
            Kind::Do(Expr::Op(Op::Append, operands)) => self.append(operands[0].place()?, &operands[1]),
            Kind::Call(call) => self.call(call),
            Kind::If { result, condition, then, otherwise } => {
                let condition = self.value(condition)?;
                let [then, otherwise] = self.arms(&[then, otherwise], result.is_some())?.try_into().ok()?;
                self.giving(*result, quote!(if #condition { #then } else { #otherwise }))
            }
            Kind::Match { result, scrutinee, arms } => self.choice(*result, scrutinee, arms),
            Kind::Bind { pattern, bindings, value, otherwise } => {
                let (pattern, value) = (self.pattern(pattern, bindings)?, self.matched(value)?);
                let otherwise =
                    otherwise.as_ref().map(|it| self.block(it).unwrap_or_else(give_up)).into_iter();
                Some(quote!(let #pattern = #value #(else { #otherwise })*;))
            }
            Kind::For { label, index, start, end, reversed, body } => {
                let (start, end, body) =
                    (self.value(start)?, self.value(end)?, self.labelled(*label, true, body)?);
                let (label, index, turn) =
                    (lifetime(*label), local(*index), reversed.then(|| quote!(.rev())));
                Some(quote!(#label: for #index in (#start..#end) #turn { __trial.counted_steps(1)?; #body }))
            }
            Kind::Loop { label, result, condition, body } => {
                let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
                let (gaps, condition) = (self.gaps, condition.as_ref().map(|it| self.conditional(it)));
                self.is_in_loop = was_in_loop;
                let body =
                    self.labelled(*label, true, body).filter(|_| result.is_none() || self.gaps == gaps)?;
                let head = condition
                    .map_or(Some(quote!(loop)), |it| it.map(|condition| quote!(while #condition)))?;
                let label = lifetime(*label);
                self.giving(*result, quote!(#label: #head { __trial.open_step()?; #body }))
            }
            Kind::Scope { label, result, body } => {
                let (body, label) = (self.labelled(*label, false, body)?, lifetime(*label));
                self.giving(*result, quote!(#label: { #body }))
            }
            Kind::Yield(result, value) => {
                self.note_scale(&value.expr);
                self.value_for(*result, &value.expr)
            }
            Kind::Break(label, value) if self.labels.contains(label) => {
                value.iter().for_each(|(_, value)| self.note_scale(&value.expr));
                let value = value
                    .as_ref()
                    .map_or(Some(quote!()), |(result, value)| self.value_for(*result, &value.expr))?;
                let label = lifetime(*label);
                Some(quote!(break #label #value;))
            }
            Kind::Continue(label) if self.labels.contains(label) => {
                let label = lifetime(*label);
                Some(quote!(continue #label;))
            }
            Kind::Each { label, pattern, bindings, iterator, body } => {
                let (pattern, items) = (self.pattern(pattern, bindings)?, self.items(iterator)?);
                let (body, label) = (self.labelled(*label, true, body)?, lifetime(*label));
                Some(quote!(#label: for #pattern in #items { __trial.counted_steps(1)?; #body }))
            }
            Kind::Item(item) if syn::parse2::<syn::ItemConst>(item.text.clone()).is_ok() => {
                Some(item.text.clone())
            }

            Kind::Moved(_) | Kind::Comment(_) => Some(quote!()),
            _ => None,
        }
    }

    fn value_for(&mut self, var: Var, value: &Expr) -> Option<TokenStream> {
        let had_open_type = self.has_open_type;
        let value = self.value(value);
        let annotation = self.reader.vars[var].annotation.as_ref();
        if annotation.is_some_and(|it| !crate::syntax::written_types::mentions(it, "_")) {
            self.has_open_type = had_open_type;
        }
        value
    }

    fn definition(&mut self, var: Var, value: &Expr) -> Option<TokenStream> {
        let info = &self.reader.vars[var];
        let is_alias = |place: &Place| place.as_var().is_some_and(|it| self.aliases.contains_key(&it));
        let referent = match value {
            Expr::Borrow { place, .. } => place.clone(),
            Expr::Read(place) if self.type_of(value).is_ref() || is_alias(place) => {
                place.clone().then(Step::Deref)
            }
            // Only an adjoint needs to know where an element lies.
            Expr::Op(Op::Locate | Op::Route, _) => return Some(quote!()),
            _ => {
                // A float that goes into a larger value is followed no further.
                if matches!(value, Expr::Code(_)) && !info.ty.is_scalar() {
                    self.note_scale(value);
                }
                let (declaration, defined) = (self.declaration(var)?, self.value_for(var, value)?);
                let scale = self.scale(var, value);
                return Some(quote!(#declaration = #defined; #scale));
            }
        };
        let ty = self.reader.vars.type_of(&referent);
        let is_same_record = ty.record().is_some() && ty.record() == info.ty.record();
        let is_coerced = info.annotation.is_some() && ty.is_opaque() && !is_same_record;
        let mut path = self.path(&referent).filter(|_| !info.mutable && !is_coerced)?;
        path.borrows += 1;
        self.aliases.insert(var, path);
        Some(quote!())
    }

    /// A constant iterator over the elements of a sequence.
    fn items(&mut self, iterator: &Expr) -> Option<TokenStream> {
        let Expr::Code(code) = iterator else { return None };
        let (mut expr, mut adaptors) = (syntax::parsed(code)?, TokenStream::new());
        while let syn::Expr::MethodCall(call) = expr {
            let method = &call.method;
            let counts = call.args.iter().map(|it| self.value(&self.reader.expr(it, code)?));
            let counts: Vec<TokenStream> = counts.collect::<Option<_>>()?;
            adaptors =
                ADAPTORS.iter().any(|it| method == it).then(|| quote!(.#method(#(#counts),*) #adaptors))?;
            expr = *call.receiver;
        }
        let sequence = self.reader.expr(&expr, code)?;
        let is_borrowed =
            matches!(sequence, Expr::Borrow { .. }) || adaptors.to_string().starts_with(". iter");
        let items = if is_borrowed { self.viewed(&sequence)? } else { self.value(&sequence)? };
        let look = super::look(&items);
        self.checks.extend(quote!(#look.plain_length_()?;));
        Some(quote!(#items #adaptors))
    }

    fn pattern(&self, pattern: &Code, bindings: &[Var]) -> Option<TokenStream> {
        let names: Vec<TokenStream> = pattern
            .holes
            .iter()
            .map(|it| it.as_var().map(local).map(|it| quote!(#it)))
            .collect::<Option<_>>()?;
        // A copy is matched, and a reference into that would not outlive it.
        let is_by_value = bindings.iter().all(|&var| !self.reader.vars[var].ty.lends_mutably())
            && !crate::syntax::written_types::mentions(&pattern.text, "ref");
        is_by_value.then(|| filled(pattern.text.clone(), &names))
    }

    fn matched(&mut self, value: &Expr) -> Option<TokenStream> {
        let Expr::Read(place) = value else { return self.value(value) };
        let path = self.path(place).filter(|path| path.borrows == 0)?;
        self.read(&path, &self.type_of(value), false)
    }

    fn choice(&mut self, result: Option<Var>, scrutinee: &Expr, arms: &[Arm]) -> Option<TokenStream> {
        let (scrutinee, mut heads) = (self.matched(scrutinee)?, Vec::new());
        for arm in arms {
            let guard = arm
                .guard
                .as_ref()
                .map_or(Some(quote!()), |it| self.conditional(it).map(|guard| quote!(if #guard)))?;
            let pattern = self.pattern(&arm.pattern, &arm.bindings)?;
            heads.push(quote!(#pattern #guard));
        }
        let bodies =
            self.arms(&arms.iter().map(|arm| &arm.body[..]).collect::<Vec<_>>(), result.is_some())?;
        self.giving(result, quote!(match #scrutinee { #(#heads => { #bodies })* }))
    }
}
