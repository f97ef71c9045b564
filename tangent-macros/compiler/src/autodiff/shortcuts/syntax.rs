//! Reads opaque code back into expressions of the IR, where it is made only of what is known to have no effect.
//!
//! What is left as `Code` is pure, and only builds a value from its holes.

use crate::ir::{BinOp, Code, Expr, Gives, Kind, Op, Place, Root, SeqKind, Step, Stmt, Ty, Value, Vars};
use crate::primitives;
use crate::signature::Types;
use crate::syntax::bare;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;

const FLOAT_CONSTANTS: &str =
    "zero one neg_zero epsilon infinity neg_infinity nan min_value max_value min_positive_value";

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub vars: &'a Vars,
    pub types: &'a Types,
    /// A call whose effects only a run can tell becomes `Code` that is not pure, with a hole for each operand.
    pub keeps_calls: bool,
}

pub fn parsed(code: &Code) -> Option<syn::Expr> {
    syn::parse2(code.text.clone()).ok()
}

/// Whether an expression may hold an exact test of a varying value.
pub fn may_test(vars: &Vars, expr: &Expr) -> bool {
    matches!(expr, Expr::Code(code) if crate::syntax::exact_tests::has_equality(code.text.clone()))
        && expr.mentions().into_iter().any(|var| vars.is_varying(&var.into()))
}

pub fn hole<'c>(expr: &syn::Expr, code: &'c Code) -> Option<&'c Expr> {
    let syn::Expr::Path(path) = bare(expr) else { return None };
    code.holes.get(path.path.get_ident()?.to_string().strip_prefix("__")?.parse::<usize>().ok()?)
}

pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default()
}

/// Whether a name is spelled like that of a struct or a variant.
pub fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// `constant(..)`, which asks for no derivative.
pub fn is_constant_call(call: &syn::ExprCall) -> bool {
    matches!(&*call.func, syn::Expr::Path(it) if ["constant", "same_as_constant"].contains(&&*last_name(&it.path)))
}

pub fn macro_arguments(call: &syn::Macro) -> Option<Vec<syn::Expr>> {
    Some(call.parse_body_with(Punctuated::<_, syn::Token![,]>::parse_terminated).ok()?.into_iter().collect())
}

/// The two arguments of `matches!`, if it has no guard.
pub fn matched(call: &syn::Macro) -> Option<(syn::Expr, syn::Pat)> {
    let parser = |input: syn::parse::ParseStream| {
        let (value, _) = (input.parse()?, input.parse::<syn::Token![,]>()?);
        Ok((value, syn::Pat::parse_multi_with_leading_vert(input)?))
    };
    (last_name(&call.path) == "matches").then(|| call.parse_body_with(parser).ok())?
}

fn operator(op: &syn::BinOp) -> Option<BinOp> {
    use syn::BinOp::*;
    Some(match op {
        Add(_) | AddAssign(_) => BinOp::Add,
        Sub(_) | SubAssign(_) => BinOp::Sub,
        Mul(_) | MulAssign(_) => BinOp::Mul,
        Div(_) | DivAssign(_) => BinOp::Div,
        Rem(_) | RemAssign(_) => BinOp::Rem,
        Eq(_) => BinOp::Eq,
        Ne(_) => BinOp::Ne,
        Lt(_) => BinOp::Lt,
        Le(_) => BinOp::Le,
        Gt(_) => BinOp::Gt,
        Ge(_) => BinOp::Ge,
        And(_) => BinOp::And,
        Or(_) => BinOp::Or,
        _ => return None,
    })
}

fn is_assigning(op: &syn::BinOp) -> bool {
    use syn::BinOp::*;
    matches!(op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
}

pub fn is_arithmetic(op: BinOp) -> bool {
    matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem)
}

/// The method of floats that has this name and arity, and only computes.
pub fn float_method(name: &str, arity: usize) -> Option<Op> {
    let is_operator = ["add", "sub", "mul", "div", "rem", "neg"].contains(&name);
    primitives::method(name)
        .filter(|_| !is_operator && primitives::lookup(name).map_or(1, |it| it.arity()) == arity)
}

