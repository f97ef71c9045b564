//! Cells that memoise a function of varying fields.

use crate::support::{assert_close, assert_panics};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::OnceLock;
use tangent::{Differentiable, grad};

#[derive(Default, Differentiable)]
struct Curve {
    rates: Vec<f64>,
    total: OnceCell<f64>,
    discounts: OnceLock<Vec<f64>>,
    by_year: RefCell<HashMap<usize, f64>>,
    last: Cell<Option<f64>>,
}

#[grad]
impl Curve {
    fn new(rates: &[f64]) -> Curve {
        Curve {
            rates: rates.to_vec(),
            total: OnceCell::new(),
            discounts: OnceLock::new(),
            by_year: RefCell::new(HashMap::new()),
            last: Cell::new(None),
        }
    }

    fn total(&self) -> f64 {
        *self.total.get_or_init(|| self.rates.iter().map(|r| r * r).sum())
    }

    fn discounts(&self) -> &[f64] {
        self.discounts.get_or_init(|| self.rates.iter().map(|r| (-r).exp()).collect())
    }

    fn growth(&self, year: usize) -> f64 {
        if let Some(&known) = self.by_year.borrow().get(&year) {
            return known;
        }
        let growth = self.rates[..year].iter().map(|r| 1.0 + r).product();
        self.by_year.borrow_mut().insert(year, growth);
        growth
    }

    fn mean(&self, year: usize) -> f64 {
        *self.by_year.borrow_mut().entry(100 + year).or_insert_with(|| self.rates[year] * self.rates[0])
    }

    fn last(&self) -> f64 {
        match self.last.get() {
            Some(known) => known,
            None => {
                let last = self.rates[5].sin();
                self.last.set(Some(last));
                last
            }
        }
    }
}

#[grad]
fn price(curve: &Curve) -> f64 {
    let once = curve.total() * curve.discounts()[1] + curve.growth(3) * curve.mean(2) + curve.last();
    once * (curve.total()
        + curve.discounts()[2]
        + curve.growth(3)
        + curve.growth(2)
        + curve.mean(2) * curve.last())
}

#[grad]
fn filled_on_the_way(x: &[f64]) -> f64 {
    price(&Curve::new(x))
}

#[test]
fn a_cache_that_plain_code_has_filled_gives_the_same_gradient() {
    let curve = Curve::new(&crate::POINTS[0]);
    price(&curve);
    assert_close(
        "the gradient",
        &price::grad(&curve).rates,
        &filled_on_the_way::grad(&crate::POINTS[0]),
        1e-14,
    );
}

#[test]
fn a_stale_cache_is_reported() {
    let mut curve = Curve::new(&crate::POINTS[0]);
    price(&curve);
    curve.rates[0] += 1.0;
    assert_panics("cache", || price::grad(&curve));
}

#[derive(Clone, Default, Differentiable)]
struct Spring {
    length: f64,
    energy: OnceCell<f64>,
    powers: RefCell<Option<Vec<f64>>>,
    force: RefCell<Option<f64>>,
    by_power: RefCell<HashMap<i32, f64>>,
}

#[grad]
impl Spring {
    fn energy(&self) -> f64 {
        *self.energy.get_or_init(|| self.length.exp())
    }

    fn square(&self) -> f64 {
        let mut guard = self.powers.borrow_mut();
        let powers = guard.get_or_insert_with(|| vec![self.length, self.length * self.length]);
        powers[1]
    }

    fn force(&self) -> f64 {
        if self.force.borrow().is_none() {
            *self.force.borrow_mut() = Some(self.length.sin());
        }
        self.force.borrow().unwrap()
    }

    fn power(&self, n: i32) -> f64 {
        let mut known = self.by_power.borrow_mut();
        if let Some(power) = known.get(&n) {
            return *power;
        }
        let power = self.length.powi(n);
        known.insert(n, power);
        power
    }

    fn all(&self) -> f64 {
        self.energy() * self.force() + self.square() * self.power(3)
    }

    fn stretch(&mut self, by: f64) {
        self.length += by;
        self.energy.take();
        self.powers.replace(None);
        *self.force.borrow_mut() = None;
        self.by_power.borrow_mut().clear();
    }
}

#[grad]
fn emptied_and_filled_again(x: &[f64]) -> f64 {
    let mut spring = Spring { length: x[0], ..Spring::default() };
    let (before, copy) = (spring.all(), spring.clone());
    spring.stretch(x[1]);
    before * spring.all() + spring.all() * copy.all()
}

/// It has neither the derive nor `Clone`.
struct Nodes(Vec<f64>);

#[derive(Differentiable)]
struct Quadrature {
    width: f64,
    count: usize,
    #[constant]
    nodes: std::rc::Rc<OnceCell<Nodes>>,
}

#[grad]
impl Quadrature {
    fn total(&self) -> f64 {
        let count = self.count;
        let nodes = self.nodes.get_or_init(|| Nodes(vec![0.5; count]));
        nodes.0.iter().map(|node| node * self.width).sum()
    }
}

#[test]
fn a_constant_table_is_not_computed_again() {
    assert_eq!(Quadrature { width: 1.0, count: 4, nodes: Default::default() }.total_grad().width, 2.0);
}

check! {
    filled_on_the_way,
    emptied_and_filled_again,
}
