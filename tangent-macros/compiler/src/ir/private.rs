//! What a statement does with private fields. See `syntax/accessors.rs`.

use super::{Effect, Expr, Kind, Place, Step, Stmt, Var, Vars};
use crate::syntax::marks;

impl Stmt {
    /// The places that it names outside its blocks, and whether it may write to each.
    pub fn accesses(&self) -> Vec<(&Place, bool)> {
        let (mut found, mut written) = (Vec::from_iter(self.place()), Vec::from_iter(self.place()));
        if let Kind::Call(call) = &self.kind {
            written.extend(call.arguments.iter().filter(|it| it.written).filter_map(|it| it.expr.place()));
        }
        for expr in self.exprs() {
            expr.visit(&mut |part| {
                found.extend(part.place());
                written.extend(match part {
                    Expr::Borrow { mutable: true, place } => Some(place),
                    Expr::Op(op, operands) if op.effect() == Effect::Updates => operands[0].place(),
                    _ => None,
                });
            });
        }
        found.into_iter().map(|place| (place, written.iter().any(|it| std::ptr::eq(*it, place)))).collect()
    }

    /// The variables with private fields that it uses while it has borrowed them mutably.
    pub fn collisions(&self) -> Vec<Var> {
        let all = self.accesses();
        let collides = |root: &Var| {
            let own = || all.iter().filter(|it| it.0.root_var() == Some(*root));
            let is_used_again = match &self.kind {
                // The value comes first.
                Kind::Assign(place, _) | Kind::Update(place, ..) if self.expr_writes().is_empty() => {
                    place.operands().into_iter().any(|it| it.mentions().contains(root))
                }
                _ => own().count() > 1,
            };
            own().any(|it| it.0.is_private()) && is_used_again
        };
        let mut roots: Vec<Var> =
            all.iter().filter(|it| it.1).filter_map(|it| it.0.root_var()).filter(collides).collect();
        roots.sort();
        roots.dedup();
        roots
    }

    /// Whether it can take all that it needs of `root` from the struct's splitter.
    pub fn can_split(&self, vars: &Vars, root: Var) -> bool {
        let is_own_field = |(place, _): &(&Place, bool)| {
            place.field_position(vars).is_some_and(|(_, rest)| !rest.iter().any(Step::is_private))
        };
        self.blocks().is_empty()
            && matches!(
                self.kind,
                Kind::Assign(..) | Kind::Call(_) | Kind::Do(_) | Kind::Let(..) | Kind::Update(..)
            )
            && self.accesses().iter().filter(|it| it.0.root_var() == Some(root)).all(is_own_field)
    }
}

impl Place {
    /// The position of the field of its variable that it lies in, and the steps from there.
    pub fn field_position(&self, vars: &Vars) -> Option<(usize, &[Step])> {
        let path = &self.path[self.path.iter().take_while(|it| **it == Step::Deref).count()..];
        let [Step::Field(member), rest @ ..] = path else { return None };
        let (record, name) = (vars[self.root_var()?].ty.record()?, marks::field_name(member));
        Some((record.declared.iter().position(|it| it.0.trim_start_matches("r#") == name)?, rest))
    }
}
