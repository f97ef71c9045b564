//! Generic functions and types, and traits.

use crate::mixing::digest;
use num_traits::Float;
use tangent::{Differentiable, grad};

#[grad]
fn logistic<T: Float>(v: T) -> T {
    T::one() / (T::one() + (-v).exp())
}

#[grad]
fn root_mean_square<T>(values: &[T]) -> T
where
    T: Float,
{
    (values.iter().fold(T::zero(), |total, &v| total + v * v) / T::from(values.len()).unwrap()).sqrt()
}

#[grad]
fn square<T: Copy + std::ops::Mul<Output = T>>(v: T) -> T {
    v * v
}

#[grad]
fn running_products<const N: usize>(mut values: [f64; N]) -> [f64; N] {
    for i in 1..N {
        values[i] *= values[i - 1];
    }
    values
}

#[grad]
fn larger_head<'a>(a: &'a [f64], b: &'a [f64]) -> &'a [f64] {
    if a[0] > b[0] { a } else { b }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Interval<T> {
    low: T,
    high: T,
}

#[grad]
impl<T: Float> Interval<T> {
    fn at(&self, share: T) -> T {
        self.low + share * (self.high - self.low)
    }
}

#[grad]
trait Layer {
    fn apply(&self, input: f64) -> f64;

    fn adapt(&mut self, input: f64);

    fn apply_twice(&self, input: f64) -> f64 {
        self.apply(self.apply(input))
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Gain(f64);

#[derive(Clone)]
#[derive(Differentiable)]
struct Squash;

#[grad]
impl Layer for Gain {
    fn apply(&self, input: f64) -> f64 {
        self.0 * input
    }

    fn adapt(&mut self, input: f64) {
        self.0 *= input.cos();
    }
}

#[grad]
impl Layer for Squash {
    fn apply(&self, input: f64) -> f64 {
        input.tanh()
    }

    fn adapt(&mut self, _input: f64) {}
}

#[grad]
fn adapt_and_apply(layer: &mut impl Layer, input: f64) -> f64 {
    let before = layer.apply(input);
    layer.adapt(before);
    layer.apply_twice(input)
}

#[grad]
fn float_bound(x: &[f64]) -> f64 {
    logistic(x[0]) * logistic::<f64>(x[1] * x[2])
}

#[grad]
fn where_clause(x: &[f64]) -> f64 {
    root_mean_square(x)
}

#[grad]
fn operator_bound_at_a_float_and_an_integer(x: &[f64]) -> f64 {
    square(x[0]) * x[square(2_usize)]
}

#[grad]
fn const_generics(x: &[f64]) -> f64 {
    digest(&running_products([x[0], x[1], x[2]])) * running_products::<1>([x[3]])[0]
}

#[grad]
fn lifetimes(x: &[f64]) -> f64 {
    digest(larger_head(&x[..3], &x[1..]))
}

#[grad]
fn generic_struct(x: &[f64]) -> f64 {
    Interval { low: x[0], high: x[1] }.at(x[2])
}

#[grad]
fn static_dispatch(x: &[f64]) -> f64 {
    let mut gain = Gain(x[0]);
    adapt_and_apply(&mut gain, x[1]) * adapt_and_apply(&mut Squash, x[2]) + gain.0
}

#[grad]
fn qualified_paths(x: &[f64]) -> f64 {
    let gain = Gain(x[0]);
    Layer::apply(&gain, x[1]) * <Gain as Layer>::apply_twice(&gain, x[2])
}

#[grad]
fn borrowed_trait_object(x: &[f64]) -> f64 {
    let gain = Gain(x[1]);
    let layer: &dyn Layer = if x[0] > 0.0 { &gain } else { &Squash };
    layer.apply_twice(x[2])
}

#[grad]
fn mutated_trait_objects(x: &[f64]) -> f64 {
    let mut layers: Vec<Box<dyn Layer>> = vec![Box::new(Gain(x[0])), Box::new(Squash), Box::new(Gain(x[1]))];
    let mut a = x[2];
    for _ in 0..2 {
        for layer in &mut layers {
            a = layer.apply(a);
            layer.adapt(a);
        }
    }
    a
}

/// Its name suggests a float, but it is not one.
#[grad]
trait ScalarField {
    fn at(&self, position: f64) -> f64;
}

#[grad]
impl ScalarField for Gain {
    fn at(&self, position: f64) -> f64 {
        self.0 * position.sin()
    }
}

#[grad]
impl From<&mut Gain> for Squash {
    fn from(_: &mut Gain) -> Squash {
        Squash
    }
}

#[grad]
fn sample<F: ScalarField>(field: &F, position: f64) -> f64 {
    field.at(position)
}

#[grad]
fn bound_named_like_a_float(x: &[f64]) -> f64 {
    sample(&Gain(x[0]), x[1])
}

check! {
    bound_named_like_a_float,
    float_bound,
    where_clause,
    operator_bound_at_a_float_and_an_integer,
    const_generics,
    lifetimes,
    generic_struct,
    static_dispatch,
    qualified_paths,
    borrowed_trait_object,
    mutated_trait_objects,
}
