use crate::weigh;
use glam::*;

crate::covered! {
    /// Vectors
    fn vectors(x: 9) {
        let (a, b, c) = (DVec3::new(x[0], x[1], x[2]), DVec3::from_slice(&x[3..]), DVec3::from_array([x[6], x[7], x[8]]));
        let unit = b.normalize();
        let mut v = a.cross(b) * c / 2.0 - DVec3::splat(x[0]).with_y(x[1]) + a.lerp(b, x[2]).project_onto(c) + a.reject_from(c).reflect(unit) + c.normalize_or_zero();
        v += a.midpoint(b).max(c).min(a).clamp(-b.abs(), b.abs()) + a.clamp_length(0.1, x[8] * 0.3) + a.try_normalize().unwrap().refract(unit, 0.5 * x[0]);
        v *= x[3];
        v.y += a.extend(x[4]).truncate().xz().perp_dot(b.xy().rotate(DVec2::from_angle(x[5])).perp()) + a.xy().angle_to(c.yz()) * b.xy().to_angle();
        v -= a.rotate_x(x[0]).rotate_y(x[1]).rotate_z(x[2]).rotate_axis(unit, x[3]) + a.abs().sqrt().ln().exp().powf(x[0]).recip().sin().cos().mul_add(b, c) + a.floor();
        weigh(&v.to_array()) + a.dot(b) * a.length() + b.length_squared() * c.length_recip() + a.distance(b) * a.distance_squared(c) + a.angle_between(c)
            + a.element_sum() * b.element_product() + c.max_element() * c.min_element() * v[2]
    }

    /// Quaternions
    fn quaternions(x: 9) {
        let (v, w) = (DVec3::from_slice(x), DVec3::from_slice(&x[3..]));
        let p = DQuat::from_scaled_axis(v) * DQuat::from_euler(EulerRot::ZYX, x[6], x[7], x[8]).inverse() * DQuat::from_euler(EulerRot::XZXEx, x[0], x[1], x[2]);
        let q = DQuat::from_axis_angle(w.normalize(), x[0]).mul_quat(DQuat::from_rotation_arc(v.normalize(), w.normalize())) * DQuat::from_xyzw(x[1], x[2], x[3], x[4]).normalize();
        let r = p.slerp(q, x[6]) * p.lerp(q, x[8]).conjugate() * DQuat::from_mat3(&DMat3::from_quat(q)) * DQuat::from_rotation_x(x[0]) * DQuat::from_rotation_y(x[1]) * DQuat::from_rotation_z(x[2]);
        let (axis, angle) = q.to_axis_angle();
        weigh(&(r.to_scaled_axis() + r * v + p.mul_vec3(w) + axis * angle + r.xyz()).to_array()) + p.angle_between(q) * r.w
    }

    /// Matrices
    fn matrices(x: 16) {
        let (v, q) = (DVec3::from_slice(x), DQuat::from_scaled_axis(DVec3::from_slice(&x[3..])));
        let a = DMat3::from_cols_slice(x).transpose() * DMat3::from_axis_angle(v.normalize(), x[0]) + DMat3::from_diagonal(v) * DMat3::from_euler(EulerRot::YXZ, x[1], x[2], x[3])
            - DMat3::from_cols(v, v * v, q * v).inverse().mul_scalar(x[4] * 0.1) * DMat3::from_rotation_y(x[5]) * DMat3::from_scale_angle_translation(v.xy(), x[6], v.yz());
        let b = DMat4::from_scale_rotation_translation(v, q, a * v) * DMat4::from_translation(a.col(1)) * DMat4::from_scale(a.row(2)) * DMat4::from_rotation_x(x[7]);
        let lens = DMat4::from_cols_slice(x) + DMat4::IDENTITY * 3.0;
        let moved = b.transform_point3(v) + b.transform_vector3(a.mul_vec3(v)) + lens.project_point3(v) + lens.mul_vec4(b.w_axis).xyz();
        weigh(&a.to_cols_array()) + weigh(&(moved * 0.1).to_array()) + a.determinant().sin() + lens.determinant() * 0.01 + (DMat2::from_angle(x[8]) * a.transform_point2(v.xy())).y
    }

    /// Affine maps
    fn affine(x: 9) {
        let (v, w) = (DVec3::from_slice(x), DVec3::from_slice(&x[3..]));
        let a = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(v), w) * DAffine3::from_mat3_translation(DMat3::from_diagonal(w), v).inverse() * DAffine3::from_rotation_z(x[6]);
        let flat = DAffine2::from_angle_translation(x[7], v.xy()) * DAffine2::from_scale(w.xy()).inverse();
        weigh(&(a.transform_point3(v) + a.transform_vector3(w) + a.translation + a.matrix3.y_axis).to_array()) + flat.transform_point2(w.yz()).x * flat.transform_vector2(v.yz()).y
    }
}
