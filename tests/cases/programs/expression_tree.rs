//! kind: fitting the constants of a recursive expression tree that is parsed from postfix text and then simplified
//! x: 1.4, 0.3, 2.1, 0.6, 0.45
//! value: 0.166740617809646
//! gradient: -0.170812958659471, 0.602547408224911, -0.363797680404887, 0.0289895046716864, 0.337320485199594

use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Debug)]
enum Op {
    Add,
    Mul,
    Div,
    Pow,
}

#[derive(Clone, Debug)]
#[derive(Differentiable)]
enum Expr {
    Number(f64),
    Variable(usize),
    Decay(Box<Expr>),
    Sin(Box<Expr>),
    Binary {
        #[constant]
        op: Op,
        left: Box<Expr>,
        right: Box<Expr>,
    },
}

impl Op {
    #[grad(wrt(a, b))]
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Op::Add => a + b,
            Op::Mul => a * b,
            Op::Div => a / b,
            Op::Pow => a.powf(b),
        }
    }
}

#[grad]
impl Expr {
    /// Each `c` takes the next of `constants`.
    fn parse(text: &str, constants: &[f64]) -> Option<Expr> {
        let mut stack = Vec::new();
        let mut unused = constants.iter();
        for token in text.split_whitespace() {
            let node = match token {
                "c" => Expr::Number(*unused.next()?),
                "t" => Expr::Variable(0),
                "u" => Expr::Variable(1),
                "decay" => Expr::Decay(Box::new(stack.pop()?)),
                "sin" => Expr::Sin(Box::new(stack.pop()?)),
                "+" | "*" | "/" | "^" => {
                    let op = [Op::Add, Op::Mul, Op::Div, Op::Pow]["+*/^".find(token)?];
                    let right = Box::new(stack.pop()?);
                    Expr::Binary { op, left: Box::new(stack.pop()?), right }
                }
                literal => Expr::Number(f64::from(literal.parse::<i32>().ok()?)),
            };
            stack.push(node);
        }
        stack.pop()
    }

    fn fold_constants(self) -> Expr {
        match self {
            Expr::Binary { op, left, right } => match (left.fold_constants(), right.fold_constants()) {
                (Expr::Number(a), Expr::Number(b)) => Expr::Number(op.apply(a, b)),
                (a, b) => Expr::Binary { op, left: Box::new(a), right: Box::new(b) },
            },
            other => other,
        }
    }

    fn eval(&self, variables: &[f64]) -> f64 {
        match self {
            Expr::Number(value) => *value,
            Expr::Variable(slot) => variables[*slot],
            Expr::Decay(inner) => (-inner.eval(variables)).exp(),
            Expr::Sin(inner) => inner.eval(variables).sin(),
            Expr::Binary { op, left, right } => op.apply(left.eval(variables), right.eval(variables)),
        }
    }
}

#[grad]
pub fn expression_tree(x: &[f64]) -> f64 {
    let Some(model) = Expr::parse("c c t * decay * c t * sin * u c 2 / ^ c * +", x) else {
        return f64::NAN;
    };
    let model = model.fold_constants();
    let rows =
        [([0.3, 1.5], 1.1), ([0.9, 0.4], 1.5), ([1.6, 2.2], 0.2), ([2.4, 0.9], -0.4), ([3.1, 3.0], 0.9)];
    let squares: f64 = rows.iter().map(|(inputs, y)| (model.eval(inputs) - y).powi(2)).sum();
    (squares / rows.len() as f64).sqrt()
}
