//! Takes the derivatives from located slices, and sends each use of one to its source.

use super::classes::{Class, Source, is_idle, is_same};
use super::spellings::is_slice;
use super::survey::{Survey, Uses};
use crate::index::FunctionId;
use crate::ir::{
    Argument, Block, Call, Callee, Expr, Function, Kind, Op, Place, Role, Rule, SeqKind, Step, Stmt, Ty, Var,
    Vars,
};
use crate::lower::borrows::flows_of;
use crate::syntax::marks;
use crate::types::{BorrowedSlice, Lending};
use proc_macro2::Span;
use std::collections::BTreeMap;

pub type Demands = Vec<(FunctionId, Lending)>;

/// The sources of one call, each with a class that needs it.
struct Lent {
    callee: FunctionId,
    lending: Lending,
    sources: Vec<(Class, Source)>,
}

struct Rewriting<'a> {
    survey: &'a Survey<'a>,
    uses: std::slice::Iter<'a, Uses>,
    /// As they were surveyed.
    original: &'a Vars,
    vars: Vars,
    /// The variables in scope, in the order of their declarations.
    scope: Vec<Var>,
    /// How many of those are the function's parameters, which are all equally old.
    parameters: usize,
    /// For each variable that refers into a located slice, the variable that names that slice.
    inside: BTreeMap<Var, Var>,
    /// The slices that are named once, right after the variable that holds them.
    hoisted: BTreeMap<Var, Vec<(Place, Var, Block)>>,
    /// The statements so far of the block being rewritten.
    block: Block,
    span: Span,
    failed: Vec<Class>,
    /// Those whose callees lack the derivatives for them. A call may ask for others once the failed ones are given up.
    unplanned: Vec<Class>,
    demands: Demands,
}

/// `Err` has the classes with a use that cannot be rewritten.
pub fn run(original: &Function, survey: &Survey) -> Result<(Function, Demands), Vec<Class>> {
    let mut function = original.clone();
    let mut this = Rewriting {
        survey,
        uses: survey.uses.iter(),
        original: &original.vars,
        vars: std::mem::take(&mut function.vars),
        scope: Vec::new(),
        parameters: original.parameters.len(),
        inside: BTreeMap::new(),
        hoisted: BTreeMap::new(),
        block: Block::new(),
        span: original.vars[original.result].span,
        failed: Vec::new(),
        unplanned: Vec::new(),
        demands: Vec::new(),
    };
    this.rewrite(&mut function.body, original.parameters.clone());
    function.vars = this.vars;
    [this.failed, this.unplanned]
        .into_iter()
        .find(|it| !it.is_empty())
        .map_or(Ok((function, this.demands)), Err)
}

