//! What an expression's syntax says about its type, before it is lowered.

use super::queries::{as_local, borrows_no_temporary, is_capitalised, segments};
use super::variants::std_variant;
use super::{Lower, Val, macros};
use crate::ir::{Place, SeqKind, Step, Ty};
use crate::primitives;
use crate::syntax::bare;
use crate::types::Receiver;
use syn::parse_quote;

/// The constants of `std::f64::consts` whose names nothing else is likely to have.
const FLOAT_CONSTANTS: [&str; 6] = ["PI", "TAU", "LN_2", "LN_10", "SQRT_2", "FRAC_PI_2"];

pub fn is_float_method(name: &str) -> bool {
    !["add", "sub", "mul", "div", "rem", "neg"].contains(&name) && primitives::lookup(name).is_some()
}

pub fn turbofish(call: &syn::ExprMethodCall) -> Option<&syn::Type> {
    match call.turbofish.as_ref()?.args.first()? {
        syn::GenericArgument::Type(ty) => Some(ty),
        _ => None,
    }
}

/// The type of `a op b`, for an arithmetic operator.
pub fn arithmetic(left: &Ty, right: &Ty) -> Ty {
    match (left.peeled(), right.peeled()) {
        (float @ Ty::Float(_), Ty::Float(_)) => float.clone(),
        (Ty::Int, Ty::Int | Ty::Unknown) | (Ty::Unknown, Ty::Int) => Ty::Int,
        _ => Ty::Unknown,
    }
}

