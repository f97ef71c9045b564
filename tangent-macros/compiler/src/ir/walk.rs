//! Traversals. Each lists the direct parts of one node, in a shared and a mutable form.
//!
//! Users run this crate unoptimised, and every pass comes here for every node. So the hot ones take a
//! callback, allocate nothing and use no iterator adaptors.

use super::{Block, Effect, Expr, Kind, Label, Op, Place, Root, Step, Stmt, Var};

macro_rules! traversals {
    (
        [$each_operand:ident, $each_expr:ident, $each_block:ident],
        $operands:ident, $exprs:ident, $places:ident, $blocks:ident $(, $mut:tt)?
    ) => {
        impl Place {
            fn $each_operand<'a>(&'a $($mut)? self, visitor: &mut dyn FnMut(&'a $($mut)? Expr)) {
                if let Root::Deref(expr) = &$($mut)? self.root {
                    visitor(expr);
                }
                if self.path.is_empty() {
                    return;
                }
                for step in &$($mut)? self.path {
                    match step {
                        Step::Index(operand) | Step::Selected(_, operand) => visitor(operand),
                        Step::Range(a, b) | Step::Keyed { index: a, key: b } => {
                            visitor(a);
                            visitor(b);
                        }
                        Step::Field(_) | Step::Deref | Step::Accessor(_) | Step::Variant(_) | Step::Chosen(_) => {}
                    }
                }
            }

            /// The expressions in its path.
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let mut found = Vec::new();
                self.$each_operand(&mut |operand| found.push(operand));
                found
            }
        }

        impl Expr {
            fn $each_operand<'a>(&'a $($mut)? self, visitor: &mut dyn FnMut(&'a $($mut)? Expr)) {
                match self {
                    Expr::Read(place) | Expr::Len(place) | Expr::Take(place) | Expr::Borrow { place, .. } => {
                        place.$each_operand(visitor)
                    }
                    Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => {}
                    Expr::Neg(inner) | Expr::Not(inner) | Expr::Cast(inner, _) => visitor(inner),
                    Expr::Binary(_, left, right) => {
                        visitor(left);
                        visitor(right);
                    }
                    Expr::Op(_, operands) | Expr::Code(super::Code { holes: operands, .. }) => {
                        for operand in operands {
                            visitor(operand);
                        }
                    }
                    Expr::Select(parts) => {
                        for part in &$($mut)? **parts {
                            visitor(part);
                        }
                    }
                }
            }

            /// Its direct subexpressions, those in the path of its place included.
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let mut found = Vec::new();
                self.$each_operand(&mut |operand| found.push(operand));
                found
            }

            /// The place that it reads, measures, borrows or takes.
            pub fn $places(&$($mut)? self) -> Option<&$($mut)? Place> {
                match self {
                    Expr::Read(place) | Expr::Len(place) | Expr::Take(place) | Expr::Borrow { place, .. } => Some(place),
                    _ => None,
                }
            }
        }

        impl Stmt {
            fn $each_expr<'a>(&'a $($mut)? self, visitor: &mut dyn FnMut(&'a $($mut)? Expr)) {
                match &$($mut)? self.kind {
                    Kind::Let(_, Some(value)) | Kind::Yield(_, value) | Kind::Break(_, Some((_, value))) => {
                        visitor(&$($mut)? value.expr)
                    }
                    Kind::Assign(place, super::Value { expr, .. }) | Kind::Update(place, _, expr) | Kind::Accumulate(place, expr) => {
                        visitor(expr);
                        place.$each_operand(visitor);
                    }
                    Kind::Do(expr)
                    | Kind::Bind { value: expr, .. }
                    | Kind::If { condition: expr, .. }
                    | Kind::Each { iterator: expr, .. }
                    | Kind::Loop { condition: Some(expr), .. } => visitor(expr),
                    Kind::Call(call) => {
                        for argument in &$($mut)? call.arguments {
                            visitor(&$($mut)? argument.expr);
                        }
                    }
                    Kind::Match { scrutinee, arms, .. } => {
                        visitor(scrutinee);
                        for arm in arms {
                            if let Some(guard) = &$($mut)? arm.guard {
                                visitor(guard);
                            }
                        }
                    }
                    Kind::For { start, end, .. } => {
                        visitor(start);
                        visitor(end);
                    }
                    Kind::Push(_, exprs) | Kind::Item(super::Code { holes: exprs, .. }) => {
                        for expr in exprs {
                            visitor(expr);
                        }
                    }
                    Kind::Let(_, None)
                    | Kind::Break(_, None)
                    | Kind::Loop { condition: None, .. }
                    | Kind::Moved(_)
                    | Kind::Scope { .. }
                    | Kind::Continue(_)
                    | Kind::Lambda { .. }
                    | Kind::Pop(..)
                    | Kind::Record(_)
                    | Kind::Restore(_)
                    | Kind::Comment(_) => {}
                }
            }

            /// The expressions that it evaluates outside its blocks, those in its target's path included.
            pub fn $exprs(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let mut found = Vec::new();
                self.$each_expr(&mut |expr| found.push(expr));
                found
            }

            /// The place that it assigns, updates or accumulates into.
            pub fn $places(&$($mut)? self) -> Option<&$($mut)? Place> {
                match &$($mut)? self.kind {
                    Kind::Assign(place, _) | Kind::Update(place, ..) | Kind::Accumulate(place, _) => Some(place),
                    _ => None,
                }
            }

            pub fn $each_block<'a>(&'a $($mut)? self, visitor: &mut dyn FnMut(&'a $($mut)? Block)) {
                match &$($mut)? self.kind {
                    Kind::If { then, otherwise, .. } => {
                        visitor(then);
                        visitor(otherwise);
                    }
                    Kind::Match { arms, .. } => {
                        for arm in arms {
                            visitor(&$($mut)? arm.body);
                        }
                    }
                    Kind::Bind { otherwise: Some(body), .. }
                    | Kind::For { body, .. }
                    | Kind::Each { body, .. }
                    | Kind::Loop { body, .. }
                    | Kind::Scope { body, .. }
                    | Kind::Lambda { body, .. } => visitor(body),
                    Kind::Call(call) => {
                        for argument in &$($mut)? call.arguments {
                            if let Some(closure) = &$($mut)? argument.closure {
                                visitor(&$($mut)? closure.body);
                            }
                        }
                    }
                    _ => {}
                }
            }

            pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Block> {
                let mut found = Vec::new();
                self.$each_block(&mut |block| found.push(block));
                found
            }
        }
    };
}
traversals!([each_operand, each_expr, each_block], operands, exprs, place, blocks);
traversals!(
    [each_operand_mut, each_expr_mut, each_block_mut],
    operands_mut,
    exprs_mut,
    place_mut,
    blocks_mut,
    mut
);

