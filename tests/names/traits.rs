//! Traits whose impls have no attribute: objects, associated types, generic impls, and impls without a derivative.

use crate::support::{assert_close, assert_panics};
use std::sync::Arc;
use tangent::{Differentiable, grad};

tangent::differentiable!();

#[grad]
trait Density {
    type Value: Copy;

    fn at(&self, value: Self::Value) -> f64;

    fn of_all(&self, values: &[Self::Value]) -> f64 {
        values.iter().map(|&value| self.at(value)).sum()
    }
}

struct Bell(f64);

impl Density for Bell {
    type Value = f64;

    fn at(&self, value: f64) -> f64 {
        -self.0 * value * value
    }
}

struct Count(f64);

impl Density for Count {
    type Value = u32;

    fn at(&self, value: u32) -> f64 {
        f64::from(value) * self.0.ln()
    }
}

struct Doubled<D>(D);

impl<D: Density<Value = f64>> Density for Doubled<D> {
    type Value = f64;

    fn at(&self, value: f64) -> f64 {
        self.0.at(2.0 * value)
    }
}

#[grad]
fn likelihood(rate: f64, mean: f64, x: f64) -> f64 {
    let prior: Box<dyn Density<Value = f64>> = Box::new(Doubled(Bell(rate)));
    prior.of_all(&[x, 1.0]) + Count(mean).of_all(&[1, 2]) + Doubled(Doubled(Bell(x))).at(1.0)
}

#[test]
fn objects_with_associated_types_and_generic_impls() {
    assert_eq!(likelihood::grad(3.0, 2.0, 0.5), (-5.0, 1.5, -28.0));
    assert_eq!(likelihood::jvp(3.0, 2.0, 0.5, 1.0, 2.0, 1.0).1, -30.0);
}

#[grad]
trait Curve: Send + Sync {
    fn discount(&self, time: f64) -> f64;
}

struct Flat(f64);

impl Curve for Flat {
    fn discount(&self, time: f64) -> f64 {
        (-self.0 * time).exp()
    }
}

struct Spread {
    base: Arc<dyn Curve + Send>,
    extra: f64,
}

impl Curve for Spread {
    fn discount(&self, time: f64) -> f64 {
        self.base.discount(time) / (1.0 + self.extra * time)
    }
}

struct Garbled(f64);

impl Curve for Garbled {
    fn discount(&self, time: f64) -> f64 {
        f64::from_bits((self.0 * time).to_bits() ^ 1)
    }
}

struct Market {
    curve: Box<dyn Curve>,
    spot: f64,
}

impl Market {
    fn new(curve: impl Curve + 'static, spot: f64) -> Market {
        Market { curve: Box::new(curve), spot }
    }
}

#[grad]
fn price(market: &Market) -> f64 {
    market.spot * market.curve.discount(2.0)
}

#[grad]
fn price_by_rate(rate: f64, spot: f64) -> f64 {
    price(&Market::new(Flat(rate), spot))
}

fn market(rate: f64, extra: f64, spot: f64) -> Market {
    Market::new(Spread { base: Arc::new(Flat(rate)), extra }, spot)
}

#[test]
fn a_gradient_holds_objects() {
    assert_eq!(price::grad(&market(0.0, 0.5, 4.0)).to_scalars(), [-4.0, -2.0, 0.5]);
    assert_eq!(price::jvp(&market(0.0, 0.5, 4.0), &market(1.0, 2.0, 2.0)).1, -7.0);
    assert_eq!(price_by_rate::grad(0.0, 3.0), (-6.0, 1.0));
}

#[test]
fn a_step_leaves_a_shared_object_alone() {
    let base: Arc<dyn Curve + Send> = Arc::new(Flat(0.0));
    let mut model = Market::new(Spread { base: base.clone(), extra: 0.5 }, 4.0);
    model.add_scaled_gradient(-0.25, &price::grad(&model));
    assert_eq!((model.to_scalars(), base.discount(1.0)), (vec![1.0, 1.0, 3.875], 1.0));
}

#[test]
fn a_direction_must_hold_the_same_types() {
    let flat = Market::new(Flat(0.0), 1.0);
    assert_panics("a trait object of another type", || price::jvp(&flat, &Market::new(Garbled(1.0), 1.0)));
}

#[test]
fn an_impl_without_a_derivative_fails_only_where_it_is_used() {
    assert_panics("bits", || price::grad(&Market::new(Garbled(1.0), 1.0)));
}

#[test]
fn a_trait_method_has_entry_points() {
    let (Flat(by_rate), by_time) = Flat(0.5).discount_grad(0.0);
    assert_eq!((by_rate, by_time), (0.0, -0.5));
    assert_eq!(Flat(0.0).discount_jvp(2.0, &Flat(1.0), 5.0), (1.0, -2.0));
    assert_close("the Jacobian", Flat(0.0).discount_jacobian(2.0).as_slice(), &[-2.0, 0.0], 0.0);
}

#[grad]
trait Model {
    fn misfit(&self, x: &[f64]) -> f64;
}

struct Measurements(Vec<f64>);

