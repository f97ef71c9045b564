//! Finds a camera's pose, focal length and distortion from where it sees known points.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Isometry3, Owned, Point3, Vector2, Vector3};

struct Sighting {
    landmark: Point3<f64>,
    pixel: Vector2<f64>,
}

/// The camera is a translation, a scaled axis, a focal length and a radial distortion.
#[tangent::grad(wrt(camera))]
fn project(camera: &[f64], landmark: &Point3<f64>) -> Vector2<f64> {
    let pose =
        Isometry3::new(Vector3::from_column_slice(&camera[..3]), Vector3::from_column_slice(&camera[3..6]));
    let seen = pose.inverse_transform_point(landmark);
    let on_plane = seen.coords.xy() / seen.z;
    on_plane * (camera[6] * (1.0 + camera[7] * on_plane.norm_squared()))
}

#[tangent::grad(wrt(camera))]
fn errors(camera: &[f64], sightings: &[Sighting]) -> Vec<f64> {
    let mut errors = Vec::new();
    for sighting in sightings {
        let error = project(camera, &sighting.landmark) - sighting.pixel;
        errors.extend([error.x, error.y]);
    }
    errors
}

struct Calibration {
    camera: DVector<f64>,
    sightings: Vec<Sighting>,
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Calibration {
    type ParameterStorage = Owned<f64, Dyn>;
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;

    fn set_params(&mut self, camera: &DVector<f64>) {
        self.camera.copy_from(camera);
    }

    fn params(&self) -> DVector<f64> {
        self.camera.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        Some(errors(self.camera.as_slice(), &self.sightings).into())
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let jacobian = errors::jacobian(self.camera.as_slice(), &self.sightings);
        Some(DMatrix::from_fn(2 * self.sightings.len(), self.camera.len(), |i, j| jacobian[(i, j)]))
    }
}

fn main() {
    let truth = [0.4, -0.2, -0.5, 0.1, -0.25, 0.3, 820.0, -0.12];
    let sighting = |k: i32| {
        let landmark =
            Point3::new(f64::from(k % 4) - 1.5, f64::from(k / 4 % 3) - 1.0, 4.0 + f64::from(k % 5));
        Sighting { landmark, pixel: project(&truth, &landmark) }
    };
    // The start has no rotation, where the derivative of a scaled axis needs care.
    let camera = DVector::from_column_slice(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 600.0, 0.0]);
    let problem = Calibration { camera, sightings: (0..24).map(sighting).collect() };

    let (fit, report) = LevenbergMarquardt::new().minimize(problem);
    println!("{:?} after {} evaluations", report.termination, report.number_of_evaluations);
    println!("true   {truth:.4?}\nfitted {:.4?}", fit.camera.as_slice());
    assert!((fit.camera - DVector::from_column_slice(&truth)).amax() < 1e-6);
}
