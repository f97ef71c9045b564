//! `Index` impls and methods that return a reference, which are inlined as the places that they name.

use std::ops::{Index, IndexMut};
use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Grid {
    width: usize,
    cells: Vec<f64>,
}

#[grad]
impl Index<(usize, usize)> for Grid {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        assert!(column < self.width);
        &self.cells[row * self.width + column]
    }
}

#[grad]
impl IndexMut<(usize, usize)> for Grid {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        assert!(column < self.width);
        &mut self.cells[row * self.width + column]
    }
}

#[grad]
impl Grid {
    fn row_mut(&mut self, row: usize) -> &mut [f64] {
        let width = self.width;
        &mut self.cells[row * width..(row + 1) * width]
    }

    fn larger_mut(&mut self, at: usize) -> &mut f64 {
        if self.cells[at] > self.cells[0] {
            return &mut self.cells[at];
        }
        &mut self.cells[0]
    }
}

#[derive(Clone, Differentiable)]
struct Rows(Vec<f64>);

#[grad]
impl Index<usize> for Rows {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.0[2 * row..2 * row + 2]
    }
}

/// Its `index_mut` does more than name a place.
#[derive(Clone, Differentiable)]
struct Logged {
    writes: usize,
    cells: Vec<f64>,
}

#[grad]
impl Index<usize> for Logged {
    type Output = f64;

    fn index(&self, at: usize) -> &f64 {
        &self.cells[at]
    }
}

#[grad]
impl IndexMut<usize> for Logged {
    fn index_mut(&mut self, at: usize) -> &mut f64 {
        self.writes += 1;
        &mut self.cells[at]
    }
}

#[grad(order = 2)]
fn in_place(x: &[f64]) -> f64 {
    let mut grid = Grid { width: 2, cells: x.to_vec() };
    for row in 1..x.len() / 2 {
        for column in 0..2 {
            let above = (row - 1, column);
            grid[(row, column)] *= grid[above].sin() + grid[(row, 1 - column)];
            grid[above] = grid[(row, column)].cos();
        }
    }
    grid.cells.iter().map(|it| it * it).sum()
}

#[grad]
fn reshaped_in_the_loop(x: &[f64]) -> f64 {
    let (mut grid, mut total) = (Grid { width: 1, cells: x.to_vec() }, 0.0);
    for _ in 0..3 {
        total += (grid[(1, 0)] * total).cos();
        grid[(1, 0)] *= total;
        grid.width += 1;
    }
    total + grid.cells[2]
}

#[grad]
fn replaced_in_the_loop(x: &[f64]) -> f64 {
    let (mut grid, mut total) = (Grid { width: 1, cells: x.to_vec() }, 0.5);
    for width in 2..5 {
        total += (grid[(1, 0)] * total).cos();
        grid = Grid { width, cells: grid.cells.iter().map(|it| it * total).collect() };
    }
    total
}

#[grad]
fn by_rows(x: &[f64]) -> f64 {
    let rows = Rows(x.to_vec());
    (0..x.len() / 2).map(|row| rows[row][0] * rows[row].iter().sum::<f64>()).sum()
}

#[grad]
fn through_methods(x: &[f64]) -> f64 {
    let mut grid = Grid { width: 2, cells: x.to_vec() };
    for row in 0..x.len() / 2 {
        let factor = x[row].cos();
        grid.row_mut(row).iter_mut().for_each(|it| *it *= factor);
        *grid.larger_mut(row) *= factor;
    }
    grid.cells.iter().map(|it| it.sin()).sum()
}

#[grad]
fn logged(x: &[f64]) -> f64 {
    let mut cells = Logged { writes: 0, cells: x.to_vec() };
    cells[0] = cells[1] * cells[2];
    cells[0] * cells.writes as f64
}

check!("rt::follow" applies: logged; stays_out: in_place reshaped_in_the_loop replaced_in_the_loop by_rows through_methods;);

#[test]
fn a_size_that_the_loop_leaves_alone_is_read_before_it() {
    let code = in_place::EMITTED;
    let nest = &code[code.find("for row").unwrap()..];
    assert!(!nest.contains("= grid.width"), "{code}");
}
