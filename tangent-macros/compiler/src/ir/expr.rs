//! Expressions and places.

use super::{Cost, FloatKind, Op, Var};
use proc_macro2::{Span, TokenStream};

/// A variable or a constant item, and a path into it.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    Var(Var),
    /// A `const` or `static`.
    Item(syn::ExprPath),
    /// `*expr`, for adjoints that take a call to reach.
    Deref(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `.name` or `.0`.
    Field(syn::Member),
    /// `[index]`.
    Index(Expr),
    /// `[start..end]`.
    Range(Expr, Expr),
    /// `*place`.
    Deref,
    /// `.name()`, dereferenced: how the adjoint of a struct or enum gives its parts.
    Accessor(String),
    /// Into the variant that a pattern names. Only in the source of a [`super::Flow`] or a `target`, never emitted.
    Variant(String),
    /// `[index]` on a type that the macro cannot see. `key` finds the same element in the adjoint.
    Keyed { index: Expr, key: Expr },
    /// Into a part of an `Option` or a `Result` that rustc finds by the type of a [`super::Ty::Key`]. Never emitted.
    Selected(Selection, Expr),
    /// On a `&mut` whose target is settled at run time: the variable says which one it is. Never emitted.
    Chosen(Var),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// What `Some` or `Ok` holds.
    Payload,
    /// What `None` or `Err` holds, whatever its type.
    Failure,
    /// After that, or after the variant `Err`: the error in its own type.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

/// All but `Op`, `Take` and `Code` are free of effects, apart from panics, and act on numbers and `bool`s.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Copies or moves a place. A variable is a place with no path.
    Read(Place),
    /// A literal as the user wrote it.
    Lit(syn::Lit),
    Int(i64),
    /// A float that the compiler made. Emitted as `T::literal(..)` where the kind is generic.
    Float(f64, FloatKind),
    Neg(Box<Expr>),
    Not(Box<Expr>),
    Binary(BinOp, Box<Expr>, Box<Expr>),
    Op(Op, Vec<Expr>),
    /// `as`. To a type in parentheses, it converts between floats of which one may be generic.
    Cast(Box<Expr>, Box<syn::Type>),
    /// `if a { b } else { c }`.
    Select(Box<[Expr; 3]>),
    /// `place.len()`.
    Len(Place),
    /// `&place` or `&mut place`.
    Borrow {
        mutable: bool,
        place: Place,
    },
    /// `rt::take(&mut place)`: moves an adjoint out and leaves zero.
    Take(Place),
    Code(Code),
}

/// Rust that the compiler does not look into.
#[derive(Clone, Debug)]
pub struct Code {
    /// The identifier `__N` stands for `holes[N]`.
    pub text: TokenStream,
    pub holes: Vec<Expr>,
    /// The variables that it may overwrite, borrow mutably or move.
    pub writes: Vec<Var>,
    /// It has no effect, so it can be dropped if nothing uses its value.
    pub pure: bool,
    /// Where rustc should report errors in it.
    pub span: Span,
}

impl PartialEq for Code {
    fn eq(&self, other: &Code) -> bool {
        self.pure
            && other.pure
            && self.holes == other.holes
            && self.text.to_string() == other.text.to_string()
    }
}

impl Code {
    /// A pattern whose holes are the variables that it binds.
    pub fn pattern(text: TokenStream, bindings: &[Var], span: Span) -> Code {
        Code {
            text,
            holes: bindings.iter().map(|&var| var.into()).collect(),
            writes: Vec::new(),
            pure: true,
            span,
        }
    }