impl Rewriting<'_> {
    /// `bound` are the variables that the statement around the block declares for it.
    fn rewrite(&mut self, block: &mut Block, bound: Vec<Var>) {
        let (outer, depth) = (std::mem::take(&mut self.block), self.scope.len());
        self.scope.extend(&bound);
        std::mem::take(block).into_iter().for_each(|stmt| self.statement(stmt));
        let mut waiting = bound;
        for stmt in std::mem::replace(&mut self.block, outer) {
            // That tells where the variables of a pattern come from, and so belongs to it.
            if !matches!(stmt.kind, Kind::Moved(_)) {
                let named = waiting.drain(..).filter_map(|var| self.hoisted.remove(&var));
                block.extend(named.flatten().flat_map(|it| it.2));
            }
            waiting.extend(stmt.declares());
            block.push(stmt);
        }
        self.scope.truncate(depth);
    }

    fn statement(&mut self, mut stmt: Stmt) {
        let uses = self.uses.next().expect("the survey has seen each statement");
        self.span = stmt.span;
        let (declared, all_bound) = (stmt.declares(), stmt.bindings());
        declared.iter().chain(all_bound.iter().flatten()).for_each(|&var| self.retarget(var, &stmt));
        self.redirect_flows(&mut stmt, uses);
        if let Kind::Call(call) = &mut stmt.kind {
            self.redirect_arguments(call, uses);
        }
        for (at, block) in stmt.blocks_mut().into_iter().enumerate() {
            self.rewrite(block, all_bound.get(at).cloned().unwrap_or_default());
        }
        self.scope.extend(declared);
        self.block.push(stmt);
    }

    fn is_located(&self, class: Option<Class>) -> bool {
        class.is_some_and(|it| self.survey.classes.source(it).is_some())
    }

    /// The class of the located slice that a place is or lies in, the place of that slice, and the steps from there.
    fn split(&self, place: &Place) -> Option<(Class, Place, Vec<Step>)> {
        let (class, len) = self.survey.classes.located(self.original, place)?;
        let mut slice = place.clone();
        let rest = slice.path.split_off(len);
        while slice.path.pop_if(|it| *it == Step::Deref).is_some() {}
        Some((class, slice, rest))
    }

    /// The same, unless the place starts from a variable that has been sent to the source already.
    fn unsent(&self, place: &Place) -> Option<(Class, Place, Vec<Step>)> {
        self.split(place).filter(|_| place.root_var().is_some_and(|root| !self.inside.contains_key(&root)))
    }

    /// That of a located class, where this statement can read it.
    fn source(&mut self, class: Class) -> Option<Source> {
        let source = self
            .survey
            .classes
            .source(class)
            .filter(|it| it.place.root_var().is_some_and(|it| self.scope.contains(&it)));
        self.failed.extend(source.is_none().then_some(class));
        source.cloned()
    }

    /// A variable that holds the same slice, and refers to its range of the source.
    fn name(&mut self, class: Class, slice: &Place) -> Option<Var> {
        let (source, root) = (self.source(class)?, slice.root_var()?);
        if !slice.is_spelled() {
            self.failed.push(class);
            return None;
        }
        let age = |var: Option<Var>| self.scope.iter().rposition(|it| Some(*it) == var);
        let is_lasting = slice.operands().is_empty()
            && (self.original.is_fixed(&self.original.resolve(slice))
                || !self.original.may_change(root) && self.original[root].ty.is_ref())
            && age(Some(root)).is_some_and(|it| age(source.place.root_var()) < Some(it.max(self.parameters)));
        let earlier = self.hoisted.get(&root).into_iter().flatten().find(|it| it.0 == *slice);
        if let Some((_, named, _)) = earlier {
            return Some(*named);
        }
        let name = match slice.path.last() {
            Some(Step::Field(syn::Member::Named(field))) => field.to_string(),
            _ => self.vars[root].name.clone(),
        };
        let ty = Ty::reference(false, Ty::seq(SeqKind::Slice, self.vars.type_of(&source.place).element()));
        let [start, end] = ["start", "end"].map(|it| self.vars.add(it, Role::Temporary, Ty::Int, self.span));
        let named = self.vars.add(name, Role::Named, ty, self.span);
        self.vars[named].varying = true;
        self.vars[named].target =
            Some(self.vars.resolve(&source.place).then(Step::Range(start.into(), end.into())));
        let whole = slice.clone().then(Step::Range(Expr::Int(0), Expr::Len(slice.clone())));
        let statements = [
            Kind::define(
                start,
                Expr::op(Op::Offset, [borrowed(&source), Expr::borrow(false, slice.clone())]),
            ),
            Kind::define(end, Expr::from(start).plus(Expr::Len(slice.clone()))),
            Kind::define(named, Expr::borrow(false, whole)),
        ];
        let statements = statements.map(|it| it.at(self.span)).to_vec();
        match is_lasting {
            true => self.hoisted.entry(root).or_default().push((slice.clone(), named, statements)),
            false => self.block.extend(statements),
        }
        Some(named)
    }

    /// Makes a variable that refers into a located slice refer to the source.
    fn retarget(&mut self, var: Var, stmt: &Stmt) {
        let Some((class, slice, rest)) = self.original[var].target.as_ref().and_then(|it| self.split(it))
        else {
            return;
        };
        if rest.is_empty() {
            return;
        }
        let mut mentioned = Vec::new();
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut |it| mentioned.extend(it.place().cloned())));
        // While the slice cannot change, any name for it will do.
        let aliases = self.scope.iter().rev().filter(|it| self.original[**it].target.is_some());
        mentioned.extend(aliases.filter(|_| self.original.is_fixed(&slice)).map(|&it| Place::from(it)));
        let is_in_it = |place: &&Place| {
            self.split(&self.original.resolve(place)).is_some_and(|(_, other, _)| is_same(&other, &slice))
        };
        let mut candidates = mentioned.iter().filter(is_in_it);
        let earlier = candidates.clone().find_map(|it| self.inside.get(&it.root_var()?).copied());
        let spelled = candidates.find_map(|place| {
            let (_, spelled, rest) = self.unsent(place)?;
            let is_indexable = !rest.is_empty() || is_slice(&self.original.type_of(&spelled));
            (is_indexable && spelled.is_spelled()).then_some(spelled)
        });
        let Some(named) = earlier.or_else(|| self.name(class, &spelled.unwrap_or(slice))) else { return };
        self.vars[var].target = Some(self.vars.resolve(&within(named, rest)));
        self.inside.insert(var, named);
    }

    fn redirect_flows(&mut self, stmt: &mut Stmt, uses: &Uses) {
        let (mut arrivals, mut renamed) = (uses.flows.iter(), Vec::<(Place, Var)>::new());
        for flows in flows_of(stmt) {
            flows.retain(|_| !self.is_located(arrivals.next().copied().flatten()));
            for flow in flows {
                let Some((class, slice, rest)) = self.unsent(&flow.source) else { continue };
                let earlier = renamed.iter().find(|it| it.0 == slice).map(|it| it.1);
                let Some(named) = earlier.or_else(|| self.name(class, &slice)) else { continue };
                renamed.push((slice, named));
                flow.source = within(named, rest);
            }
        }
        // The optimiser then sees a value and its derivative come from one place.
        for expr in stmt.exprs_mut().into_iter().filter(|_| !renamed.is_empty()) {
            expr.rewrite(&mut |part| {
                if let Some(place) = part.place_mut()
                    && let Some((_, slice, rest)) = self.unsent(place).filter(|it| !it.2.is_empty())
                    && let Some((_, named)) = renamed.iter().find(|it| it.0 == slice)
                {
                    *place = within(*named, rest);
                }
            });
        }
        if let Some(value) = stmt.kind.value_mut()
            && matches!(&value.rule, Rule::Flows(flows) if flows.is_empty())
        {
            value.rule = Rule::Passive;
        }
    }

    fn redirect_arguments(&mut self, call: &mut Call, uses: &Uses) {
        let mut passed: Vec<bool> = uses.arguments.iter().map(|&it| self.is_located(it)).collect();
        let lent =
            uses.callee.as_ref().and_then(|(id, classes)| self.lending(call, *id, classes, &mut passed));
        for (argument, is_passed) in call.arguments.iter_mut().zip(passed) {
            if is_passed {
                argument.place.take_if(|_| !argument.written);
            } else if let Some((class, slice, rest)) = argument.place.as_ref().and_then(|it| self.unsent(it))
            {
                let is_spelled = argument.expr.place() == argument.place.as_ref();
                self.failed.extend((!is_spelled).then_some(class));
                let Some(named) = self.name(class, &slice) else { continue };
                let place = within(named, rest);
                match argument.expr.place_mut().filter(|_| !place.path.is_empty()) {
                    Some(read) => *read = place.clone(),
                    None => argument.expr = named.into(),
                }
                argument.place = Some(place);
            }
        }
        let Some(Lent { callee, lending, sources }) = lent else { return };
        let is_apart = |other: &Place, source: &Source| {
            let (other, is_field) = (self.vars.resolve(other), |it: &&Step| matches!(it, Step::Field(_)));
            let fields = |it: &Place| -> Vec<Step> {
                it.path.iter().filter(|it| !is_idle(it)).take_while(is_field).cloned().collect()
            };
            let source = self.vars.resolve(&source.place);
            other.root != source.root || fields(&other).iter().zip(&fields(&source)).any(|(a, b)| a != b)
        };
        for (class, source) in &sources {
            // Two loans of one derivative cost its length, which may be far more than the slices have.
            let is_own = source.place.as_var().is_some_and(|it| self.survey.lent.contains(&it));
            let is_alone =
                call.arguments.iter().filter_map(|it| it.place.as_ref()).all(|it| is_apart(it, source));
            self.failed.extend((!is_own && !is_alone).then_some(*class));
        }
        call.arguments.extend(sources.iter().map(|(_, source)| Argument {
            expr: if source.is_reference && !self.vars.type_of(&source.place).is_mut_ref() {
                Expr::Read(source.place.clone())
            } else {
                borrowed(source)
            },
            place: Some(source.place.clone()),
            written: false,
            shared: true,
            closure: None,
        }));
        let role = lending.role();
        (call.may_be_plain, call.target.takes_seed) = (false, false);
        let renamed = |name: &mut syn::Ident| {
            *name = quote::format_ident!("{}_{role}", marks::unmarked(name), span = name.span());
        };
        match &mut call.callee {
            Callee::Method(name, _) => renamed(name),
            Callee::Associated(path) => {
                path.path.segments.last_mut().into_iter().for_each(|it| renamed(&mut it.ident))
            }
            _ => call.target.prefix = format!("{role}_"),
        }
        self.demands.push((callee, lending));
    }

    /// The sources that a call passes. `passed` says which arguments then need no derivative.
    fn lending(
        &mut self,
        call: &Call,
        id: FunctionId,
        classes: &[Option<Class>],
        passed: &mut [bool],
    ) -> Option<Lent> {
        let (survey, plan) = (self.survey, &self.survey.site.plan);
        let (slices, lendings) = (survey.site.called(id).borrowed_slices(), &plan.lendings[&id]);
        let located = || {
            slices
                .iter()
                .zip(classes)
                .map(|(slice, it)| Some((slice, it.filter(|&it| survey.classes.source(it).is_some())?)))
        };
        let mut sources: Vec<(Class, Source, &BorrowedSlice)> = Vec::new();
        for (slice, class) in located().flatten().filter(|(it, _)| !it.is_direct) {
            let source = self.source(class)?;
            if !sources.iter().any(|it| it.1 == source) {
                sources.push((class, source, slice));
            }
        }
        let mut lending = Lending::default();
        for found in located() {
            let number = found.and_then(|(slice, class)| {
                let number = sources.iter().position(|it| Some(&it.1) == survey.classes.source(class));
                self.failed
                    .extend(number.is_some_and(|at| sources[at].2.element != slice.element).then_some(class));
                // It is an ordinary argument.
                slice.parameter.filter(|_| number.is_none()).into_iter().for_each(|at| passed[at] = false);
                number
            });
            lending.0.push(number);
        }
        let is_known = if plan.is_unfinished {
            !lendings.refused.contains(&lending)
        } else {
            lendings.used.contains(&lending)
        };
        let is_possible = is_known && call.arguments.iter().all(|it| it.closure.is_none());
        self.unplanned.extend(sources.iter().filter(|_| !is_possible).map(|it| it.0));
        (!sources.is_empty()).then(|| Lent {
            callee: id,
            lending,
            sources: sources.into_iter().map(|it| (it.0, it.1)).collect(),
        })
    }
}

fn within(slice: Var, path: Vec<Step>) -> Place {
    Place { path, ..slice.into() }
}

fn borrowed(source: &Source) -> Expr {
    let place = source.place.clone();
    Expr::borrow(false, if source.is_reference { place.then(Step::Deref) } else { place })
}
