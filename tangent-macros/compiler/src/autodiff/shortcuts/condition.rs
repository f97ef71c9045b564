//! Takes a condition apart into its exact tests of varying values and the rest.

use super::comparison::{Closures, Comparison, Recogniser};
use super::iterates::{Iterates, iterates};
use super::sources::Source;
use super::syntax::{self, Reader, hole};
use crate::ir::{BinOp, Block, Code, Effect, Expr, Kind, Role, Stmt, Ty, Value, Var, Vars, each_statement};
use crate::signature::Types;
use crate::syntax::bare;
use crate::syntax::exact_tests::has_equality;

use proc_macro2::Span;
use quote::{ToTokens, quote};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Conditions that are built from others could otherwise double in size with each `let`.
const MAX_LEAVES: usize = 64;

/// One exact test.
pub struct Equality {
    /// It was evaluated, and found two finite values equal.
    pub hit: Var,
    pub sources: Vec<Source>,
    /// The variable of the condition that it is written in.
    pub owner: Var,
}

#[derive(Clone)]
pub enum Tree {
    /// Its value is false if it was not `reached`. It is true if `equality` holds.
    Leaf {
        value: Var,
        reached: Option<Expr>,
        equality: Option<Rc<Equality>>,
    },
    Not(Rc<Tree>),
    Both(BinOp, Rc<Tree>, Rc<Tree>),
}

/// A `let` whose `bool` depends on an exact test.
pub struct Condition {
    pub tree: Rc<Tree>,
    /// They replace the `let`, and declare the variables of the tree too.
    pub statements: Block,
    /// The other conditions that it is made of.
    pub parts: Vec<Var>,
    leaves: usize,
}

pub type Conditions = BTreeMap<Var, Condition>;

pub fn not(expr: Expr) -> Expr {
    match expr {
        Expr::Not(inner) => *inner,
        other => Expr::Not(Box::new(other)),
    }
}

fn and(first: Option<Expr>, second: Expr) -> Expr {
    first.map_or(second.clone(), |first| Expr::binary(BinOp::And, first, second))
}

impl Tree {
    fn value(&self) -> Expr {
        match self {
            Tree::Leaf { value, .. } => (*value).into(),
            Tree::Not(inner) => not(inner.value()),
            Tree::Both(op, left, right) => Expr::binary(*op, left.value(), right.value()),
        }
    }

    /// The tests whose equality can make it `outcome`.
    pub fn equalities(&self, outcome: bool) -> Vec<Rc<Equality>> {
        match self {
            Tree::Leaf { equality, .. } => equality.iter().filter(|_| outcome).cloned().collect(),
            Tree::Not(inner) => inner.equalities(!outcome),
            Tree::Both(_, left, right) => [left.equalities(outcome), right.equalities(outcome)].concat(),
        }
    }

    /// Whether it is `outcome` wherever no test finds equality, if that is plain.
    pub fn mostly(&self, outcome: bool) -> Option<bool> {
        match self {
            Tree::Leaf { equality, .. } => equality.as_ref().map(|_| !outcome),
            Tree::Not(inner) => inner.mostly(!outcome),
            Tree::Both(op, left, right) => {
                let decisive = (*op == BinOp::Or) == outcome;
                match (left.mostly(outcome), right.mostly(outcome)) {
                    (Some(it), _) | (_, Some(it)) if it == decisive => Some(decisive),
                    (Some(_), Some(_)) => Some(!decisive),
                    _ => None,
                }
            }
        }
    }

    /// Whether it is known to be `outcome` also at the points nearby.
    pub fn nearby(&self, outcome: bool) -> Expr {
        match self {
            Tree::Leaf { value, equality: Some(equality), .. } => {
                let stays_equal = Expr::binary(BinOp::And, *value, not(equality.hit.into()));
                if outcome { stays_equal } else { not(stays_equal) }
            }
            Tree::Leaf { value, .. } if outcome => (*value).into(),
            Tree::Leaf { value, reached, .. } => and(reached.clone(), not((*value).into())),
            Tree::Not(inner) => inner.nearby(!outcome),
            Tree::Both(op, left, right) => {
                let op = if (*op == BinOp::Or) == outcome { BinOp::Or } else { BinOp::And };
                Expr::binary(op, left.nearby(outcome), right.nearby(outcome))
            }
        }
    }

    pub fn is_single(&self) -> bool {
        match self {
            Tree::Leaf { .. } => true,
            Tree::Not(inner) => inner.is_single(),
            Tree::Both(..) => false,
        }
    }
}

pub fn has_test(block: &[Stmt], conditions: &Conditions) -> bool {
    let mut found = false;
    each_statement(block, &mut |stmt| {
        found |= stmt.declares().iter().any(|var| conditions.contains_key(var))
    });
    found
}

