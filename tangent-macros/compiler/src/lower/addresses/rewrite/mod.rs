//! Takes the derivatives from located slices, and sends each use of one to its source.

mod calls;
mod naming;

use super::classes::{Class, Source, is_same};
use super::spellings::is_slice;
use super::survey::{Survey, Uses};
use crate::index::FunctionId;
use crate::ir::{Block, Expr, Function, Kind, Place, Rule, Step, Stmt, Var, Vars};
use crate::lower::borrows::flows_of;
use crate::types::Lending;
use proc_macro2::Span;
use std::collections::BTreeMap;

pub type Demands = Vec<(FunctionId, Lending)>;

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
    /// The slices that are named once, right after the last variable of their place is declared.
    hoisted: BTreeMap<Var, Vec<(Place, Var, Block)>>,
    /// The integers that are copies of others which never change.
    copies: BTreeMap<Var, Var>,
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
        copies: BTreeMap::new(),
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
        self.note_copy(&stmt);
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
        let slice = spelled.unwrap_or(slice);
        let Some(named) =
            earlier.or_else(|| self.name_row(class, &slice)).or_else(|| self.name(class, &slice))
        else {
            return;
        };
        self.vars[var].target = Some(self.vars.resolve(&within(named, rest)));
        self.inside.insert(var, named);
    }

    fn redirect_flows(&mut self, stmt: &mut Stmt, uses: &Uses) {
        let (mut arrivals, mut renamed) = (uses.flows.iter(), Vec::<(Place, Var)>::new());
        for flows in flows_of(stmt) {
            flows.retain(|_| !self.is_located(arrivals.next().copied().flatten()));
            for flow in flows {
                let Some((class, slice, rest)) = self.unsent(&flow.source) else { continue };
                if let Some(row) = self.name_row(class, &slice) {
                    flow.source = within(row, rest);
                    continue;
                }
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
}

fn within(slice: Var, path: Vec<Step>) -> Place {
    Place { path, ..slice.into() }
}

fn borrowed(source: &Source) -> Expr {
    let place = source.place.clone();
    Expr::borrow(false, if source.is_reference { place.then(Step::Deref) } else { place })
}
