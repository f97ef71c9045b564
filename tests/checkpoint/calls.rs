//! Checkpointed loops in callees and methods, and calls inside them.

use crate::support::{assert_close, entry_points};
use std::ops::{Add, Mul};
use tangent::{Differentiable, grad};

#[grad]
fn relax(u: &mut [f64], rates: &[f64], steps: usize) {
    #[checkpoint]
    for _ in 0..steps {
        for i in 0..u.len() {
            u[i] += 0.1 * (rates[i] * u[1 - i]).sin();
        }
    }
}

#[test]
fn in_a_callee() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (mut u, mut rates) = (vec![x[0], x[1]], vec![x[2], x[3]]);
        relax(&mut u, &x[2..], 10);
        relax(&mut u, &[0.5, 0.25], 3);
        #[checkpoint]
        for _ in 0..5 {
            relax(&mut u, &rates, 6);
            rates[0] *= u[0];
        }
        u[0] * u[1]
    }
    entry_points!(f).check_against_differences(&[0.3, -0.7, 1.1, 0.45]);
}

#[derive(Clone, Copy, Differentiable)]
struct Point(f64, f64);

#[grad]
impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point(self.0 + other.0, self.1 + other.1)
    }
}

#[grad]
impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        Point(self.0 * factor, self.1 * factor)
    }
}

#[derive(Clone, Differentiable)]
struct Oscillator {
    at: Point,
    stiffness: f64,
    steps: usize,
}

#[grad]
impl Oscillator {
    fn slope(&self, at: Point) -> Point {
        Point(at.1, -self.stiffness * at.0.sin())
    }

    fn run(&mut self) {
        #[checkpoint]
        for _ in 0..self.steps {
            self.at = self.at + self.slope(self.at) * 0.1;
        }
    }

    fn predict(&self) -> f64 {
        let mut at = self.at;
        #[checkpoint(snapshots = 2)]
        for _ in 0..self.steps {
            at = at + self.slope(at) * 0.1;
        }
        at.0
    }
}

#[test]
fn in_methods() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut system = Oscillator { at: Point(x[0], x[1]), stiffness: x[2], steps: 12 };
        let first = system.predict();
        system.run();
        first * system.predict()
    }
    entry_points!(f).check_against_differences(&[0.3, -0.7, 1.1]);
}

#[grad]
fn euler(slope: impl Fn(f64) -> f64, y: f64) -> f64 {
    y + 0.1 * slope(y)
}

#[grad]
fn step(y: f64) -> Option<f64> {
    if y < 2.0 { Some(y * 1.1) } else { None }
}

#[test]
fn closures_and_question_marks() {
    #[grad]
    fn attempt(x: &[f64]) -> Option<f64> {
        let mut y = x[0];
        #[checkpoint]
        for _ in 0..10 {
            y = step(euler(|y| (y * x[1]).sin(), y))?;
        }
        Some(y)
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        attempt(x).unwrap_or(x[1])
    }
    entry_points!(f).check_against_differences(&[0.3, -0.7]);
    entry_points!(f).check(&[1.5, 0.1], &[0.0, 1.0], 0.0);
}

#[test]
fn generic_floats() {
    #[grad]
    fn power<T: num_traits::Float>(x: T, n: u32) -> T {
        let mut y = T::one();
        #[checkpoint]
        for _ in 0..n {
            y = y * x;
        }
        y
    }
    assert_eq!(power::grad(2.0_f32, 10), 5120.0);
}

#[test]
fn constants_of_other_types() {
    #[derive(Clone)]
    struct Data {
        samples: Vec<(f64, f64)>,
        name: String,
    }
    #[grad(wrt(a))]
    fn f(a: f64, data: &Data) -> f64 {
        let (mut y, name) = (1.0, data.name.as_str());
        #[checkpoint]
        for (u, v) in data.samples.iter() {
            y = y * a * u + v * name.len() as f64;
        }
        y
    }
    let data = Data { samples: vec![(1.0, 1.0), (2.0, 0.0), (0.5, 3.0)], name: "ab".to_owned() };
    assert_close("the slope of a^3 + 2 a^2", &[f::grad(2.0, &data)], &[20.0], 0.0);
}

#[test]
fn only_the_fields_of_a_constant_need_be_clone() {
    struct Grid {
        ends: (f64, usize),
    }
    struct Problem {
        rate: f64,
        samples: Vec<f64>,
        grid: Grid,
        floor: Option<f64>,
        shape: fn(f64) -> f64,
    }
    fn problem() -> Problem {
        let (samples, grid) = (vec![0.4, -0.9, 1.3, 0.2, 0.7], Grid { ends: (0.6, 2) });
        Problem { rate: 0.3, samples, grid, floor: Some(0.8), shape: f64::cos }
    }

    macro_rules! fit {
        ($name:ident, $method:ident, $(#[$mark:meta])?) => {
            #[grad(order = 2)]
            impl Problem {
                #[grad(wrt(x))]
                fn $method(&self, x: &[f64]) -> f64 {
                    let mut y = x[0];
                    $(#[$mark])?
                    for (i, sample) in self.samples.iter().enumerate() {
                        y += self.rate.sqrt() * (y * sample * x[self.grid.ends.1]).sin() * self.samples[4 - i];
                        if let Some(floor) = self.floor {
                            y *= floor + (self.shape)(self.grid.ends.0) / self.samples.len() as f64;
                        }
                    }
                    y
                }
            }

            // The first call cannot be handed its constant again, and the second can.
            #[grad(order = 2)]
            fn $name(x: &[f64]) -> f64 {
                let mut changing = problem();
                let first = changing.$method(x);
                changing.samples[1] = 2.0;
                let lasting = Box::new(problem());
                let mut y = first * changing.samples[1] * lasting.$method(x);
                $(#[$mark])?
                for i in 0..3 {
                    y = (y * lasting.rate + x[i]).sin();
                }
                y
            }
        };
    }
    fit!(taped, taped_fit,);
    fit!(replayed, replayed_fit, #[checkpoint]);
    let x = [0.3, -0.7, 1.1, 0.45];
    entry_points!(replayed).check(&x, &taped::grad(&x), 1e-14);
    assert_close("`hvp`", &replayed::hvp(&x, &x), &taped::hvp(&x, &x), 1e-13);
}

#[test]
fn a_failing_step_has_consumed_the_state() {
    #[grad]
    fn advance(u: Vec<f64>) -> Option<Vec<f64>> {
        Some(vec![step(u[0])?, u[1] * u[0]])
    }
    #[grad]
    fn attempt(x: &[f64]) -> Option<f64> {
        let mut u = x.to_vec();
        #[checkpoint(snapshots = 2)]
        for _ in 0..6 {
            u = advance(u)?;
        }
        Some(u[1])
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        attempt(x).unwrap_or(x[1])
    }
    entry_points!(f).check_against_differences(&[0.8, -0.7]);
    entry_points!(f).check(&[1.5, 0.1], &[0.0, 1.0], 0.0);
}
