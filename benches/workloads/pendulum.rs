//! Misfit of a damped pendulum over 4000 Runge-Kutta steps, by five parameters.

use crate::random::Lcg;
use tangent::grad;

/// `x` holds the first angle, the first rate, the stiffness g / l, the damping and a steady torque.
pub struct Data {
    pub dt: f64,
    /// The angle after each step.
    pub observed: Vec<f64>,
}

/// Always ten seconds of motion: a larger `scale` takes shorter steps.
pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(8);
    let steps = 4000 * scale;
    let dt = 10.0 / steps as f64;
    let mut observed = rng.vector(steps, -0.02, 0.02);
    for (i, angle) in observed.iter_mut().enumerate() {
        let t = (i + 1) as f64 * dt;
        *angle += 1.1 * (-0.1 * t).exp() * (2.9 * t).cos();
    }
    (vec![1.2, 0.3, 9.0, 0.25, 0.4], Data { dt, observed })
}

#[grad(order = 2)]
fn acceleration(angle: f64, rate: f64, stiffness: f64, damping: f64, torque: f64) -> f64 {
    torque - damping * rate - stiffness * angle.sin()
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let (mut angle, mut rate) = (x[0], x[1]);
    let (stiffness, damping, torque) = (x[2], x[3], x[4]);
    let dt = data.dt;
    let mut loss = 0.0;
    for &observed in &data.observed {
        let a1 = acceleration(angle, rate, stiffness, damping, torque);
        let v2 = rate + 0.5 * dt * a1;
        let a2 = acceleration(angle + 0.5 * dt * rate, v2, stiffness, damping, torque);
        let v3 = rate + 0.5 * dt * a2;
        let a3 = acceleration(angle + 0.5 * dt * v2, v3, stiffness, damping, torque);
        let v4 = rate + dt * a3;
        let a4 = acceleration(angle + dt * v3, v4, stiffness, damping, torque);
        angle += dt / 6.0 * (rate + 2.0 * (v2 + v3) + v4);
        rate += dt / 6.0 * (a1 + 2.0 * (a2 + a3) + a4);
        loss += (angle - observed).powi(2);
    }
    loss * dt
}

/// The discrete adjoint. The stages' sines and cosines are kept, so the way back calls nothing.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let (mut angle, mut rate) = (x[0], x[1]);
    let (stiffness, damping, torque) = (x[2], x[3], x[4]);
    let (dt, half, sixth) = (data.dt, 0.5 * data.dt, data.dt / 6.0);
    let stage = |angle: f64, rate: f64| {
        let (sin, cos) = angle.sin_cos();
        (torque - damping * rate - stiffness * sin, [sin, rate, stiffness * cos])
    };
    let mut loss = 0.0;
    let tape: Vec<([[f64; 3]; 4], f64)> = data
        .observed
        .iter()
        .map(|observed| {
            let (a1, s1) = stage(angle, rate);
            let v2 = rate + half * a1;
            let (a2, s2) = stage(angle + half * rate, v2);
            let v3 = rate + half * a2;
            let (a3, s3) = stage(angle + half * v2, v3);
            let v4 = rate + dt * a3;
            let (a4, s4) = stage(angle + dt * v3, v4);
            angle += sixth * (rate + 2.0 * (v2 + v3) + v4);
            rate += sixth * (a1 + 2.0 * (a2 + a3) + a4);
            let error = angle - observed;
            loss += error * error;
            ([s1, s2, s3, s4], error)
        })
        .collect();

    let [mut d_angle, mut d_rate, mut d_stiffness, mut d_damping, mut d_torque] = [0.0; 5];
    for ([s1, s2, s3, s4], error) in tape.iter().rev() {
        d_angle += error;
        let (p, q) = (sixth * d_angle, sixth * d_rate);
        // For each stage: the adjoints of its acceleration, its rate and (negated) its angle.
        let a4 = q;
        let (v4, t4) = (p - damping * a4, s4[2] * a4);
        let a3 = 2.0 * q + dt * v4;
        let (v3, t3) = (2.0 * p - dt * t4 - damping * a3, s3[2] * a3);
        let a2 = 2.0 * q + half * v3;
        let (v2, t2) = (2.0 * p - half * t3 - damping * a2, s2[2] * a2);
        let a1 = q + half * v2;
        let (v1, t1) = (p - half * t2 - damping * a1, s1[2] * a1);
        d_angle = d_angle - t4 - t3 - t2 - t1;
        d_rate = d_rate + v4 + v3 + v2 + v1;
        d_stiffness -= a4 * s4[0] + a3 * s3[0] + a2 * s2[0] + a1 * s1[0];
        d_damping -= a4 * s4[1] + a3 * s3[1] + a2 * s2[1] + a1 * s1[1];
        d_torque += a4 + a3 + a2 + a1;
    }
    grad.copy_from_slice(&[d_angle, d_rate, d_stiffness, d_damping, d_torque].map(|g| 2.0 * dt * g));
    loss * dt
}
