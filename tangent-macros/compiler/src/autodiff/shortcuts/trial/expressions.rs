//! A trial's expressions. An operator or a method takes only primitive numbers, unless it has a version for trials.

use super::{Writer, look, number};
use crate::autodiff::shortcuts::syntax::{self, is_arithmetic};
use crate::ir::{BinOp, Code, Effect, Expr, FloatKind, Gives, Op, Place, Step, Ty};
use crate::primitives::INHERENT;
use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};

pub fn symbol(op: BinOp) -> TokenStream {
    match op {
        BinOp::Add => quote!(+),
        BinOp::Sub => quote!(-),
        BinOp::Mul => quote!(*),
        BinOp::Div => quote!(/),
        BinOp::Rem => quote!(%),
        BinOp::Eq => quote!(==),
        BinOp::Ne => quote!(!=),
        BinOp::Lt => quote!(<),
        BinOp::Le => quote!(<=),
        BinOp::Gt => quote!(>),
        BinOp::Ge => quote!(>=),
        BinOp::And => quote!(&&),
        BinOp::Or => quote!(||),
    }
}

/// A statement that ends the trial unless an arithmetic operator is sure not to panic.
pub fn allows(op: BinOp, left: &TokenStream, right: &TokenStream) -> TokenStream {
    let (left, right, symbol) = (number(left), number(right), symbol(op).to_string().chars().next());
    quote!(#left.allows(#symbol, #right)?;)
}

/// Applies an operator's version for trials, or `otherwise` if the operands' types have none.
fn tried_or(symbol: &TokenStream, [left, right]: [&TokenStream; 2], otherwise: TokenStream) -> TokenStream {
    let symbol = symbol.to_string().chars().next();
    quote!((match (&&rt::shortcuts::operation::<#symbol, _, _>(&#left, &#right)).tried_version_() {
        ::core::option::Option::None => { #otherwise }
        ::core::option::Option::Some(__operator) => __operator(#left, #right, __trial)?,
    }))
}

pub fn filled(text: TokenStream, fillings: &[TokenStream]) -> TokenStream {
    let fill = |token| match token {
        TokenTree::Group(group) => {
            let mut copy = Group::new(group.delimiter(), filled(group.stream(), fillings));
            copy.set_span(group.span());
            TokenTree::Group(copy).into()
        }
        TokenTree::Ident(name) if let Some(at) = (0..fillings.len()).find(|&at| name == Code::hole(at)) => {
            fillings[at].clone()
        }
        other => TokenStream::from(other),
    };
    text.into_iter().map(fill).collect()
}

fn float(value: f64, kind: &FloatKind) -> Option<TokenStream> {
    let (sign, size) = (value.is_sign_negative().then(|| quote!(-)), value.is_finite().then(|| value.abs())?);
    let size = Literal::f64_unsuffixed(size);
    Some(match kind {
        FloatKind::Concrete => quote!((#sign #size)),
        FloatKind::Generic(name) => {
            name.parse::<TokenStream>().ok().map(|ty| quote!(#ty::literal(#sign #size)))?
        }
    })
}

impl Writer<'_> {
    /// An expression that binds as tightly as a name.
    pub(super) fn value(&mut self, expr: &Expr) -> Option<TokenStream> {
        Some(match expr {
            Expr::Read(place) => {
                let path = self.path(place).filter(|path| path.borrows == 0)?;
                self.read(&path, &self.type_of(expr), true)?
            }
            Expr::Lit(literal) => quote!((#literal)),
            Expr::Int(value) => {
                let value = Literal::i64_unsuffixed(*value);
                quote!((#value))
            }
            Expr::Float(value, kind) => float(*value, kind)?,
            Expr::Neg(inner) => {
                let operand = self.operand(inner)?;
                let (ty, number) = (self.type_of(inner), number(&operand));
                let check = quote!(#number.allows_negation()?;);
                if ty.is_opaque() {
                    return Some(tried_or(
                        &quote!(-),
                        [&operand, &quote!(())],
                        quote!(if !rt::shortcuts::are_floats(&#operand, &#operand) { #check }; -#operand),
                    ));
                }
                self.checks.extend(ty.float_kind().is_none().then_some(check));
                quote!((-#operand))
            }
            Expr::Not(inner) => {
                let operand = self.operand(inner)?;
                let number = number(&operand);
                self.checks.extend((self.type_of(inner) != Ty::Bool).then(|| quote!(#number;)));
                quote!((!#operand))
            }
            Expr::Binary(op, left, right) => self.binary(*op, left, right)?,
            Expr::Op(Op::NewVec, _) => {
                self.has_open_type = true;
                quote!(rt::Vec::new())
            }
            Expr::Op(Op::SequenceLen, operands) => {
                self.value(&Expr::Len(operands.first()?.place()?.clone()))?
            }
            Expr::Op(op, operands) if op.is_method() || *op == Op::RepeatedVec => {
                self.method(*op, operands)?
            }
            Expr::Op(op, operands) => self.position(*op, operands)?,
            Expr::Cast(inner, ty) => match (self.value(inner)?, &**ty) {
                (inner, syn::Type::Paren(syn::TypeParen { elem, .. })) => {
                    quote!(rt::convert::<#elem>(#inner))
                }
                (inner, ty) => quote!((#inner as #ty)),
            },
            Expr::Select(parts) => {
                let (condition, then, otherwise) =
                    (self.value(&parts[0])?, self.conditional(&parts[1])?, self.conditional(&parts[2])?);
                quote!((if #condition #then else #otherwise))
            }
            Expr::Len(place) => {
                let path = self.path(place)?;
                self.length(&path)?
            }
            Expr::Code(code) if code.pure && code.holes.is_empty() => self.built(code)?,
            Expr::Code(code) => {
                let read = self.reader.expr(&syntax::parsed(code)?, code);
                match read {
                    Some(Expr::Code(built)) if built.pure => self.built(&built)?,
                    Some(Expr::Code(call)) => self.opaque_call(&call)?,
                    Some(read) => self.value(&read)?,
                    None => return None,
                }
            }
            Expr::Borrow { .. } | Expr::Take(_) => return None,
        })
    }

    /// A block with an expression that may not be evaluated, and its checks.
    pub(super) fn conditional(&mut self, expr: &Expr) -> Option<TokenStream> {
        let outer = std::mem::take(&mut self.checks);
        let value = self.value(expr);
        let checks = std::mem::replace(&mut self.checks, outer);
        value.map(|value| quote!({ #checks #value }))
    }

    /// The place behind the references that the macro can see, and as many `&`s.
    fn referent(&mut self, expr: &Expr) -> Option<(super::Path, Ty, TokenStream)> {
        let mut place: Place = expr.place()?.clone();
        let mut borrows = usize::from(matches!(expr, Expr::Borrow { .. }));
        while self.reader.vars.type_of(&place).is_ref() {
            (place, borrows) = (place.then(Step::Deref), borrows + 1);
        }
        let (path, ty) = (self.path(&place)?, self.reader.vars.type_of(&place));
        let borrows = (0..borrows + path.borrows).map(|_| quote!(&)).collect();
        Some((path, ty, borrows))
    }

    /// A name or a literal for a value that a check may look at before an operation takes it.
    pub(super) fn operand(&mut self, expr: &Expr) -> Option<TokenStream> {
        let value = match expr {
            Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => return self.value(expr),
            _ if expr.as_int().is_some()
                && let Expr::Neg(inner) = expr =>
            {
                return self.value(inner).map(|size| quote!((-#size)));
            }
            Expr::Read(_) | Expr::Borrow { .. } => {
                let (path, ty, borrows) = self.referent(expr)?;
                // What a reference refers to may have no size.
                let value =
                    if borrows.is_empty() { self.read(&path, &ty, false)? } else { self.view(&path, &ty)? };
                quote!(#borrows #value)
            }
            _ => self.value(expr)?,
        };
        Some(self.settle(value))
    }

    /// An operand that its operation only borrows.
    pub(super) fn viewed(&mut self, expr: &Expr) -> Option<TokenStream> {
        if !matches!(expr, Expr::Read(_) | Expr::Borrow { .. }) {
            return self.value(expr);
        }
        let (path, ty, borrows) = self.referent(expr)?;
        let (view, is_mutable) = (self.view(&path, &ty)?, self.type_of(expr).is_mut_ref());
        // `&T` and `&mut T` cannot be ordered against each other.
        (!is_mutable).then(|| quote!((#borrows #view)))
    }

    pub(super) fn binary(&mut self, op: BinOp, left: &Expr, right: &Expr) -> Option<TokenStream> {
        let are_floats = [left, right].iter().all(|it| self.type_of(it).float_kind().is_some());
        let may_be_own = [left, right].iter().any(|it| self.type_of(it).is_opaque());
        let (left, right) = match op {
            BinOp::And | BinOp::Or => (self.value(left)?, self.conditional(right)?),
            _ if !is_arithmetic(op) => (self.viewed(left)?, self.viewed(right)?),
            _ if are_floats && [left, right].iter().all(|it| self.type_of(it).is_float()) => {
                (self.value(left)?, self.value(right)?)
            }
            _ => (self.operand(left)?, self.operand(right)?),
        };
        let (symbol, check) =
            (symbol(op), (is_arithmetic(op) && !are_floats).then(|| allows(op, &left, &right)));
        if may_be_own && check.is_some() {
            let plain =
                quote!(if !rt::shortcuts::are_floats(&#left, &#right) { #check }; #left #symbol #right);
            return Some(tried_or(&symbol, [&left, &right], plain));
        }
        self.checks.extend(check);
        Some(quote!((#left #symbol #right)))
    }

    pub(super) fn method(&mut self, op: Op, operands: &[Expr]) -> Option<TokenStream> {
        let (method, ty) = (format_ident!("{}", op.name()), self.type_of(operands.first()?));
        match op {
            Op::AsFloat | Op::AsInteger => return self.operand(&operands[0]).map(|it| quote!(#it.#method())),
            Op::Clone
                if let Expr::Read(place) = &operands[0]
                    && ty != Ty::Unknown =>
            {
                let place = if ty.is_ref() { place.clone().then(Step::Deref) } else { place.clone() };
                let (path, ty) =
                    (self.path(&place).filter(|it| it.borrows == 0)?, self.reader.vars.type_of(&place));
                return self.read(&path, &ty, false).filter(|_| ty.is_named() || ty.holds_numbers());
            }
            Op::ToVec => return self.viewed(&operands[0]).map(|it| quote!(#it.to_vec())),
            Op::First | Op::Last | Op::Get if ty.is_seq() => {
                let (sequence, index) =
                    (self.viewed(&operands[0])?, operands[1..].iter().map(|it| self.value(it)));
                let index: Vec<TokenStream> = index.collect::<Option<_>>()?;
                return Some(quote!(#sequence.#method(#(#index),*)));
            }
            // It is an `Option` or a `Result`.
            Op::Unwrap if matches!(ty, Ty::Maybe(..)) => {
                return self.value(&operands[0]).map(|it| quote!(#it.into_iter().next()?));
            }
            Op::Copied if matches!(ty, Ty::Maybe(..)) => {
                return self.value(&operands[0]).map(|it| quote!(#it.copied()));
            }
            Op::RepeatedVec => {
                let (element, count) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                let (is_number, count_number) = (number(&element), number(&count));
                self.checks.extend(quote!(#is_number; __trial.counted_steps(#count_number.position()?)?;));
                return Some(quote!(rt::vec![#element; #count]));
            }
            _ if !op.is_arithmetic() => return None,
            _ => {}
        }
        let values: Vec<TokenStream> = operands.iter().map(|it| self.operand(it)).collect::<Option<_>>()?;
        let (receiver, rest) = values.split_first()?;
        if let (Op::Clamp, [low, high]) = (op, rest) {
            let (low, high) = (number(low), number(high));
            self.check(quote!(#low.float()? <= #high.float()?));
        }
        Some(match ty {
            // A method call needs to know the receiver's type already.
            Ty::Float(_) if !INHERENT.contains(&op.name()) => quote!(rt::Float::#method(#(#values),*)),
            Ty::Int if matches!(op, Op::Min | Op::Max) => quote!(#receiver.#method(#(#rest),*)),
            _ => {
                let number = number(receiver);
                self.checks.extend(quote!(#number.float()?;));
                quote!(#receiver.#method(#(#rest),*))
            }
        })
    }

    /// An operation on the positions of a counted loop.
    fn position(&mut self, op: Op, operands: &[Expr]) -> Option<TokenStream> {
        let values: Vec<TokenStream> = operands.iter().map(|it| self.operand(it)).collect::<Option<_>>()?;
        match values.last() {
            _ if op.gives() != Gives::Int || !op.is_arithmetic() => return None,
            // The slicing that follows is checked.
            _ if matches!(op, Op::CheckSplit | Op::CheckInclusive) => return Some(quote!(0_usize)),
            Some(last) if op == Op::Past => self.checks.extend(allows(BinOp::Add, last, &quote!(1))),
            Some(last) if op.effect() == Effect::Panics => self.check(quote!(#last > 0)),
            _ => {}
        }
        let function = format_ident!("{}", op.name());
        Some(quote!(rt::#function(#(#values),*)))
    }

    /// A tuple, an array, a struct or the like.
    fn built(&mut self, code: &Code) -> Option<TokenStream> {
        let text = code.text.to_string();
        let part = |it| if text.contains("matches !") { self.viewed(it) } else { self.value(it) };
        let parts: Vec<TokenStream> = code.holes.iter().map(part).collect::<Option<_>>()?;
        let value = filled(code.text.clone(), &parts);
        let name = match syntax::parsed(code)? {
            syn::Expr::Struct(syn::ExprStruct { path, .. }) | syn::Expr::Path(syn::ExprPath { path, .. }) => {
                path
            }
            syn::Expr::Call(ref call) if let syn::Expr::Path(function) = &*call.func => function.path.clone(),
            _ => {
                self.has_open_type |= parts.is_empty() && text.ends_with("[]");
                return Some(quote!((#value)));
            }
        };
        let name = syntax::last_name(&name);
        self.has_open_type |= ["None", "new", "Ok"].contains(&&*name);
        if !syntax::is_type_name(&name) || ["Some", "None", "Ok"].contains(&&*name) {
            return Some(quote!((#value)));
        }
        let look = look(&quote!(__built));
        Some(quote!(({
            let __built = #value;
            if !#look.is_plain_data_() {
                ::core::mem::forget(__built);
                return ::core::option::Option::None;
            }
            __built
        })))
    }
}
