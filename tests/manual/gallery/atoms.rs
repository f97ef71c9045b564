#[tangent::grad(wrt(atoms))]
fn energy(atoms: &[[f64; 3]], cutoff: f64) -> f64 {
    let mut total = 0.0;
    for i in 0..atoms.len() {
        for j in 0..i {
            let mut r2: f64 = 0.0;
            for axis in 0..3 {
                r2 += (atoms[i][axis] - atoms[j][axis]).powi(2);
            }
            if r2 < cutoff * cutoff {
                let attraction = r2.powi(-3);
                total += 4.0 * attraction * (attraction - 1.0);
            }
        }
    }
    total
}
