//! Names for the reader. The emitter makes every name unique; here a name comes again wherever Rust's scopes allow it.

use crate::ir::{Block, Callee, Expr, Kind, Place, Role, Step, Stmt, Var, Vars, each_statement};
use crate::syntax::{is_keyword, marks};
use std::collections::{BTreeMap, BTreeSet};

/// The hint of a temporary that has no better name than a number.
const NUMBERED: &str = "t";
const MAX_DESCRIPTION: usize = 24;

/// Names the temporaries that hold an element, or the result of a call.
pub fn describe(vars: &mut Vars, body: &Block) {
    each_statement(body, &mut |stmt| {
        let (var, name) = match &stmt.kind {
            Kind::Let(var, Some(value)) => (*var, element(vars, &value.expr)),
            Kind::Call(call) => (call.result, result(&call.callee)),
            _ => return,
        };
        let name = name.map(|it| marks::written(&it).replace("r#", "").to_lowercase());
        if let Some(name) = name.filter(|it| it.len() <= MAX_DESCRIPTION)
            && vars[var].role == Role::Temporary
            && vars[var].name == NUMBERED
        {
            vars[var].name = name;
        }
    });
}

/// `a_row_2` for `a[row][2]`.
fn element(vars: &Vars, expr: &Expr) -> Option<String> {
    let name = |var: Var| Some(vars[var].name.clone()).filter(|it| it != NUMBERED);
    let Expr::Read(place @ Place { path, .. }) = expr else { return None };
    let mut parts = vec![name(place.root_var()?)?];
    for step in path.iter().filter(|step| **step != Step::Deref) {
        parts.push(match step {
            Step::Index(index) => index
                .as_int()
                .filter(|it| *it >= 0)
                .map(|it| it.to_string())
                .or_else(|| name(index.as_var()?))?,
            Step::Field(syn::Member::Unnamed(field)) => field.index.to_string(),
            _ => return None,
        });
    }
    (!path.is_empty()).then(|| parts.join("_"))
}

fn result(callee: &Callee) -> Option<String> {
    Some(match callee {
        Callee::Method(name, _) => name.to_string(),
        Callee::Associated(path) => {
            let owner =
                path.path.segments.iter().nth_back(1).filter(|it| it.ident != "Self")?.ident.to_string();
            // Its last word, as in `binomial` for `NegativeBinomial`.
            owner[owner.rfind(char::is_uppercase)?..].to_owned()
        }
        Callee::Function(_) => "value".to_owned(),
        Callee::Operator("add") => "sum".to_owned(),
        Callee::Operator("sub") => "difference".to_owned(),
        Callee::Operator("mul") => "product".to_owned(),
        Callee::Operator("div") => "quotient".to_owned(),
        _ => return None,
    })
}

/// Pins the name of every variable. `witnesses` has the value that each witness is of.
pub fn assign(
    vars: &mut Vars,
    body: &Block,
    given: &[Var],
    witnesses: &BTreeMap<Var, Var>,
    reserved: &BTreeSet<String>,
) {
    let parent = |var: Var| match vars[var].role {
        Role::Adjoint(of) if of != var => Some(of),
        _ => vars[var].tangent_of.or(witnesses.get(&var).copied()),
    };
    let lineage = |var: Var| std::iter::successors(Some(var), |&it| parent(it));
    let hint = |var: Var| vars[var].name.trim_start_matches("r#").to_owned();
    let is_numbered = |var: Var| {
        let is_word = !["_", "self", "Self", "super", "crate"].contains(&vars[var].name.as_str());
        parent(var).is_none() && (vars[var].name == NUMBERED && vars[var].role == Role::Temporary || !is_word)
    };
    // Where there are both kinds of derivative, `d_x` is the adjoint and `x_dot` the tangent.
    let has_adjoints = given.iter().any(|&var| matches!(vars[var].role, Role::Adjoint(_)));
    let mut names: BTreeMap<Var, String> = BTreeMap::new();
    let mut taken = reserved.clone();
    taken.extend(vars.all().filter(|&it| vars[it].pinned).map(hint));

    // First the values, and then each generation of derivatives, whose names follow from those.
    for generation in 0.. {
        let stem = |var: Var| match parent(var).filter(|_| generation > 0).and_then(|it| names.get(&it)) {
            Some(of) if witnesses.contains_key(&var) => format!("{of}_type"),
            Some(of) if has_adjoints && !matches!(vars[var].role, Role::Adjoint(_)) => format!("{of}_dot"),
            Some(of) => format!("d_{of}"),
            None => hint(var),
        };
        // Two values also need different names if their derivatives do.
        let mut groups = BTreeMap::new();
        let member = |var: Var| {
            let depth = lineage(var).count() - 1;
            let ancestor = lineage(var).nth(depth.checked_sub(generation)?)?;
            // Numbered temporaries never share a name, so each is alone in its group.
            let key = if is_numbered(ancestor) { Err(ancestor) } else { Ok(stem(ancestor)) };
            let count = groups.len();
            Some((ancestor, *groups.entry((key, depth)).or_insert(count)))
        };
        let members: Vec<_> = vars.all().map(member).collect();
        if members.iter().all(Option::is_none) {
            break;
        }
        let scopes = Scopes::of(body, given, &members);
        let stems: BTreeMap<Var, String> = scopes.order.iter().map(|&var| (var, stem(var))).collect();
        let claimed: BTreeSet<&String> = stems.values().collect();
        let (mut chosen, mut count): (BTreeMap<Var, String>, usize) = Default::default();
        // The user's own variables choose first.
        let mut order = scopes.order.clone();
        order.sort_by_key(|&var| !matches!(vars[var].role, Role::Parameter | Role::Named));
        for var in order {
            let (stem, is_users) = (&stems[&var], matches!(vars[var].role, Role::Parameter | Role::Named));
            let rivals = scopes.rivals.get(&var).into_iter().flatten();
            let rivals: BTreeSet<&String> = rivals.filter_map(|it| chosen.get(it)).collect();
            let is_free = |name: &String| !taken.contains(name) && !rivals.contains(name);
            let is_numbered = is_numbered(var);
            let name = if vars[var].pinned || is_free(stem) && !is_numbered && (is_users || !is_keyword(stem))
            {
                stem.clone()
            } else {
                let mut candidates = (2..).map(|number| {
                    count += usize::from(is_numbered);
                    if is_numbered { format!("{NUMBERED}{count}") } else { format!("{stem}_{number}") }
                });
                candidates.find(|it| is_free(it) && !claimed.contains(it)).unwrap_or_default()
            };
            chosen.insert(var, name);
        }
        taken.extend(chosen.values().cloned());
        names.extend(chosen);
    }
    for (var, name) in names {
        (vars[var].name, vars[var].pinned) = (name, true);
    }
}

