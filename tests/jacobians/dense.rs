//! `jacobian` and `jacobian_into`.

use std::cell::Cell;
use tangent::{Differentiable, Matrix, grad};

fn rows<T: Copy>(matrix: &Matrix<T>) -> Vec<Vec<T>> {
    (0..matrix.rows()).map(|row| (0..matrix.cols()).map(|col| matrix[(row, col)]).collect()).collect()
}

#[grad]
fn scaled(x: &[f64], factor: f64) -> Vec<f64> {
    x.iter().map(|x| factor * x * x).collect()
}

#[test]
fn rows_are_outputs_and_columns_are_parameters_in_order() {
    assert_eq!(rows(&scaled::jacobian(&[1.0, 3.0], 2.0)), [[4.0, 0.0, 1.0], [0.0, 12.0, 9.0]]);
    let mut buffer = [f64::NAN; 6];
    scaled::jacobian_into(&[1.0, 3.0], 2.0, &mut buffer);
    assert_eq!(buffer, [4.0, 0.0, 1.0, 0.0, 12.0, 9.0]);
    let empty = scaled::jacobian(&[], 2.0);
    assert_eq!((empty.rows(), empty.cols()), (0, 1));
}

#[test]
#[should_panic(expected = "the buffer has length 4, but the Jacobian is 2 by 3")]
fn a_buffer_of_another_length_is_refused() {
    scaled::jacobian_into(&[1.0, 3.0], 2.0, &mut [0.0; 4]);
}

#[test]
fn the_mode_follows_the_shape() {
    #[grad(wrt(x))]
    fn moments(x: &[f64], count: i32, calls: &Cell<usize>) -> Vec<f64> {
        calls.set(calls.get() + 1);
        (1..=count).map(|power| x.iter().map(|x| x.powi(power)).sum()).collect()
    }
    let calls = Cell::new(0);
    assert_eq!(rows(&moments::jacobian(&[3.0; 500], 2, &calls)), [[1.0; 500], [6.0; 500]]);
    assert!(calls.take() <= 3);
    assert_eq!(moments::jacobian(&[1.0; 2], 500, &calls)[(499, 1)], 500.0);
    assert!(calls.take() <= 3);
}

#[test]
fn structs_tuples_and_arrays_are_flattened() {
    #[derive(Clone, Differentiable)]
    struct Polar {
        radius: f64,
        turns: usize,
        #[constant]
        scale: f64,
        angles: Vec<f64>,
    }
    #[grad]
    impl Polar {
        fn into_parts(self) -> (f64, usize, [f64; 2]) {
            (self.radius * self.scale, self.turns, [self.radius * self.angles[1], self.angles[0]])
        }
    }
    let polar = Polar { radius: 2.0, turns: 1, scale: 5.0, angles: vec![3.0, 4.0] };
    assert_eq!(rows(&polar.into_parts_jacobian()), [[5.0, 0.0, 0.0], [4.0, 0.0, 2.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn written_arguments_are_outputs_and_are_written_once() {
    #[grad(wrt(state, rates), out(flows))]
    fn step(state: &mut Vec<f64>, rates: &[f64], flows: &mut [f64], steps: &mut usize) -> f64 {
        *steps += 1;
        flows[0] += state[0] * rates[0];
        state[0] = state[0].powi(2) * *steps as f64;
        state.push(rates[0]);
        3.0 * rates[0]
    }
    // Unused rates make the matrix wide enough for reverse mode.
    for unused in [0, 100] {
        let (mut state, mut flows, mut steps) = (vec![2.0], [1.0], 0);
        let jacobian = step::jacobian(&mut state, &vec![5.0; 1 + unused], &mut flows, &mut steps);
        let leading: Vec<_> = rows(&jacobian).iter().map(|row| [row[0], row[1]]).collect();
        assert_eq!(leading, [[0.0, 3.0], [4.0, 0.0], [0.0, 1.0], [5.0, 2.0]]);
        assert_eq!((state, flows, steps), (vec![4.0, 5.0], [11.0], 1));
    }
}

#[test]
fn a_failure_comes_through_and_extras_have_no_rows() {
    #[grad(aux)]
    fn root(x: f64) -> Result<(f64, f64), String> {
        if x < 0.0 { Err("negative".to_owned()) } else { Ok((x.sqrt(), x)) }
    }
    assert_eq!(root::jacobian(-1.0), Err("negative".to_owned()));
    assert_eq!(rows(&root::jacobian(4.0).unwrap()), [[0.25]]);
}

#[test]
fn entries_have_the_functions_float_type() {
    #[grad]
    fn product<T: num_traits::Float>(x: [T; 2]) -> [T; 1] {
        [x[0] * x[1]]
    }
    let jacobian: Matrix<f32> = product::jacobian([2.0, 3.0]);
    assert_eq!(jacobian.as_slice(), [3.0, 2.0]);
}

#[test]
fn every_run_gets_a_fresh_copy_of_a_generic_argument() {
    #[grad(wrt(x))]
    fn noisy(x: [f64; 2], mut draw: impl FnMut() -> f64) -> [f64; 2] {
        [x[0] * draw(), x[1] * draw()]
    }
    let mut state = 1.0;
    let draw = move || {
        state *= 2.0;
        state
    };
    assert_eq!(rows(&noisy::jacobian([1.0; 2], draw)), [[2.0, 0.0], [0.0, 4.0]]);
}

#[test]
fn an_argument_that_cannot_be_repeated_leaves_the_gradient_alone() {
    struct Counter<'a>(&'a mut usize);
    #[grad(wrt(x))]
    fn f(x: f64, counter: Counter, log: &mut dyn std::fmt::Write) -> f64 {
        *counter.0 += 1;
        log.write_char('f').unwrap();
        x * x
    }
    let (mut count, mut log) = (0, String::new());
    assert_eq!((f::grad(3.0, Counter(&mut count), &mut log), count, &*log), (6.0, 1, "f"));
}
