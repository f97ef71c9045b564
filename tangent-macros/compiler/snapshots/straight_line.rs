fn f(x: f64, y: f64) -> f64 {
    x.tanh() * y
}