    /// `count` holes from `first` as a tuple, or one alone.
    pub fn grouped(first: usize, count: usize) -> TokenStream {
        let holes = (first..first + count).map(Code::hole);
        if count == 1 { quote::quote!(#(#holes)*) } else { quote::quote!((#(#holes),*)) }
    }

    /// Whether it has this text, apart from spaces.
    pub fn is_spelled(&self, text: &str) -> bool {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        squeezed(&self.text.to_string()) == squeezed(text)
    }

    pub fn hole(index: usize) -> proc_macro2::Ident {
        quote::format_ident!("__{index}")
    }
}

impl From<Var> for Place {
    fn from(var: Var) -> Place {
        Place { root: Root::Var(var), path: Vec::new() }
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Expr {
        Expr::Read(var.into())
    }
}

impl Place {
    pub fn root_var(&self) -> Option<Var> {
        match self.root {
            Root::Var(var) => Some(var),
            Root::Item(_) | Root::Deref(_) => None,
        }
    }

    /// The variable, if the place is a whole one.
    pub fn as_var(&self) -> Option<Var> {
        self.root_var().filter(|_| self.path.is_empty())
    }

    pub fn then(mut self, step: Step) -> Place {
        self.path.push(step);
        self
    }
}

impl Expr {
    pub fn as_var(&self) -> Option<Var> {
        match self {
            Expr::Read(place) => place.as_var(),
            _ => None,
        }
    }

    pub fn binary(op: BinOp, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        Expr::Binary(op, Box::new(left.into()), Box::new(right.into()))
    }

    pub fn borrow(mutable: bool, place: impl Into<Place>) -> Expr {
        Expr::Borrow { mutable, place: place.into() }
    }

    /// Code with an effect. It writes the variables that its holes borrow mutably.
    pub fn effect(text: TokenStream, holes: Vec<Expr>, span: Span) -> Expr {
        Expr::Code(Code { text, holes, writes: Vec::new(), pure: false, span })
    }

    pub fn op(op: Op, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Op(op, operands.into())
    }

    /// The variable of a pullback that is about to be called.
    pub fn as_pullback(&self) -> Option<Var> {
        if let Expr::Op(Op::Callable | Op::Binary, pullback) = self {
            pullback[0].as_var()
        } else {
            self.as_var()
        }
    }

    pub fn as_op(&self) -> Option<Op> {
        if let Expr::Op(op, _) = self { Some(*op) } else { None }
    }

    /// The values as a tuple, or one alone.
    pub fn tuple(vars: &[Var]) -> Expr {
        Expr::Op(Op::Tuple, vars.iter().map(|&var| var.into()).collect())
    }

    pub fn bool(value: bool) -> Expr {
        Expr::Lit(syn::LitBool::new(value, Span::call_site()).into())
    }

    /// A stack for the records of one segment.
    pub fn new_stack(repeats: bool) -> Expr {
        Expr::op(if repeats { Op::NewStack } else { Op::NewOnce }, [])
    }

    /// Whether a derivative that a caller may have left out is there.
    pub fn is_present(derivative: Var) -> Expr {
        Expr::Not(Box::new(Expr::op(Op::IsEmpty, [derivative.into()])))
    }

    /// The cost of its outermost operation.
    pub fn cost(&self) -> Cost {
        match self {
            // LLVM turns a literal power into products.
            Expr::Op(Op::Powi, operands) => match operands.last().and_then(Expr::as_int) {
                Some(0..=16) => Cost::Cheap,
                Some(_) => Cost::Slow,
                None => Cost::Call,
            },
            Expr::Op(op, _) => op.cost(),
            Expr::Binary(BinOp::Div | BinOp::Rem, ..) => Cost::Slow,
            Expr::Binary(..) | Expr::Cast(..) | Expr::Select(_) => Cost::Cheap,
            Expr::Code(_) => Cost::Data,
            _ => Cost::Free,
        }
    }

    /// The number of its nodes.
    pub fn size(&self) -> usize {
        1 + self.operands().into_iter().map(Expr::size).sum::<usize>()
    }

    /// The derivative that it asks about, if it comes from [`Expr::is_present`].
    pub fn presence_guard(&self) -> Option<Var> {
        let Expr::Not(inner) = self else { return None };
        match &**inner {
            Expr::Op(Op::IsEmpty, operands) => operands.first()?.as_var(),
            _ => None,
        }
    }

    /// The highest cost among all its operations.
    pub fn highest_cost(&self) -> Cost {
        let mut highest = Cost::Free;
        self.visit(&mut |part| highest = highest.max(part.cost()));
        highest
    }

    pub fn pure(text: TokenStream, holes: Vec<Expr>, span: Span) -> Expr {
        Expr::Code(Code { text, holes, writes: Vec::new(), pure: true, span })
    }

    /// The value of an integer literal.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Expr::Int(value) => Some(*value),
            Expr::Lit(syn::Lit::Int(literal)) if !literal.suffix().starts_with('f') => {
                literal.base10_parse().ok()
            }
            Expr::Neg(inner) => inner.as_int().map(|value| -value),
            _ => None,
        }
    }

    /// The value of a float literal.
    pub fn as_float(&self) -> Option<f64> {
        match self {
            Expr::Float(value, _) => Some(*value),
            Expr::Lit(syn::Lit::Float(literal)) => literal.base10_parse().ok(),
            Expr::Lit(syn::Lit::Int(literal)) if literal.suffix().starts_with('f') => {
                literal.base10_parse().ok()
            }
            Expr::Neg(inner) => inner.as_float().map(|value| -value),
            _ => None,
        }
    }

    /// Index arithmetic, with literals folded.
    pub fn plus(self, other: Expr) -> Expr {
        match (self.as_int(), other.as_int()) {
            (Some(a), Some(b)) if a.checked_add(b).is_some() => Expr::Int(a + b),
            (Some(0), _) => other,
            (_, Some(0)) => self,
            _ => Expr::binary(BinOp::Add, self, other),
        }
    }

    pub fn minus(self, other: Expr) -> Expr {
        match (self.as_int(), other.as_int(), self) {
            (Some(a), Some(b), _) if a >= b && b >= 0 => Expr::Int(a - b),
            (_, Some(0), left) => left,
            (_, _, Expr::Binary(BinOp::Add, start, len)) if *start == other => *len,
            (_, _, left) => {
                left.row_after(&other).cloned().unwrap_or_else(|| Expr::binary(BinOp::Sub, left, other))
            }
        }
    }

    /// The `n` of `(i + 1) * n`, if the other is `i * n`. The factors may stand in any order.
    fn row_after(&self, other: &Expr) -> Option<&Expr> {
        let (Expr::Binary(BinOp::Mul, a, b), Expr::Binary(BinOp::Mul, c, d)) = (self, other) else {
            return None;
        };
        let follows = |next: &Expr, row: &Expr| matches!(next, Expr::Binary(BinOp::Add, start, step) if **start == *row && step.as_int() == Some(1));
        let mut orders = [(a, b), (b, a)].into_iter().flat_map(|ours| [(ours, (c, d)), (ours, (d, c))]);
        orders
            .find(|((next, len), (row, same))| len == same && follows(next, row))
            .map(|((_, len), _)| &**len)
    }

    pub fn times(self, other: Expr) -> Expr {
        match (self.as_int(), other.as_int()) {
            (Some(1), _) => other,
            (_, Some(1)) => self,
            _ => Expr::binary(BinOp::Mul, self, other),
        }
    }
}