impl<'a> Reader<'a> {
    pub fn new(vars: &'a Vars, types: &'a Types) -> Self {
        Reader { vars, types, keeps_calls: false }
    }

    fn kept<'e>(
        &self,
        text: TokenStream,
        operands: impl IntoIterator<Item = &'e syn::Expr>,
        code: &Code,
    ) -> Option<Expr> {
        let holes = operands.into_iter().map(|it| self.expr(it, code)).collect::<Option<_>>()?;
        self.keeps_calls.then(|| Expr::effect(text, holes, code.span))
    }

    pub fn expr(&self, expr: &syn::Expr, code: &Code) -> Option<Expr> {
        let inner = |expr: &syn::Expr| self.expr(expr, code).map(Box::new);
        Some(match bare(expr) {
            _ if let Some(filling) = hole(expr, code) => filling.clone(),
            syn::Expr::Lit(literal) => Expr::Lit(literal.lit.clone()),
            syn::Expr::Path(path) if is_type_name(&last_name(&path.path)) => {
                self.built(quote!(#path), [], code)?
            }
            syn::Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => {
                Expr::Neg(inner(&unary.expr)?)
            }
            syn::Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Not(_)) => {
                Expr::Not(inner(&unary.expr)?)
            }
            syn::Expr::Unary(unary) if self.place(expr, code).is_none() => {
                self.built(quote!(*__0), [&*unary.expr], code)?
            }
            syn::Expr::Path(_) | syn::Expr::Field(_) | syn::Expr::Index(_) | syn::Expr::Unary(_) => {
                Expr::Read(self.place(expr, code)?)
            }
            syn::Expr::Binary(binary) if !is_assigning(&binary.op) => {
                Expr::Binary(operator(&binary.op)?, inner(&binary.left)?, inner(&binary.right)?)
            }
            syn::Expr::Cast(cast) if self.types.of(&cast.ty).is_scalar() => {
                Expr::Cast(inner(&cast.expr)?, Box::new(crate::syntax::written_types::bare(&cast.ty).clone()))
            }
            syn::Expr::Reference(reference) => match self.place(&reference.expr, code) {
                Some(place) => Expr::borrow(reference.mutability.is_some(), place),
                None if matches!(bare(&reference.expr), syn::Expr::Lit(_)) => {
                    self.built(quote!(#expr), [], code)?
                }
                None => return None,
            },
            syn::Expr::If(syn::ExprIf { cond, then_branch, else_branch: Some((_, otherwise)), .. }) => {
                Expr::Select(Box::new([*inner(cond)?, self.block(then_branch, code)?, *inner(otherwise)?]))
            }
            syn::Expr::Block(block) if block.label.is_none() => self.block(&block.block, code)?,
            syn::Expr::MethodCall(call) => self.method(call, code)?,
            syn::Expr::Call(call) => self.call(call, code)?,
            syn::Expr::Tuple(tuple) => {
                let holes = (0..tuple.elems.len()).map(Code::hole);
                self.built(quote!((#(#holes,)*)), &tuple.elems, code)?
            }
            syn::Expr::Array(array) => {
                let holes = (0..array.elems.len()).map(Code::hole);
                self.built(quote!([#(#holes),*]), &array.elems, code)?
            }
            syn::Expr::Repeat(syn::ExprRepeat { expr, len, .. }) => {
                self.built(quote!([__0; #len]), [&**expr], code)?
            }
            syn::Expr::Struct(literal) if literal.qself.is_none() => {
                let (path, members) = (&literal.path, literal.fields.iter().map(|field| &field.member));
                let holes = (0..literal.fields.len()).map(Code::hole);
                let rest = literal.rest.iter().map(|_| Code::hole(literal.fields.len()));
                let parts = literal.fields.iter().map(|field| &field.expr).chain(literal.rest.as_deref());
                self.built(quote!(#path { #(#members: #holes,)* #(..#rest)* }), parts, code)?
            }
            syn::Expr::Macro(call) => self.macro_call(&call.mac, code)?,
            _ => return None,
        })
    }

    fn block(&self, block: &syn::Block, code: &Code) -> Option<Expr> {
        let [syn::Stmt::Expr(value, None)] = &block.stmts[..] else { return None };
        self.expr(value, code)
    }

    fn built<'e>(
        &self,
        text: TokenStream,
        parts: impl IntoIterator<Item = &'e syn::Expr>,
        code: &Code,
    ) -> Option<Expr> {
        let holes = parts.into_iter().map(|part| self.expr(part, code)).collect::<Option<_>>()?;
        Some(Expr::pure(text, holes, code.span))
    }

    pub fn place(&self, expr: &syn::Expr, code: &Code) -> Option<Place> {
        // A field, an index and `*` all see through a borrow.
        let base = |expr: &syn::Expr| match hole(expr, code) {
            Some(Expr::Borrow { place, .. }) => Some((place.clone(), true)),
            _ => Some((self.place(expr, code)?, false)),
        };
        Some(match bare(expr) {
            _ if let Some(filling) = hole(expr, code) => match filling {
                Expr::Read(place) => place.clone(),
                _ => return None,
            },
            syn::Expr::Path(path) if !last_name(&path.path).contains(char::is_lowercase) => {
                Place { root: Root::Item(path.clone()), path: Vec::new() }
            }
            syn::Expr::Field(field) => base(&field.base)?.0.then(Step::Field(field.member.clone())),
            syn::Expr::Index(index) => base(&index.expr)?.0.then(Step::Index(self.expr(&index.index, code)?)),
            syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => match bare(expr) {
                syn::Expr::Reference(reference) => self.place(&reference.expr, code)?,
                syn::Expr::Call(call)
                    if call.func.to_token_stream().to_string() == "rt :: discrete_place" =>
                {
                    base(call.args.first()?).filter(|(_, is_borrow)| *is_borrow)?.0
                }
                other => match base(other)? {
                    (place, true) => place,
                    (place, false) => place.then(Step::Deref),
                },
            },
            _ => return None,
        })
    }

    fn method(&self, call: &syn::ExprMethodCall, code: &Code) -> Option<Expr> {
        let name = call.method.to_string();
        if self.types.site.callee(&name).is_some() {
            let (method, turbofish, rest) =
                (&call.method, &call.turbofish, (1..=call.args.len()).map(Code::hole));
            let operands = [&*call.receiver].into_iter().chain(&call.args);
            return self.kept(quote!(__0.#method #turbofish(#(#rest),*)), operands, code);
        }
        if let (syn::Expr::Call(conversion), "unwrap") = (bare(&call.receiver), name.as_str())
            && let Some((owner, name)) = self.float_function(conversion)
        {
            let is_cast = conversion.args.len() == 1 && (name == "from" || name == "from_f64");
            let number = is_cast.then(|| self.expr(&conversion.args[0], code))??;
            return Some(Expr::Cast(Box::new(number), syn::parse_quote!((#owner))));
        }
        let operands = [&*call.receiver].into_iter().chain(&call.args).map(|it| self.expr(it, code));
        self.known_method(&name, operands.collect::<Option<_>>()?)
    }

    /// A method of std that only computes or reads.
    pub fn known_method(&self, name: &str, mut operands: Vec<Expr>) -> Option<Expr> {
        let (ty, arity) = (self.type_of(&operands[0]), operands.len());
        Some(match (name, arity) {
            ("len", 1) => Expr::Len(operands[0].place()?.clone()),
            ("is_empty", 1) => Expr::binary(BinOp::Eq, Expr::Len(operands[0].place()?.clone()), Expr::Int(0)),
            ("is_zero" | "is_one", 1) if let Some(kind) = ty.float_kind() => {
                let value = Expr::Op(Op::AsFloat, vec![operands.remove(0)]);
                Expr::binary(BinOp::Eq, value, Expr::Float(f64::from(name == "is_one"), kind.clone()))
            }
            ("clone", 1) => Expr::Op(Op::Clone, operands),
            ("first", 1) if ty.is_seq() => Expr::Op(Op::First, operands),
            ("last", 1) if ty.is_seq() => Expr::Op(Op::Last, operands),
            ("get", 2) if ty.is_seq() => Expr::Op(Op::Get, operands),
            ("copied", 1) if matches!(ty, Ty::Maybe(..)) => Expr::Op(Op::Copied, operands),
            ("unwrap", 1) | ("expect", 2) if matches!(ty, Ty::Maybe(..)) => {
                Expr::op(Op::Unwrap, [operands.remove(0)])
            }
            ("to_vec", 1) if ty.is_seq() && ty.peeled().holds_numbers() => Expr::Op(Op::ToVec, operands),
            _ => Expr::Op(float_method(name, arity)?, operands),
        })
    }

    /// The two parts of `T::name(..)`, where `T` is a float.
    fn float_function(&self, call: &syn::ExprCall) -> Option<(syn::Type, String)> {
        let syn::Expr::Path(function) = &*call.func else { return None };
        let owner = function.path.segments.iter().rev().nth(1)?;
        let owner: syn::Type = syn::parse_quote!(#owner);
        self.types.of(&owner).is_float().then(|| (owner, last_name(&function.path)))
    }

    fn call(&self, call: &syn::ExprCall, code: &Code) -> Option<Expr> {
        let syn::Expr::Path(function) = &*call.func else { return None };
        let (name, arity) = (last_name(&function.path), call.args.len());
        let owner = function.path.segments.iter().rev().nth(1).map(|it| it.ident.to_string());
        let owner = owner.as_deref();
        let is_of_parameter = function.path.segments.len() == 2
            && self.types.is_parameter(&function.path.segments[0].ident)
            && self.float_function(call).is_none()
            && (name == "from" && arity == 1
                || arity == 0 && FLOAT_CONSTANTS.split(' ').any(|it| it == name));
        if is_of_parameter || self.types.site.callee_at(&function.path).is_some() {
            let holes = (0..arity).map(Code::hole);
            return self.kept(quote!(#function(#(#holes),*)), &call.args, code);
        }
        if let Some((owner, _)) = self.float_function(call) {
            let mut operands: Vec<Expr> =
                call.args.iter().map(|it| self.expr(it, code)).collect::<Option<_>>()?;
            let is_widened = name == "from" && arity == 1 && self.types.of(&owner) == Ty::FLOAT;
            return Some(match &operands[..] {
                [] if FLOAT_CONSTANTS.split(' ').any(|it| it == name) => {
                    Expr::Cast(Box::new(self.built(quote!(#call), [], code)?), syn::parse_quote!((#owner)))
                }
                [number] if is_widened && matches!(self.type_of(number), Ty::Int | Ty::Float(_)) => {
                    Expr::Cast(Box::new(operands.remove(0)), Box::new(owner))
                }
                _ if let Some(op) = float_method(&name, arity) => {
                    operands[0] = Expr::Cast(Box::new(operands[0].clone()), syn::parse_quote!((#owner)));
                    Expr::Op(op, operands)
                }
                _ => return None,
            });
        }
        match (owner, name.as_str(), arity) {
            (Some("rt"), "float" | "discrete" | "fallible", 1) | (Some("rt"), "same_as_constant", 2) => {
                self.expr(call.args.last()?, code)
            }
            (Some(owner), "constant", 1) if crate::syntax::crate_name::is(owner) => {
                self.expr(&call.args[0], code)
            }
            // The start of a `?`.
            (Some("rt" | "__private"), "branch", 1) => self.built(quote!(rt::branch(__0)), &call.args, code),
            (Some("Vec"), "new", 0) => self.built(quote!(#call), [], code),
            _ if is_type_name(&name) && name != "Err" => {
                let holes = (0..arity).map(Code::hole);
                self.built(quote!(#function(#(#holes),*)), &call.args, code)
            }
            _ => None,
        }
    }

    fn macro_call(&self, call: &syn::Macro, code: &Code) -> Option<Expr> {
        if let Some((value, pattern)) = matched(call) {
            return self.built(quote!(::core::matches!(__0, #pattern)), [&value], code);
        }
        if last_name(&call.path) != "vec" {
            return None;
        }
        if let Some(elements) = macro_arguments(call) {
            let holes = (0..elements.len()).map(Code::hole);
            return self.built(quote!(rt::vec![#(#holes),*]), &elements, code);
        }
        let tokens = &call.tokens;
        let repeat: syn::ExprRepeat = syn::parse2(quote!([#tokens])).ok()?;
        Some(Expr::Op(Op::RepeatedVec, vec![self.expr(&repeat.expr, code)?, self.expr(&repeat.len, code)?]))
    }

    /// Opaque code that stands as a statement, where it assigns to a place.
    pub fn assignment(&self, expr: &syn::Expr, code: &Code) -> Option<Kind> {
        match bare(expr) {
            syn::Expr::Assign(assign) => {
                let value = Value::passive(self.expr(&assign.right, code)?);
                Some(Kind::Assign(self.place(&assign.left, code)?, value))
            }
            syn::Expr::Binary(binary) if is_assigning(&binary.op) => {
                let value = self.expr(&binary.right, code)?;
                Some(Kind::Update(self.place(&binary.left, code)?, operator(&binary.op)?, value))
            }
            _ => None,
        }
    }

    pub fn type_of(&self, expr: &Expr) -> Ty {
        match expr {
            Expr::Read(Place { root: Root::Item(item), path }) if path.is_empty() => {
                let is_std = item.path.segments.iter().any(|it| it.ident == "f64" || it.ident == "f32");
                let is_count =
                    ["DIGITS", "_EXP", "RADIX"].iter().any(|it| last_name(&item.path).ends_with(it));
                if is_std && !is_count { Ty::FLOAT } else { Ty::Unknown }
            }
            Expr::Read(place) => self.vars.type_of(place),
            Expr::Borrow { mutable, place } => Ty::reference(*mutable, self.vars.type_of(place)),
            Expr::Float(_, kind) => Ty::Float(kind.clone()),
            _ if expr.as_float().is_some() => Ty::FLOAT,
            Expr::Lit(syn::Lit::Int(_)) | Expr::Int(_) | Expr::Len(_) => Ty::Int,
            Expr::Lit(syn::Lit::Bool(_)) => Ty::Bool,
            Expr::Lit(_) => Ty::Discrete,
            Expr::Neg(inner) | Expr::Not(inner) => {
                Some(self.type_of(inner).peeled().clone()).filter(Ty::is_scalar).unwrap_or(Ty::Unknown)
            }
            Expr::Binary(op, left, right) if is_arithmetic(*op) => {
                match (self.type_of(left).peeled(), self.type_of(right).peeled()) {
                    (float @ Ty::Float(_), Ty::Float(_)) => float.clone(),
                    (Ty::Int, Ty::Int) => Ty::Int,
                    _ => Ty::Unknown,
                }
            }
            Expr::Binary(..) => Ty::Bool,
            Expr::Op(op, _) if op.gives() == Gives::Int => Ty::Int,
            Expr::Op(op, operands) => {
                match (op, operands.first().map_or(Ty::Unknown, |it| self.type_of(it)).peeled()) {
                    (Op::First | Op::Last | Op::Get, ty) => Ty::option(Ty::reference(false, ty.element())),
                    (Op::Unwrap, ty) => ty.payload(),
                    (Op::Copied, ty) => Ty::maybe(ty.payload().after(&Step::Deref)),
                    (Op::RepeatedVec, element) => Ty::seq(SeqKind::Vec, element.clone()),
                    (_, Ty::Float(_)) if op.gives() == Gives::Bool => Ty::Bool,
                    (_, ty) if ty.is_scalar() => ty.clone(),
                    (Op::AsFloat, _) => Ty::FLOAT,
                    _ => Ty::Unknown,
                }
            }
            Expr::Cast(_, ty) => self.types.of(crate::syntax::written_types::bare(ty)),
            Expr::Select(parts) => self.type_of(&parts[1]).or(&self.type_of(&parts[2])),
            Expr::Take(_) | Expr::Code(_) => Ty::Unknown,
        }
    }
}

/// Whether a statement is a call of one of these macros.
pub fn calls(stmt: &Stmt, macros: &str) -> bool {
    let (Kind::Do(Expr::Code(code)) | Kind::Yield(_, Value { expr: Expr::Code(code), .. })) = &stmt.kind
    else {
        return false;
    };
    let is_among = |call: syn::ExprMacro| macros.split(' ').any(|it| it == last_name(&call.mac.path));
    syn::parse2(code.text.clone()).is_ok_and(is_among)
}

pub fn prints(stmt: &Stmt) -> bool {
    calls(stmt, "print println eprint eprintln")
}
