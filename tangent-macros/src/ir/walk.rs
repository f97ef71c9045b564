//! Traversals. Each lists the direct parts of one node, in a shared and a mutable form.

use super::{Block, Expr, Kind, Label, Place, Root, Step, Stmt, Var};

macro_rules! traversals {
    ($operands:ident, $exprs:ident, $places:ident, $blocks:ident, $iter:ident $(, $mut:tt)?) => {
        impl Place {
            /// The expressions in its path.
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let mut found = Vec::new();
                if let Root::Deref(expr) = &$($mut)? self.root {
                    found.push(&$($mut)? **expr);
                }
                for step in &$($mut)? self.path {
                    match step {
                        Step::Index(index) => found.push(index),
                        Step::Range(a, b) | Step::Keyed { index: a, key: b } => found.extend([a, b]),
                        Step::Field(_) | Step::Deref | Step::Accessor(_) | Step::Variant(_) | Step::Chosen(_) => {}
                    }
                }
                found
            }
        }

        impl Expr {
            /// Its direct subexpressions, those in the path of its place included.
            pub fn $operands(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Expr::Read(place) | Expr::Len(place) | Expr::Take(place) | Expr::Borrow { place, .. } => place.$operands(),
                    Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => Vec::new(),
                    Expr::Neg(inner) | Expr::Not(inner) | Expr::Cast(inner, _) => vec![inner],
                    Expr::Binary(_, left, right) => vec![left, right],
                    Expr::Method(_, operands) | Expr::Runtime(_, operands) => operands.$iter().collect(),
                    Expr::Select(parts) => parts.$iter().collect(),
                    Expr::Code(code) => code.holes.$iter().collect(),
                }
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
            /// The expressions that it evaluates outside its blocks, those in its target's path included.
            pub fn $exprs(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match &$($mut)? self.kind {
                    Kind::Let(_, Some(value)) | Kind::Yield(_, value) | Kind::Break(_, Some((_, value))) => vec![&$($mut)? value.expr],
                    Kind::Assign(place, value) => std::iter::once(&$($mut)? value.expr).chain(place.$operands()).collect(),
                    Kind::Update(place, _, expr) | Kind::Accumulate(place, expr) => std::iter::once(expr).chain(place.$operands()).collect(),
                    Kind::Do(expr)
                    | Kind::Bind { value: expr, .. }
                    | Kind::If { condition: expr, .. }
                    | Kind::Each { iterator: expr, .. }
                    | Kind::Loop { condition: Some(expr), .. } => vec![expr],
                    Kind::Call(call) => call.arguments.$iter().map(|argument| &$($mut)? argument.expr).collect(),
                    Kind::Match { scrutinee, arms, .. } => {
                        std::iter::once(scrutinee).chain(arms.$iter().flat_map(|arm| &$($mut)? arm.guard)).collect()
                    }
                    Kind::For { start, end, .. } => vec![start, end],
                    Kind::Push(_, exprs) => exprs.$iter().collect(),
                    Kind::Item(code) => code.holes.$iter().collect(),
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
                    | Kind::Comment(_) => Vec::new(),
                }
            }

            /// The place that it assigns, updates or accumulates into.
            pub fn $places(&$($mut)? self) -> Option<&$($mut)? Place> {
                match &$($mut)? self.kind {
                    Kind::Assign(place, _) | Kind::Update(place, ..) | Kind::Accumulate(place, _) => Some(place),
                    _ => None,
                }
            }

            pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Block> {
                match &$($mut)? self.kind {
                    Kind::If { then, otherwise, .. } => vec![then, otherwise],
                    Kind::Match { arms, .. } => arms.$iter().map(|arm| &$($mut)? arm.body).collect(),
                    Kind::Bind { otherwise: Some(body), .. }
                    | Kind::For { body, .. }
                    | Kind::Each { body, .. }
                    | Kind::Loop { body, .. }
                    | Kind::Scope { body, .. }
                    | Kind::Lambda { body, .. } => vec![body],
                    Kind::Call(call) => {
                        call.arguments.$iter().flat_map(|argument| &$($mut)? argument.closure).map(|closure| &$($mut)? closure.body).collect()
                    }
                    _ => Vec::new(),
                }
            }
        }
    };
}
traversals!(operands, exprs, place, blocks, iter);
traversals!(operands_mut, exprs_mut, place_mut, blocks_mut, iter_mut, mut);

impl Expr {
    /// Visits this expression and all inside it, outermost first.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        self.operands().into_iter().for_each(|operand| operand.visit(visitor));
    }

    /// Rewrites this expression and all inside it, innermost first.
    pub fn rewrite(&mut self, rewriter: &mut impl FnMut(&mut Expr)) {
        self.operands_mut().into_iter().for_each(|operand| operand.rewrite(rewriter));
        rewriter(self);
    }

    /// Every variable that it mentions, once for each mention.
    pub fn mentions(&self) -> Vec<Var> {
        let mut found = Vec::new();
        self.visit(&mut |expr| found.extend(expr.place().and_then(Place::root_var)));
        found
    }

    /// The variables that evaluating it may overwrite.
    pub fn writes(&self) -> Vec<Var> {
        let mut found = Vec::new();
        self.visit(&mut |expr| match expr {
            Expr::Take(place) | Expr::Borrow { mutable: true, place } => found.extend(place.root_var()),
            Expr::Code(code) => found.extend(&code.writes),
            _ => {}
        });
        found
    }

    /// Whether it can be dropped when nothing uses its value.
    pub fn is_pure(&self) -> bool {
        let mut pure = true;
        self.visit(&mut |expr| {
            pure &= !matches!(expr, Expr::Take(_) | Expr::Code(super::Code { pure: false, .. }))
        });
        pure
    }
}

impl Stmt {
    /// Visits this statement and all inside it, in order of appearance.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Stmt)) {
        visitor(self);
        self.blocks().into_iter().flatten().for_each(|stmt| stmt.visit(visitor));
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Stmt)) {
        visitor(self);
        self.blocks_mut().into_iter().flatten().for_each(|stmt| stmt.visit_mut(visitor));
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
        let mut found: Vec<Var> = self.exprs().into_iter().flat_map(Expr::mentions).collect();
        found.extend(self.place().and_then(Place::root_var));
        match &self.kind {
            Kind::Push(var, _)
            | Kind::Pop(var, _)
            | Kind::Call(super::Call { callee: super::Callee::Closure(var), .. }) => found.push(*var),
            _ => {}
        }
        found
    }

    /// The variables that it may overwrite outside its blocks. Writing through a reference counts for the reference.
    pub fn writes(&self) -> Vec<Var> {
        let mut found: Vec<Var> = self.exprs().into_iter().flat_map(Expr::writes).collect();
        found.extend(self.place().and_then(Place::root_var));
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

    /// Whether its blocks may run more than once.
    pub fn repeats(&self) -> bool {
        matches!(
            self.kind,
            Kind::For { .. } | Kind::Each { .. } | Kind::Loop { .. } | Kind::Lambda { .. } | Kind::Call(_)
        )
    }
}
