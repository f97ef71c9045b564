//! Gives the floats of small structs, tuples and arrays variables of their own. Expects A-normal form.
//!
//! A value that is only built, copied and taken apart then has no derivative of its own, and the other passes see plain
//! arithmetic. Its statement stays, since it may tell rustc the type of a literal.

use crate::analysis;
use crate::ir::{
    Block, Expr, Flow, Function, Kind, Place, Role, Rule, Step, Stmt, Ty, Value, Var, Vars, each_block,
    each_statement, is_scalar,
};
use std::collections::{BTreeMap, BTreeSet};

/// Bounds the search through copies of copies, which keeps the pass linear.
const MAX_COPIES: usize = 32;

pub fn run(function: &mut Function) {
    let Function { vars, body, .. } = function;
    let mut definitions = BTreeMap::new();
    each_statement(body, &mut |stmt| definitions.extend(definition(vars, stmt)));
    if definitions.is_empty() || !vars.marks.is_empty() {
        return;
    }
    let mut floats = Floats { vars, definitions, loads: BTreeMap::new() };
    body.iter_mut().for_each(|stmt| stmt.visit_mut(&mut |inner| floats.replace_in(inner)));
    let Floats { definitions, mut loads, .. } = floats;
    each_block(body, &mut |block| {
        for stmt in std::mem::take(block) {
            let own = stmt.declares().pop().and_then(|var| loads.remove(&var));
            block.extend([stmt].into_iter().chain(own.into_iter().flatten().map(|(_, load)| load)));
        }
    });
    make_constant(function, definitions.into_keys().collect());
}

/// Where the parts of a small value come from, if a statement builds or copies one that never changes.
fn definition(vars: &Vars, stmt: &Stmt) -> Option<(Var, Vec<Flow>)> {
    let Kind::Let(var, Some(Value { expr, rule })) = &stmt.kind else { return None };
    let info = &vars[*var];
    if !info.varying || !info.ty.is_plain_data() || info.ty.is_scalar() || info.mutable || info.guessed {
        return None;
    }
    let flows = match (expr, rule) {
        (Expr::Read(source), _) if info.target.is_some() => {
            vec![Flow { into: Vec::new(), source: source.clone(), repeated: false }]
        }
        (Expr::Read(place), Rule::Flows(flows)) if matches!(&flows[..], [only] if only.into.is_empty() && only.source == *place) => {
            flows.clone()
        }
        (_, Rule::Flows(flows))
            if expr.writes().is_empty()
                && flows.iter().all(|it| !it.into.is_empty() && is_part(expr, &it.source)) =>
        {
            flows.clone()
        }
        _ => return None,
    };
    flows
        .iter()
        .all(|flow| !flow.repeated && flow.source.is_spelled() && flow.into.iter().all(is_fixed))
        .then_some((*var, flows))
}

fn is_part(whole: &Expr, place: &Place) -> bool {
    let mut found = false;
    whole.visit(&mut |part| found |= matches!(part, Expr::Read(it) if it == place));
    found
}

fn is_fixed(step: &Step) -> bool {
    matches!(step, Step::Field(_)) || matches!(step, Step::Index(index) if index.as_int().is_some())
}

fn are_same(step: &Step, other: &Step) -> bool {
    match (step, other) {
        (Step::Index(index), Step::Index(other)) => index.as_int() == other.as_int(),
        _ => step == other,
    }
}

struct Floats<'a> {
    vars: &'a mut Vars,
    definitions: BTreeMap<Var, Vec<Flow>>,
    /// For each of those, the statements that follow its own, with the place that each reads.
    loads: BTreeMap<Var, Vec<(Place, Stmt)>>,
}

impl Floats<'_> {
    fn replace_in(&mut self, stmt: &mut Stmt) {
        if let Kind::Let(_, Some(Value { expr: expr @ Expr::Read(_), rule: Rule::Flows(flows) })) =
            &mut stmt.kind
            && let [Flow { source, .. }] = &flows[..]
            && expr.place() == Some(source)
            && let Some(float) = self.float_at(source, MAX_COPIES)
        {
            *expr = float.into();
        }
        for flow in stmt.flows_mut() {
            if let Some(float) = self.float_at(&flow.source, MAX_COPIES) {
                flow.source = float.into();
            }
        }
    }

    /// The variable that holds the varying float at a place inside a small value.
    fn float_at(&mut self, place: &Place, copies: usize) -> Option<Var> {
        let is_small = place.root_var().is_some_and(|root| self.definitions.contains_key(&root));
        let (resolved, ty) =
            (if is_small { place.clone() } else { self.vars.resolve(place) }, self.vars.type_of(place));
        let root = resolved
            .root_var()
            .filter(|_| ty.is_float() && copies > 0 && resolved.path.iter().all(is_fixed))?;
        let covers = |flow: &&Flow| {
            flow.into.len() <= resolved.path.len()
                && flow.into.iter().zip(&resolved.path).all(|(a, b)| are_same(a, b))
        };
        let flow = self.definitions.get(&root)?.iter().find(covers)?;
        let rest = &resolved.path[flow.into.len()..];
        let source = rest.iter().fold(flow.source.clone(), |place, step| place.then(step.clone()));
        // An index may be out of range where the function would not use it, as in `if N > 2 { p[2] }`.
        let is_there = |ty: Ty, step: &Step| match step {
            Step::Index(index) => {
                (index.as_int()? < i64::try_from(ty.array_len()?).ok()?).then(|| ty.element())
            }
            field => Some(ty.after(field)),
        };
        let can_load = rest.iter().try_fold(self.vars.type_of(&flow.source), is_there).is_some();
        match source.as_var() {
            Some(var)
                if is_scalar(self.vars, var)
                    && !self.vars[var].mutable
                    && self.vars[var].target.is_none() =>
            {
                Some(var)
            }
            _ => self.float_at(&source, copies - 1).or_else(|| can_load.then(|| self.load(root, source, ty))),
        }
    }

    /// Reads a float right after `whole` has been copied or built from it.
    fn load(&mut self, whole: Var, source: Place, ty: Ty) -> Var {
        let loads = self.loads.entry(whole).or_default();
        if let Some(var) = loads.iter().find(|it| it.0 == source).and_then(|it| it.1.declares().pop()) {
            return var;
        }
        let field = source.path.last().and_then(Step::field_name).unwrap_or_else(|| loads.len().to_string());
        let (name, span) =
            (format!("{}_{field}", self.vars[whole].name.trim_start_matches("r#")), self.vars[whole].span);
        let var = self.vars.add(name.to_lowercase(), Role::Temporary, ty, span);
        self.vars[var].varying = true;
        let flow = Flow { into: Vec::new(), source: source.clone(), repeated: false };
        let value = Value { expr: Expr::Read(source.clone()), rule: Rule::Flows(vec![flow]) };
        loads.push((source, Kind::Let(var, Some(value)).at(span)));
        var
    }
}

/// Takes the derivatives from those of the small values, and of their borrows, that no longer pass one on.
fn make_constant(function: &mut Function, mut small: BTreeSet<Var>) {
    let needed = analysis::influences(function, analysis::observed(function));
    let Function { vars, body, .. } = function;
    small.retain(|var| !needed.contains(var));
    each_block(body, &mut |block: &mut Block| {
        for stmt in block {
            if let Kind::Let(var, Some(value)) = &mut stmt.kind
                && vars.owner(&(*var).into()).is_some_and(|owner| small.contains(&owner))
            {
                (vars[*var].varying, value.rule) = (false, Rule::Passive);
            }
        }
    });
}
