mod activations {
    #[tangent::grad]
    pub fn softplus(x: f64) -> f64 {
        x.exp().ln_1p()
    }
}

#[tangent::adjoint(activations::softplus)]
fn softplus_adjoint(y: f64, x: f64) {
    d[x] = d[y] / (1.0 + (-x).exp());
}

#[tangent::grad]
fn f(x: f64) -> f64 {
    activations::softplus(x)
}

fn main() {}
