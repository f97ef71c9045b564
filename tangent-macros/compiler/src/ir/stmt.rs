//! Statements.

use super::{BinOp, Code, Expr, Label, Op, Place, Var};
use proc_macro2::Span;

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: Kind,
    /// The user's code that this statement comes from.
    pub span: Span,
}

/// Part of a value that came unchanged from `source`, so that its adjoint goes back there.
#[derive(Clone, Debug)]
pub struct Flow {
    /// Where in the value the part lies.
    pub into: Vec<super::Step>,
    pub source: Place,
    /// The source was copied into every element of the sequence at `into`.
    pub repeated: bool,
}

/// An expression, and how derivatives pass through it.
#[derive(Clone, Debug)]
pub struct Value {
    pub expr: Expr,
    pub rule: Rule,
}

#[derive(Clone, Debug)]
pub enum Rule {
    /// None do. Every value in a sweep has this rule.
    Passive,
    /// By the template of the expression's operator or method. Its operands are variables and literals.
    Primitive,
    /// Unchanged: the value is a copy of its sources, or built from them.
    Flows(Vec<Flow>),
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// Its holes are variables: those of `bindings`, which it declares.
    pub pattern: Code,
    pub bindings: Vec<Var>,
    pub guard: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Callee {
    /// A free function, which has a companion.
    Function(syn::ExprPath),
    /// `Type::name(..)`, which has siblings.
    Associated(syn::ExprPath),
    /// The first argument is the receiver.
    Method(syn::Ident, Option<syn::AngleBracketedGenericArguments>),
    /// By the name of the operator's method: `add`, `add_assign`, `neg`, `from`.
    Operator(&'static str),
    Runtime(RuntimeRule),
    /// A closure that this function took as a parameter.
    Closure(Var),
    /// Only in the sweeps: the whole call as Rust, in which `__N` stands for an argument.
    Spelled {
        text: proc_macro2::TokenStream,
        is_operator: bool,
    },
}

/// A function whose derivatives are in the runtime, as `rt::name_sweep` and so on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuntimeRule {
    /// Of `array::from_fn`.
    FromFn,
    OnGradient,
    Taped,
    NewtonStep,
    Doubt,
    Contract,
}

impl RuntimeRule {
    pub fn name(self) -> &'static str {
        match self {
            RuntimeRule::FromFn => "from_fn",
            RuntimeRule::OnGradient => "on_gradient",
            RuntimeRule::Taped => "taped",
            RuntimeRule::NewtonStep => "newton_step",
            RuntimeRule::Doubt => "doubt",
            RuntimeRule::Contract => "contract",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub expr: Expr,
    /// The place that is passed or borrowed, where it is one.
    pub place: Option<Place>,
    /// The callee may overwrite `place`.
    pub written: bool,
    /// `expr` is a shared reference, or a receiver that the callee may take by one.
    pub shared: bool,
    /// A closure that the callee differentiates through. `expr` is then unused.
    pub closure: Option<Closure>,
}

impl Argument {
    /// The slot of an argument that has no adjoint.
    pub fn empty_slot(&self) -> Op {
        let is_none = matches!(&self.expr, Expr::Code(code) if code.text.to_string() == "None");
        if is_none || matches!(self.expr, Expr::Op(Op::Unlent, _)) { Op::Unlent } else { Op::Absent }
    }
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub parameters: Vec<Var>,
    pub result: Var,
    /// The body is a block with this label, which it leaves with `result`.
    pub label: Label,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub result: Var,
    /// In a forward sweep the call gives a pair, and this is its second part.
    pub pullback: Option<Var>,
    pub callee: Callee,
    pub arguments: Vec<Argument>,
    /// The receiver, or a function's result, may turn out to carry no derivative. The callee then needs none.
    pub may_be_plain: bool,
    pub target: Target,
}

/// What the index says about the function that a call means. The default says nothing.
#[derive(Clone, Default, Debug)]
pub struct Target {
    /// Its number in the index, and whether that is more than a guess.
    pub function: Option<(usize, bool)>,
    /// The path of its companion, if it surely has one.
    pub companion: Option<syn::Path>,
    /// Starts the names of the companion's items that it means.
    pub prefix: String,
    pub mutates_receiver: bool,
    /// It is in an impl of a type of the crate's that takes no arguments.
    pub has_plain_owner: bool,
    /// It may leave a NaN in the tangent of a result that has no floats.
    pub may_doubt: bool,
    /// It has a version that takes its seed with its arguments.
    pub takes_seed: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// `let var = value;`, or `let var;`.
    Let(Var, Option<Value>),
    /// `place = value;`
    Assign(Place, Value),
    /// `place op= value;`, on numbers. In the user's function the value is a variable or a literal.
    Update(Place, BinOp, Expr),
    /// `rt::accumulate(&mut place, value);`: adds to an adjoint that is not plainly a float.
    Accumulate(Place, Expr),
    /// `expr;`
    Do(Expr),
    /// `let pattern = value else { otherwise };`. The pattern is as in an [`Arm`].
    Bind {
        pattern: Code,
        bindings: Vec<Var>,
        value: Expr,
        otherwise: Option<Block>,
    },
    /// Emits nothing. It tells the analyses that the code before it has, all at once, overwritten each
    /// place with a copy of its sources. A variable that a pattern has just bound counts as overwritten.
    Moved(Vec<(Place, Vec<Flow>)>),
    /// A call to something that has a derivative of its own.
    Call(Call),
    /// A compound statement with a `result` declares it: `let result = if ..;`.
    If {
        result: Option<Var>,
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Match {
        result: Option<Var>,
        scrutinee: Expr,
        arms: Vec<Arm>,
    },
    /// `for index in start..end`, or `(start..end).rev()`.
    For {
        label: Label,
        index: Var,
        start: Expr,
        end: Expr,
        reversed: bool,
        body: Block,
    },
    /// `for pattern in iterator`, over constant items.
    Each {
        label: Label,
        pattern: Code,
        bindings: Vec<Var>,
        iterator: Expr,
        body: Block,
    },
    /// `while condition`, or `loop`.
    Loop {
        label: Label,
        result: Option<Var>,
        condition: Option<Expr>,
        body: Block,
    },
    /// `'label: { body }`. The label is emitted only if something breaks to it.
    Scope {
        label: Label,
        result: Option<Var>,
        body: Block,
    },
    /// Ends a block with the value of `result`, which the `If`, `Match` or `Scope` around it declares.
    Yield(Var, Value),
    /// Leaves a loop or a scope, with the value of its result if it has one. `return` leaves the body's scope.
    Break(Label, Option<(Var, Value)>),
    Continue(Label),
    /// `let result = |parameters| { body };` in the sweeps. The body ends in a `Yield` to `value` or has none.
    Lambda {
        result: Var,
        parameters: Vec<Var>,
        value: Option<Var>,
        body: Block,
    },
    /// `stack.push((a, b));`
    Push(Var, Vec<Expr>),
    /// `let (a, b) = stack.pop();`. It declares again the variables that the forward sweep pushed.
    Pop(Var, Vec<Var>),
    /// Emits nothing. In the forward sweep, where segment N of the user's function ends and records.
    Record(u32),
    /// Emits nothing. In the backward sweep, where the values of segment N become available.
    Restore(u32),
    /// An item that the user declared inside the function.
    Item(Code),
    /// A line of the user's source. It appears only in texts such as `SOURCE`.
    Comment(String),
}

impl Value {
    pub fn passive(expr: impl Into<Expr>) -> Value {
        Value { expr: expr.into(), rule: Rule::Passive }
    }

