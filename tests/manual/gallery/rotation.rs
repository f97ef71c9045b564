/// The axis of a unit quaternion, scaled by its angle.
#[tangent::grad]
fn logarithm(w: f64, x: f64, y: f64, z: f64) -> [f64; 3] {
    let squared = x * x + y * y + z * z;
    let scale = if squared < 1e-12 {
        2.0 / w - 2.0 * squared / (3.0 * w.powi(3))
    } else {
        let sine = squared.sqrt();
        2.0 * (sine / w).atan() / sine
    };
    [scale * x, scale * y, scale * z]
}
