//! kind: an enum whose variant, and with it the number of varying fields, changes from pass to pass
//! x: 0.7, 1.6, -0.5
//! value: 1.2221297093129806
//! gradient: 2.3962212141952337, 1.1404359904448216, 2.446790766770616
//! hessian: -0.20709986615165404, 1.522801359039641, 6.803350294849173, 1.522801359039641, 0.061657921402257385, 3.3055311949941264, 6.803350294849173, 3.3055311949941264, 4.703633491033996

use tangent::{Differentiable, grad};

#[derive(Clone, Copy)]
#[derive(Differentiable)]
enum Phase {
    Idle,
    Charging(f64),
    Draining { level: f64, rate: f64 },
}

#[grad]
pub fn enum_state_changes(x: &[f64]) -> f64 {
    let mut phase = Phase::Idle;
    let mut output = 0.0;
    for _ in 0..7 {
        phase = match phase {
            Phase::Idle => Phase::Charging(x[0] + 0.1 * output),
            Phase::Charging(level) if level > 1.0 => Phase::Draining { level, rate: x[2] * level },
            Phase::Charging(level) => Phase::Charging(level * x[1]),
            Phase::Draining { level, rate } => {
                output += level * rate.exp();
                if level + rate > 0.2 { Phase::Draining { level: level + rate, rate } } else { Phase::Idle }
            }
        };
    }
    match phase {
        Phase::Charging(level) => output * level,
        _ => output,
    }
}
