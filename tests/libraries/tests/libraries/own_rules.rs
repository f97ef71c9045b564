//! Rules that a user writes, for a library in the same crate.

use tangent::rules::maps::{Aligned, Moves, Picks, Plus};
use tangent::rules::{check_rule, rules, value};

#[derive(Clone, Copy)]
pub struct Arrow {
    pub y: f64,
    pub x: f64,
}

impl Arrow {
    fn polar(length: f64, angle: f64) -> Arrow {
        Arrow { y: length * angle.sin(), x: length * angle.cos() }
    }

    fn moment(&self, order: i32) -> f64 {
        self.x.powi(order) * self.y
    }

    fn area(self) -> f64 {
        self.x * self.y
    }

    fn total(all: &[Arrow]) -> Arrow {
        all.iter().fold(Arrow { y: 0.0, x: 0.0 }, |sum, &it| sum + it)
    }
}

trait Path {
    fn exchange(&mut self);
}

impl Path for Vec<Arrow> {
    fn exchange(&mut self) {
        self.swap(0, 1);
    }
}

impl std::ops::Add for Arrow {
    type Output = Arrow;

    fn add(self, other: Arrow) -> Arrow {
        Arrow { y: self.y + other.y, x: self.x + other.x }
    }
}

value!(impl[] Arrow as ArrowDerivative, f64 { x: f64, y: f64 });

#[rules(ArrowRules)]
impl Arrow {
    #[formula]
    fn polar(length: f64, angle: f64) -> Arrow {
        [length * angle.cos(), length * angle.sin()]
    }

    #[formula]
    fn moment(&self, #[constant] order: i32) -> f64 {
        self[0].powi(order) * self[1]
    }

    fn total(all: &[Arrow]) -> Arrow {
        Moves(|_, i| Some(i % 2))
    }

    // Wrong on purpose.
    #[formula]
    fn area(self) -> f64 {
        self[0] * self[0]
    }
}

#[rules(PathRules)]
impl Vec<Arrow> {
    fn exchange(&mut self) {
        Picks(|k| if k < 4 { k ^ 2 } else { k })
    }
}

#[rules]
impl Add for Arrow {
    fn add(self, other: Arrow) {
        Plus(Aligned)
    }
}

#[test]
fn right_rules_pass_the_check() {
    check_rule!(
        |a: Arrow, length: f64| -> f64 { (a + Arrow::polar(length, a.y)).moment(3) * a.x },
        at(Arrow { y: 0.4, x: -1.2 }, 0.7)
    );
}

#[test]
fn a_rule_reads_and_overwrites_a_list_of_values() {
    check_rule!(
        |a: Arrow, angle: f64| -> f64 {
            let mut path = vec![a, Arrow::polar(a.x, angle), a];
            path.exchange();
            Arrow::total(&path[..2]).moment(2) * path[0].y
        },
        at(Arrow { y: 0.4, x: -1.2 }, 0.7)
    );
}

#[test]
#[should_panic(expected = "derivative of `rule` by element 0 of `a`")]
fn a_wrong_rule_fails_the_check() {
    check_rule!(|a: Arrow| -> f64 { a.area() }, at(Arrow { y: 0.4, x: 1.0 }));
}
