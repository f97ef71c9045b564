//! Crates that stand beside the arithmetic and need no rules: errors, logs and generators.

use anyhow::{Context, bail, ensure};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use tangent::grad;

#[derive(Debug, thiserror::Error)]
#[error("{0} is not positive")]
struct NotPositive(f64);

#[grad]
fn positive(value: f64) -> Result<f64, NotPositive> {
    if value > 0.0 { Ok(value) } else { Err(NotPositive(value)) }
}

#[grad]
fn density(x: &[f64]) -> anyhow::Result<f64> {
    let _span = tracing::info_span!("density", first = x[0]).entered();
    ensure!(x[0] < 10.0, "{} is too large", x[0]);
    let scale = positive(x[0]).with_context(|| format!("the scale in {x:?}"))?;
    let shift = x.get(1).context("no shift")?;
    log::debug!("scale {scale}");
    tracing::trace!(shift, "at {}", x[0]);
    if *shift > 10.0 {
        bail!("a shift of {shift}");
    }
    Ok(scale * scale * shift)
}

#[test]
fn errors_of_anyhow_keep_their_text() {
    assert_eq!(density::grad(&[2.0, 3.0]).unwrap(), [12.0, 4.0]);
    assert_eq!(density::jvp(&[2.0, 3.0], &[1.0, 1.0]).unwrap(), (12.0, 16.0));
    for x in [&[11.0, 1.0][..], &[-1.0, 1.0], &[1.0], &[1.0, 12.0]] {
        assert_eq!(format!("{:#}", density::grad(x).unwrap_err()), format!("{:#}", density(x).unwrap_err()));
    }
}

#[grad]
fn step<R: Rng + ?Sized>(level: f64, generator: &mut R) -> f64 {
    level * level * generator.random::<f64>()
}

#[test]
fn a_generic_generator_is_constant() {
    let generator = || SmallRng::seed_from_u64(1);
    assert_eq!(step::grad(2.0, &mut generator()), 4.0 * generator().random::<f64>());
}
