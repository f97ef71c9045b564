//! A varying value that is stored from inside a condition, an assertion or a predicate keeps its derivative.

use tangent::grad;

#[grad]
fn put(slots: &mut [f64], value: f64) -> bool {
    slots[0] = value;
    value > 0.0
}

#[grad]
fn each(values: &[f64], mut visitor: impl FnMut(f64)) -> usize {
    values.iter().for_each(|value| visitor(*value));
    values.len()
}

#[grad]
trait Raise {
    fn raise_to(&mut self, floor: f64) -> bool;
}

#[grad]
impl Raise for f64 {
    fn raise_to(&mut self, floor: f64) -> bool {
        let is_below = *self < floor;
        *self = self.max(floor);
        is_below
    }
}

#[test]
fn through_a_borrow_of_what_is_constant_so_far() {
    #[grad]
    fn f(x: f64) -> f64 {
        let (mut whole, mut halves) = (vec![0.0; 2], [0.0; 4]);
        let (_, back) = halves.split_at_mut(2);
        assert!(put(back, 2.0 * x));
        let (mut first, mut second) = ([0.0], [0.0]);
        let (to_first, to_second) = (&mut first, &mut second);
        if put(whole.as_mut_slice(), x) && put(if x > 5.0 { to_first } else { to_second }, 4.0 * x) {
            whole[0] + halves[2] + first[0] + second[0]
        } else {
            0.0
        }
    }
    assert_eq!((f::grad(1.0), f::jvp(1.0, 1.0).1), (7.0, 7.0));
}

#[test]
fn through_a_method_of_floats() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut level: f64 = 0.0;
        if level.raise_to(3.0 * x) { level } else { 0.0 }
    }
    assert_eq!((f::grad(1.0), f::jvp(1.0, 1.0).1), (3.0, 3.0));
}

#[test]
fn through_a_closure_with_a_name() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (mut filtered, mut taken, mut visited) = (0.0, 0.0, 0.0);
        let keeps = |v: &&f64| {
            filtered += **v;
            **v > 0.0
        };
        let kept = x.iter().filter(keeps).count();
        let mut fits = |v: f64| {
            taken += v * v;
            taken < 2.0
        };
        let _fitted = x.iter().take_while(|v| fits(**v)).count();
        let add = |v: f64| visited += 10.0 * v;
        let count: usize = each(x, add);
        filtered + taken + visited + (kept + count) as f64
    }
    assert_eq!(f::grad(&[1.0, 2.0, 3.0]), [13.0, 15.0, 11.0]);
}
