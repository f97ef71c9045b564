#[derive(tangent::Differentiable)]
struct Spring {
    stiffness: f64,
    rest: f64,
}

#[tangent::grad]
fn stretch(spring: &Spring, length: f64) -> f64 {
    length - spring.rest
}

#[tangent::grad]
fn energy(spring: &Spring, length: f64) -> f64 {
    0.5 * spring.stiffness * stretch(spring, length).powi(2)
}
