//! Sums down the columns of a matrix, formed side by side. The inner loop then walks along a row, and so does its adjoint.

use super::Rewritten;
use super::nest::Nest;
use super::writer::Writer;
use crate::ir::{Kind, Op, Place, Step, Var, Vars};

const OUTER: usize = 0;
const INNER: usize = 1;

pub fn rewrite(vars: &mut Vars, nest: &Nest) -> Option<Rewritten> {
    let reads = nest.reads(vars, INNER);
    let walks = |level| reads.iter().map(|place| nest.walks(vars, level, place)).collect::<Vec<_>>();
    if !walks(INNER).contains(&Some(false))
        || walks(OUTER).contains(&Some(false))
        || !nest.only_adds(vars, INNER)
    {
        return None;
    }
    let (start, term) = (nest.start(vars)?, nest.slice(vars, &nest.term.into())?);
    // What the outer loop computed once is now computed for every term.
    let mut repeated = nest.statements[..nest.loops[INNER].position].iter().flat_map(|stmt| stmt.declares());
    if !term.levels.contains(&OUTER) || !repeated.all(|var| term.is_cheap(var)) {
        return None;
    }
    let mut writer = Writer::new(vars, nest, Op::NewColumnExtents)?;
    let sums = writer.buffer("sums", true, start.clone(), writer.extents[OUTER].into());
    let sum_at = |index: Var| Place::from(sums).then(Step::Index(index.into()));
    writer.sweep([INNER, OUTER], &term, nest.term, |_, [_, column], term| {
        Kind::Update(sum_at(column), nest.op, term.into())
    });
    let found = writer.at(Kind::Assign(nest.sum.clone(), writer.read(sum_at(nest.loops[OUTER].index))));
    let replacement = writer.either(INNER, vec![found]);
    Some(Rewritten { before: writer.before, looping: nest.loops[INNER].label, replacement })
}