impl Lower<'_> {
    pub(super) fn type_of(&self, expr: &syn::Expr) -> Ty {
        let (ty, floats) = (self.written_type_of(expr), &self.context.floats);
        let is_inferred = || crate::types::float_key(expr).is_some_and(|key| floats.get(&key) == Some(&true));
        match bare(expr) {
            _ if !matches!(ty, Ty::Unknown | Ty::Named(None)) => ty,
            call if let Some(slice) = self.constant_slice(call) => slice,
            made @ (syn::Expr::Call(_) | syn::Expr::MethodCall(_) | syn::Expr::Struct(_)) => {
                ty.or(&self.inferred_result(made))
            }
            _ if ty == Ty::Unknown && !floats.is_empty() && is_inferred() => Ty::FLOAT,
            _ => ty,
        }
    }

    /// The type of a slice that one of the crate's functions gives for constants, as `data.row(i)` does.
    fn constant_slice(&self, call: &syn::Expr) -> Option<Ty> {
        let called = match call {
            syn::Expr::Call(it) if let syn::Expr::Path(function) = &*it.func => {
                self.site().callee_at(&function.path)
            }
            syn::Expr::MethodCall(it) => self.site().callee(&it.method),
            _ => None,
        };
        let slice = self.signature.types.coarsening().of_slice(&called.filter(|it| it.is_certain)?.result)?;
        (slice.element().holds_numbers() && borrows_no_temporary(call) && self.is_passive(call))
            .then_some(slice)
    }

    fn inferred_result(&self, made: &syn::Expr) -> Ty {
        let results = Some(&self.context.results).filter(|it| !it.is_empty());
        let found = results.and_then(|it| it.get(&quote::ToTokens::to_token_stream(made).to_string()));
        found.cloned().unwrap_or(Ty::Unknown)
    }

    fn written_type_of(&self, expr: &syn::Expr) -> Ty {
        use syn::BinOp::*;
        match bare(expr) {
            syn::Expr::Array(array) => {
                Ty::seq(SeqKind::array(array.elems.len()), self.common_type(&array.elems))
            }
            syn::Expr::Binary(binary) => match binary.op {
                Add(_) | Sub(_) | Mul(_) | Div(_) | Rem(_) => {
                    arithmetic(&self.type_of(&binary.left), &self.type_of(&binary.right))
                }
                And(_) | Or(_) | Eq(_) | Lt(_) | Le(_) | Ne(_) | Ge(_) | Gt(_) => Ty::Bool,
                _ => Some(self.type_of(&binary.left)).filter(Ty::is_scalar).unwrap_or(Ty::Unknown),
            },
            syn::Expr::Block(block) if block.label.is_none() => self.type_of_block(&block.block),
            syn::Expr::Call(call) => self.type_of_call(call),
            syn::Expr::Cast(cast) => self.signature.types.of(&cast.ty),
            syn::Expr::Field(field) => {
                let step = Step::Field(crate::syntax::marks::unmarked_field(&field.member));
                match as_local(&field.base).and_then(|name| self.env.var(name)) {
                    Some(var) => self.vars.type_of(&Place::from(var).then(step)),
                    None => self.type_of(&field.base).after(&step),
                }
            }
            syn::Expr::If(branch) => {
                let otherwise = branch.else_branch.as_ref().map(|(_, otherwise)| self.type_of(otherwise));
                self.type_of_block(&branch.then_branch).or(&otherwise.unwrap_or(Ty::Unknown))
            }
            syn::Expr::Index(index) if let Some(helper) = self.index_helper(index) => {
                helper.result.peeled().clone()
            }
            syn::Expr::Index(index) => match (self.type_of(&index.expr), bare(&index.index)) {
                (base, syn::Expr::Range(_)) if base.is_seq() => Ty::seq(SeqKind::Slice, base.element()),
                _ if self.type_of(&index.index) == Ty::Discrete => Ty::Unknown,
                (base, _) => base.element(),
            },
            syn::Expr::Lit(literal) => match &literal.lit {
                syn::Lit::Float(_) => Ty::FLOAT,
                syn::Lit::Int(integer) if integer.suffix().starts_with('f') => Ty::FLOAT,
                syn::Lit::Int(_) | syn::Lit::Byte(_) => Ty::Int,
                syn::Lit::Bool(_) => Ty::Bool,
                _ => Ty::Discrete,
            },
            syn::Expr::Macro(call) => match macros::name(&call.mac).as_str() {
                "vec" => {
                    let arguments = crate::lower::queries::macro_arguments(&call.mac).unwrap_or_default();
                    let elements = if macros::is_repeat(&call.mac) { 1 } else { arguments.len() };
                    Ty::seq(SeqKind::Vec, self.common_type(arguments.iter().take(elements)))
                }
                "matches" => Ty::Bool,
                "format" => Ty::Discrete,
                _ => Ty::Unknown,
            },
            syn::Expr::Match(branch) => self.common_type(branch.arms.iter().map(|arm| &*arm.body)),
            syn::Expr::MethodCall(call) => self.type_of_method(call),
            syn::Expr::Path(path) => match as_local(expr) {
                Some(name) => match self.env.var(name) {
                    Some(var) => self.vars.type_of(&var.into()),
                    None => self.env.get(name).map_or(Ty::Unknown, Val::ty),
                },
                None => self.type_of_item(&path.path),
            },
            syn::Expr::Range(_) if self.receiver_kind(expr) == Some(&Receiver::FloatRange) => Ty::Unknown,
            syn::Expr::Range(_) => Ty::Discrete,
            syn::Expr::Reference(reference) => {
                Ty::reference(reference.mutability.is_some(), self.type_of(&reference.expr))
            }
            syn::Expr::Repeat(repeat) => {
                Ty::seq(self.signature.types.array_of(&repeat.len), self.type_of(&repeat.expr))
            }
            syn::Expr::Struct(literal) => self.type_of_struct(&literal.path),
            syn::Expr::Try(attempt) => self.type_of(&attempt.expr).payload(),
            syn::Expr::Tuple(tuple) if tuple.elems.is_empty() => Ty::Discrete,
            syn::Expr::Tuple(tuple) => Ty::Tuple(tuple.elems.iter().map(|part| self.type_of(part)).collect()),
            syn::Expr::Unary(unary) => match (unary.op, self.type_of(&unary.expr)) {
                (syn::UnOp::Deref(_), ty) => ty.after(&Step::Deref),
                (_, ty) if ty.peeled().is_scalar() => ty.peeled().clone(),
                _ => Ty::Unknown,
            },
            _ => Ty::Unknown,
        }
    }

    pub(super) fn common_type<'e>(&self, exprs: impl IntoIterator<Item = &'e syn::Expr>) -> Ty {
        exprs.into_iter().fold(Ty::Unknown, |ty, expr| ty.or(&self.type_of(expr)))
    }

    fn type_of_struct(&self, path: &syn::Path) -> Ty {
        let is_bare = path.segments.iter().all(|it| it.arguments.is_none());
        let is_own = path.get_ident().is_some() || is_bare && self.site().own_type(path).is_some();
        (is_own && !self.signature.types.records.is_empty())
            .then(|| self.signature.types.of(&parse_quote!(#path)))
            .filter(Ty::is_named)
            .unwrap_or(Ty::Named(None))
    }

    fn type_of_block(&self, block: &syn::Block) -> Ty {
        match block.stmts.last() {
            Some(syn::Stmt::Expr(tail, None)) => self.type_of(tail),
            _ => Ty::Unknown,
        }
    }

    /// The type that `T::name` belongs to.
    pub(super) fn owner_of(&self, path: &syn::Path) -> Ty {
        match path.segments.iter().rev().nth(1) {
            Some(owner) => self.signature.types.of(&parse_quote!(#owner)),
            None => Ty::Unknown,
        }
    }

    pub(super) fn type_of_item(&self, path: &syn::Path) -> Ty {
        let names = segments(path);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        match (&names[..], self.owner_of(path)) {
            ([.., "f64" | "f32", "consts", _], _) => Ty::FLOAT,
            (
                [.., "NAN" | "INFINITY" | "NEG_INFINITY" | "EPSILON" | "MIN_POSITIVE" | "MIN" | "MAX"],
                owner,
            ) if owner.is_scalar() => owner,
            (["None"], _) => Ty::option(Ty::Unknown),
            _ => Ty::Unknown,
        }
    }

    /// Whether a path is most likely one of std's float constants. rustc confirms it.
    pub(super) fn looks_like_float(&self, expr: &syn::Expr) -> bool {
        matches!(bare(expr), syn::Expr::Path(path) if FLOAT_CONSTANTS.iter().any(|name| path.path.is_ident(name)))
    }

    /// Whether two operands are the same float field of `self` and of a parameter of its type.
    pub(super) fn are_float_fields(&self, sides: [&syn::Expr; 2]) -> bool {
        let [syn::Expr::Field(left), syn::Expr::Field(right)] = sides.map(bare) else { return false };
        let (syn::Member::Named(name), Some(this)) = (&left.member, self.signature.types.this()) else {
            return false;
        };
        let is_own = as_local(&left.base).is_some_and(|base| base == "self");
        let base = as_local(&right.base).and_then(|base| self.env.var(base)).map(|var| &self.vars[var]);
        let is_peer = base.filter(|base| base.role == crate::ir::Role::Parameter).is_some_and(|base| {
            self.signature.parameters.iter().any(|parameter| {
                let written = crate::syntax::written_types::peeled(&parameter.written);
                parameter.name.as_ref().is_some_and(|name| *name == base.name)
                    && (written == this || *written == parse_quote!(Self))
            })
        });
        let is_float =
            || self.site().number_fields(this).iter().any(|(field, ty)| name == field && ty.is_float());
        is_own && is_peer && left.member == right.member && is_float()
    }

    fn type_of_call(&self, call: &syn::ExprCall) -> Ty {
        let syn::Expr::Path(function) = bare(&call.func) else { return Ty::Unknown };
        if let Some(Val::Parameter(_, _, output)) = as_local(&call.func).and_then(|name| self.env.get(name)) {
            return output.clone();
        }
        if let Some(called) = self.site().callee_at(&function.path) {
            return self
                .helper(called)
                .map_or_else(|| self.result_of(called), |helper| helper.result.clone());
        }
        let first = || call.args.first().map_or(Ty::Unknown, |first| self.type_of(first));
        let names = segments(&function.path);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        match (&names[..], self.owner_of(&function.path)) {
            (["Some"], _) => Ty::option(first()),
            (["Ok"], _) => Ty::result(first(), Ty::Unknown),
            (["Err"], _) => Ty::result(Ty::Unknown, Ty::Unknown),
            (["$tangent", "constant"], _) => first(),
            ([.., "Vec", "new" | "with_capacity"], _) => Ty::seq(SeqKind::Vec, Ty::Unknown),
            ([.., "from"], owner @ (Ty::Int | Ty::FLOAT)) => owner,
            ([.., "from" | "from_f64" | "from_f32" | "from_usize" | "from_i32"], owner @ Ty::Float(_)) => {
                Ty::option(owner)
            }
            (
                [.., "zero" | "one" | "epsilon" | "infinity" | "neg_infinity" | "nan"],
                owner @ Ty::Float(_),
            ) => owner,
            ([.., name], owner @ Ty::Float(_)) if is_float_method(name) => owner,
            ([.., name], _) if is_capitalised(name) && std_variant(&function.path).is_none() => {
                self.type_of_struct(&function.path)
            }
            _ => Ty::Unknown,
        }
    }

    fn type_of_method(&self, call: &syn::ExprMethodCall) -> Ty {
        let (name, written) = (call.method.to_string(), self.type_of(&call.receiver));
        if let Some(called) = self.site().callee(&name) {
            return self
                .helper(called)
                .map_or_else(|| self.result_of(called), |helper| helper.result.clone());
        }
        match (name.as_str(), written.peeled()) {
            (name, float @ Ty::Float(_)) if primitives::lookup(name).is_some() => float.clone(),
            ("sin_cos", float @ Ty::Float(_)) => Ty::Tuple(vec![float.clone(), float.clone()]),
            ("min" | "max" | "pow" | "abs" | "saturating_sub" | "div_ceil" | "rem_euclid", Ty::Int) => {
                Ty::Int
            }
            ("to_f64" | "to_f32", Ty::Float(_)) => Ty::option(Ty::FLOAT),
            ("len", Ty::Seq(..)) => Ty::Int,
            ("to_vec", Ty::Seq(_, element)) => Ty::seq(SeqKind::Vec, (**element).clone()),
            ("to_vec", Ty::Unknown) => Ty::seq(SeqKind::Vec, Ty::Unknown),
            ("first" | "last", Ty::Seq(_, element)) => Ty::option(Ty::reference(false, (**element).clone())),
            ("clone", Ty::Seq(SeqKind::Slice, _)) => Ty::Unknown,
            ("clone", _) => match &written {
                Ty::Ref { to, .. } if **to != Ty::Unknown => (**to).clone(),
                Ty::Ref { .. } => Ty::Unknown,
                owned => owned.clone(),
            },
            ("unwrap" | "expect" | "unwrap_or", Ty::Maybe(inner, _)) => (**inner).clone(),
            ("sum" | "product" | "collect", _) => {
                turbofish(call).map_or(Ty::Unknown, |ty| self.signature.types.of(ty))
            }
            _ => Ty::Unknown,
        }
    }
}
