//! `#[derive(Differentiable)]` on every shape of type, and the methods for optimisers.
#![deny(warnings)]

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use tangent::__private::rules::*;
use tangent::__private::{self as rt, Adjoint, AdjointOf, Outcome, Parameter, Varying};
use tangent::{Differentiable, Scalar};

/// The gradient that has the shape of `value` and the derivatives that `fill` writes.
fn gradient<T: Differentiable>(value: &T, fill: impl FnOnce(&mut T::Adjoint)) -> T {
    let mut adjoint = T::Adjoint::nothing();
    fill(&mut adjoint);
    let mut gradient = value.zero_gradient();
    gradient.assign(adjoint);
    gradient
}

#[derive(Debug, PartialEq, Differentiable)]
struct Spring(f64, f32);

#[derive(Debug, PartialEq, Differentiable)]
pub struct Params {
    mass: f64,
    springs: Vec<Spring>,
    steps: usize,
    name: &'static str,
    r#type: (f64, bool),
    #[constant]
    gravity: f64,
}

fn params() -> Params {
    let springs = vec![Spring(2.0, 3.0), Spring(4.0, 5.0)];
    Params { mass: 1.0, springs, steps: 9, name: "rig", r#type: (6.0, true), gravity: 9.8 }
}

#[test]
fn a_gradient_copies_what_is_constant() {
    let gradient = gradient(&params(), |d| {
        *d.mass() += 1.5;
        *d.springs()[0]._1() += 2.5;
        *d.r#type()._0() += 3.5;
        let _: &mut rt::Inert = d.gravity();
    });
    let springs = vec![Spring(0.0, 2.5), Spring(0.0, 0.0)];
    assert_eq!(gradient, Params { mass: 1.5, springs, r#type: (3.5, true), ..params() });
}

#[test]
fn scalars_come_in_declaration_order() {
    let mut value = params();
    assert_eq!(value.to_scalars(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    value.copy_scalars_from(&[6.0, 5.0, 4.0, 3.0, 2.0, 1.0]);
    value.add_scaled_gradient(2.0, &params());
    assert_eq!(value.to_scalars(), [8.0, 9.0, 10.0, 11.0, 12.0, 13.0]);
    assert_eq!(value.gravity, 9.8);
}

#[test]
#[should_panic(expected = "the value has 6 scalars, but the slice has 2")]
fn a_slice_of_the_wrong_length_is_refused() {
    params().copy_scalars_from(&[1.0, 2.0]);
}

#[test]
#[should_panic(expected = "length or variant 1 where the gradient has 2")]
fn a_gradient_of_another_shape_is_refused() {
    vec![vec![1.0], vec![2.0, 3.0]].add_scaled_gradient(1.0, &vec![vec![1.0, 2.0], vec![3.0]]);
}

#[derive(Debug, PartialEq, Differentiable)]
enum Tank {
    Idle,
    Filling(f64),
    Draining {
        rate: f64,
        #[constant]
        floor: f64,
    },
}

#[test]
fn an_enum_keeps_the_variant_of_the_argument() {
    let fill = |d: &mut AdjointOf<Tank>| {
        d.as_Idle();
        *d.as_Filling()._0() += 1.0;
        *d.as_Draining().rate() += 2.0;
    };
    assert_eq!(gradient(&Tank::Idle, fill), Tank::Idle);
    assert_eq!(gradient(&Tank::Filling(7.0), fill), Tank::Filling(1.0));
    assert_eq!(
        gradient(&Tank::Draining { rate: 7.0, floor: 8.0 }, fill),
        Tank::Draining { rate: 2.0, floor: 8.0 }
    );
}

#[derive(Differentiable)]
enum Expr {
    Number(f64),
    Sum(Box<Self>, Rc<Term>),
}

#[derive(Differentiable)]
struct Term {
    factors: Vec<Expr>,
    next: Option<Box<Term>>,
}

#[test]
fn recursive_adjoints_grow_and_merge() {
    let term = Rc::new(Term { factors: vec![Expr::Number(2.0)], next: None });
    let mut expr = Expr::Sum(Box::new(Expr::Number(1.0)), term.clone());
    let gradient = gradient(&expr, |d| {
        *d.as_Sum()._0().as_Number()._0() += 10.0;
        d.merge(expr.to_adjoint());
    });
    assert_eq!(gradient.to_scalars(), [11.0, 2.0]);
    expr.add_scaled_gradient(1.0, &gradient);
    assert_eq!(expr.to_scalars(), [12.0, 4.0]);
    assert_eq!(term.to_scalars(), [2.0], "a shared value is copied before it is written");
}

#[derive(Differentiable)]
struct Hidden<T>(T, T);

#[derive(Differentiable)]
pub struct Layer<'a, T: num_traits::Float, F, const N: usize = 2>
where
    F: Fn(T) -> T,
{
    weights: [T; N],
    hidden: Hidden<T>,
    unit: PhantomData<&'a F>,
    #[constant]
    activation: &'a F,
}

#[derive(Differentiable)]
struct Tree<'a, T, Label> {
    children: Vec<(T, Tree<'a, T, Label>)>,
    name: &'a str,
    #[constant]
    label: Label,
}

#[test]
fn generic_types_need_not_be_static() {
    fn check<T: Scalar>(one: T) -> Vec<f64> {
        let activation = |x: T| x + one;
        let hidden = Hidden(one, one);
        let layer = Layer { weights: [one; 2], hidden, unit: PhantomData, activation: &&activation };
        let gradient = gradient(&layer, |d| {
            d.weights()[1] += one;
            *d.hidden()._0() -= one;
        });
        gradient.to_scalars()
    }
    fn count<T: Differentiable>(pair: &Hidden<T>) -> usize {
        pair.scalar_count()
    }
    assert_eq!(check(1.0_f32), [0.0, 1.0, -1.0, 0.0]);
    assert_eq!(count(&Hidden([1.0; 2], [2.0; 2])), 4);
}

#[test]
fn a_generic_type_may_be_recursive() {
    let name = String::from("oak");
    let leaf = Tree { children: vec![], name: &name, label: 'b' };
    let tree = Tree { children: vec![(1.0, leaf)], name: &name, label: 'a' };
    let gradient = gradient(&tree, |d| d.children()[0].0 += 4.0);
    assert_eq!((gradient.to_scalars(), gradient.label, gradient.name), (vec![4.0], 'a', "oak"));
}

trait Shape {}

impl Varying for dyn Shape + '_ {
    type Adjoint = rt::Erased;
}

#[derive(Differentiable)]
struct Blend<'a> {
    parts: Vec<Box<dyn Shape>>,
    samples: &'a [f64],
    #[constant]
    easing: Box<dyn Fn(f64) -> f64>,
}

#[derive(Differentiable)]
struct Scene(Vec<Blend<'static>>);

#[test]
fn trait_objects_and_borrows_vary_inside_a_function() {
    let mut d = AdjointOf::<Scene>::nothing();
    let _: &mut rt::Erased = &mut d._0()[0].parts()[3];
    d._0()[0].samples()[1] += 2.0;
    assert_eq!(d._0()[0].samples().0[..2], [0.0, 2.0]);
}

#[test]
#[should_panic(expected = "a gradient cannot hold a `alloc::vec::Vec<derive::Blend")]
fn a_nested_trait_object_has_no_gradient() {
    Scene(vec![]).zero_gradient();
}

#[derive(Differentiable)]
struct Unit;

#[derive(Differentiable)]
enum Never {}

#[derive(Differentiable)]
struct Awkward {
    take: f64,
    merge: f64,
    into: f64,
    marker: Option<Never>,
}

#[test]
fn empty_types_and_awkward_names() {
    fn is_structure(_: impl rt::Structure) {}
    is_structure(Unit.to_adjoint());
    let value = Awkward { take: 1.0, merge: 2.0, into: 3.0, marker: None };
    assert_eq!(gradient(&value, |d| Adjoint::merge(d, value.to_adjoint())).to_scalars(), [1.0, 2.0, 3.0]);
}

#[derive(Differentiable)]
struct Tables {
    hashed: HashMap<String, f64>,
    sorted: BTreeMap<u8, f64>,
    queue: VecDeque<f64>,
    fixed: Box<[f64]>,
}

#[test]
fn maps_line_up_by_key() {
    let tables = || Tables {
        hashed: (0..20).map(|i| (i.to_string(), f64::from(i))).collect(),
        sorted: [(2, 1.0), (1, 2.0)].into(),
        queue: [3.0].into(),
        fixed: [4.0, 5.0].into(),
    };
    let mut value = tables();
    value.add_scaled_gradient(-1.0, &tables());
    assert_eq!(value.to_scalars(), [0.0; 25]);
    let gradient = gradient(&value, |d| d.hashed()["7".to_owned()] += 1.0);
    assert_eq!((gradient.hashed["7"], gradient.hashed["8"]), (1.0, 0.0));
}

#[test]
fn outcomes_keep_their_wrapper() {
    assert_eq!(Spring(1.0, 2.0).map_value(|spring| spring.0), 1.0);
    assert_eq!(Some(2.0).map_value(|x| (x, 1)), Some((2.0, 1)));
    assert_eq!(Err::<f64, _>("no").map_value(|x| [x]), Err("no"));
}
