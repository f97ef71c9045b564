//! `forward` and `backward`.

use crate::support::assert_panics;
use std::collections::HashMap;
use tangent::{Differentiable, grad};

#[grad]
fn product(x: &[f64]) -> f64 {
    x.iter().product()
}

#[test]
fn tapes_wait_and_come_back_in_any_order() {
    let points = [[2.0, 3.0], [5.0, 7.0]];
    let mut tapes: Vec<_> = points.iter().map(|x| product::forward(x).1).collect();
    assert_eq!(product::backward(tapes.pop().unwrap(), &points[1], 1.0), [7.0, 5.0]);
    assert_eq!(product::backward(tapes.pop().unwrap(), &points[0], 2.0), [6.0, 4.0]);
}

#[test]
fn the_tape_borrows_nothing_and_crosses_threads() {
    let tape = product::forward(&Vec::from([2.0, 3.0])).1;
    let gradient = std::thread::spawn(|| product::backward(tape, &[2.0, 3.0], 1.0));
    assert_eq!(gradient.join().unwrap(), [3.0, 2.0]);
}

#[test]
fn consumed_arguments_are_not_handed_back() {
    #[grad]
    fn scaled(x: Vec<f64>, factors: [f64; 2], label: String, power: Option<i32>) -> Vec<f64> {
        assert!(!label.is_empty());
        vec![x[0].powi(power.unwrap_or(1)) * factors[0], x[1] * factors[1]]
    }
    let (value, tape) = scaled::forward(vec![3.0, 5.0], [2.0, 4.0], "label".to_owned(), Some(2));
    assert_eq!(value, [18.0, 20.0]);
    let gradient = scaled::backward(tape, [2.0, 4.0], Some(2), vec![1.0, 10.0]);
    assert_eq!(gradient, (vec![12.0, 40.0], [9.0, 50.0]));
}

#[grad]
fn append_product(x: &mut Vec<f64>) {
    x.push(x[0] * x[1]);
}

#[test]
fn a_written_argument_comes_back_as_forward_left_it() {
    let mut x = vec![2.0, 3.0];
    let ((), tape) = append_product::forward(&mut x);
    assert_eq!(append_product::backward(tape, &mut x, vec![1.0, 10.0, 100.0]), [301.0, 210.0]);
    assert_eq!(x, [2.0, 3.0, 6.0]);
}

#[test]
fn a_failure_has_no_tape_and_backward_cannot_fail() {
    #[grad]
    fn root(x: f64) -> Result<f64, String> {
        if x < 0.0 { Err("negative".to_owned()) } else { Ok(x.sqrt()) }
    }
    assert_eq!(root::forward(-1.0).unwrap_err(), "negative");
    let (value, tape) = root::forward(4.0).unwrap();
    assert_eq!((value, root::backward(tape, 4.0, 1.0)), (2.0, 0.25));
}

#[test]
fn methods_and_generic_functions() {
    #[derive(Clone, Differentiable, PartialEq, Debug)]
    struct Spring {
        stiffness: f64,
    }
    #[grad]
    impl Spring {
        fn energy(&self, stretch: f64) -> f64 {
            self.stiffness * stretch * stretch
        }

        fn into_force(self, stretch: f64) -> f64 {
            -self.stiffness * stretch
        }
    }
    #[grad]
    fn square_first<T: num_traits::Float>(x: Vec<T>) -> T {
        x[0] * x[0]
    }
    let spring = Spring { stiffness: 2.0 };
    let (_, tape) = spring.energy_forward(3.0);
    assert_eq!(spring.energy_backward(tape, 3.0, 1.0), (Spring { stiffness: 9.0 }, 12.0));
    let (_, tape) = spring.into_force_forward(3.0);
    assert_eq!(Spring::into_force_backward(tape, 3.0, 1.0), (Spring { stiffness: -3.0 }, -2.0));
    assert_eq!(square_first::backward(square_first::forward(vec![3.0_f32]).1, 1.0), [6.0]);
}

