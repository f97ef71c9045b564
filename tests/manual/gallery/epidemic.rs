#[derive(tangent::Differentiable)]
struct Disease {
    contact: f64,
    recovery: f64,
}

#[tangent::grad]
fn deviance(expected: f64, #[constant] seen: f64) -> f64 {
    2.0 * (seen * (seen / expected).ln() - seen + expected)
}

#[tangent::grad(wrt(disease))]
fn misfit(disease: &Disease, population: f64, daily_cases: &[f64]) -> f64 {
    let (mut susceptible, mut infected) = (population - 1.0, 1.0);
    let mut total = 0.0;
    for &seen in daily_cases {
        let cases = disease.contact * susceptible * infected / population;
        susceptible -= cases;
        infected += cases - disease.recovery * infected;
        total += deviance(cases, seen);
    }
    total
}
