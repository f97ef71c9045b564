fn last_state(w: f64, #[constant] inputs: &[f64]) -> f64 {
    let mut h = 0.0;
    for x in inputs {
        h = (w * h + x).sin();
    }
    h
}
