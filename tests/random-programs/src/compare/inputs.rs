//! The points at which every program is compared.

use crate::oracle::precision::{Float, Precision};
use crate::random::Random;

/// The arguments of a program: `f(x, y, s, c, k)`. Its derivatives are by `x`, `y` and `s`.
#[derive(Debug)]
pub struct Input<F = f64> {
    pub at: Varying<F>,
    /// It has zeros.
    pub along: Varying<F>,
    pub c: [F; 4],
    pub k: usize,
}

pub type Varying<F = f64> = (Vec<F>, F, Vec<F>);

pub fn flat<F: Float>((x, y, s): &Varying<F>) -> Vec<f64> {
    x.iter().chain([y]).chain(s).map(|&it| it.into()).collect()
}

impl Input {
    fn new(k: usize, x: [f64; 4], y: f64, s: Vec<f64>, c: [f64; 4]) -> Input {
        let d_s = (0..s.len()).map(|at| 0.5 * (at * 3 % 5) as f64 - 1.0).collect();
        Input { at: (x.to_vec(), y, s), along: (vec![0.5, -1.0, 0.0, 0.25], 2.0, d_s), c, k }
    }

    pub fn cast<F: Float>(&self) -> Input<F> {
        let all = |numbers: &[f64]| numbers.iter().copied().map(F::nearest).collect();
        let varying = |(x, y, s): &Varying| (all(x), F::nearest(*y), all(s));
        Input { at: varying(&self.at), along: varying(&self.along), c: self.c.map(F::nearest), k: self.k }
    }
}

fn s(length: u32) -> Vec<f64> {
    (0..length).map(|at| 1.3 * f64::from(at * at + length).sin()).collect()
}

pub fn of_length(length: u32) -> Input {
    Input::new(0, [0.71, -1.23, 0.37, 1.57], 0.93, s(length), [0.21, 1.13, -0.67, 0.83])
}

pub fn ordinary() -> [Input; 4] {
    [
        of_length(9),
        Input::new(1, [-0.43, 0.89, 1.31, -0.19], -0.61, s(35), [1.41, -0.29, 0.53, -1.07]),
        Input::new(2, [1.09, 0.23, -0.79, 0.59], 1.37, s(16), [-0.97, 0.47, 0.11, 1.19]),
        Input::new(3, [-1.49, -0.31, 0.13, 1.01], 0.17, s(22), [0.73, 0.41, -1.27, -0.07]),
    ]
}

/// Each point draws its numbers from one short list, so that many are equal.
pub fn at_edges(precision: Precision) -> Vec<Input> {
    // The exponential of the first is out of range, and so are the squares of the others.
    let [far, huge, tiny] = precision.choose([120.0, 1e20, 1e-25], [800.0, 1e160, 1e-170]);
    let lists: [&[f64]; 16] = [
        &[0.0],
        &[1.0],
        &[0.0, 1.0],
        &[0.0, -0.0, 1.0, -1.0],
        &[0.0, 1.0, -1.0, 2.0],
        &[1.0, -1.0],
        &[0.0, 0.0, 0.75, -1.25],
        &[0.0, 0.0, 0.37, -0.61, 1.31],
        &[-0.0, 1.0, 0.59],
        &[0.37, -1.23],
        &[far, -far, 0.0, 1.0],
        &[far, 0.37, -0.61, 1.0],
        &[huge, 0.0, 0.89, -1.0],
        &[-huge, tiny, 0.71, -0.43, 1.0],
        &[tiny, -tiny, 0.0, 1.0],
        &[tiny, 1.31, -0.79],
    ];
    let mut random = Random(0);
    let point = |(at, list): (usize, &[f64])| {
        let mut draw = |_| list[random.below(list.len())];
        let (x, y, c) = (std::array::from_fn(&mut draw), draw(0), std::array::from_fn(&mut draw));
        Input::new(at % 4, x, y, (0..9).map(draw).collect(), c)
    };
    lists.into_iter().enumerate().map(point).collect()
}
