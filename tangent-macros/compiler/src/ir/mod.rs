//! The structured intermediate representation that every stage after desugaring reads and writes.
//!
//! One IR holds the user's function, the forward sweep and the backward sweep. Every [`Var`] is declared
//! once, and is in scope from there to the end of its block. `docs/architecture.md` has a worked example.

mod expr;
mod function;
mod level;
mod mark;
mod op;
mod places;
mod private;
mod stmt;
mod ty;
mod typing;
mod walk;

pub use expr::*;
pub use function::*;
pub use level::*;
pub use mark::*;
pub use op::*;
pub use stmt::*;
pub use ty::*;
pub use typing::*;
pub use walk::{bindings, each_block, each_statement, statement_count};

use proc_macro2::Span;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Var(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Label(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Parameter,
    /// Declared by the user.
    Named,
    /// Holds part of an expression. Its name is a hint, and it may be inlined away.
    Temporary,
    /// The adjoint of another variable. It is named `d_` and that variable's name.
    Adjoint(Var),
    /// Bookkeeping of the sweeps: stacks, pullbacks, counters, slots.
    Support,
}

#[derive(Clone, Debug)]
pub struct VarInfo {
    /// The name to aim for. Emission makes it unique.
    pub name: String,
    /// Emit the name exactly: it is `self`, or a capitalised pattern that may be a constant.
    pub pinned: bool,
    pub span: Span,
    /// Emit the name with `span` itself. rustc reads the edition of a pattern such as `&x` from it.
    pub keeps_edition: bool,
    pub role: Role,
    pub ty: Ty,
    /// The type as the user wrote it on the `let`.
    pub annotation: Option<syn::Type>,
    /// Declared `mut`, or declared without a value.
    pub mutable: bool,
    /// Depends on a `wrt` parameter.
    pub varying: bool,
    /// `ty` was guessed from the variable's uses, so the value may also be a reference to that type.
    pub guessed: bool,
    /// It holds an error or a part of one. If its type has no adjoint, a float may be stored in it but not read.
    pub holds_error: bool,
    /// It holds an adjoint while a callee borrows it.
    pub is_loan: bool,
    /// It numbers a lane or a direction, and is bound by a closure in an operation's spelling.
    pub is_bound_by_op: bool,
    /// It is the index of a backward loop that runs as often as the forward one counted, in its first statement.
    pub counts_trips: bool,
    /// The place that this variable refers to. It then has no adjoint of its own.
    pub target: Option<Place>,
    /// It holds a tangent of that variable, or of a part of it, and is named `d_` and that variable's name.
    pub tangent_of: Option<Var>,
    /// Of a constant parameter that is a struct, the fields whose types are known.
    pub fields: Vec<(String, Ty)>,
}

#[derive(Clone, Default, Debug)]
pub struct Vars {
    infos: Vec<VarInfo>,
    labels: Vec<String>,
    /// With `check_finite`: for the result of an operation, the variable that describes it.
    pub sites: std::collections::BTreeMap<Var, Var>,
    /// For each variable that owns its value, the paths to the fields that are known to carry no derivative.
    constant_fields: std::collections::BTreeMap<Var, Vec<Vec<Step>>>,
    /// The constants that are known to be integers.
    pub integer_items: Vec<Place>,
    /// Their function is on its way to `SOURCE`, and will not run.
    pub are_for_reading: bool,
    pub marks: std::collections::BTreeMap<Label, Mark>,
}

impl Vars {
    pub fn add(&mut self, name: impl Into<String>, role: Role, ty: Ty, span: Span) -> Var {
        self.infos.push(VarInfo {
            name: name.into(),
            pinned: false,
            keeps_edition: false,
            span,
            role,
            ty,
            annotation: None,
            mutable: false,
            varying: false,
            guessed: false,
            holds_error: false,
            is_loan: false,
            is_bound_by_op: false,
            counts_trips: false,
            target: None,
            tangent_of: None,
            fields: Vec::new(),
        });
        Var(self.infos.len() as u32 - 1)
    }

    /// The variable that an operation such as [`Op::InEachLane`] binds.
    pub fn bound_by_op(&mut self, name: &str, span: Span) -> Var {
        let var = self.add(name, Role::Support, Ty::Int, span);
        self[var].is_bound_by_op = true;
        var
    }

    pub fn all(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.infos.len() as u32).map(Var)
    }

    /// A new label. `name` is the name to aim for, without the quote.
    pub fn label(&mut self, name: &str) -> Label {
        self.labels.push(name.to_owned());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn label_name(&self, label: Label) -> &str {
        &self.labels[label.0 as usize]
    }
}

impl Index<Var> for Vars {
    type Output = VarInfo;

    fn index(&self, var: Var) -> &VarInfo {
        &self.infos[var.0 as usize]
    }
}

impl IndexMut<Var> for Vars {
    fn index_mut(&mut self, var: Var) -> &mut VarInfo {
        &mut self.infos[var.0 as usize]
    }
}
