//! `digamma`, against `trigamma`.

use crate::Gamma;
use crate::report::Report;

#[tangent::grad]
fn digamma(x: f64) -> f64 {
    Gamma::digamma(x)
}

/// The probe.
pub fn compare(report: &mut Report) {
    for x in [0.3, 1.0, 2.0, 8.0, 25.7, -1.5] {
        report.compare("digamma", &x, &[digamma::grad(x)], &[x.trigamma()], 1e-10);
    }
}