#[test]
fn the_size_counts_what_callees_record() {
    #[grad]
    fn iterate(mut x: f64, steps: usize) -> f64 {
        for _ in 0..steps {
            x = x.sin();
        }
        x
    }
    #[grad]
    fn twice(x: f64, steps: usize) -> f64 {
        iterate(iterate(x, steps), steps)
    }
    let size = |steps| iterate::forward(0.5, steps).1.size_in_bytes();
    assert_eq!(size(3000) - size(1000), 2000 * size_of::<f64>());
    let size = |steps| twice::forward(0.5, steps).1.size_in_bytes();
    assert_eq!(size(3000) - size(1000), 4000 * size_of::<f64>());
}

#[test]
#[should_panic(expected = "`x` has a length or variant 3 where `forward` left it with 2")]
fn other_arguments_are_refused() {
    product::backward(product::forward(&[2.0, 3.0]).1, &[2.0, 3.0, 4.0], 1.0);
}

#[test]
#[should_panic(expected = "the seed for `x` has a length or variant 2 where `x` has 3")]
fn a_seed_of_the_old_length_is_refused() {
    let mut x = vec![2.0, 3.0];
    append_product::backward(append_product::forward(&mut x).1, &mut x, vec![1.0, 1.0]);
}

#[test]
#[should_panic(expected = "the seed for the result has a length or variant 1 where the result has 2")]
fn a_short_seed_is_refused() {
    #[grad]
    fn pair(x: f64) -> Vec<f64> {
        vec![x, x * x]
    }
    pair::backward(pair::forward(2.0).1, 2.0, vec![1.0]);
}

#[grad]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn changed_values_are_refused_varying_or_constant() {
    #[derive(Clone, Differentiable)]
    struct Model {
        weights: Vec<f64>,
        #[constant]
        scales: Vec<f64>,
    }
    // A key that borrows must not be asked to be `'static`.
    #[grad(wrt(model))]
    fn f(model: &Model, data: &[f64], rates: &HashMap<&str, f64>, power: i32) -> f64 {
        (dot(&model.weights, &model.scales) + dot(&model.weights, data)).powi(power) * rates["a"]
    }
    let (model, key) = (Model { weights: vec![1.0, 2.0], scales: vec![3.0, 4.0] }, String::from("a"));
    let (data, rates) = ([0.0, f64::NAN], HashMap::from([(&*key, 1.0), ("b", 2.0)]));
    let tape = || f::forward(&model, &data, &rates, 1).1;
    let same: HashMap<&str, f64> = rates.clone().into_iter().collect();
    assert_eq!(f::backward(tape(), &model.clone(), &data, &same, 1, 1.0).weights[0], 3.0);

    for changed in [
        Model { weights: vec![2.0, 1.0], ..model.clone() },
        Model { scales: vec![3.0, 5.0], ..model.clone() },
    ] {
        assert_panics("`model` has changed since `forward`", || {
            f::backward(tape(), &changed, &data, &rates, 1, 1.0)
        });
    }
    assert_panics("`data` has changed", || f::backward(tape(), &model, &[0.0, 1.0], &rates, 1, 1.0));
    assert_panics("`rates` has changed", || f::backward(tape(), &model, &data, &HashMap::new(), 1, 1.0));
    assert_panics("`power` has changed", || f::backward(tape(), &model, &data, &rates, 2, 1.0));
}

#[test]
fn an_argument_that_cannot_be_compared_is_not_read_again() {
    struct Opaque(Vec<f64>);
    #[grad(wrt(x))]
    fn f(x: &[f64], data: &Opaque) -> f64 {
        dot(x, &data.0)
    }
    let tape = f::forward(&[1.0, 1.0], &Opaque(vec![2.0, 3.0])).1;
    assert_eq!(f::backward(tape, &[1.0, 1.0], &Opaque(vec![0.0, 0.0]), 1.0), [2.0, 3.0]);
}

#[test]
fn a_written_argument_may_go_on_changing() {
    #[grad]
    fn square(x: &mut [f64]) {
        x[0] *= x[0];
    }
    let mut x = [3.0];
    let (first, second) = (square::forward(&mut x).1, square::forward(&mut x).1);
    let seed = square::backward(second, &mut x, vec![1.0]);
    assert_eq!(square::backward(first, &mut x, seed), [108.0]);
}
