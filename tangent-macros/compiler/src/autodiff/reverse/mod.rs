//! Reverse-mode differentiation: from the user's function to a forward and a backward sweep.
//!
//! The forward sweep is the function, with calls replaced by their sweeps and its path through the code noted.
//! The backward sweep follows that path in reverse, and mentions the function's variables as if they still
//! held their values. [`tape`] then makes that true. Nothing is ever undone: an overwritten place only hands its
//! adjoint to the value that overwrote it.

mod adjoints;
mod arithmetic;
mod calls;
mod checkpoint;
mod control;
mod exits;
mod fused;
mod kept_parts;
mod lens;
mod long_sums;
mod ranges;
mod reread;
mod seeded;
mod slots;
mod small_arrays;
mod source;
mod statements;
mod sums;
pub mod tape;
mod text;
mod threads;
mod weights;

use crate::analysis::{self, Stability};
use crate::ir::{Block, Expr, Function, Kind, Place, Role, Stmt, Ty, Var, Vars};
use crate::signature::{Form, Mode, Signature};
pub use arithmetic::Arithmetic;
pub use checkpoint::with_replays;
pub use exits::with_returns;
pub use lens::lens;
use proc_macro2::Span;
pub use seeded::SEEDED_ROLE;
pub use source::Source;
use std::collections::{BTreeMap, BTreeSet};
pub use threads::with_threads;

/// Each attempt to fuse loops differentiates the whole function.
const MAX_ATTEMPTS: usize = 2;

/// Whether the backward sweep follows in the same function or in a closure.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    /// The adjoints of the parameters, apart from `&mut` ones, start at zero.
    Joint,
    /// The same for a callee, which adds to its caller's adjoints. So it can neither scale nor discard them.
    Seeded,
    Split,
}

/// Both sweeps, and the variables that they share with the code around them.
pub struct Sweeps {
    pub vars: Vars,
    pub forward: Block,
    pub backward: Block,
    pub adjoints: Vec<Option<Var>>,
    pub seed: Var,
    /// See [`crate::optimize::reductions`].
    pub gives_up: Option<Var>,
    pub handed: reread::Handed,
    /// The variables that the forward sweep keeps up only for the backward sweep to use.
    notes: BTreeSet<Var>,
    fused: fused::Fused,
    /// In the sweeps of a checkpointed segment, what its replay declares.
    pub given: Vec<Var>,
    /// It is tuned and has fused loops, which gain from AVX2 even if they stay scalar.
    pub is_wide: bool,
    replays: Vec<checkpoint::Replay>,
    teams: Vec<threads::Team>,
}

impl Sweeps {
    /// Moves the adjoints of fused loops into the forward sweep. No pass may follow that takes the sweeps apart.
    pub fn join(&mut self, vectorized: Option<crate::optimize::VectorizedLoops>) {
        let mut lengths = self.fused.lengths(&self.forward);
        self.join_as_they_are();
        self.is_wide = vectorized.is_some();
        if let Some(plans) = vectorized {
            plans.apply(&mut self.vars, &mut self.forward);
            plans.labels().iter().for_each(|label| _ = lengths.remove(label));
            crate::optimize::strip_mining(&mut self.vars, &mut self.forward, &lengths);
        }
        if self.is_serial() {
            crate::optimize::fused_loops(&mut self.vars, &mut self.forward, &self.fused.labels);
        }
    }

    /// The same, without reshaping the loops.
    pub fn join_as_they_are(&mut self) {
        fused::join(&self.fused.labels, &mut self.forward, &mut self.backward);
        self.fused.announce(&mut self.forward);
    }

    pub fn fused_loops(&self) -> &BTreeSet<crate::ir::Label> {
        &self.fused.labels
    }

    /// The fused loops whose iterations can run in vector lanes. Expects pushes and pops, and loops not yet reshaped.
    pub fn plan_outer_vectorization(&self) -> Option<crate::optimize::VectorizedLoops> {
        if self.fused.labels.is_empty() || !self.is_serial() {
            return None;
        }
        let (mut vars, mut forward, mut backward) =
            (self.vars.clone(), self.forward.clone(), self.backward.clone());
        let own = vars.add("", Role::Support, Ty::Unknown, Span::call_site());
        crate::optimize::loops_for_lanes(&mut vars, &mut forward, &mut backward);
        crate::optimize::tidy_for_lanes(&mut vars, &mut forward, &mut backward);
        let lengths = self.fused.lengths(&forward);
        fused::join(&self.fused.labels, &mut forward, &mut backward);
        Some(crate::optimize::VectorizedLoops::new(vars, own, &forward, &lengths))
    }