/// Variables that would get the same name belong to one group.
type Group = usize;

/// Which variables cannot share a name, because one would hide the other where that is mentioned.
struct Scopes<'a> {
    /// For each variable, the one whose name decides its own, and its group.
    member: &'a [Option<(Var, Group)>],
    /// In each group, the variables in scope and the ones that decide their names, innermost last.
    visible: BTreeMap<Group, Vec<(Var, Var)>>,
    declared: Vec<Group>,
    members: BTreeMap<Group, BTreeSet<Var>>,
    /// Opaque code declares them, at no known place.
    loose: BTreeSet<(Var, Group)>,
    order: Vec<Var>,
    rivals: BTreeMap<Var, BTreeSet<Var>>,
}

impl<'a> Scopes<'a> {
    fn of(body: &Block, given: &[Var], member: &'a [Option<(Var, Group)>]) -> Scopes<'a> {
        let (visible, declared, members, loose, order, rivals) = Default::default();
        let mut scopes = Scopes { member, visible, declared, members, loose, order, rivals };
        scopes.declare(given);
        body.iter().for_each(|stmt| scopes.statement(stmt));
        for (var, group) in std::mem::take(&mut scopes.loose) {
            scopes.members[&group].clone().into_iter().for_each(|other| scopes.separate(var, other));
        }
        let mut seen = BTreeSet::new();
        scopes.order.retain(|&var| seen.insert(var));
        scopes
    }

    fn separate(&mut self, first: Var, second: Var) {
        if first != second {
            self.rivals.entry(first).or_default().insert(second);
            self.rivals.entry(second).or_default().insert(first);
        }
    }

    fn meet(&mut self, var: Var) -> Option<(Var, Group)> {
        let (decider, group) = self.member[var.0 as usize]?;
        if self.members.entry(group).or_default().insert(decider) {
            self.order.push(decider);
        }
        Some((decider, group))
    }

    /// Those of one pattern cannot share a name either.
    fn declare(&mut self, declared: &[Var]) {
        for &var in declared {
            let Some((decider, group)) = self.meet(var) else { continue };
            self.visible.entry(group).or_default().push((var, decider));
            self.declared.push(group);
        }
        declared.iter().for_each(|&var| self.mention(var));
    }

    fn mention(&mut self, var: Var) {
        let Some((decider, group)) = self.meet(var) else { return };
        let visible = self.visible.get(&group).map_or(&[][..], Vec::as_slice);
        match visible.iter().rposition(|it| it.0 == var) {
            Some(at) => {
                let hiding: Vec<Var> = visible[at + 1..].iter().map(|later| later.1).collect();
                hiding.into_iter().for_each(|later| self.separate(decider, later));
            }
            None => _ = self.loose.insert((decider, group)),
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        let (mentions, bindings) = (stmt.mentions(), stmt.bindings());
        if !matches!(stmt.kind, Kind::Match { .. }) || bindings.is_empty() {
            mentions.iter().for_each(|&var| self.mention(var));
        }
        for (at, block) in stmt.blocks().into_iter().enumerate() {
            let outer = self.declared.len();
            self.declare(bindings.get(at).map_or(&[], Vec::as_slice));
            if let Kind::Match { scrutinee, arms, .. } = &stmt.kind {
                arms[at]
                    .guard
                    .iter()
                    .chain([scrutinee])
                    .flat_map(Expr::mentions)
                    .for_each(|var| self.mention(var));
            }
            block.iter().for_each(|inner| self.statement(inner));
            for group in self.declared.split_off(outer) {
                self.visible.entry(group).or_default().pop();
            }
        }
        self.declare(&stmt.declares());
    }
}
