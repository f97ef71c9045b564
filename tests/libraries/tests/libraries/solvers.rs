use argmin::core::{CostFunction, Executor, Hessian, State};
use argmin::solver::trustregion::{Steihaug, TrustRegion};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use tangent::implicit::{Singular, fixed_point, root};
use tangent::{Matrix, argmin_problem, constant, grad};

#[grad(wrt(w), order = 2)]
fn valley(steepness: f64, w: &[f64]) -> f64 {
    (1.0 - w[0]).powi(2) + steepness * (w[1] - w[0] * w[0]).powi(2)
}

#[test]
fn lbfgs_finds_the_bottom_of_the_valley() {
    let problem = argmin_problem!(|w: &Vec<f64>| valley(100.0, w));
    let executor = Executor::new(problem, LBFGS::new(MoreThuenteLineSearch::new(), 7));
    let state = executor.configure(|state| state.param(vec![-1.2, 1.0]).max_iters(100)).run().unwrap().state;
    crate::support::assert_close("the minimum", state.get_best_param().unwrap(), &[1.0, 1.0], 1e-6);
}

#[test]
fn a_problem_can_have_a_hessian() {
    let problem = argmin_problem!(|w: &Vec<f64>| valley(100.0, w), hessian);
    assert_eq!(problem.cost(&vec![1.0, 1.0]).unwrap(), 0.0);
    assert_eq!(problem.hessian(&vec![1.0, 1.0]).unwrap(), [[802.0, -400.0], [-400.0, 200.0]]);

    let executor = Executor::new(problem, TrustRegion::new(Steihaug::new()));
    let state = executor.configure(|state| state.param(vec![-1.2, 1.0]).max_iters(50)).run().unwrap().state;
    crate::support::assert_close("the minimum", state.get_best_param().unwrap(), &[1.0, 1.0], 1e-6);
}

#[grad(order = 3)]
fn step(x: &[f64], p: &[f64]) -> Vec<f64> {
    vec![0.4 * (p[0] * x[1]).cos() + p[2], 0.3 * x[0].sin() * p[1] + 0.2 * x[1]]
}

/// The same equations, swapped and in very different units.
#[grad(order = 3)]
fn residual(x: &[f64], p: &[f64]) -> Vec<f64> {
    let image = step(x, p);
    vec![1e-20 * (image[1] - x[1]), 1e20 * (image[0] - x[0])]
}

fn iterate(p: &[f64]) -> Vec<f64> {
    (0..200).fold(vec![0.0; 2], |x, _| step(&x, p))
}

crate::differentiated! {
    order = 3;

    fn a_fixed_point(p: 3) {
        let found = constant(iterate(p));
        let x = fixed_point(|x: &[f64]| step(x, p), &found, &constant(step::jacobian(&found, p))).unwrap();
        x[0] * x[1]
    }

    fn a_root(p: 3) {
        let found = constant(iterate(p));
        let x = root(|x: &[f64]| residual(x, p), &found, &constant(residual::jacobian(&found, p))).unwrap();
        x[0] * x[1]
    }
}

#[grad]
fn dependent(x: &[f64], p: f64) -> Vec<f64> {
    vec![0.1 * x[0] + 0.7 * x[1] - p, 0.3 * x[0] + 2.1 * x[1] - 3.0 * p]
}

#[grad]
fn undetermined(p: f64) -> Result<f64, Singular> {
    let found = constant([10.0 * p, 0.0]);
    Ok(root(|x: &[f64]| dependent(x, p), &found, &constant(dependent::jacobian(&found, p)))?[0])
}

#[test]
fn a_singular_equation_is_reported() {
    let message = undetermined::grad(1.0).unwrap_err().to_string();
    assert!(message.contains("singular"), "{message}");
    assert!(
        undetermined::jvp(1.0, 1.0).is_err()
            && undetermined::jacobian(1.0).is_err()
            && undetermined(1.0).is_err()
    );
}

#[test]
fn an_iteration_that_diverged_is_reported() {
    let (one, broken) = (Matrix::new(1, 1, vec![1.0]), Matrix::new(1, 1, vec![f64::NAN]));
    assert!(root(|x| vec![x[0] - 1.0], &[f64::INFINITY], &one).is_err());
    assert!(root(|x| vec![x[0] - 1.0], &[1.0], &broken).is_err());
    assert!(fixed_point(|x| x.to_vec(), &[1.0], &one).is_err());
}

#[test]
#[should_panic(expected = "the solution has 1 unknowns, but the equation has 2 values")]
fn an_equation_of_the_wrong_size_is_reported() {
    let _ = root(|x| vec![x[0]; 2], &[0.0], &Matrix::new(1, 1, vec![1.0]));
}

