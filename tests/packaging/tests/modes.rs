//! A binary compiles forward mode only if it can run it. In the checkout, every test could be called by the library.

mod support;

use std::fs;
use support::{cargo, checkout, target};
use tempfile::TempDir;

const PROGRAM: &str = "
#[derive(Clone, Copy, tangent::Differentiable)]
struct Length(f64);

#[tangent::grad]
impl std::ops::Mul for Length {
    type Output = f64;

    #[inline(never)]
    fn mul(self, other: Length) -> f64 {
        self.0 * other.0
    }
}

#[tangent::grad]
trait Shape {
    fn area(&self, side: f64) -> f64;
}

#[derive(Clone, tangent::Differentiable)]
struct Square;

#[tangent::grad]
impl Shape for Square {
    fn area(&self, side: f64) -> f64 {
        Length(side) * Length(side)
    }
}

#[tangent::grad(wrt(side))]
fn twice(side: f64, shape: &dyn Shape) -> f64 {
    2.0 * shape.area(side)
}
";

#[test]
fn forward_mode_is_there_just_if_an_entry_point_needs_it() {
    let directory = TempDir::new().unwrap();
    let project = directory.path();
    let manifest = format!(
        "[package]\nname = 'modes'\nedition = '2024'\n[workspace]\n[dependencies]\ntangent-rs.path = {:?}\n",
        checkout()
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::create_dir(project.join("src")).unwrap();
    for (slope, is_left_out) in [
        ("twice::grad(3.0, &Square)", true),
        ("twice::jvp(3.0, &Square, 1.0).1", false),
        ("twice::jacobian(3.0, &Square)[(0, 0)]", false),
    ] {
        fs::write(
            project.join("src/main.rs"),
            format!("{PROGRAM} fn main() {{ assert_eq!({slope}, 12.0) }}"),
        )
        .unwrap();
        cargo(project, "run");
        // The table of the trait object keeps the placeholder in the binary.
        let binary = fs::read(target().join(format!("debug/modes{}", std::env::consts::EXE_SUFFIX))).unwrap();
        assert_eq!(
            String::from_utf8_lossy(&binary).contains("forward mode was left out"),
            is_left_out,
            "{slope}"
        );
    }
}
