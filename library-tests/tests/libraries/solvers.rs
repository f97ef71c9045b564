use argmin::core::{CostFunction, Executor, Hessian, State};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use tangent::implicit::{Singular, fixed_point, root};
use tangent::{argmin_problem, constant, grad};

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
}

#[grad]
fn step(x: &[f64], p: &[f64]) -> Vec<f64> {
    vec![0.4 * (p[0] * x[1]).cos() + p[2], 0.3 * x[0].sin() * p[1] + 0.2 * x[1]]
}

/// The same equations, swapped and in very different units.
#[grad]
fn residual(x: &[f64], p: &[f64]) -> Vec<f64> {
    let image = step(x, p);
    vec![1e-20 * (image[1] - x[1]), 1e20 * (image[0] - x[0])]
}

fn iterate(p: &[f64]) -> Vec<f64> {
    (0..200).fold(vec![0.0; 2], |x, _| step(&x, p))
}

crate::differentiated! {
    order = 1;

    fn a_fixed_point(p: 3) {
        let found = constant(iterate(p));
        let x = fixed_point(&found, &step(&found, p), &constant(step::jacobian(&found, p))).unwrap();
        x[0] * x[1]
    }

    fn a_root(p: 3) {
        let found = constant(iterate(p));
        let x = root(&found, &residual(&found, p), &constant(residual::jacobian(&found, p))).unwrap();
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
    Ok(root(&found, &dependent(&found, p), &constant(dependent::jacobian(&found, p)))?[0])
}

#[test]
fn a_singular_equation_is_reported() {
    assert!(undetermined::grad(1.0).is_err());
}
