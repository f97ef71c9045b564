//! Reads one template.

use super::{Argument, Template, Term};
use crate::ir::{BinOp, Ty};
use quote::ToTokens;
use std::f64::consts;
use syn::{Error, Expr, Result, Stmt};

const CONSTANTS: [(&str, f64); 6] = [
    ("NAN", f64::NAN),
    ("LN_2", consts::LN_2),
    ("LOG2_E", consts::LOG2_E),
    ("LOG10_E", consts::LOG10_E),
    ("DEGREES_PER_RADIAN", 180.0 / consts::PI),
    ("RADIANS_PER_DEGREE", consts::PI / 180.0),
];

fn text(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

fn unsupported<T>(syntax: &impl ToTokens) -> Result<T> {
    Err(Error::new_spanned(syntax, format!("a template cannot hold `{}`", text(syntax))))
}

pub(super) fn template(source: &str) -> Result<Template> {
    let function: syn::ItemFn = syn::parse_str(source)?;
    let mut scope =
        Scope { names: CONSTANTS.map(|(name, value)| (name.to_owned(), Term::Float(value))).into() };
    let (mut arguments, mut kinks, mut is_norm) = (Vec::new(), Vec::new(), false);
    for (at, input) in function.sig.inputs.iter().enumerate() {
        let syn::FnArg::Typed(parameter) = input else { return unsupported(input) };
        scope.names.push((text(&parameter.pat), at.checked_sub(1).map_or(Term::Result, Term::Argument)));
        if at > 0 {
            let ty = match text(&parameter.ty).as_str() {
                "i32" => Ty::Int,
                "bool" => Ty::Bool,
                _ => Ty::FLOAT,
            };
            arguments.push(Argument { ty, formula: None, pole: None, underflow: None });
        }
    }
    for stmt in &function.block.stmts {
        let Stmt::Expr(Expr::Assign(assign), _) = stmt else {
            scope.define(stmt)?;
            continue;
        };
        let Expr::Index(syn::ExprIndex { expr: table, index, .. }) = &*assign.left else {
            return unsupported(stmt);
        };
        if text(table) == "kink" {
            match (scope.term(index)?, scope.term(&assign.right)?) {
                (Term::Result, Term::Float(0.0)) => is_norm = true,
                (Term::Argument(at), Term::Float(0.0)) => kinks.push((at, None)),
                (Term::Argument(at), Term::Argument(other)) => kinks.push((at, Some(other))),
                _ => return unsupported(stmt),
            }
            continue;
        }
        let Term::Argument(at) = scope.term(index)? else { return unsupported(stmt) };
        let entry = match text(table).as_str() {
            "d" => &mut arguments[at].formula,
            "pole" => &mut arguments[at].pole,
            "underflow" => &mut arguments[at].underflow,
            _ => return unsupported(stmt),
        };
        if entry.replace(scope.term(&assign.right)?).is_some() {
            return unsupported(stmt);
        }
    }
    Ok(Template { arguments, kinks, is_norm })
}

#[derive(Clone)]
struct Scope {
    /// Innermost last.
    names: Vec<(String, Term)>,
}

impl Scope {
    fn define(&mut self, stmt: &Stmt) -> Result<()> {
        let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt else { return unsupported(stmt) };
        self.names.push((text(pat), self.term(&init.expr)?));
        Ok(())
    }

    /// The `x` of `d[x]`.
    fn derivative_of(&self, expr: &Expr) -> Result<Term> {
        match expr {
            Expr::Index(index) if text(&index.expr) == "d" => self.term(&index.index),
            _ => unsupported(expr),
        }
    }

    fn block(&self, block: &syn::Block) -> Result<Term> {
        let Some((Stmt::Expr(value, None), lets)) = block.stmts.split_last() else {
            return unsupported(block);
        };
        let mut inner = self.clone();
        lets.iter().try_for_each(|stmt| inner.define(stmt))?;
        inner.term(value)
    }

    fn term(&self, expr: &Expr) -> Result<Term> {
        Ok(match expr {
            Expr::Paren(inner) => self.term(&inner.expr)?,
            Expr::Block(inner) => self.block(&inner.block)?,
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(value), .. }) => Term::Float(value.base10_parse()?),
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(value), .. }) => Term::Int(value.base10_parse()?),
            Expr::Path(path) => match self.names.iter().rfind(|(name, _)| path.path.is_ident(name)) {
                Some((_, term)) => term.clone(),
                None => return unsupported(expr),
            },
            Expr::Index(_) if matches!(self.derivative_of(expr)?, Term::Result) => Term::Seed,
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
                Term::Neg(Box::new(self.term(expr)?))
            }
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => {
                Term::Not(Box::new(self.term(expr)?))
            }
            Expr::Binary(binary) => Term::Binary(
                operator(binary.op)?,
                Box::new([self.term(&binary.left)?, self.term(&binary.right)?]),
            ),
            Expr::MethodCall(call) => {
                let operands = std::iter::once(&*call.receiver).chain(&call.args);
                let Some(op) = super::method(&call.method.to_string()) else { return unsupported(expr) };
                Term::Op(op, operands.map(|operand| self.term(operand)).collect::<Result<_>>()?)
            }
            Expr::If(syn::ExprIf { cond, then_branch, else_branch: Some((_, otherwise)), .. }) => {
                Term::Select(Box::new([self.term(cond)?, self.block(then_branch)?, self.term(otherwise)?]))
            }
            Expr::Call(call) => {
                match (text(&call.func).as_str(), &call.args.iter().collect::<Vec<_>>()[..]) {
                    ("float_like", [like, integer]) => {
                        Term::FloatLike(Box::new([self.term(like)?, self.term(integer)?]))
                    }
                    ("lean", [kink]) if let Term::Int(kink) = self.term(kink)? => Term::Lean(kink as usize),
                    ("is_literal", [operand]) => Term::IsLiteral(Box::new(self.term(operand)?)),
                    _ => return unsupported(expr),
                }
            }
            _ => return unsupported(expr),
        })
    }
}

fn operator(op: syn::BinOp) -> Result<BinOp> {
    Ok(match op {
        syn::BinOp::Add(_) => BinOp::Add,
        syn::BinOp::Sub(_) => BinOp::Sub,
        syn::BinOp::Mul(_) => BinOp::Mul,
        syn::BinOp::Div(_) => BinOp::Div,
        syn::BinOp::Rem(_) => BinOp::Rem,
        syn::BinOp::Eq(_) => BinOp::Eq,
        syn::BinOp::Ne(_) => BinOp::Ne,
        syn::BinOp::Lt(_) => BinOp::Lt,
        syn::BinOp::Le(_) => BinOp::Le,
        syn::BinOp::Gt(_) => BinOp::Gt,
        syn::BinOp::Ge(_) => BinOp::Ge,
        syn::BinOp::And(_) => BinOp::And,
        syn::BinOp::Or(_) => BinOp::Or,
        _ => return unsupported(&op),
    })
}