fn add_root(place: Option<&Place>, found: &mut Vec<Var>) {
    if let Some(Place { root: Root::Var(var), .. }) = place {
        found.push(*var);
    }
}

impl Expr {
    /// Visits this expression and all inside it, outermost first.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        self.each_operand(&mut |operand| operand.visit(visitor));
    }

    /// Rewrites this expression and all inside it, innermost first.
    pub fn rewrite(&mut self, rewriter: &mut impl FnMut(&mut Expr)) {
        self.each_operand_mut(&mut |operand| operand.rewrite(rewriter));
        rewriter(self);
    }

    /// Every variable that it mentions, once for each mention.
    pub fn mentions(&self) -> Vec<Var> {
        let mut found = Vec::new();
        self.add_mentions(&mut found);
        found
    }

    fn add_mentions(&self, found: &mut Vec<Var>) {
        add_root(self.place(), found);
        self.each_operand(&mut |operand| operand.add_mentions(found));
    }

    /// The variables that evaluating it may overwrite.
    pub fn writes(&self) -> Vec<Var> {
        let mut found = Vec::new();
        self.add_writes(&mut found);
        found
    }

    fn add_writes(&self, found: &mut Vec<Var>) {
        match self {
            Expr::Take(place) | Expr::Borrow { mutable: true, place } => add_root(Some(place), found),
            Expr::Op(op, operands) if op.effect() == Effect::Updates => add_root(operands[0].place(), found),
            Expr::Code(code) => found.extend_from_slice(&code.writes),
            _ => {}
        }
        self.each_operand(&mut |operand| operand.add_writes(found));
    }

    /// Whether it can be dropped when nothing uses its value.
    pub fn is_pure(&self) -> bool {
        let mut pure = true;
        self.visit(&mut |expr| {
            pure &= match expr {
                Expr::Op(op, _) => op.effect() <= Effect::Panics,
                Expr::Code(code) => code.pure,
                other => !matches!(other, Expr::Take(_)),
            }
        });
        pure
    }

    /// Whether it is pure and borrows nothing mutably, so that it can also be repeated.
    pub fn only_reads(&self) -> bool {
        self.is_pure() && self.writes().is_empty()
    }
}

