//! Each crate's fastest way to a gradient. Memory is kept between calls wherever the crate allows it.

use crate::cases::Call;
use crate::number::AdTrait;
use crate::objectives::Objective;
use ad_trait::reverse_ad::adr::adr;
use reverse::Gradient;
use std::hint::black_box;

/// Those named "replay" record here, once. The others record on every call.
pub fn contender<'a>(name: &str, x: &'a [f64], objective: &'a impl Objective) -> Option<Call<'a>> {
    Some(match name {
        "`tape::grad`" => call(x, |x| tangent::tape::grad(|x| objective.at(x), x)),
        "`Tape` replay" => {
            let mut tape = tangent::tape::Tape::new();
            tape.record(|inputs| [objective.at(&inputs.watch_all(x))]);
            call(x, move |x| {
                tape.replay(x).expect("the point is the recorded one");
                tape.vjp(&[1.0])
            })
        }
        "aad" => {
            // Its tape cannot be cleared, so it gets one that never has to grow.
            let similar = reverse::Tape::new();
            objective.at(&similar.add_vars(x));
            let capacity = similar.len() * 9 / 8;
            call(x, move |x| {
                let tape = aad::Tape::with_capacity(capacity);
                let inputs: Vec<_> = tape.create_variables_iter(x).collect();
                let adjoints = objective.at(&inputs).compute_gradients().expect("the result is on the tape");
                inputs.iter().map(|input| adjoints.get_gradient(input).expect("it is on the tape")).collect()
            })
        }
        "reverse" => {
            let tape = reverse::Tape::new();
            call(x, move |x| {
                tape.clear();
                let inputs = tape.add_vars(x);
                objective.at(&inputs).grad().wrt(&inputs)
            })
        }
        "echidna" => call(x, |x| echidna::grad(|x| objective.at(x), x)),
        "echidna replay" => {
            let (mut bytecode, mut adjoints) = (echidna::record(|x| objective.at(x), x).0, Vec::new());
            call(x, move |x| bytecode.gradient_with_buf(x, &mut adjoints))
        }
        "ad_trait" => call(x, |x| {
            let inputs: Vec<_> =
                x.iter().enumerate().map(|(i, &x)| AdTrait(adr::new_variable(x, i == 0))).collect();
            let adjoints = objective.at(&inputs).0.get_backwards_mode_grad();
            inputs.iter().map(|input| adjoints.wrt(&input.0)).collect()
        }),
        _ => return None,
    })
}

fn call<'a>(x: &'a [f64], mut gradient_at: impl FnMut(&[f64]) -> Vec<f64> + 'a) -> Call<'a> {
    Box::new(move |gradient| {
        *gradient = gradient_at(black_box(x));
        None
    })
}
