//! Helpers that use what is private to their module. Each is inlined through accessors, or is called where those would not compile.

use tangent::grad;

mod store {
    use std::f64::consts::PI;
    use std::ops::{Add, AddAssign, Index, IndexMut};
    use tangent::{Differentiable, grad};

    const DAMPING: f64 = -0.25;
    const THIRD: f64 = 1.0 / 3.0;

    #[derive(Clone, Differentiable)]
    pub struct Matrix {
        columns: usize,
        cells: Vec<f64>,
        #[constant]
        weights: Vec<f64>,
    }

    #[grad(order = 2)]
    impl Matrix {
        pub fn new(columns: usize, cells: &[f64]) -> Self {
            let weights = vec![0.5; columns];
            Self { weights, cells: cells[..cells.len() / columns * columns].to_vec(), columns }
        }

        pub fn rows(&self) -> usize {
            self.cells.len() / self.columns
        }

        fn offset(&self, row: usize, column: usize) -> usize {
            assert!(column < self.columns);
            row * self.columns + column
        }

        pub fn get(&self, row: usize, column: usize) -> f64 {
            self.cells[self.offset(row, column)] * self.weights[column]
        }

        pub fn at_mut(&mut self, row: usize, column: usize) -> &mut f64 {
            let at = self.offset(row, column);
            &mut self.cells[at]
        }

        pub fn row(&self, row: usize) -> &[f64] {
            &self.cells[row * self.columns..(row + 1) * self.columns]
        }

        pub fn append(&mut self, value: f64) {
            for _ in 0..self.columns {
                self.cells.push(value);
            }
        }

        pub fn damped(&self, row: usize) -> f64 {
            square(self.get(row, 0)) * DAMPING * PI
        }

        pub fn third(&self) -> f64 {
            self.cells[0] * THIRD
        }

        pub fn into_cells(self) -> Vec<f64> {
            self.cells
        }

        pub fn reweigh(&mut self, factor: f64) {
            self.weights.reverse();
            self.cells[0] *= factor;
        }

        pub fn through_call(&self) -> f64 {
            self.never_inlined().sin()
        }

        #[inline(never)]
        fn never_inlined(&self) -> f64 {
            self.cells[0] * self.cells[1]
        }
    }

    #[grad(order = 2)]
    fn square(value: f64) -> f64 {
        value * value
    }

    #[grad(order = 2)]
    impl Index<(usize, usize)> for Matrix {
        type Output = f64;

        fn index(&self, (row, column): (usize, usize)) -> &f64 {
            &self.cells[self.offset(row, column)]
        }
    }

    #[derive(Clone, Differentiable)]
    pub struct Line(Vec<f64>, usize);

    #[grad]
    impl Line {
        pub fn new(values: &[f64]) -> Line {
            Line(values.to_vec(), 1)
        }
    }

    #[grad]
    impl Index<usize> for Line {
        type Output = f64;

        fn index(&self, at: usize) -> &f64 {
            &self.0[at * self.1]
        }
    }

    #[grad]
    impl IndexMut<usize> for Line {
        fn index_mut(&mut self, at: usize) -> &mut f64 {
            &mut self.0[at * self.1]
        }
    }

    #[derive(Clone, Differentiable)]
    pub struct Chain {
        positions: Vec<f64>,
        speeds: Vec<f64>,
        pub stiffness: f64,
    }

    #[grad(order = 2)]
    impl Chain {
        pub fn new(x: &[f64]) -> Chain {
            Chain { positions: x.to_vec(), speeds: vec![0.1; x.len()], stiffness: x[0] }
        }

        pub fn step(&mut self) {
            for (position, speed) in self.positions.iter_mut().zip(&mut self.speeds) {
                *speed -= 0.1 * self.stiffness * position.sin();
                *position += 0.1 * *speed;
            }
        }

        pub fn exchange(&mut self) {
            std::mem::swap(&mut self.positions, &mut self.speeds);
        }

        pub fn push(&mut self) {
            drift(&mut self.positions, &self.speeds);
        }

        pub fn energy(&self) -> f64 {
            self.speeds.iter().zip(&self.positions).map(|(speed, position)| speed * position).sum()
        }
    }

    #[grad(order = 2)]
    #[inline(never)]
    pub fn drift(positions: &mut [f64], speeds: &[f64]) {
        positions[0] *= speeds[1];
    }

    #[derive(Clone, Copy, Differentiable)]
    pub struct Length<T>(T);

    #[grad]
    impl Length<f64> {
        pub fn value(self) -> f64 {
            self.0
        }

        pub fn doubled(self) -> f64 {
            let Length(value) = self;
            2.0 * value
        }
    }

    #[grad]
    impl From<f64> for Length<f64> {
        fn from(value: f64) -> Self {
            Length(value.sin())
        }
    }

