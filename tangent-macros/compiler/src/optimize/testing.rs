//! Builds IR for the optimiser's tests from Rust text.
//!
//! A variable's name gives its role and type: `d_a` is the adjoint of `a`; `t`, `t1`, .. are temporaries;
//! `i`, `j`, `k`, `n` and `ti` are integers; names that end in `s` are slices and `v` is a `Vec`; `stack` is a stack; the rest
//! are floats. `take(place)`, `times(d, e)`, `opposite(d)`, `accumulate(place, e)`, `restore()` and `line("..")` stand for
//! themselves, and any other call has an effect.

use crate::ir::Op;
use crate::ir::*;
use proc_macro2::Span;
use quote::quote;
use std::collections::BTreeMap;
use syn::{Expr as E, Pat};

#[derive(Default)]
pub struct Builder {
    pub vars: Vars,
    names: BTreeMap<String, Var>,
}

/// Runs `pass` on `before`, and compares the result with `after`, layout aside.
#[track_caller]
pub fn check(pass: impl FnOnce(&mut Vars, &mut Block), before: &str, after: &str) {
    let mut builder = Builder::default();
    let mut block = builder.parse(before);
    pass(&mut builder.vars, &mut block);
    builder.expect(&block, after);
}

impl Builder {
    pub fn parse(&mut self, text: &str) -> Block {
        self.block(&syn::parse_str(&format!("{{ {text} }}")).unwrap())
    }

    #[track_caller]
    pub fn expect(&self, block: &Block, expected: &str) {
        let printed = crate::emit::print(&self.vars, block);
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        assert!(bare(&printed) == bare(expected), "the pass gave:\n{printed}");
    }

    fn var(&mut self, name: &str) -> Var {
        if let Some(&var) = self.names.get(name) {
            return var;
        }
        let (role, ty) = match name.strip_prefix("d_").map(|primal| self.var(primal)) {
            Some(primal) => (Role::Adjoint(primal), self.vars[primal].ty.clone()),
            None if name == "stack" => (Role::Support, Ty::Unknown),
            None if name == "v" => (Role::Named, Ty::seq(SeqKind::Vec, Ty::FLOAT)),
            None if name == "ti" => (Role::Temporary, Ty::Int),
            None if name.trim_end_matches(char::is_numeric) == "t" => (Role::Temporary, Ty::FLOAT),
            None if ["i", "j", "k", "n"].contains(&name) => (Role::Named, Ty::Int),
            None if name.ends_with('s') => {
                (Role::Named, Ty::reference(false, Ty::seq(SeqKind::Slice, Ty::FLOAT)))
            }
            None => (Role::Named, Ty::FLOAT),
        };
        let var = self.vars.add(name, role, ty, Span::call_site());
        self.names.insert(name.to_owned(), var);
        var
    }

    fn block(&mut self, block: &syn::Block) -> Block {
        block.stmts.iter().map(|stmt| self.statement(stmt).at(Span::call_site())).collect()
    }

    fn binding(&mut self, pattern: &Pat) -> Var {
        let Pat::Ident(pattern) = pattern else { panic!("unsupported pattern") };
        let var = self.var(&pattern.ident.to_string());
        self.vars[var].mutable = pattern.mutability.is_some();
        var
    }

