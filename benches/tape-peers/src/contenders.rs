//! Each crate's fastest way to a gradient. Memory is kept between calls wherever the crate allows it.

use crate::objectives::Objective;
use reverse::Gradient;

pub type Contender<'a> = (&'static str, Box<dyn FnMut(&[f64]) -> Vec<f64> + 'a>);

/// Those named "replay" record once, at `start`, and that is not timed. The others record on every call.
pub fn all<'a>(objective: &'a impl Objective, start: &[f64]) -> Vec<Contender<'a>> {
    let mut recorded = tangent::tape::Tape::new();
    recorded.record(|inputs| [objective.at(&inputs.watch_all(start))]);
    let tangent_replay = move |x: &[f64]| {
        recorded.replay(x).expect("the point is the recorded one");
        recorded.vjp(&[1.0])
    };

    let reverse_tape = reverse::Tape::new();
    objective.at(&reverse_tape.add_vars(start));
    let capacity = reverse_tape.len() * 9 / 8;
    let reverse = move |x: &[f64]| {
        reverse_tape.clear();
        let inputs = reverse_tape.add_vars(x);
        objective.at(&inputs).grad().wrt(&inputs)
    };

    // Its tape cannot be cleared, so it gets one that never has to grow.
    let aad = move |x: &[f64]| {
        let tape = aad::Tape::with_capacity(capacity);
        let inputs: Vec<_> = tape.create_variables_iter(x).collect();
        let adjoints = objective.at(&inputs).compute_gradients().expect("the result is on the tape");
        inputs.iter().map(|input| adjoints.get_gradient(input).expect("the input is on the tape")).collect()
    };

    let (mut bytecode, mut adjoints) = (echidna::record(|x| objective.at(x), start).0, Vec::new());

    vec![
        ("tangent", Box::new(|x| tangent::tape::grad(|x| objective.at(x), x))),
        ("tangent replay", Box::new(tangent_replay)),
        ("aad", Box::new(aad)),
        ("reverse", Box::new(reverse)),
        ("echidna", Box::new(|x| echidna::grad(|x| objective.at(x), x))),
        ("echidna replay", Box::new(move |x| bytecode.gradient_with_buf(x, &mut adjoints))),
    ]
}
