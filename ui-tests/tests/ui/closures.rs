//! Closures and iterators.

use tangent::{Differentiable, grad};

#[test]
fn too_many_inlined_closures() {
    #[grad]
    fn a(y: f64, x: f64) -> f64 {
        y * x
    }
    #[grad]
    fn b(y: f64, x: f64) -> f64 {
        let a = |y: f64| a(y, x);
        a(a(a(a(y))))
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let b = |y: f64| b(y, x);
        b(b(b(b(x))))
    }
    assert_eq!(f::grad(1.0), 17.0);
}

#[test]
fn plain_closure_in_a_field() {
    #[derive(Differentiable)]
    struct Contract {
        payoff: Box<dyn Fn(f64) -> f64>,
    }
    #[grad]
    fn value(#[constant] strike: f64, spot: f64) -> f64 {
        let contract = Contract { payoff: Box::new(move |other| 2.0 * other * spot - strike) };
        (contract.payoff)(spot)
    }
    assert_eq!(value::grad(1.0, 3.0), 12.0);
}

#[test]
fn constant_closure_on_varying_value() {
    #[grad]
    fn followed(x: f64, g: impl Fn(f64) -> f64) -> f64 {
        g(x)
    }
    #[grad]
    fn f(x: f64) -> f64 {
        followed(x, |y| y * y)
    }
    #[grad(wrt(x))]
    fn dropped(x: f64, g: impl Fn(f64) -> f64) -> f64 {
        x * tangent::constant(g(x))
    }
    assert_eq!(f::grad(3.0), 6.0);
    assert_eq!(dropped::grad(3.0, |y| y * y), 9.0);
}

#[test]
fn stored_closure() {
    #[derive(Differentiable)]
    struct Scale {
        x: f64,
    }
    #[grad]
    impl Scale {
        fn apply(&self, y: f64) -> f64 {
            self.x * y
        }
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let stored = [Scale { x }];
        stored[0].apply(2.0)
    }
    assert_eq!(f::grad(3.0), 2.0);
}

#[test]
fn stored_iterator() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let squares: Vec<f64> = x.iter().map(|x| x * x).collect();
        let stored = [squares];
        stored[0][0]
    }
    assert_eq!(f::grad(&[3.0]), [6.0]);
}

#[test]
fn unknown_iterator_method() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let items: Vec<f64> = x.iter().map(|x| 2.0 * x).collect();
        let mut total = 0.0;
        for i in 0..3 {
            total += items[i % items.len()];
        }
        total
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [4.0, 2.0]);
}

#[test]
fn paused_flatten() {
    #[grad]
    fn f(rows: &[Vec<f64>]) -> f64 {
        let items: Vec<f64> = rows.iter().flatten().copied().collect();
        let mut all = items.iter();
        let first = all.next().unwrap();
        first * all.sum::<f64>()
    }
    assert_eq!(f::grad(&[vec![2.0], vec![3.0]]), [[3.0], [2.0]]);
}

#[test]
fn rev_after_flatten() {
    #[grad]
    fn f(rows: &[Vec<f64>]) -> f64 {
        let items: Vec<f64> = rows.iter().flatten().copied().collect();
        items.iter().rev().fold(0.0, |total, x| 2.0 * total + x)
    }
    assert_eq!(f::grad(&[vec![2.0], vec![3.0]]), [[1.0], [2.0]]);
}

#[test]
fn sum_of_structs() {
    #[derive(Clone, Copy, Differentiable)]
    struct Mass(f64);
    #[grad]
    impl std::ops::Add for Mass {
        type Output = Mass;
        fn add(self, other: Mass) -> Mass {
            Mass(self.0 + other.0)
        }
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        x.iter().map(|&x| Mass(x)).fold(Mass(0.0), |total, item| total + item).0
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [1.0, 1.0]);
}

#[test]
fn write_in_retain() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (mut kept, mut total) = (x.to_vec(), 0.0);
        for x in &kept {
            total += x;
        }
        kept.retain(|x| *x > 0.0);
        total * kept[0]
    }
    assert_eq!(f::grad(&[-1.0, 3.0]), [3.0, 5.0]);
}

#[test]
fn inner_derivative_that_moves() {
    #[grad]
    fn f(scale: f64) -> f64 {
        tangent::differentiate!(|x: f64| scale * x * x).grad(3.0)
    }
    assert_eq!(f::grad(2.0), 6.0);
}

#[test]
fn back_of_a_kept_iterator() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut items: Vec<f64> = x.to_vec();
        items.pop().unwrap() * items.iter().sum::<f64>()
    }
    assert_eq!(f::grad(&[2.0, 3.0]), [3.0, 2.0]);
}
