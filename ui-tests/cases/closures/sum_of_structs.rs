use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Mass(f64);

impl std::iter::Sum for Mass {
    fn sum<I: Iterator<Item = Mass>>(items: I) -> Mass {
        Mass(items.map(|mass| mass.0).sum())
    }
}

#[grad]
fn f(x: &[f64]) -> f64 {
    x.iter().map(|&x| Mass(x)).sum::<Mass>().0
}

fn main() {}