impl Model for Measurements {
    fn misfit(&self, x: &[f64]) -> f64 {
        let rounded = self.0.iter().map(|it| f64::from_bits(it.to_bits() & !1));
        rounded.zip(x).map(|(it, x)| (x - it).powi(2)).sum()
    }
}

#[grad(wrt(x))]
fn misfit(x: &[f64], model: &dyn Model) -> f64 {
    model.misfit(x)
}

#[test]
fn a_receiver_that_never_varies_is_constant_in_the_impl() {
    assert_eq!(misfit::grad(&[0.0, 0.0], &Measurements(vec![1.0, 2.0])), [-2.0, -4.0]);
}

#[grad(order = 2)]
trait Space: Clone {
    fn plus(&self, factor: f64, other: &Self) -> Self;
    fn size(&self) -> f64;

    fn grown(&self, rate: f64) -> Self {
        self.plus(rate, self)
    }

    /// Nothing varying gets here.
    fn label(&self) -> f64 {
        f64::from_bits(self.size().to_bits())
    }
}

impl Space for f64 {
    fn plus(&self, factor: f64, other: &f64) -> f64 {
        self + factor * other
    }

    fn size(&self) -> f64 {
        *self
    }
}

impl Space for Vec<f64> {
    fn plus(&self, factor: f64, other: &Self) -> Self {
        self.iter().zip(other).map(|(a, b)| a + factor * b).collect()
    }

    fn size(&self) -> f64 {
        self.iter().sum()
    }
}

fn grown_twice<S: Space>(start: S, rate: f64) -> f64 {
    start.grown(rate).grown(rate).size()
}

#[grad(order = 2)]
fn growth(x: f64, rate: f64) -> f64 {
    grown_twice(x, rate) + grown_twice(vec![x, 1.0], rate)
}

#[test]
fn methods_that_take_and_return_self() {
    assert_eq!(growth::grad(2.0, 1.0), (8.0, 20.0));
    assert_eq!(growth::hvp(2.0, 1.0, 0.0, 1.0), (8.0, 10.0));
    assert_eq!(2.0.label(), 2.0);
}

#[derive(Default)]
struct Sample {
    values: Vec<f64>,
    total: f64,
}

impl Extend<f64> for Sample {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, values: I) {
        for value in values {
            self.total += value;
            self.values.push(value);
        }
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Sample {
        let mut sample = Sample::default();
        sample.extend(values);
        sample
    }
}

impl<'a> IntoIterator for &'a Sample {
    type Item = &'a f64;
    type IntoIter = std::slice::Iter<'a, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.values.iter()
    }
}

#[grad]
fn weighted(x: &[f64]) -> f64 {
    let sample: Sample = x.iter().map(|v| 2.0 * v).collect();
    let mut product = sample.total;
    for value in &sample {
        product *= value;
    }
    product
}

#[test]
fn a_collection_of_the_crates_own() {
    assert_eq!(weighted::grad(&[1.0, 2.0]), [64.0, 40.0]);
}

#[grad]
trait Kernel {
    fn at(&self, distance: f64) -> f64;

    fn plus<K: Kernel>(self, other: K) -> Both<Self, K>
    where
        Self: Sized,
    {
        Both(self, other)
    }
}

struct Slope(f64);
struct Both<A, B>(A, B);

impl Kernel for Slope {
    fn at(&self, distance: f64) -> f64 {
        self.0 * distance
    }
}

impl<A: Kernel, B: Kernel> Kernel for Both<A, B> {
    fn at(&self, distance: f64) -> f64 {
        self.0.at(distance) + self.1.at(distance)
    }
}

impl<K: Kernel + ?Sized> Kernel for std::rc::Rc<K> {
    fn at(&self, distance: f64) -> f64 {
        (**self).at(distance)
    }
}

#[grad]
fn covariance(a: f64, b: f64) -> f64 {
    Slope(a).plus(std::rc::Rc::new(Slope(a * b))).at(b)
}

#[test]
fn impls_that_combine_and_forward() {
    assert_eq!(covariance::grad(2.0, 3.0), (12.0, 14.0));
}

#[grad]
trait Number: Copy + std::ops::Add<Output = Self> + std::ops::Mul<Output = Self> + std::iter::Sum {
    const HALF: Self;
    fn exp(self) -> Self;
}

macro_rules! numbers {
    ($($float:ty),*) => {$(
        impl Number for $float {
            const HALF: Self = 0.5;

            fn exp(self) -> Self {
                <$float>::exp(self)
            }
        }
    )*};
}

numbers!(f32, f64);

fn partition_function<N: Number>(energies: &[N]) -> N {
    energies.iter().map(|&energy| (energy * N::HALF).exp()).sum()
}

#[grad]
fn in_both_widths(x: f64, y: f32) -> f64 {
    partition_function(&[x, x]) + f64::from(partition_function(&[y]))
}

#[test]
fn a_float_trait_whose_impls_a_macro_makes() {
    assert_eq!(in_both_widths::grad(0.0, 0.0), (1.0, 0.5));
}
