//! When values are dropped.

use super::{draw, tick};
use tangent::{Differentiable, grad};

#[derive(Differentiable)]
pub struct Token {
    value: f64,
    id: u32,
}

mod elsewhere {
    impl Drop for super::Token {
        fn drop(&mut self) {
            super::tick(self.id);
        }
    }
}

#[grad]
impl Token {
    fn new(value: f64, id: u32) -> Token {
        Token { value, id }
    }

    fn get(&self) -> f64 {
        self.value
    }

    fn scaled(&self, by: f64) -> Token {
        Token { value: self.value * by, id: self.id + 100 }
    }

    fn spend(self) -> f64 {
        self.value * draw(99)
    }
}

#[grad]
fn peek(token: &Token) -> f64 {
    token.value.sin()
}

#[grad]
fn square(x: f64) -> f64 {
    let token = Token { value: x, id: 50 };
    token.value * token.value
}

#[grad]
fn two(x: f64) -> (Token, Token) {
    (Token::new(x, 51), Token::new(x * x, 52))
}

/// It has no derivative.
struct Guard(u32, f64);

impl Guard {
    fn weight(&self) -> f64 {
        self.1
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        tick(self.0);
    }
}

fn guard(id: u32) -> Guard {
    Guard(id, 1.5)
}

#[grad]
fn weighed(x: f64, #[constant] guard: &Guard) -> f64 {
    x * guard.1
}

#[grad]
fn temporaries_of_a_let(x: &[f64]) -> f64 {
    let a = Token { value: x[0], id: 1 }.value * draw(2);
    let b = Token::new(x[1], 3).scaled(a).get() + peek(&Token::new(x[2], 4));
    let c = Token::new(x[3], 5).spend();
    let kept = &Token::new(x[4], 6);
    a * b * c * draw(7) + kept.value
}

#[grad]
fn temporaries_of_statements(x: &[f64]) -> f64 {
    let mut total = x[0];
    total *= Token::new(x[1], 1).value;
    Token::new(x[2], 2);
    let _ = Token::new(x[3], 3);
    total += match Token::new(x[4], 4) {
        Token { id: 0, .. } => 0.0,
        Token { value, .. } => value * draw(5),
    };
    total * draw(6)
}

#[grad]
fn temporaries_of_conditions(x: &[f64]) -> f64 {
    let mut total = x[0];
    let mut grow = |by: f64| {
        total *= by;
        by
    };
    let mut count = 0.0;
    if Token::new(grow(x[2]), 1).get() > 0.0 {
        count += draw(2);
    }
    while Token::new(grow(x[3]), 3).get() > count {
        count += draw(4);
    }
    total * count
}

#[grad]
fn what_a_pattern_leaves(x: &[f64]) -> f64 {
    let (first, _) = two(x[0]);
    let Token { value, .. } = Token::new(x[1], 1);
    let second = two(x[2]).1;
    let (third, _) = (Token::new(x[3], 3), Token::new(x[4], 4));
    third.value * first.value * value * second.value * draw(2)
}

#[grad]
fn constant_temporaries(x: &[f64]) -> f64 {
    let a = weighed(x[0], &guard(1));
    let b = guard(2).weight() * x[1] * draw(3);
    let c = guard(4).1 * x[2] * draw(5);
    a * b * c * draw(6)
}

#[grad]
fn locals_of_an_inlined_helper(x: &[f64]) -> f64 {
    x.iter().map(|v| square(*v) * draw(1)).sum::<f64>() + square(x[0]) * draw(2)
}

#[grad]
fn locals_of_closures(x: &[f64]) -> f64 {
    let cube = |v: f64| {
        let token = Token::new(v, 1);
        token.value * token.value * v
    };
    let spend = |token: Token| token.value * draw(2);
    let mapped = x.iter().map(|v| Token::new(*v, 3)).map(|token| token.value).map(|v| v * draw(4));
    mapped.sum::<f64>() + cube(x[0]) * draw(5) + spend(Token::new(x[1], 6)) * draw(7)
}

#[grad]
fn overwritten_and_moved(x: &[f64]) -> f64 {
    let mut token = Token::new(x[0], 1);
    for id in 2..4 {
        token = Token::new(token.value * x[1] * draw(9), id);
    }
    let old = std::mem::replace(&mut token, Token::new(x[2], 4)).value;
    let other = Token::new(x[3], 5);
    let moved = {
        let inner = other;
        inner.value
    };
    old * moved * token.value * draw(6)
}

#[grad]
fn what_an_iterator_leaves(x: &[f64]) -> f64 {
    let tokens = vec![Token::new(x[0], 1), Token::new(x[1], 2), Token::new(x[2], 3)];
    let mut total = 1.0;
    for token in tokens {
        total *= token.value * draw(4);
        if token.id == 2 {
            break;
        }
    }
    let once: f64 = std::iter::once(Token::new(x[3], 5)).map(|token| token.value).sum();
    let all = x.iter().enumerate().map(|(at, v)| Token::new(*v, 10 + at as u32));
    let best = all.max_by(|a, b| a.value.total_cmp(&b.value)).unwrap().value;
    let pair = [Token::new(x[4], 7), Token::new(x[5], 8)];
    let first = pair.into_iter().take(1).map(|token| token.value).sum::<f64>() * draw(9);
    total * once * best * first * draw(6)
}

#[grad]
fn product(first: Token, mut second: Token, third: Token) -> f64 {
    second.value *= first.value;
    second.value * third.value
}

#[grad]
fn parameters(x: &[f64]) -> f64 {
    product(Token::new(x[0], 1), Token::new(x[1], 2), Token::new(x[2], 3)) * draw(4)
}

check_effects! {
    temporaries_of_a_let,
    temporaries_of_statements,
    temporaries_of_conditions,
    what_a_pattern_leaves,
    constant_temporaries,
    locals_of_an_inlined_helper,
    locals_of_closures,
    overwritten_and_moved,
    what_an_iterator_leaves,
    parameters,
}
