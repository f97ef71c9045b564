//! The damped pendulum, through a generic Runge-Kutta step that takes a closure.

pub use super::pendulum::{Data, by_hand, setup};
use tangent::{Differentiable, grad};

/// `x` holds the first angle, the first rate, the stiffness g / l, the damping and a steady torque.
#[derive(Clone, Copy)]
#[derive(Differentiable)]
struct State {
    angle: f64,
    rate: f64,
}

#[grad(order = 2)]
impl State {
    fn plus(self, factor: f64, other: State) -> State {
        State { angle: self.angle + factor * other.angle, rate: self.rate + factor * other.rate }
    }
}

#[grad(order = 2)]
fn rk4_step<F: Fn(State) -> State>(slope: &F, state: State, dt: f64) -> State {
    let k1 = slope(state);
    let k2 = slope(state.plus(0.5 * dt, k1));
    let k3 = slope(state.plus(0.5 * dt, k2));
    let k4 = slope(state.plus(dt, k3));
    state.plus(dt / 6.0, k1.plus(2.0, k2.plus(1.0, k3)).plus(1.0, k4))
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let (stiffness, damping, torque) = (x[2], x[3], x[4]);
    let slope =
        |s: State| State { angle: s.rate, rate: torque - damping * s.rate - stiffness * s.angle.sin() };
    let mut state = State { angle: x[0], rate: x[1] };
    let mut loss = 0.0;
    for observed in &data.observed {
        state = rk4_step(&slope, state, data.dt);
        loss += (state.angle - observed).powi(2);
    }
    loss * data.dt
}