    /// Otherwise some loops are yet to be cut into chunks, which must find them as they are and share no state.
    pub fn is_serial(&self) -> bool {
        self.teams.is_empty()
    }

    pub fn changes_seed(&self) -> bool {
        let mut changes = !self.vars[self.seed].ty.is_float();
        crate::ir::each_statement(&self.backward, &mut |stmt| changes |= stmt.writes().contains(&self.seed));
        changes
    }

    /// The two sweeps as they would run now.
    pub fn joined(&self) -> (Block, Block) {
        let (mut forward, mut backward) = (self.forward.clone(), self.backward.clone());
        fused::join(&self.fused.labels, &mut forward, &mut backward);
        (forward, backward)
    }
}

struct Reverse<'a> {
    vars: Vars,
    function: &'a Function,
    signature: &'a Signature,
    choices: &'a BTreeMap<Var, Vec<Place>>,
    source: &'a Source,
    handed: reread::Handed,
    /// The adjoint of each variable that has one.
    adjoints: BTreeMap<Var, Var>,
    /// The adjoints that are references.
    borrowed: BTreeSet<Var>,
    /// The slices that are empty when the caller has no use for them.
    optional: BTreeSet<Var>,
    witnesses: BTreeMap<Var, Var>,
    /// The variables that are declared without a value.
    deferred: BTreeSet<Var>,
    /// The names of the fields and variants that adjoints are asked for.
    parts: crate::ir::Parts,
    level: crate::ir::Level,
    notes: BTreeSet<Var>,
    /// What goes before each sweep.
    forward_start: Block,
    backward_start: Block,
    /// What the forward sweep computes right after the current statement.
    companions: Block,
    arithmetic: Arithmetic,
    prone_to_underflow: BTreeSet<Var>,
    /// Those of the loops around the current statement.
    long_sums: Vec<long_sums::LongSum>,
    fused: fused::Fused,
    replays: Vec<checkpoint::Replay>,
    teams: Vec<threads::Team>,
    /// The calls that get their seeds in the forward sweep, by their results.
    seeded: weights::Seeded,
    early: seeded::Early,
    /// The function returns a flag after its adjoints. See [`crate::optimize::reductions`].
    has_flag: bool,
    segments: u32,
    /// How many statements enclose the current one.
    depth: usize,
    /// How many loops and closures enclose the current statement.
    loops: usize,
    /// The labels of the statements that run at most once.
    left_once: BTreeSet<crate::ir::Label>,
    span: Span,
}

pub fn run(
    function: &Function,
    signature: &Signature,
    source: &Source,
    motion: Motion,
    arithmetic: Arithmetic,
) -> Sweeps {
    let reverse = Reverse::new(function, signature, source, motion, fused::Fused::default());
    sweeps(Reverse { arithmetic, ..reverse }, function, signature).0
}

/// Both sweeps in one function, with loops fused and calls seeded where that saves a tape. They need [`Sweeps::join`].
/// With `has_flag`, the function returns one after its adjoints.
pub fn run_fused(
    function: &Function,
    signature: &Signature,
    source: &Source,
    (motion, arithmetic): (Motion, Arithmetic),
    has_flag: bool,
) -> Sweeps {
    let attempt = |fusion: Option<analysis::Fusion>| {
        let hoisted =
            fusion.as_ref().filter(|_| !arithmetic.may_scale()).map(|it| it.with_constants_first(function));
        let function = hoisted.as_ref().unwrap_or(function);
        let fused = fusion.as_ref().map(fused::Fused::new).unwrap_or_default();
        let seeded = if arithmetic == Arithmetic::Careful {
            weights::of(function, motion)
        } else {
            Default::default()
        };
        let reverse = Reverse::new(function, signature, source, motion, fused);
        sweeps(Reverse { arithmetic, seeded, has_flag, ..reverse }, function, signature)
    };
    // A callee cannot take back what a loop has added, so it must be past its last `return`.
    let last_return = function.body.iter().rposition(Stmt::may_return).filter(|_| motion == Motion::Seeded);
    let uncertain = &function.body[..last_return.map_or(0, |at| at + 1)];
    let is_certain = |fusion: &analysis::Fusion| {
        !uncertain.iter().filter_map(Stmt::label).any(|it| fusion.outermost.contains(&it))
    };
    let fusions = analysis::fusions(function).into_iter().filter(is_certain).take(MAX_ATTEMPTS);
    fusions.map(|it| attempt(Some(it))).find(|it| it.1).unwrap_or_else(|| attempt(None)).0
}

