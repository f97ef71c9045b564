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