pub fn conditions(vars: &mut Vars, types: &Types, body: &Block) -> Conditions {
    let (mut found, mut closures, iterates) = (Conditions::new(), Closures::new(), iterates(vars, body));
    each_statement(body, &mut |stmt| {
        if let Kind::Let(var, Some(Value { expr: Expr::Code(code), .. })) = &stmt.kind
            && has_equality(code.text.clone())
        {
            closures.extend(
                syntax::parsed(code)
                    .filter(|it| matches!(bare(it), syn::Expr::Closure(_)))
                    .map(|it| (*var, it)),
            );
        }
        found.extend(condition(vars, types, stmt, &found, &closures, &iterates));
    });
    found
}

fn condition(
    vars: &mut Vars,
    types: &Types,
    stmt: &Stmt,
    known: &Conditions,
    closures: &Closures,
    iterates: &Iterates,
) -> Option<(Var, Condition)> {
    let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
    let (var, span) = (*var, stmt.span);
    if vars[var].mutable || !matches!(vars[var].ty, Ty::Bool | Ty::Unknown) {
        return None;
    }
    let mentions = value.expr.mentions();
    if !mentions.iter().any(|it| known.contains_key(it) || vars.is_varying(&(*it).into())) {
        return None;
    }
    let whole =
        |text, hole: &Expr| Code { text, holes: vec![hole.clone()], writes: Vec::new(), pure: true, span };
    let code = match &value.expr {
        Expr::Code(code) => code.clone(),
        Expr::Not(inner) if let Expr::Code(code) = &**inner => {
            let text = &code.text;
            Code { text: quote!(!(#text)), ..code.clone() }
        }
        Expr::Not(inner) => whole(quote!(!__0), inner),
        Expr::Read(_) => whole(quote!(__0), &value.expr),
        _ => return None,
    };
    let mut splitter = Splitter {
        vars,
        types,
        known,
        closures,
        iterates,
        owner: var,
        statements: Block::new(),
        parts: Vec::new(),
        leaves: 0,
        span,
    };
    let tree = splitter.code(&code, None)?;
    let Splitter { mut statements, parts, leaves, .. } = splitter;
    statements.push(Kind::define(var, tree.value()).at(span));
    Some((var, Condition { tree, statements, parts, leaves }))
}

struct Splitter<'a> {
    vars: &'a mut Vars,
    types: &'a Types,
    known: &'a Conditions,
    closures: &'a Closures,
    iterates: &'a Iterates,
    owner: Var,
    statements: Block,
    parts: Vec<Var>,
    leaves: usize,
    span: Span,
}

impl Splitter<'_> {
    fn reader(&self) -> Reader<'_> {
        Reader::new(self.vars, self.types)
    }

    /// `None` if it has no exact test.
    fn code(&mut self, code: &Code, reached: Option<Expr>) -> Option<Rc<Tree>> {
        let expr = syntax::parsed(code)?;
        self.has_test(&expr, code).then(|| self.tree(&expr, code, reached))
    }

    fn comparison<'e>(&self, expr: &'e syn::Expr, code: &Code) -> Option<Comparison<'e>> {
        Recogniser { reader: self.reader(), closures: self.closures, iterates: self.iterates }
            .comparison(expr, code)
    }

    fn held(&self, expr: &syn::Expr, code: &Code) -> Option<(Var, &Condition)> {
        let var = hole(expr, code)?.as_var()?;
        Some((var, self.known.get(&var).filter(|it| it.leaves <= MAX_LEAVES)?))
    }

    fn has_test(&self, expr: &syn::Expr, code: &Code) -> bool {
        match (connective(expr), hole(expr, code)) {
            (Some((_, operands)), _) => operands.into_iter().any(|it| self.has_test(it, code)),
            (_, Some(Expr::Code(inner))) => syntax::parsed(inner).is_some_and(|it| self.has_test(&it, inner)),
            _ => self.held(expr, code).is_some() || self.comparison(expr, code).is_some(),
        }
    }

    fn tree(&mut self, expr: &syn::Expr, code: &Code, reached: Option<Expr>) -> Rc<Tree> {
        if let Some((var, held)) = self.held(expr, code) {
            let (tree, leaves) = (held.tree.clone(), held.leaves);
            self.parts.push(var);
            self.leaves += leaves;
            return tree;
        }
        if let Some(Expr::Code(inner)) = hole(expr, code)
            && let Some(tree) = self.code(inner, reached.clone())
        {
            return tree;
        }
        match connective(expr).filter(|_| self.has_test(expr, code)) {
            Some((Connective::Not, operands)) => Rc::new(Tree::Not(self.tree(operands[0], code, reached))),
            Some((Connective::Same, operands)) => self.tree(operands[0], code, reached),
            Some((Connective::Both(op, is_lazy), operands)) => {
                let left = self.tree(operands[0], code, reached.clone());
                let goes_on = if op == BinOp::And { left.value() } else { not(left.value()) };
                let reached = match is_lazy {
                    true => Some(self.define("reached", and(reached, goes_on)).into()),
                    false => reached,
                };
                Rc::new(Tree::Both(op, left, self.tree(operands[1], code, reached)))
            }
            None => self.leaf(bare(expr), code, reached),
        }
    }

    fn define(&mut self, name: &str, value: Expr) -> Var {
        let var = self.vars.add(name, Role::Temporary, Ty::Bool, self.span);
        self.statements.push(Kind::define(var, value).at(self.span));
        var
    }

    fn leaf(&mut self, expr: &syn::Expr, code: &Code, reached: Option<Expr>) -> Rc<Tree> {
        self.leaves += 1;
        let opaque = |text| Expr::Code(Code { text, ..code.clone() });
        let Some(Comparison { is_negated, operands, sources }) = self.comparison(expr, code) else {
            // What cannot fail is evaluated in any case, since it may decide the branch at the points nearby.
            let is_total = self.reader().expr(expr, code).is_some_and(|it| self.is_total(&it));
            let reached = reached.filter(|_| !is_total);
            let value = self.define("holds", and(reached.clone(), opaque(quote!(#expr))));
            return Rc::new(Tree::Leaf { value, reached, equality: None });
        };
        let is_float = |it: &Expr| it.is_pure() && self.reader().type_of(it).is_float();
        let float =
            operands.into_iter().flatten().find_map(|it| self.reader().expr(it, code).filter(is_float));
        let (value, hit) = match (operands, float) {
            (Some([left, right]), None) => {
                // Only rustc can tell whether these are floats.
                let text = quote!(match (&(#left), &(#right)) {
                    (__left, __right) => (*__left == *__right)
                        .then(|| (&&rt::shortcuts::Look(&*__left)).has_finite_floats_()),
                });
                let nothing = Expr::pure(quote!(None), Vec::new(), self.span);
                let outcome = self.vars.add("equality", Role::Temporary, Ty::Discrete, self.span);
                let test = match reached.clone() {
                    Some(reached) => Expr::Select(Box::new([reached, opaque(text), nothing])),
                    None => opaque(text),
                };
                self.statements.push(Kind::define(outcome, test).at(self.span));
                let span = self.span;
                let ask = |text| Expr::pure(text, vec![outcome.into()], span);
                (
                    self.define("equal", ask(quote!(__0.is_some()))),
                    self.define("hit", ask(quote!(__0 == Some(true)))),
                )
            }
            (_, float) => {
                let test = if is_negated { not(opaque(quote!(#expr))) } else { opaque(quote!(#expr)) };
                let value = self.define("equal", and(reached.clone(), test));
                let is_finite =
                    float.map(|it| Expr::pure(quote!(rt::Float::is_finite(__0)), vec![it], self.span));
                (value, is_finite.map_or(value, |it| self.define("hit", Expr::binary(BinOp::And, value, it))))
            }
        };
        let equality = Some(Rc::new(Equality { hit, sources, owner: self.owner }));
        let leaf = Rc::new(Tree::Leaf { value, reached, equality });
        if is_negated { Rc::new(Tree::Not(leaf)) } else { leaf }
    }

    fn is_total(&self, expr: &Expr) -> bool {
        let mut is_total = true;
        expr.visit(&mut |part| {
            let ty = self.reader().type_of(part);
            is_total &= match part {
                Expr::Read(place) => place.operands().is_empty(),
                Expr::Binary(op, ..) => !syntax::is_arithmetic(*op) || ty.is_float(),
                Expr::Neg(_) => ty.is_float(),
                Expr::Op(op, operands) if op.is_method() => {
                    op.effect() == Effect::Pure && self.reader().type_of(&operands[0]).is_float()
                }
                other => matches!(other, Expr::Lit(_) | Expr::Not(_) | Expr::Cast(..) | Expr::Float(..)),
            };
        });
        is_total
    }
}

enum Connective {
    Not,
    /// A wrapper that lowering has added for rustc to check.
    Same,
    /// `And` or `Or`, and whether it skips its second operand.
    Both(BinOp, bool),
}

fn connective(expr: &syn::Expr) -> Option<(Connective, Vec<&syn::Expr>)> {
    match bare(expr) {
        syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => {
            Some((Connective::Not, vec![expr]))
        }
        syn::Expr::Call(call) if call.func.to_token_stream().to_string() == "rt :: discrete" => {
            Some((Connective::Same, vec![call.args.first()?]))
        }
        syn::Expr::Binary(binary) => {
            let connective = match binary.op {
                syn::BinOp::And(_) => Connective::Both(BinOp::And, true),
                syn::BinOp::Or(_) => Connective::Both(BinOp::Or, true),
                syn::BinOp::BitAnd(_) => Connective::Both(BinOp::And, false),
                syn::BinOp::BitOr(_) => Connective::Both(BinOp::Or, false),
                _ => return None,
            };
            Some((connective, vec![&binary.left, &binary.right]))
        }
        _ => None,
    }
}
