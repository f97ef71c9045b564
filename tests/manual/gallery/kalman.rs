#[tangent::grad(wrt(drift, noise))]
fn log_likelihood(drift: f64, noise: f64, readings: &[f64]) -> f64 {
    let (mut mean, mut variance, mut total) = (0.0, 10.0, 0.0);
    for reading in readings {
        let spread: f64 = variance + drift + noise;
        let surprise = reading - mean;
        total -= 0.5 * (spread.ln() + surprise * surprise / spread);
        let gain = 1.0 - noise / spread;
        mean += gain * surprise;
        variance = gain * noise;
    }
    total
}
