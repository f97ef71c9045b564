use nalgebra::{Isometry3, Translation3, UnitQuaternion, Vector3, Vector6};

pub type Pose = Isometry3<f64>;
/// Translation first, then rotation.
pub type Twist = Vector6<f64>;

#[tangent::grad]
pub trait Manifold {
    fn retract(&self, delta: &Twist) -> Self;
    fn local(&self, other: &Self) -> Twist;
}

impl Manifold for Pose {
    fn retract(&self, delta: &Twist) -> Self {
        let v: Vector3<f64> = delta.fixed_rows::<3>(0).into();
        let w: Vector3<f64> = delta.fixed_rows::<3>(3).into();
        self * Isometry3::from_parts(Translation3::from(v), UnitQuaternion::from_scaled_axis(w))
    }

    fn local(&self, other: &Self) -> Twist {
        log(&self.inv_mul(other))
    }
}

/// The logarithm of SE(3).
pub fn log(pose: &Pose) -> Twist {
    let w = pose.rotation.scaled_axis();
    let theta = w.norm();
    let hat = w.cross_matrix();
    let c = if theta < 1e-4 {
        1.0 / 12.0
    } else {
        let (sin, cos) = (0.5 * theta).sin_cos();
        (1.0 - 0.5 * theta * cos / sin) / (theta * theta)
    };
    let v_inv = nalgebra::Matrix3::identity() - 0.5 * hat + c * hat * hat;
    let mut out = Twist::zeros();
    out.fixed_rows_mut::<3>(0).copy_from(&(v_inv * pose.translation.vector));
    out.fixed_rows_mut::<3>(3).copy_from(&w);
    out
}

tangent::differentiable!();
