//! `forward` and `backward`.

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