    pub fn is_constant(&self) -> bool {
        match &self.rule {
            Rule::Passive => true,
            Rule::Flows(flows) => flows.is_empty(),
            Rule::Primitive => false,
        }
    }

    /// Whether it is an `Err`, or what a `?` passes on.
    pub fn is_failure(&self) -> bool {
        let is_error = |flow: &Flow| flow.into.first() == Some(&super::Step::err());
        self.is_passed_on()
            || matches!(&self.rule, Rule::Flows(flows) if !flows.is_empty() && flows.iter().all(is_error))
    }

    pub fn is_passed_on(&self) -> bool {
        matches!(&self.expr, Expr::Code(code) if code.is_spelled("rt::from_residual(__0)"))
    }
}

impl Call {
    /// The function `role` of the callee's companion, where that is known.
    pub fn in_companion(&self, role: &str) -> Option<proc_macro2::TokenStream> {
        let (Callee::Function(function), Some(companion)) = (&self.callee, &self.target.companion) else {
            return None;
        };
        let syn::PathSegment { ident, arguments } = function.path.segments.last()?;
        let role = syn::Ident::new(&format!("{}{role}", self.target.prefix), ident.span());
        Some(quote::quote!(#companion::#role #arguments))
    }

    /// Replaces the callee by the Rust for the whole call.
    pub fn spell(&mut self, text: proc_macro2::TokenStream) {
        self.callee = Callee::Spelled { text, is_operator: matches!(self.callee, Callee::Operator(_)) };
    }
}

impl Arm {
    /// The holes of `pattern` are `bindings`.
    pub fn new(pattern: proc_macro2::TokenStream, bindings: Vec<Var>, body: Block, span: Span) -> Arm {
        Arm { pattern: Code::pattern(pattern, &bindings, span), bindings, guard: None, body }
    }
}

impl Stmt {
    /// The `rt::Stack` that it declares.
    pub fn declared_stack(&self) -> Option<Var> {
        let Kind::Let(var, Some(value)) = &self.kind else { return None };
        value.expr.as_op().is_some_and(Op::is_new_stack).then_some(*var)
    }

    /// The derivative whose presence it tests, and what it then does.
    pub fn presence_guard(&self) -> Option<(Var, &Block)> {
        match &self.kind {
            Kind::If { condition, then, otherwise, .. } if otherwise.is_empty() => {
                Some((condition.presence_guard()?, then))
            }
            _ => None,
        }
    }

    /// What it declares, assigns or leaves its block with.
    pub fn value(&self) -> Option<&Value> {
        match &self.kind {
            Kind::Let(_, Some(value)) | Kind::Assign(_, value) | Kind::Yield(_, value) => Some(value),
            Kind::Break(_, value) => value.as_ref().map(|(_, value)| value),
            _ => None,
        }
    }
}

impl Kind {
    /// See [`Stmt::value`].
    pub fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            Kind::Let(_, Some(value)) | Kind::Assign(_, value) | Kind::Yield(_, value) => Some(value),
            Kind::Break(_, value) => value.as_mut().map(|(_, value)| value),
            _ => None,
        }
    }

    /// `if condition { then }`.
    pub fn when(condition: Expr, then: Block) -> Kind {
        Kind::If { result: None, condition, then, otherwise: Vec::new() }
    }

    pub fn at(self, span: Span) -> Stmt {
        Stmt { kind: self, span }
    }

    /// `let var = expr;`, with no derivative.
    pub fn define(var: Var, expr: impl Into<Expr>) -> Kind {
        Kind::Let(var, Some(Value::passive(expr)))
    }
}

/// `AddAssign` for `add_assign`.
pub fn operator_trait(method: &str) -> String {
    method.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// What the derivatives of an impl of `Sum` or `Product` are named after: `sum_of_values`, `product_of_references`.
pub fn total_name(method: &str, by_reference: bool) -> syn::Ident {
    quote::format_ident!("{method}_of_{}", if by_reference { "references" } else { "values" })
}
