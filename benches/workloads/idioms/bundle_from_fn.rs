//! Bundle adjustment with a `Camera` struct, a type alias, `array::from_fn` and `array::map`: half the squared errors.

use crate::random::Lcg;
use tangent::{Differentiable, grad};

pub type Vec3 = [f64; 3];

#[derive(Clone, Copy, Differentiable)]
pub struct Camera {
    pub rotation: Vec3,
    pub centre: Vec3,
    pub focal: f64,
    pub principal: [f64; 2],
    pub radial: [f64; 2],
}

#[grad]
fn dot(a: Vec3, b: Vec3) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[grad]
fn cross(a: Vec3, b: Vec3) -> Vec3 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[grad]
fn rotate(rotation: Vec3, p: Vec3) -> Vec3 {
    let angle = dot(rotation, rotation).sqrt();
    if angle == 0.0 {
        let turn = cross(rotation, p);
        return std::array::from_fn(|i| p[i] + turn[i]);
    }
    let axis = rotation.map(|r| r / angle);
    let (sin, cos) = angle.sin_cos();
    let (across, along) = (cross(axis, p), dot(axis, p) * (1.0 - cos));
    std::array::from_fn(|i| p[i] * cos + across[i] * sin + axis[i] * along)
}

#[grad(wrt(camera, point, weight))]
pub fn reprojection(camera: &Camera, point: Vec3, weight: f64, feature: [f64; 2]) -> [f64; 2] {
    let [x, y, z] = rotate(camera.rotation, std::array::from_fn(|i| point[i] - camera.centre[i]));
    let image = [x / z, y / z];
    let r2 = image[0] * image[0] + image[1] * image[1];
    let scale = camera.focal * (1.0 + r2 * (camera.radial[0] + r2 * camera.radial[1]));
    std::array::from_fn(|i| weight * (scale * image[i] + camera.principal[i] - feature[i]))
}

#[grad]
pub fn weight_error(weight: f64) -> f64 {
    1.0 - weight * weight
}

pub struct Data {
    pub cameras: usize,
    pub points: usize,
    /// A camera, a point, and where the one sees the other.
    pub seen: Vec<(usize, usize, [f64; 2])>,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let (mut rng, cameras, points) = (Lcg(7), 11, 200 * scale);
    let mut x = rng.vector(11 * cameras + 3 * points, -0.3, 0.3);
    x[..11 * cameras].chunks_exact_mut(11).for_each(|camera| camera[6] += 2.0);
    x[11 * cameras..].chunks_exact_mut(3).for_each(|point| point[2] += 4.0);
    x.extend(rng.vector(5 * points, 0.5, 1.0));
    let seen = (0..5 * points)
        .map(|i| (i % cameras, i % points, [rng.uniform(-1.0, 1.0), rng.uniform(-1.0, 1.0)]))
        .collect();
    (x, Data { cameras, points, seen })
}

#[grad]
fn camera(c: &[f64]) -> Camera {
    Camera {
        rotation: [c[0], c[1], c[2]],
        centre: [c[3], c[4], c[5]],
        focal: c[6],
        principal: [c[7], c[8]],
        radial: [c[9], c[10]],
    }
}

#[grad(wrt(x))]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let cameras: Vec<Camera> = x[..11 * data.cameras].chunks_exact(11).map(camera).collect();
    let (points, weights) = x[11 * data.cameras..].split_at(3 * data.points);
    let mut total = 0.0;
    for (&(c, p, feature), &weight) in data.seen.iter().zip(weights) {
        let [u, v] =
            reprojection(&cameras[c], [points[3 * p], points[3 * p + 1], points[3 * p + 2]], weight, feature);
        total += u * u + v * v + weight_error(weight).powi(2);
    }
    0.5 * total
}

/// Reverse mode, written out for each observation.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    grad.fill(0.0);
    let (mut total, points, weights) = (0.0, 11 * data.cameras, 11 * data.cameras + 3 * data.points);
    for (o, &(c, p, feature)) in data.seen.iter().enumerate() {
        let (c, p, w) = (11 * c, points + 3 * p, x[weights + o]);
        let Camera { rotation, centre, focal, principal, radial } = camera(&x[c..c + 11]);
        let q = rotate(rotation, std::array::from_fn(|i| x[p + i] - centre[i]));
        let image = [q[0] / q[2], q[1] / q[2]];
        let r2 = image[0] * image[0] + image[1] * image[1];
        let distortion = 1.0 + r2 * (radial[0] + r2 * radial[1]);
        let miss = [0, 1].map(|i| focal * distortion * image[i] + principal[i] - feature[i]);
        let squared = miss[0] * miss[0] + miss[1] * miss[1];
        total += 0.5 * (w * w * squared + (1.0 - w * w).powi(2));
        grad[weights + o] = w * (squared - 2.0 * (1.0 - w * w));

        let d = miss.map(|miss| w * w * miss);
        let d_scale = d[0] * image[0] + d[1] * image[1];
        let d_r2 = d_scale * focal * (radial[0] + 2.0 * r2 * radial[1]);
        let [a, b] = [0, 1].map(|i| (d[i] * focal * distortion + 2.0 * d_r2 * image[i]) / q[2]);
        let d_q = [a, b, -a * image[0] - b * image[1]];
        let (d_rotation, d_point) =
            (rotation_gradient(rotation, cross(q, d_q)), rotate(rotation.map(|r| -r), d_q));
        for i in 0..3 {
            grad[c + i] += d_rotation[i];
            grad[c + 3 + i] -= d_point[i];
            grad[p + i] += d_point[i];
        }
        let rest = [d_scale * distortion, d[0], d[1], d_scale * focal * r2, d_scale * focal * r2 * r2];
        grad[c + 6..c + 11].iter_mut().zip(rest).for_each(|(g, d)| *g += d);
    }
    total
}

/// The gradient by a rotation vector `r`, from the sum of (rotated point) x (its adjoint).
fn rotation_gradient(r: Vec3, torque: Vec3) -> Vec3 {
    let angle = dot(r, r).sqrt();
    let (sin, cos) = angle.sin_cos();
    let (once, a, b) = (cross(r, torque), (1.0 - cos) / angle.powi(2), (angle - sin) / angle.powi(3));
    let twice = cross(r, once);
    std::array::from_fn(|i| torque[i] - a * once[i] + b * twice[i])
}
