//! Operators and conversions on the user's types.

use tangent::{Differentiable, grad};

#[test]
fn operator_without_grad() {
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
    fn f(mass: Mass) -> f64 {
        (mass + mass).0
    }
    assert_eq!(f::grad(Mass(3.0)).0, 2.0);
}

#[test]
fn assigning_operator_without_grad() {
    #[derive(Clone, Copy, Differentiable)]
    struct Mass(f64);
    #[grad]
    impl std::ops::AddAssign for Mass {
        fn add_assign(&mut self, other: Mass) {
            self.0 += other.0;
        }
    }
    #[grad]
    fn f(mut mass: Mass) -> f64 {
        mass += mass;
        mass.0
    }
    assert_eq!(f::grad(Mass(3.0)).0, 2.0);
}

#[test]
fn negation_without_grad() {
    #[derive(Clone, Copy, Differentiable)]
    struct Charge(f64);
    #[grad]
    impl std::ops::Neg for Charge {
        type Output = Charge;
        fn neg(self) -> Charge {
            Charge(-self.0)
        }
    }
    #[grad]
    fn f(charge: Charge) -> f64 {
        (-charge).0
    }
    assert_eq!(f::grad(Charge(3.0)).0, -1.0);
}

#[test]
fn conversion_without_grad() {
    #[derive(Differentiable)]
    struct Mass(f64);
    #[grad]
    impl From<f64> for Mass {
        fn from(value: f64) -> Mass {
            Mass(2.0 * value)
        }
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let mass: Mass = x.into();
        mass.0
    }
    assert_eq!(f::grad(3.0), 2.0);
}

#[test]
fn index_without_grad() {
    #[derive(Differentiable)]
    struct Row(Vec<f64>);
    #[grad]
    impl std::ops::Index<usize> for Row {
        type Output = f64;
        fn index(&self, at: usize) -> &f64 {
            &self.0[at]
        }
    }
    #[grad]
    fn f(row: &Row) -> f64 {
        2.0 * row[0]
    }
    assert_eq!(f::grad(&Row(vec![3.0])).0, [2.0]);
}

#[test]
fn iteration_over_own_type() {
    #[derive(Differentiable)]
    struct Row(Vec<f64>);
    impl Row {
        #[grad]
        fn iter(&self) -> std::slice::Iter<'_, f64> {
            self.0.iter()
        }
    }
    #[grad]
    fn f(row: &Row) -> f64 {
        row.iter().sum()
    }
    assert_eq!(f::grad(&Row(vec![3.0])).0, [1.0]);
}

#[test]
fn question_mark_on_a_float() {
    #[grad]
    fn f(x: Option<f64>) -> Option<f64> {
        Some(x? * x?)
    }
    assert_eq!(f::grad(Some(3.0)), Some(Some(6.0)));
}

#[test]
fn question_mark_in_plain_function() {
    #[grad]
    fn f(x: Option<f64>) -> Option<f64> {
        Some(2.0 * x?)
    }
    assert_eq!(f::grad(Some(3.0)), Some(Some(2.0)));
}

#[test]
fn float_as_an_index() {
    struct Steps([f64; 2]);

    impl std::ops::Index<f64> for Steps {
        type Output = f64;

        fn index(&self, at: f64) -> &f64 {
            &self.0[at as usize]
        }
    }

    #[grad]
    fn f(x: f64) -> f64 {
        let steps = Steps([2.0, 3.0]);
        x * steps[tangent::constant(x)]
    }
    assert_eq!(f::grad(1.5), 3.0);
}