/// `found` and `slope` stand for a solver's root of `x² - p`, and its Jacobian.
#[grad(wrt(p), order = 3)]
fn square_root(p: f64, found: f64, slope: f64) -> Result<f64, Singular> {
    Ok(root(|x: &[f64]| vec![x[0] * x[0] - p], &[found], &Matrix::new(1, 1, vec![slope]))?[0])
}

fn cause<T: std::fmt::Debug>(result: Result<T, Singular>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn a_point_that_is_no_root_and_a_wrong_jacobian_are_reported_at_every_scale() {
    for x in [1e-100, 1e-9, 1.0, 1e9, 1e100] {
        let p = x * x;
        for off in [1.5, 50.0] {
            assert!(cause(square_root::grad(p, off * x, 2.0 * off * x)).contains("no root"), "{x} {off}");
        }
        for off in [0.5, 1.05, -1.0, 1e6] {
            assert!(cause(square_root::jvp(p, x, 2.0 * off * x, 1.0)).contains("entry (0, 0)"), "{x} {off}");
        }
    }
    assert!(cause(square_root(-1e-20, 1e-10, 2e-10)).contains("no root"));
    let half = Matrix::new(1, 1, vec![0.5]);
    assert!(cause(fixed_point(|x| vec![0.5 * x[0] + 1.0], &[1.9], &half)).contains("no root"));
    assert!(cause(fixed_point(|x| vec![0.25 * x[0] + 1.5], &[2.0], &half)).contains("entry (0, 0)"));
}

#[test]
fn a_solver_that_stops_at_a_tolerance_gets_the_derivatives_of_the_exact_root() {
    for x in [1e-30, 1.0, 1e30] {
        for (off, stale) in [(0.0, 0.0), (1e-10, 1e-5), (-1e-5, 1e-3)] {
            let (p, found, slope) = (x * x, x * (1.0 + off), 2.0 * x * (1.0 + stale));
            let (value, first) = square_root::value_and_grad(p, found, slope).unwrap();
            let (second, third) =
                (square_root::hvp(p, found, slope, p), square_root::third(p, found, slope, p, p));
            let all = [first, second.unwrap(), third.unwrap()].map(|derivative| derivative * x);
            assert_eq!(value, found);
            crate::support::assert_close("the derivatives", &all, &[0.5, -0.25, 0.375], 1e-9);
        }
    }
}

#[test]
fn each_entry_is_tested_also_at_a_root_of_zero() {
    let equation =
        |x: &[f64]| vec![x[0].exp() - 1.0 + 3.0 * x[1], 1e-20 * x[1].sin(), x[2] - 1e9 + x[1].powi(2)];
    let right = [1.0, 3.0, 0.0, 0.0, 1e-20, 0.0, 0.0, 0.0, 1.0];
    for found in [[0.0, 0.0, 1e9], [1e-17, -1e-19, 1e9], [1e-9, 1e-8, 1e9 + 1.0]] {
        assert_eq!(root(equation, &found, &Matrix::new(3, 3, right.to_vec())), Ok(found.to_vec()));
        for at in [0, 4, 8] {
            let mut wrong = right;
            wrong[at] *= 2.0;
            assert!(root(equation, &found, &Matrix::new(3, 3, wrong.to_vec())).is_err(), "{found:?} {at}");
        }
    }
    let transposed = Matrix::new(2, 2, vec![1.0, 0.0, 3.0, 1.0]);
    assert!(
        cause(root(|x| vec![x[0] + 3.0 * x[1] - 4.0, x[1] - 1.0], &[1.0; 2], &transposed))
            .contains("Jacobian")
    );
}

#[test]
fn an_equation_that_is_ill_conditioned_steep_or_coarsely_rounded_passes() {
    let hilbert = |i: usize, j: usize| 1.0 / (i + j + 1) as f64;
    let rows =
        |x: &[f64]| (0..9).map(|i| (0..9).map(|j| hilbert(i, j) * x[j] - hilbert(i, j)).sum()).collect();
    let matrix = Matrix::new(9, 9, (0..81).map(|at| hilbert(at / 9, at % 9)).collect());
    assert!(root(rows, &[1.0 + 1e-15; 9], &matrix).is_ok());
    let one = |slope: f64| Matrix::new(1, 1, vec![slope]);
    let gap = 2.0_f64.powi(-30);
    assert!(root(|x| vec![(x[0] - 1.0).ln() - gap.ln()], &[1.0 + gap], &one(1.0 / gap)).is_ok());
    assert!(
        root(|x| vec![f64::from((x[0] as f32).powi(2) - 2.0)], &[2.0_f64.sqrt()], &one(8.0_f64.sqrt()))
            .is_ok()
    );
    assert!(root(|x| vec![(1e8 + x[0]) - (1e8 + 0.3)], &[0.3], &one(1.0)).is_ok());
}
