//! A small array is recorded whole, before the loops that read it.

use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Chain {
    moves: [[f64; 3]; 3],
    state: [f64; 3],
}

#[grad]
impl Chain {
    fn step(&mut self) {
        let mut next = [0.0; 3];
        for (row, sum) in self.moves.iter().zip(&mut next) {
            *sum = row.iter().zip(&self.state).map(|(a, b)| a * b).sum::<f64>().sin();
        }
        self.state = next;
        self.moves[1][2] += next[0];
    }
}

#[grad]
fn behind_a_loan(x: &[f64]) -> f64 {
    let mut chain = Chain { moves: [[x[0], x[1], x[2]], [x[3], x[4], x[5]], [0.5; 3]], state: [1.0; 3] };
    for _ in 0..5 {
        chain.step();
    }
    chain.state[1]
}

/// The second loop must not take the copy of the first.
#[grad]
fn changed_between_loops(x: &[f64]) -> f64 {
    let (mut chain, mut product) = ([x[0], x[1], x[2]], 1.0);
    for step in 0..3 {
        for k in 0..3 {
            product *= chain[k] + 1.1;
        }
        chain[step] = product.cos();
        for k in 0..3 {
            product = (product * chain[k]).sin() + x[3];
        }
    }
    product
}

#[grad]
fn before_a_loop_that_is_left(x: &[f64]) -> f64 {
    let (mut chain, mut product) = ([x[0], x[1], x[2]], 1.0);
    'steps: for step in 0..3 {
        chain[step] += product;
        for k in 0..3 {
            product *= chain[k];
            if step + k == 3 {
                break 'steps;
            }
        }
    }
    product
}

#[grad]
fn changed_in_the_loop(x: &[f64]) -> f64 {
    let mut chain = [x[0], x[1], x[2], x[3]];
    for k in 1..4 {
        chain[k] *= chain[k - 1];
    }
    chain[3]
}

#[grad]
fn too_long(x: &[f64]) -> f64 {
    let (mut chain, mut product) = ([x[0]; 100], 1.0);
    for step in 0..3 {
        for k in 0..3 {
            product *= chain[k];
        }
        chain[step] = product + x[1];
    }
    product
}

/// The last step has no row to copy.
#[grad]
fn in_a_row_that_may_be_missing(x: &[f64]) -> f64 {
    let (mut chain, mut product) = (vec![[x[0], x[1]], [x[2], x[3]]], 1.0);
    for step in 0..3 {
        for k in 0..2 {
            if step < 2 {
                product *= chain[step][k];
            }
        }
        chain.push([product; 2]);
        chain.swap_remove(0);
    }
    product
}

check!("chain_then" applies: behind_a_loan changed_between_loops before_a_loop_that_is_left;
    stays_out: changed_in_the_loop too_long in_a_row_that_may_be_missing;);
