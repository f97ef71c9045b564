use crate::weigh;
use nalgebra::*;

crate::covered! {
    /// Points
    fn points(x: 9) {
        let (p, q, v) = (Point3::new(x[0], x[1], x[2]), Point3::from_slice(&x[3..6]), Vector3::from_column_slice(&x[6..]));
        let lens = Matrix4::new_translation(&v) * Matrix4::new_nonuniform_scaling(&p.coords) + Matrix4::repeat(x[0] * 0.1);
        let moved = lens.transform_point(&p.lerp(&q, x[8])) + lens.transform_vector(&Unit::new_normalize(v).into_inner());
        let seen = Perspective3::new(1.5, 0.7, 0.1, 10.0).project_point(&center(&p, &point![x[5], 1.0, x[3]]));
        weigh(moved.to_homogeneous().as_slice()) + distance(&p, &q) * distance_squared(&seen, &q) + Point2::from_homogeneous(v).unwrap().y
    }

    /// Quaternions
    fn quaternions(x: 8) {
        let (p, q) = (Quaternion::new(x[0], x[1], x[2], x[3]), Quaternion::from_parts(x[4], Vector3::from_column_slice(&x[5..])));
        let r = (p * q.conjugate() + p.try_inverse().unwrap() * x[0] - q.normalize()).exp() + p.ln() + Quaternion::from_imag(q.imag());
        weigh(r.as_vector().as_slice()) + p.norm() * q.norm_squared() + p.dot(&q) * q.scalar()
    }

    /// Unit quaternions
    fn unit_quaternions(x: 9) {
        let (v, w) = (Vector3::from_column_slice(x), Vector3::from_column_slice(&x[3..]));
        let p = UnitQuaternion::from_scaled_axis(v) * UnitQuaternion::from_euler_angles(x[6], x[7], x[8]) / UnitQuaternion::from_axis_angle(&Unit::new_normalize(w), x[0]);
        let q = UnitQuaternion::rotation_between(&v, &w).unwrap() * UnitQuaternion::from_quaternion(Quaternion::new(x[1], x[2], x[3], x[4]));
        let r = p.slerp(&q, x[6]).rotation_to(&p.nlerp(&q, x[8])).powf(x[7]) * UnitQuaternion::from_rotation_matrix(&p.to_rotation_matrix());
        let (roll, pitch, yaw) = r.euler_angles();
        weigh((r.scaled_axis() + r.axis().unwrap().into_inner() + r.inverse_transform_vector(&v) + q.ln().imag()).as_slice())
            + roll * pitch + yaw.sin() + p.angle() * p.angle_to(&q) + weigh(q.to_homogeneous().as_slice()) + r.quaternion().w * q.axis_angle().unwrap().1
    }

    /// Rotations
    fn rotations(x: 9) {
        let (v, w) = (Vector3::from_column_slice(x), Vector3::from_column_slice(&x[3..]));
        let p = Rotation3::from_scaled_axis(v) * Rotation3::from_euler_angles(x[6], x[7], x[8]).transpose() * Rotation3::from_axis_angle(&Unit::new_normalize(w), x[0]);
        let q = Rotation3::rotation_between(&v, &w).unwrap() * Rotation3::from_matrix_unchecked(*p.inverse().matrix());
        let (plane, turn) = (Rotation2::new(x[0]), UnitComplex::new(x[1]) * UnitComplex::rotation_between(&v.xy(), &w.xy()));
        weigh((p.scaled_axis() + q * v + q.axis().unwrap().into_inner()).as_slice()) + p.angle() * p.angle_to(&q) + q.euler_angles().1 * p[(0, 1)]
            + (plane * turn).angle().sin() * (turn * w.xy()).x + plane.angle() * turn.cos_angle() + turn.sin_angle() * turn.to_rotation_matrix().to_homogeneous()[3]
    }

    /// Isometries and similarities
    fn poses(x: 9) {
        let (v, w, p) = (Vector3::from_column_slice(x), Vector3::from_column_slice(&x[3..]), Point3::from_slice(&x[6..]));
        let mut a = Isometry3::new(v, w) * Translation3::new(x[0], x[4], x[8]) * Isometry3::rotation(v);
        a *= Isometry3::from_parts(Translation3::from(w), UnitQuaternion::new(p.coords)).inverse();
        let b = a.inv_mul(&Isometry3::translation(x[1], x[2], x[3])).lerp_slerp(&a, x[6]);
        let flat = Isometry2::new(v.xy(), x[5]).inverse() * Isometry2::new(w.xy(), x[6]);
        let similar = Similarity3::new(w, v, x[8]).inverse() * a;
        let by_matrix = IsometryMatrix3::new(w, v) * Rotation3::new(w);
        weigh((b.transform_point(&p) - similar.inverse_transform_point(&p) + by_matrix * v + a.transform_vector(&w)).as_slice())
            + weigh(b.to_homogeneous().as_slice()) + weigh(flat.to_matrix().as_slice()) + flat.rotation.angle() * (flat * p.xy()).x + similar.scaling() * (similar * p).y
    }
}
