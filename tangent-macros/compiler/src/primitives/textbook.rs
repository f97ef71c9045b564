//! The formulas that `SOURCE` shows, where those of `templates.rs` branch only to stay accurate at extreme arguments.
//! This file is read as text, not compiled.

#[adjoint(f64::textbook_powf)]
fn textbook_powf(y: f64, x: f64, p: f64) {
    d[x] = d[y] * p * x.powf(p - 1.0);
    d[p] = d[y] * y * x.ln();
}

#[adjoint(f64::textbook_hypot)]
fn textbook_hypot(y: f64, a: f64, b: f64) {
    d[a] = d[y] * a / y;
    d[b] = d[y] * b / y;
}

#[adjoint(f64::textbook_asin)]
fn textbook_asin(y: f64, x: f64) {
    d[x] = d[y] / (1.0 - x * x).sqrt();
}

#[adjoint(f64::textbook_acos)]
fn textbook_acos(y: f64, x: f64) {
    d[x] = -d[y] / (1.0 - x * x).sqrt();
}

#[adjoint(f64::textbook_atan)]
fn textbook_atan(y: f64, x: f64) {
    d[x] = d[y] / (1.0 + x * x);
}

#[adjoint(f64::textbook_atan2)]
fn textbook_atan2(y: f64, a: f64, b: f64) {
    d[a] = d[y] * b / (a * a + b * b);
    d[b] = -d[y] * a / (a * a + b * b);
}

#[adjoint(f64::textbook_tanh)]
fn textbook_tanh(y: f64, x: f64) {
    d[x] = d[y] * (1.0 - y * y);
}

#[adjoint(f64::textbook_asinh)]
fn textbook_asinh(y: f64, x: f64) {
    d[x] = d[y] / (1.0 + x * x).sqrt();
}

#[adjoint(f64::textbook_atanh)]
fn textbook_atanh(y: f64, x: f64) {
    d[x] = d[y] / (1.0 - x * x);
}
