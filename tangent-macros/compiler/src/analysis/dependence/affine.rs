//! Indexes of the form `offset + stride * index`, where the offset does not change in the loop.

use crate::ir::{BinOp, Expr, Kind, Stmt, Var, Vars, is_scalar};
use std::collections::{BTreeMap, BTreeSet};

/// Definitions that refer to each other could double an offset's size at every step.
const MAX_SIZE: usize = 40;

#[derive(Clone)]
pub struct Affine {
    pub stride: i64,
    /// The value where the index starts. It keeps the user's order of operations, so it cannot underflow.
    pub offset: Expr,
    /// The offset again, as a constant and multiples of opaque terms, for comparing.
    constant: i64,
    terms: Vec<(Expr, i64)>,
}

impl PartialEq for Affine {
    fn eq(&self, other: &Affine) -> bool {
        (self.stride, self.constant, self.terms.len()) == (other.stride, other.constant, other.terms.len())
            && self.terms.iter().all(|term| other.terms.contains(term))
    }
}

impl Affine {
    /// How far `other` lies above, if that is a constant.
    pub fn distance_to(&self, other: &Affine) -> Option<i64> {
        (*self == Affine { constant: self.constant, ..other.clone() })
            .then(|| other.constant.checked_sub(self.constant))?
    }

    fn constant(value: i64) -> Affine {
        Affine { stride: 0, offset: Expr::Int(value), constant: value, terms: Vec::new() }
    }

    fn opaque(expr: Expr) -> Affine {
        Affine { stride: 0, offset: expr.clone(), constant: 0, terms: vec![(expr, 1)] }
    }

    fn as_constant(&self) -> Option<i64> {
        (self.stride == 0 && self.terms.is_empty()).then_some(self.constant)
    }

    /// `self + factor * other`, whose value at 0 is `offset`.
    fn add(mut self, factor: i64, other: &Affine, offset: Expr) -> Option<Affine> {
        self.stride = self.stride.checked_add(other.stride.checked_mul(factor)?)?;
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for (expr, multiple) in &other.terms {
            let multiple = multiple.checked_mul(factor)?;
            match self.terms.iter_mut().find(|(known, _)| known == expr) {
                Some((_, total)) => *total = total.checked_add(multiple)?,
                None => self.terms.push((expr.clone(), multiple)),
            }
        }
        self.terms.retain(|(_, multiple)| *multiple != 0);
        self.offset =
            if self.terms.is_empty() && self.constant >= 0 { Expr::Int(self.constant) } else { offset };
        Some(self).filter(|sum| sum.offset.size() <= MAX_SIZE)
    }
}

/// What one loop's integers are in terms of its index.
pub struct Indexes {
    known: BTreeMap<Var, Affine>,
    changing: BTreeSet<Var>,
}

impl Indexes {
    /// `changing` are the variables that may differ between iterations, of which `definitions` may explain some.
    /// The index comes with the value at which offsets are taken.
    pub fn of<'a>(
        vars: &Vars,
        index: Option<(Var, Expr)>,
        definitions: impl IntoIterator<Item = &'a Stmt>,
        changing: BTreeSet<Var>,
    ) -> Indexes {
        let from = |start: Expr| start.as_int().map_or_else(|| Affine::opaque(start), Affine::constant);
        let known =
            index.map(|(index, start)| (index, Affine { stride: 1, ..from(start) })).into_iter().collect();
        let mut indexes = Indexes { known, changing };
        for stmt in definitions {
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && !vars[*var].mutable
                && !vars[*var].ty.is_float()
                && (value.expr.as_var().is_some() || matches!(value.expr, Expr::Binary(..)))
                && let Some(affine) = indexes.affine(vars, &value.expr)
            {
                indexes.known.insert(*var, affine);
            }
        }
        indexes
    }

    pub fn is_invariant(&self, expr: &Expr) -> bool {
        expr.is_pure() && !expr.mentions().iter().any(|var| self.changing.contains(var))
    }

    pub fn affine(&self, vars: &Vars, expr: &Expr) -> Option<Affine> {
        if let Some(known) = expr.as_var().and_then(|var| self.known.get(&var)) {
            return Some(known.clone());
        }
        if let Some(value) = expr.as_int() {
            return Some(Affine::constant(value));
        }
        let Expr::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right) = expr else {
            return self.is_invariant(expr).then(|| Affine::opaque(expr.clone()));
        };
        let (left, right) = (self.affine(vars, left)?, self.affine(vars, right)?);
        let (a, b) = (left.offset.clone(), right.offset.clone());
        // `0 + r` is a number even where `r` is a reference to one.
        let may_be_reference = |expr: &Expr| expr.as_var().is_some_and(|var| !is_scalar(vars, var));
        let folded = match op {
            BinOp::Add => a.clone().plus(b.clone()),
            BinOp::Sub => a.clone().minus(b.clone()),
            _ => a.clone().times(b.clone()),
        };
        let offset = if may_be_reference(&folded) { Expr::binary(*op, a, b) } else { folded };
        match (op, left.as_constant(), right.as_constant()) {
            (BinOp::Add, ..) => left.add(1, &right, offset),
            (BinOp::Sub, ..) => left.add(-1, &right, offset),
            (_, Some(factor), _) => Affine::constant(0).add(factor, &right, offset),
            (_, _, Some(factor)) => Affine::constant(0).add(factor, &left, offset),
            _ => (left.stride == 0 && right.stride == 0 && offset.size() <= MAX_SIZE)
                .then(|| Affine::opaque(offset)),
        }
    }
}
