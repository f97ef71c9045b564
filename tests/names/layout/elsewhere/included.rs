pub fn included(x: f64) -> f64 {
    5.0 * x
}
