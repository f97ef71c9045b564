use crate::matrices::weigh;
use nalgebra::*;
use tangent::{Differentiable, grad};

crate::differentiated! {
    order = 2;

    fn points(x: 7) {
        let (mut p, v) = (Point3::new(x[0], x[1], x[2]), Vector3::new(x[3], x[4], x[5]));
        p += v * p.x;
        p -= v / p[1];
        let q = (p * x[6] + v) / x[0] - v;
        let flat = Point2::from_homogeneous(Matrix3::from_diagonal(&v) * (q - Point3::from(v))).unwrap();
        weigh(flat.to_homogeneous().as_slice()) + (Matrix3::repeat(x[6]) * p).z
    }

    fn quaternions(x: 9) {
        let v = Vector3::new(x[0], x[1], x[2]);
        let euler = UnitQuaternion::from_euler_angles(x[3], x[4], x[5]);
        let about = UnitQuaternion::from_axis_angle(&Unit::new_normalize(v), x[6]);
        let q = euler * about.inverse() * UnitQuaternion::from_scaled_axis(v * x[7]).conjugate();
        let moved = q * v + q.inverse_transform_vector(&(v * x[8])) + (q * Point3::from(v)).coords;
        weigh(moved.as_slice()) + weigh(q.to_rotation_matrix().matrix().as_slice()) + q.w * q.i
    }

    fn rotation_by_almost_nothing(x: 3) {
        let rest = tangent::constant(Vector3::from_vec(crate::point(3)));
        weigh((UnitQuaternion::new(Vector3::from_column_slice(x) - rest) * rest).as_slice())
    }

    fn rotation_matrices(x: 7) {
        let v = Vector3::new(x[0], x[1], x[2]);
        let r = Rotation3::from_euler_angles(x[3], x[4], x[5]) * Rotation3::new(v * 2.0).inverse();
        weigh((r * v.abs()).as_slice()) + (r * Point3::from(v)).y + (Rotation2::new(x[6]) * v.xy()).x
    }

    fn isometries(x: 9) {
        let (v, p) = (Vector3::new(x[0], x[1], x[2]), Point3::new(x[6], x[7], x[8]));
        let first = Isometry3::new(v, Vector3::new(x[3], x[4], x[5]));
        let pose = Isometry3::from_parts(Translation3::from(p.coords), UnitQuaternion::new(v)) * first.inverse();
        let moved = (pose * p - first.inverse_transform_point(&p)) + pose * v + pose.inverse_transform_vector(&v);
        weigh(moved.as_slice()) + pose.translation.vector.x * pose.transform_point(&p).y
    }
}

#[grad]
fn height(pose: &Isometry3<f64>) -> f64 {
    (pose * Point3::new(1.0, 2.0, 3.0)).z + pose.rotation.to_rotation_matrix().into_inner().m22
}

#[test]
fn the_gradient_by_a_pose_is_by_its_free_coordinates() {
    let pose = Isometry3::new(Vector3::new(0.1, 0.2, 0.3), Vector3::new(0.4, -0.5, 0.6));
    let at = |scalars: &[f64]| {
        let mut moved = pose;
        moved.copy_scalars_from(scalars);
        height(&moved)
    };
    let expected = crate::support::differences(at, &pose.to_scalars());
    crate::support::assert_close("the gradient", &height::grad(&pose).to_scalars(), &expected, 1e-8);
}

#[grad]
fn stacked(x: &[f64]) -> Vec<f64> {
    let mut out = Vector3::<f64>::zeros();
    out.fixed_rows_mut::<2>(1).copy_from(&Vector2::new(x[0] * x[1], 3.0 * x[1]));
    vec![out[0], out[1], out[2]]
}

#[test]
fn a_jacobian_goes_through_a_mutable_view() {
    let jacobian = stacked::jacobian(&[2.0, 5.0]);
    assert_eq!(
        [0, 1, 2].map(|row| [0, 1].map(|column| jacobian[(row, column)])),
        [[0.0, 0.0], [5.0, 2.0], [0.0, 3.0]]
    );
}
