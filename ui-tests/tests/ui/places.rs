//! References and patterns.

use tangent::{Differentiable, grad};

#[test]
fn reference_chosen_twice() {
    #[grad]
    fn f(x: f64, y: f64) -> f64 {
        let mut values = [x, y];
        let (mut a, mut b) = (0, 1);
        std::mem::swap(&mut a, &mut b);
        values[a] *= 2.0;
        values[0] + values[1]
    }
    assert_eq!(f::grad(1.0, 1.0), (1.0, 2.0));
}

#[test]
fn write_through_hidden_reference() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut values = [1.0, 2.0];
        let slot = &mut values[0];
        *slot = x;
        values[0]
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
fn stored_mutable_reference() {
    #[grad]
    fn f(x: f64, y: f64) -> f64 {
        let (mut values, slots) = ([x, y], [0, 1]);
        values[slots[0]] *= 2.0;
        values[0] + values[1]
    }
    assert_eq!(f::grad(1.0, 1.0), (2.0, 1.0));
}

#[test]
#[allow(clippy::collapsible_match)]
fn write_in_guard() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut rest = x.to_vec();
        match x.len() {
            2 => {
                if rest.pop() > Some(0.0) {
                    rest[0]
                } else {
                    0.0
                }
            }
            _ => 0.0,
        }
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [1.0, 0.0]);
}

#[test]
fn write_in_range() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut rest = x.to_vec();
        let end = rest.pop().unwrap();
        let range = tangent::constant(0.0..end);
        if range.contains(&rest[0]) { rest[0] } else { 0.0 }
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [1.0, 0.0]);
}

#[test]
fn nested_alternatives() {
    #[grad]
    fn f(pair: Option<(f64, f64)>) -> f64 {
        match pair {
            Some((x, 0.0)) => x,
            Some((0.0, x)) => x,
            _ => 0.0,
        }
    }
    assert_eq!(f::grad(Some((0.0, 2.0))), Some((0.0, 1.0)));
}

#[test]
fn binding_after_rest() {
    #[derive(Differentiable)]
    struct Point(f64, f64, f64);
    #[grad]
    fn f(point: &Point) -> f64 {
        let Point(_, _, z) = point;
        z * z
    }
    assert_eq!(f::grad(&Point(1.0, 2.0, 3.0)).2, 6.0);
}

#[test]
fn getter_of_another_value() {
    #[derive(Differentiable)]
    struct Pair {
        first: f64,
        second: f64,
    }
    #[grad]
    impl Pair {
        fn slot_mut(&mut self, first: bool) -> &mut f64 {
            if first { &mut self.first } else { &mut self.second }
        }
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let mut pair = Pair { first: x, second: x };
        *pair.slot_mut(false) *= x;
        pair.first + pair.second
    }
    assert_eq!(f::grad(3.0), 7.0);
}
