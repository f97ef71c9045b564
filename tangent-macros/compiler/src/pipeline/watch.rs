//! Looks at the result of each stage: verifies it in this project's tests, and prints it on request.

use crate::analysis::Stability;
use crate::autodiff::reverse;
use crate::emit;
use crate::ir::{Block, Function, Var};
use crate::verify::{self, check, check_function};
use std::cell::RefCell;
use std::fmt::Write;

/// The name of a stage, and its result as text.
pub type Stage = (&'static str, String);

#[derive(Default)]
pub struct Watch {
    /// `None` unless someone asked for the stages.
    printed: RefCell<Option<Vec<Stage>>>,
}

impl Watch {
    pub fn printing() -> Watch {
        Watch { printed: RefCell::new(Some(Vec::new())) }
    }

    pub fn finish(&self) -> Vec<Stage> {
        self.printed.take().unwrap_or_default()
    }

    pub fn print(&self, stage: &'static str, text: impl FnOnce() -> String) {
        if let Some(printed) = &mut *self.printed.borrow_mut() {
            printed.push((stage, text()));
        }
    }

    pub fn function(&self, stage: &'static str, function: &Function) {
        check_function(stage, function);
        self.print(stage, || emit::print(&function.vars, &function.body));
    }

    pub fn sweeps(&self, stage: &'static str, function: &Function, sweeps: &reverse::Sweeps) {
        check_sweeps(stage, function, sweeps);
        self.print(stage, || {
            let (forward, backward) = sweeps.joined();
            emit::print_sweeps(&sweeps.vars, &forward, &backward)
        });
    }
}

pub fn check_sweeps(stage: &str, function: &Function, sweeps: &reverse::Sweeps) {
    check(stage, || verify::sweeps(&to_verify(function, sweeps, &sweeps.joined())));
}

pub fn check_joined(function: &Function, sweeps: &reverse::Sweeps) {
    let both = || (sweeps.forward.clone(), sweeps.backward.clone());
    check("joined", || verify::names(&to_verify(function, sweeps, &both())));
}

/// What the reverse transformation will be told about each variable.
pub fn analyses(function: &Function) -> String {
    let (vars, stability) = (&function.vars, Stability::of(function, &Default::default()));
    let mut declared = function.parameters.clone();
    function.body.iter().for_each(|stmt| stmt.visit(&mut |inner| declared.extend(inner.declares())));
    let mut emitter = emit::Emitter::new(vars, &Default::default(), false);
    // Temporaries are numbered as they are first emitted.
    emitter.block(&function.body);
    let sets: [(&str, &dyn Fn(Var) -> bool); 2] =
        [("varying", &|var| vars[var].varying), ("unchanged at the end", &|var| stability.lasts(var, var))];
    let mut text = String::new();
    for (title, holds) in sets {
        let members = declared.iter().filter(|&&var| holds(var));
        let names: Vec<String> = members.map(|&var| format!(" {}", emitter.name(var))).collect();
        _ = writeln!(text, "{title}:{}", names.join(","));
    }
    text
}

fn to_verify<'a>(
    function: &Function,
    sweeps: &'a reverse::Sweeps,
    (forward, backward): &'a (Block, Block),
) -> verify::Sweeps<'a> {
    let mut given = function.parameters.clone();
    given.extend(sweeps.adjoints.iter().flatten().chain(&sweeps.handed.reread));
    given.extend([sweeps.seed, sweeps.handed.flags]);
    given.extend(sweeps.handed.aliases());
    given.extend(&sweeps.given);
    given.extend(sweeps.vars.all().filter(|&it| sweeps.vars[it].is_bound_by_op));
    verify::Sweeps { vars: &sweeps.vars, given, forward, backward }
}