    #[grad]
    impl Add for Length<f64> {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Length(self.0 + other.0)
        }
    }

    #[grad]
    impl AddAssign for Length<f64> {
        fn add_assign(&mut self, other: Self) {
            self.0 += self.0 * other.0;
        }
    }

    #[derive(Clone, Copy, Differentiable)]
    pub struct Window<'a> {
        values: &'a [f64],
    }

    #[grad]
    impl<'a> Window<'a> {
        pub fn new(values: &'a [f64]) -> Self {
            Window { values }
        }

        pub fn span(&self) -> f64 {
            self.values[0] * self.values[self.values.len() - 1]
        }
    }

    #[derive(Clone, Copy, Differentiable)]
    struct Hidden {
        value: f64,
    }

    #[derive(Clone, Copy, Differentiable)]
    pub struct Outer {
        hidden: Hidden,
    }

    #[grad]
    impl Outer {
        pub fn new(value: f64) -> Outer {
            Outer { hidden: Hidden { value } }
        }

        pub fn sine(&self) -> f64 {
            self.hidden.value.sin()
        }
    }
}

use store::{Line, Matrix};

#[grad(order = 2)]
fn getters(x: &[f64]) -> f64 {
    let mut matrix = Matrix::new(2, x);
    for row in 1..matrix.rows() {
        *matrix.at_mut(row, 1) += matrix.get(row - 1, 1) * matrix[(row, 0)];
    }
    matrix.append(x[0]);
    (0..matrix.rows()).map(|row| matrix.row(row)[1].sin() + matrix.damped(row)).sum()
}

#[grad]
fn indexed(x: &[f64]) -> f64 {
    let mut line = Line::new(x);
    for i in 1..x.len() {
        line[i] += (line[i - 1] * line[0]).sin();
    }
    line[x.len() - 1]
}

#[grad(order = 2)]
fn zipped_fields(x: &[f64]) -> f64 {
    let mut chain = store::Chain::new(x);
    for _ in 0..3 {
        chain.step();
        chain.stiffness *= x[1];
    }
    chain.energy()
}

#[grad]
fn newtypes(x: &[f64]) -> f64 {
    let lengths: Vec<store::Length<f64>> = x.iter().map(|&it| it.into()).collect();
    let mut total = lengths[0] + lengths[1];
    for &length in &lengths[..5] {
        total += length;
    }
    total.value()
}

#[grad]
fn views(x: &[f64]) -> f64 {
    (0..x.len()).map(|start| store::Window::new(&x[start..]).span()).sum()
}

#[grad]
fn computed_constant(x: &[f64]) -> f64 {
    Matrix::new(2, x).third()
}

#[grad]
fn moved_field(x: &[f64]) -> f64 {
    Matrix::new(2, x).into_cells()[1].sin()
}

#[grad]
fn written_constant(x: &[f64]) -> f64 {
    let mut matrix = Matrix::new(2, x);
    matrix.reweigh(x[1]);
    matrix.get(0, 0)
}

#[grad]
fn private_callee(x: &[f64]) -> f64 {
    Matrix::new(2, x).through_call()
}

#[grad]
fn two_borrows(x: &[f64]) -> f64 {
    let mut chain = store::Chain::new(x);
    chain.step();
    chain.exchange();
    chain.energy() * chain.stiffness
}

#[grad]
fn two_arguments(x: &[f64]) -> f64 {
    let mut chain = store::Chain::new(x);
    chain.step();
    chain.push();
    chain.energy()
}

#[grad]
fn pattern(x: &[f64]) -> f64 {
    store::Length::from(x[0]).doubled()
}

#[grad]
fn private_type(x: &[f64]) -> f64 {
    store::Outer::new(x[0]).sine()
}

#[grad]
fn replayed(x: &[f64]) -> f64 {
    let mut chain = store::Chain::new(x);
    #[checkpoint]
    for _ in 0..5 {
        chain.step();
    }
    chain.energy()
}

check!("sweep"
    applies: moved_field written_constant private_callee private_type replayed;
    stays_out: getters indexed zipped_fields newtypes views computed_constant two_borrows pattern;
);

#[test]
fn second_derivatives_pass_through_accessors() {
    let (x, direction) = ([0.3, -0.8, 0.5, 1.1, -0.2, 0.7], [0.4, 1.0, -0.6, 0.2, 0.9, -0.3]);
    let along = |gradient: Vec<f64>| gradient.iter().zip(&direction).map(|(a, b)| a * b).sum();
    let expected = crate::support::differences(|x| along(getters::grad(x)), &x);
    crate::support::assert_close("getters", &getters::hvp(&x, &direction), &expected, 1e-7);
    let expected = crate::support::differences(|x| along(zipped_fields::grad(x)), &x);
    crate::support::assert_close("zipped fields", &zipped_fields::hvp(&x, &direction), &expected, 1e-7);
}

#[test]
fn a_call_takes_two_private_fields_from_the_splitter() {
    assert!(two_arguments::EMITTED.contains("__split"), "{}", two_arguments::EMITTED);
    crate::points().for_each(|x| crate::support::entry_points!(two_arguments).check_against_differences(&x));
}
