//! The forces in a butane molecule, as the gradient of its energy. It relaxes a twisted molecule, and checks the
//! forces by what they must conserve. Run it with `cargo run --release --example molecule --features nalgebra`.
//!
//! Each carbon stands for itself and its hydrogens. The constants are round numbers of realistic size, in kcal/mol
//! and ångström.

use nalgebra::Vector3;
use tangent::grad;

const BOND: f64 = 1.54;
const BEND: f64 = 114.0_f64.to_radians();

#[grad]
fn bend(a: &Vector3<f64>, b: &Vector3<f64>, c: &Vector3<f64>) -> f64 {
    (a - b).angle(&(c - b))
}

#[grad]
fn torsion(atoms: &[Vector3<f64>]) -> f64 {
    let (first, axis, last) = (atoms[1] - atoms[0], atoms[2] - atoms[1], atoms[3] - atoms[2]);
    let (near, far) = (first.cross(&axis), axis.cross(&last));
    near.cross(&far).dot(&axis.normalize()).atan2(near.dot(&far))
}

#[grad]
fn energy(atoms: &[Vector3<f64>]) -> f64 {
    let mut energy: f64 =
        atoms.windows(2).map(|bond| 260.0 * ((bond[1] - bond[0]).norm() - BOND).powi(2)).sum();
    for triple in atoms.windows(3) {
        energy += 62.0 * (bend(&triple[0], &triple[1], &triple[2]) - BEND).powi(2);
    }
    for angle in atoms.windows(4).map(torsion) {
        energy += 0.7 * (1.0 + angle.cos()) - 0.14 * (1.0 - (2.0 * angle).cos())
            + 1.6 * (1.0 + (3.0 * angle).cos());
    }
    energy
}

fn forces(atoms: &[Vector3<f64>]) -> Vec<Vector3<f64>> {
    energy::grad(atoms).into_iter().map(|slope| -slope).collect()
}

/// Velocity Verlet with unit masses, from rest. Returns the largest error in the total energy.
fn energy_error(mut atoms: Vec<Vector3<f64>>, duration: f64, steps: usize) -> f64 {
    let (step, start) = (duration / steps as f64, energy(&atoms));
    let (mut velocities, mut pull) = (vec![Vector3::zeros(); atoms.len()], forces(&atoms));
    let mut worst: f64 = 0.0;
    for _ in 0..steps {
        advance(&mut velocities, &pull, 0.5 * step);
        advance(&mut atoms, &velocities, step);
        pull = forces(&atoms);
        advance(&mut velocities, &pull, 0.5 * step);
        let kinetic: f64 = velocities.iter().map(|velocity| 0.5 * velocity.norm_squared()).sum();
        worst = worst.max((energy(&atoms) + kinetic - start).abs());
    }
    worst
}

fn advance(values: &mut [Vector3<f64>], rates: &[Vector3<f64>], step: f64) {
    values.iter_mut().zip(rates).for_each(|(value, rate)| *value += rate * step);
}

fn describe(name: &str, atoms: &[Vector3<f64>]) {
    let (bond, bend) = ((atoms[1] - atoms[0]).norm(), bend(&atoms[0], &atoms[1], &atoms[2]).to_degrees());
    println!("{name:8}{:10.4}{bond:9.3}{bend:9.1}{:9.1}", energy(atoms), torsion(atoms).to_degrees());
}

fn main() {
    let twisted = [[-0.5, 1.4, 0.1], [0.0, 0.0, 0.0], [1.6, 0.0, 0.0], [2.1, -1.1, 0.8]].map(Vector3::from);
    let pull = forces(&twisted);
    println!("Forces, in kcal/mol/Å:");
    for (number, force) in (1..).zip(&pull) {
        println!("C{number}{:10.3}{:10.3}{:10.3}", force.x, force.y, force.z);
    }
    let net: Vector3<f64> = pull.iter().sum();
    let torque: Vector3<f64> = twisted.iter().zip(&pull).map(|(atom, force)| atom.cross(force)).sum();
    println!("The net force is {:.0e}, and the net torque {:.0e}.\n", net.norm(), torque.norm());
    assert!(net.norm() < 1e-10 && torque.norm() < 1e-10);

    // Only the true gradient makes the integrator's error fall with the square of the step.
    let [coarse, fine] = [100, 200].map(|steps| energy_error(twisted.to_vec(), 0.3, steps));
    println!("Dynamics keep the energy to {coarse:.2e}, and to {fine:.2e} at half the step.\n");
    assert!((coarse / fine - 4.0).abs() < 0.1);

    let (mut atoms, mut velocities) = (twisted, [Vector3::zeros(); 4]);
    for _ in 0..400 {
        advance(&mut velocities, &forces(&atoms), 0.02);
        velocities.iter_mut().for_each(|velocity| *velocity *= 0.9);
        advance(&mut atoms, &velocities, 0.02);
    }
    println!("{:8}{:>10}{:>9}{:>9}{:>9}", "", "kcal/mol", "bond, Å", "bend, °", "twist, °");
    describe("twisted", &twisted);
    describe("relaxed", &atoms);
    assert!(energy(&atoms) < 1e-6, "the molecule has not reached its flat, stretched shape");
}
