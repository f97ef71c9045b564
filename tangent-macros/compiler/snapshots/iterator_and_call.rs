fn energy(springs: &[Spring], gravity: f64) -> f64 {
    springs.iter().map(|spring| spring.stiffness * stretch(spring, gravity)).sum()
}