/// The flag is false if fused loops could not be scaled, and the sweeps are then of no use.
fn sweeps(mut reverse: Reverse, function: &Function, signature: &Signature) -> (Sweeps, bool) {
    let motion = reverse.handed.motion;
    let adjoints: Vec<Option<Var>> = (function.parameters.iter().zip(&signature.parameters))
        .map(|(&var, parameter)| reverse.parameter(var, &parameter.mode, motion))
        .collect();
    let result = function.result;
    let seed = reverse.new_adjoint(result);
    let (body, mut backward) = reverse.block(function.body.clone(), &[]);
    let is_scaled = reverse.scale_fused(&mut backward).is_some();
    if let Some(target) = reverse.vars[result].target.clone().filter(|target| reverse.vars.is_varying(target))
    {
        let mut first = Block::new();
        reverse.contribute(&target, Expr::Take(seed.into()), &Ty::Unknown, &mut first);
        // The target may be a variable of this function, whose adjoint is declared at the top.
        let is_declaration = |stmt: &Stmt| matches!(stmt.kind, Kind::Let(var, _) if matches!(reverse.vars[var].role, Role::Adjoint(of) if Some(of) == target.root_var()));
        let at = backward.iter().position(is_declaration).map_or(1, |at| at + 1);
        backward.splice(at..at, first);
    }
    reverse.copy_seed(seed);
    let mut forward: Block = reverse.parts().into_iter().chain(reverse.forward_start).collect();
    forward.extend(body);
    reverse.backward_start.extend(backward);
    let sweeps = Sweeps {
        vars: reverse.vars,
        forward,
        backward: reverse.backward_start,
        adjoints,
        seed,
        gives_up: None,
        handed: reverse.handed,
        notes: reverse.notes,
        fused: reverse.fused,
        given: Vec::new(),
        is_wide: false,
        replays: reverse.replays,
        teams: reverse.teams,
    };
    (sweeps, is_scaled)
}

impl<'a> Reverse<'a> {
    fn new(
        function: &'a Function,
        signature: &'a Signature,
        source: &'a Source,
        motion: Motion,
        fused: fused::Fused,
    ) -> Self {
        let mut vars = function.vars.clone();
        let span = vars[function.result].span;
        let handed = reread::Handed::new(
            &mut vars,
            function,
            signature,
            motion,
            Stability::of(function, &fused.labels),
        );
        let mut deferred = BTreeSet::new();
        crate::ir::each_statement(&function.body, &mut |stmt| {
            deferred.extend(if let Kind::Let(var, None) = stmt.kind { Some(var) } else { None });
        });
        Reverse {
            vars,
            function,
            signature,
            choices: &function.choices,
            source,
            handed,
            adjoints: BTreeMap::new(),
            borrowed: BTreeSet::new(),
            optional: BTreeSet::new(),
            witnesses: BTreeMap::new(),
            deferred,
            parts: function.parts.clone(),
            level: function.level,
            notes: BTreeSet::new(),
            forward_start: Block::new(),
            backward_start: Block::new(),
            companions: Block::new(),
            long_sums: Vec::new(),
            arithmetic: Arithmetic::Careful,
            prone_to_underflow: arithmetic::prone_to_underflow(function),
            fused,
            replays: Vec::new(),
            teams: Vec::new(),
            seeded: Default::default(),
            early: Default::default(),
            has_flag: false,
            segments: 0,
            depth: 0,
            loops: 0,
            left_once: BTreeSet::new(),
            span,
        }
    }

    fn parameter(&mut self, var: Var, mode: &Mode, motion: Motion) -> Option<Var> {
        match mode {
            Mode::Constant => None,
            Mode::Varying(Form::Local) => {
                let declaration = self.declare_adjoint(var);
                self.backward_start.extend(declaration);
                self.adjoints.get(&var).copied()
            }
            Mode::Varying(_) | Mode::Closure { .. } | Mode::Iterator { .. } => {
                let adjoint = self.borrowed_adjoint(var);
                if *mode == Mode::Varying(Form::Slice)
                    && motion == Motion::Split
                    && !self.vars[var].ty.is_mut_ref()
                {
                    self.optional.insert(adjoint);
                }
                Some(adjoint)
            }
        }
    }

    fn at(&self, kind: Kind) -> Stmt {
        kind.at(self.span)
    }

    fn support(&mut self, name: &str, mutable: bool) -> Var {
        let var = self.vars.add(name, Role::Support, Ty::Unknown, self.span);
        self.vars[var].mutable = mutable;
        var
    }
}
