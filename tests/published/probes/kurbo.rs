//! A point of a curve and the length of a part of it, against the crate's own derivative curve.

use crate::report::{Report, differences};
use crate::{CubicBez, ParamCurve, ParamCurveArclen, ParamCurveDeriv};

#[tangent::grad]
fn curve(bend: f64) -> CubicBez {
    CubicBez::new((0.0, 0.0), (1.0, bend), (2.0, -1.0), (3.0, 1.0))
}

#[tangent::grad]
fn length(bend: f64, end: f64) -> f64 {
    curve(bend).subsegment(0.0..end).arclen(1e-12)
}

/// The probe.
pub fn compare(report: &mut Report) {
    for (bend, t) in [(1.7, 0.3), (1.0, 1.0), (0.0, 0.5), (2.0, 0.0)] {
        let velocity = curve(bend).deriv().eval(t).to_vec2();
        let still = CubicBez::new((0.0, 0.0), (0.0, 0.0), (0.0, 0.0), (0.0, 0.0));
        let (_, found) = curve(bend).eval_jvp(t, &still, 1.0);
        report.compare("eval", &(bend, t), &[found.x, found.y], &[velocity.x, velocity.y], 1e-12);
        // The length has a kink where the part is empty.
        if t > 0.0 {
            let (by_bend, by_end) = length::grad(bend, t);
            let expected = [differences(&|x| length(x[0], t), &[bend])[0], velocity.hypot()];
            report.compare("arclen", &(bend, t), &[by_bend, by_end], &expected, 1e-5);
        }
    }
}