impl Stmt {
    /// Visits this statement and all inside it, in order of appearance.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Stmt)) {
        visitor(self);
        self.each_block(&mut |block| {
            for stmt in block {
                stmt.visit(visitor);
            }
        });
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Stmt)) {
        visitor(self);
        self.each_block_mut(&mut |block| {
            for stmt in block {
                stmt.visit_mut(visitor);
            }
        });
    }

    /// The variables that it declares for the rest of its block.
    pub fn declares(&self) -> Vec<Var> {
        match &self.kind {
            Kind::Let(var, _) | Kind::Lambda { result: var, .. } => vec![*var],
            Kind::Call(call) => [call.result].into_iter().chain(call.pullback).collect(),
            Kind::Bind { bindings, .. } | Kind::Pop(_, bindings) => bindings.clone(),
            Kind::If { result, .. }
            | Kind::Match { result, .. }
            | Kind::Loop { result, .. }
            | Kind::Scope { result, .. } => result.iter().copied().collect(),
            _ => Vec::new(),
        }
    }

    /// For each of its blocks, the variables that it declares for that block alone.
    pub fn bindings(&self) -> Vec<Vec<Var>> {
        match &self.kind {
            Kind::For { index, .. } => vec![vec![*index]],
            Kind::Each { bindings, .. } | Kind::Lambda { parameters: bindings, .. } => vec![bindings.clone()],
            Kind::Match { arms, .. } => arms.iter().map(|arm| arm.bindings.clone()).collect(),
            Kind::Call(call) => {
                let closures = call.arguments.iter().flat_map(|argument| &argument.closure);
                closures.map(|closure| closure.parameters.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variables that it mentions outside its blocks, once for each mention.
    pub fn mentions(&self) -> Vec<Var> {
        let mut found = Vec::new();
        self.each_expr(&mut |expr| expr.add_mentions(&mut found));
        add_root(self.place(), &mut found);
        match &self.kind {
            Kind::Push(var, _)
            | Kind::Pop(var, _)
            | Kind::Call(super::Call { callee: super::Callee::Closure(var), .. }) => found.push(*var),
            _ => {}
        }
        found
    }

    /// The variables that evaluating its expressions may overwrite.
    pub fn expr_writes(&self) -> Vec<Var> {
        let mut found = Vec::new();
        self.each_expr(&mut |expr| expr.add_writes(&mut found));
        found
    }

    /// The variables that it may overwrite outside its blocks. Writing through a reference counts for the reference.
    pub fn writes(&self) -> Vec<Var> {
        let mut found = self.expr_writes();
        add_root(self.place(), &mut found);
        match &self.kind {
            Kind::Push(stack, _) | Kind::Pop(stack, _) => found.push(*stack),
            Kind::Call(call) => {
                let written = call.arguments.iter().filter(|argument| argument.written);
                found.extend(written.filter_map(|argument| argument.place.as_ref()?.root_var()));
            }
            _ => {}
        }
        found
    }

    /// The flows of its value, or of its moves.
    pub fn flows_mut(&mut self) -> Vec<&mut super::Flow> {
        match &mut self.kind {
            Kind::Let(_, Some(value))
            | Kind::Assign(_, value)
            | Kind::Yield(_, value)
            | Kind::Break(_, Some((_, value))) => match &mut value.rule {
                super::Rule::Flows(flows) => flows.iter_mut().collect(),
                super::Rule::Passive | super::Rule::Primitive => Vec::new(),
            },
            Kind::Moved(moves) => moves.iter_mut().flat_map(|(_, flows)| flows).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it may jump to a label outside itself.
    pub fn escapes(&self) -> bool {
        let (mut labels, mut escapes) = (Vec::new(), false);
        self.visit(&mut |inner| match &inner.kind {
            Kind::Break(label, _) | Kind::Continue(label) => escapes |= !labels.contains(label),
            Kind::Call(call) => {
                labels.extend(
                    call.arguments.iter().flat_map(|argument| &argument.closure).map(|closure| closure.label),
                );
            }
            _ => labels.extend(inner.label()),
        });
        escapes
    }

    /// Whether it has an [`Op::Return`].
    pub fn may_return(&self) -> bool {
        let mut found = false;
        self.visit(&mut |inner| found |= matches!(inner.kind, Kind::Do(Expr::Op(Op::Return, _))));
        found
    }

    /// Whether it may `break` to `target`.
    pub fn breaks_to(&self, target: Label) -> bool {
        let mut found = false;
        self.visit(&mut |inner| found |= matches!(inner.kind, Kind::Break(label, _) if label == target));
        found
    }

    /// The label that a `break` or `continue` names to leave or repeat this statement.
    pub fn label(&self) -> Option<Label> {
        match self.kind {
            Kind::For { label, .. }
            | Kind::Each { label, .. }
            | Kind::Loop { label, .. }
            | Kind::Scope { label, .. } => Some(label),
            _ => None,
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, Kind::For { .. } | Kind::Each { .. } | Kind::Loop { .. })
    }

    /// Whether it is a loop, or has one inside.
    pub fn has_loop(&self) -> bool {
        let mut found = false;
        self.visit(&mut |inner| found |= inner.is_loop());
        found
    }

    /// Whether its blocks may run more than once.
    pub fn repeats(&self) -> bool {
        self.is_loop() || matches!(self.kind, Kind::Lambda { .. } | Kind::Call(_))
    }
}

pub fn each_statement<'a>(block: &'a [Stmt], visitor: &mut impl FnMut(&'a Stmt)) {
    block.iter().for_each(|stmt| stmt.visit(visitor));
}

/// Visits every block, innermost first.
pub fn each_block(block: &mut Block, visitor: &mut impl FnMut(&mut Block)) {
    for stmt in block.iter_mut() {
        stmt.each_block_mut(&mut |inner| each_block(inner, visitor));
    }
    visitor(block);
}

pub fn statement_count(block: &[Stmt]) -> usize {
    let mut count = 0;
    each_statement(block, &mut |_| count += 1);
    count
}

/// The variables that a statement declares for any of its own blocks.
pub fn bindings(stmt: &Stmt) -> Vec<Var> {
    stmt.bindings().concat()
}
