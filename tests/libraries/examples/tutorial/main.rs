//! The crate that `docs/tutorial.md` builds. Its readings are synthetic: a loss of 0.08 in a room at 21 degrees, rounded.

mod cooling;
mod score;

use argmin::core::{Executor, State};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use cooling::Cup;

const START: f64 = 90.0;
const MEASURED: [f64; 10] = [84.5, 79.4, 74.7, 70.4, 66.5, 62.8, 59.5, 56.4, 53.6, 51.0];

#[tangent::grad(wrt(p))]
fn objective(p: &[f64], measured: &[f64]) -> f64 {
    let cup = Cup { loss: p[0], room: p[1], label: String::new() };
    score::misfit(&cup, START, measured)
}

fn main() -> Result<(), argmin::core::Error> {
    let guess = vec![0.1, 15.0];
    let (value, gradient) = objective::value_and_grad(&guess, &MEASURED);
    println!("misfit {value:.1}, gradient {gradient:.1?}");
    tangent::check!(objective(&guess, &MEASURED));

    let problem = tangent::argmin_problem!(|p: &Vec<f64>| objective(p, &MEASURED));
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 5).with_tolerance_grad(1e-6)?;
    let run = Executor::new(problem, solver).configure(|state| state.param(guess).max_iters(100)).run()?;
    let best = run.state().get_best_param().expect("the solver made no step");
    println!("loss {:.3}, room {:.1}", best[0], best[1]);

    let cup = Cup { loss: best[0], room: best[1], label: "tea".to_owned() };
    let after_an_hour = tangent::differentiate!(|cup: &Cup| cup.temperatures(START, 60)[59]);
    let slopes: Cup = after_an_hour.grad(&cup);
    println!("a degree more in the room leaves the {} {:.2} warmer", cup.label, slopes.room);

    assert!((cup.loss - 0.08).abs() < 1e-3 && (cup.room - 21.0).abs() < 0.5, "the fit is off");
    assert!((slopes.room - (1.0 - (1.0 - cup.loss).powi(60))).abs() < 1e-12, "the slope is off");
    Ok(())
}