    fn statement(&mut self, stmt: &syn::Stmt) -> Kind {
        let expr = match stmt {
            syn::Stmt::Local(local) => {
                let var = self.binding(&local.pat);
                return match &*local.init.as_ref().unwrap().expr {
                    E::MethodCall(call) if call.method == "pop" => Kind::Pop(self.var("stack"), vec![var]),
                    E::Closure(syn::ExprClosure { body, .. }) => {
                        let E::Block(body) = &**body else { panic!("unsupported closure") };
                        Kind::Lambda {
                            result: var,
                            parameters: Vec::new(),
                            value: None,
                            body: self.block(&body.block),
                        }
                    }
                    value => Kind::define(var, self.expr(value)),
                };
            }
            syn::Stmt::Expr(expr, _) => expr,
            _ => panic!("unsupported statement"),
        };
        match expr {
            E::Assign(e) => Kind::Assign(self.place(&e.left), Value::passive(self.expr(&e.right))),
            E::Binary(e) => Kind::Update(self.place(&e.left), operator(&e.op), self.expr(&e.right)),
            E::If(e) => {
                let (condition, then) = (self.expr(&e.cond), self.block(&e.then_branch));
                let otherwise = match e.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
                    Some(E::Block(otherwise)) => self.block(&otherwise.block),
                    _ => Block::new(),
                };
                Kind::If { result: None, condition, then, otherwise }
            }
            E::ForLoop(e) => {
                let (range, reversed) = match &*e.expr {
                    E::MethodCall(call) => (&*call.receiver, true),
                    range => (range, false),
                };
                let range = if let E::Paren(inner) = range { &inner.expr } else { range };
                let E::Range(syn::ExprRange { start: Some(start), end: Some(end), .. }) = range else {
                    panic!("unsupported range")
                };
                let (index, start, end) = (self.binding(&e.pat), self.expr(start), self.expr(end));
                Kind::For {
                    label: self.vars.label("each"),
                    index,
                    start,
                    end,
                    reversed,
                    body: self.block(&e.body),
                }
            }
            E::MethodCall(e) if e.method == "push" => {
                Kind::Push(self.var("stack"), e.args.iter().map(|value| self.expr(value)).collect())
            }
            E::Call(e) => match (callee(e).as_str(), e.args.first()) {
                ("restore", _) => Kind::Restore(0),
                ("line", Some(E::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }))) => {
                    Kind::Comment(line.value())
                }
                ("accumulate", Some(place)) => Kind::Accumulate(self.place(place), self.expr(&e.args[1])),
                _ => Kind::Do(self.expr(expr)),
            },
            _ => panic!("unsupported statement"),
        }
    }

    fn place(&mut self, expr: &E) -> Place {
        match expr {
            E::Index(e) => self.place(&e.expr).then(Step::Index(self.expr(&e.index))),
            _ => self.var(&quote!(#expr).to_string()).into(),
        }
    }

    fn expr(&mut self, expr: &E) -> Expr {
        match expr {
            E::Lit(syn::ExprLit { lit: syn::Lit::Float(value), .. }) => {
                Expr::Float(value.base10_parse().unwrap(), FloatKind::Concrete)
            }
            E::Lit(e) => Expr::Lit(e.lit.clone()),
            E::Paren(e) => self.expr(&e.expr),
            E::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => {
                Expr::Not(Box::new(self.expr(expr)))
            }
            E::Unary(e) => Expr::Neg(Box::new(self.expr(&e.expr))),
            E::Binary(e) => Expr::binary(operator(&e.op), self.expr(&e.left), self.expr(&e.right)),
            E::Cast(e) => Expr::Cast(Box::new(self.expr(&e.expr)), e.ty.clone()),
            E::Reference(e) => Expr::borrow(e.mutability.is_some(), self.place(&e.expr)),
            E::MethodCall(e) if e.method == "len" => Expr::Len(self.place(&e.receiver)),
            E::MethodCall(e) => {
                let operands = [&*e.receiver].into_iter().chain(&e.args).map(|operand| self.expr(operand));
                Expr::Op(
                    crate::primitives::method(&e.method.to_string()).unwrap_or(Op::IsEmpty),
                    operands.collect(),
                )
            }
            E::Call(e) if callee(e) == "take" => Expr::Take(self.place(&e.args[0])),
            E::Call(e) => {
                let operands: Vec<Expr> = e.args.iter().map(|operand| self.expr(operand)).collect();
                let (function, holes) = (&e.func, (0..operands.len()).map(Code::hole));
                let text = quote!(#function(#(#holes),*));
                match callee(e).as_str() {
                    "times" => Expr::Op(Op::Times, operands),
                    "opposite" => Expr::Op(Op::Opposite, operands),
                    "nothing" => Expr::Op(Op::Nothing, operands),
                    _ => Expr::effect(text, operands, Span::call_site()),
                }
            }
            _ => Expr::Read(self.place(expr)),
        }
    }
}

fn callee(syn::ExprCall { func, .. }: &syn::ExprCall) -> String {
    quote!(#func).to_string()
}

fn operator(op: &syn::BinOp) -> BinOp {
    match quote!(#op).to_string().as_str() {
        "+" | "+=" => BinOp::Add,
        "-" | "-=" => BinOp::Sub,
        "*" | "*=" => BinOp::Mul,
        "/" => BinOp::Div,
        "<" => BinOp::Lt,
        other => panic!("unsupported operator {other}"),
    }
}
