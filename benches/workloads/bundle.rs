//! Bundle adjustment: squared reprojection errors, Rodrigues rotations, radial distortion.

use crate::random::Lcg;
use tangent::grad;

/// Rotation vector (3), centre (3), focal length, principal point (2), radial distortion (2).
const CAMERA: usize = 11;

/// `x` holds the cameras, then the points. The last three fields have one entry per observation.
pub struct Data {
    pub cameras: usize,
    pub camera_of: Vec<usize>,
    pub point_of: Vec<usize>,
    pub pixels: Vec<[f64; 2]>,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(6);
    let (cameras, points) = (50 * scale, 1000 * scale);
    let mut x = Vec::new();
    for _ in 0..cameras {
        x.extend(rng.vector(3, -0.3, 0.3));
        x.extend(rng.vector(2, -1.0, 1.0));
        x.extend([rng.uniform(-6.0, -4.0), rng.uniform(1.5, 2.5)]);
        x.extend(rng.vector(4, -0.1, 0.1));
    }
    x[..3].fill(0.0); // The first camera fixes the frame.
    x.extend(rng.vector(3 * points, -1.0, 1.0));
    let mut data = Data { cameras, camera_of: vec![], point_of: vec![], pixels: vec![] };
    for _ in 0..5 * points {
        let c = rng.uniform(0.0, cameras as f64) as usize;
        let p = rng.uniform(0.0, points as f64) as usize;
        let camera = &x[c * CAMERA..][..CAMERA];
        let (u, v) = project(camera, &rodrigues(camera), &x[cameras * CAMERA + 3 * p..][..3]);
        data.camera_of.push(c);
        data.point_of.push(p);
        data.pixels.push([u + rng.uniform(-0.05, 0.05), v + rng.uniform(-0.05, 0.05)]);
    }
    (x, data)
}

/// The rotation by the angle |w| about the axis w.
#[grad(order = 2)]
fn rodrigues(w: &[f64]) -> [[f64; 3]; 3] {
    let angle2 = w[0] * w[0] + w[1] * w[1] + w[2] * w[2];
    let (a, b, c) = if angle2 > 1e-12 {
        let angle = angle2.sqrt();
        let cos = angle.cos();
        (angle.sin() / angle, (1.0 - cos) / angle2, cos)
    } else {
        (1.0, 0.5, 1.0 - 0.5 * angle2)
    };
    [
        [b * w[0] * w[0] + c, b * w[0] * w[1] - a * w[2], b * w[0] * w[2] + a * w[1]],
        [b * w[1] * w[0] + a * w[2], b * w[1] * w[1] + c, b * w[1] * w[2] - a * w[0]],
        [b * w[2] * w[0] - a * w[1], b * w[2] * w[1] + a * w[0], b * w[2] * w[2] + c],
    ]
}

#[grad(order = 2)]
fn project(camera: &[f64], rotation: &[[f64; 3]; 3], point: &[f64]) -> (f64, f64) {
    let offset = [point[0] - camera[3], point[1] - camera[4], point[2] - camera[5]];
    let mut local = [0.0; 3];
    for i in 0..3 {
        local[i] = rotation[i][0] * offset[0] + rotation[i][1] * offset[1] + rotation[i][2] * offset[2];
    }
    let (u, v) = (local[0] / local[2], local[1] / local[2]);
    let r2 = u * u + v * v;
    let zoom = camera[6] * (1.0 + r2 * (camera[9] + r2 * camera[10]));
    (zoom * u + camera[7], zoom * v + camera[8])
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let cameras = &x[..data.cameras * CAMERA];
    let points = &x[data.cameras * CAMERA..];
    let mut rotations = Vec::with_capacity(data.cameras);
    for c in 0..data.cameras {
        rotations.push(rodrigues(&cameras[c * CAMERA..c * CAMERA + 3]));
    }
    let mut total = 0.0;
    for i in 0..data.pixels.len() {
        let (c, p) = (data.camera_of[i], data.point_of[i]);
        let camera = &cameras[c * CAMERA..(c + 1) * CAMERA];
        let (u, v) = project(camera, &rotations[c], &points[3 * p..3 * p + 3]);
        total += (u - data.pixels[i][0]).powi(2) + (v - data.pixels[i][1]).powi(2);
    }
    total
}

/// Gathers a few observations, runs their lens models and adjoints in vector lanes, and scatters.
/// Rotations are pulled back once for each camera.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    const L: usize = 4;
    struct Pose {
        rotation: [[f64; 3]; 3],
        d_rotation: [[f64; 3]; 3],
        /// The coefficients a and b of `rodrigues`, and their derivatives divided by the angle.
        series: [f64; 4],
    }
    let (cameras, points) = x.split_at(data.cameras * CAMERA);
    grad.fill(0.0);
    let (d_cameras, d_points) = grad.split_at_mut(data.cameras * CAMERA);
    let mut poses: Vec<Pose> = cameras
        .chunks_exact(CAMERA)
        .map(|w| {
            let angle2 = w[0] * w[0] + w[1] * w[1] + w[2] * w[2];
            let (series, c) = if angle2 > 1e-12 {
                let angle = angle2.sqrt();
                let (sin, cos) = angle.sin_cos();
                let (a, b) = (sin / angle, (1.0 - cos) / angle2);
                ([a, b, (cos - a) / angle2, (a - 2.0 * b) / angle2], cos)
            } else {
                ([1.0, 0.5, 0.0, 0.0], 1.0 - 0.5 * angle2)
            };
            let [a, b, ..] = series;
            let rotation = [
                [b * w[0] * w[0] + c, b * w[0] * w[1] - a * w[2], b * w[0] * w[2] + a * w[1]],
                [b * w[1] * w[0] + a * w[2], b * w[1] * w[1] + c, b * w[1] * w[2] - a * w[0]],
                [b * w[2] * w[0] - a * w[1], b * w[2] * w[1] + a * w[0], b * w[2] * w[2] + c],
            ];
            Pose { rotation, d_rotation: [[0.0; 3]; 3], series }
        })
        .collect();

    assert_eq!(data.pixels.len() % L, 0);
    let mut total = 0.0;
    let indices = data.camera_of.chunks_exact(L).zip(data.point_of.chunks_exact(L));
    for ((cs, ps), pixels) in indices.zip(data.pixels.chunks_exact(L)) {
        let (mut offsets, mut locals, mut lenses) = ([[0.0; L]; 3], [[0.0; L]; 3], [[0.0; L]; 5]);
        for l in 0..L {
            let (camera, point) = (&cameras[cs[l] * CAMERA..][..CAMERA], &points[3 * ps[l]..][..3]);
            let r = &poses[cs[l]].rotation;
            let offset = [point[0] - camera[3], point[1] - camera[4], point[2] - camera[5]];
            for i in 0..3 {
                offsets[i][l] = offset[i];
                locals[i][l] = r[i][0] * offset[0] + r[i][1] * offset[1] + r[i][2] * offset[2];
            }
            let lens = [camera[6], camera[7] - pixels[l][0], camera[8] - pixels[l][1], camera[9], camera[10]];
            for i in 0..5 {
                lenses[i][l] = lens[i];
            }
        }
        let (mut d_locals, mut d_lenses, mut squares) = ([[0.0; L]; 3], [[0.0; L]; 5], [0.0; L]);
        for l in 0..L {
            let (focal, k1, k2) = (lenses[0][l], lenses[3][l], lenses[4][l]);
            let inverse = 1.0 / locals[2][l];
            let (u, v) = (locals[0][l] * inverse, locals[1][l] * inverse);
            let r2 = u * u + v * v;
            let distortion = 1.0 + r2 * (k1 + r2 * k2);
            let zoom = focal * distortion;
            let (e_u, e_v) = (zoom * u + lenses[1][l], zoom * v + lenses[2][l]);
            squares[l] = e_u * e_u + e_v * e_v;

            let (e_u, e_v) = (2.0 * e_u, 2.0 * e_v);
            let d_zoom = e_u * u + e_v * v;
            let d_distortion = d_zoom * focal;
            let radial = 2.0 * d_distortion * (k1 + 2.0 * r2 * k2);
            let (d_u, d_v) = ((e_u * zoom + radial * u) * inverse, (e_v * zoom + radial * v) * inverse);
            (d_locals[0][l], d_locals[1][l], d_locals[2][l]) = (d_u, d_v, -(d_u * u + d_v * v));
            (d_lenses[0][l], d_lenses[1][l], d_lenses[2][l]) = (d_zoom * distortion, e_u, e_v);
            (d_lenses[3][l], d_lenses[4][l]) = (d_distortion * r2, d_distortion * r2 * r2);
        }
        for l in 0..L {
            let (d_camera, d_point) =
                (&mut d_cameras[cs[l] * CAMERA..][..CAMERA], &mut d_points[3 * ps[l]..][..3]);
            let pose = &mut poses[cs[l]];
            let r = pose.rotation;
            total += squares[l];
            for i in 0..5 {
                d_camera[6 + i] += d_lenses[i][l];
            }
            for j in 0..3 {
                let d_offset = r[0][j] * d_locals[0][l] + r[1][j] * d_locals[1][l] + r[2][j] * d_locals[2][l];
                d_point[j] += d_offset;
                d_camera[3 + j] -= d_offset;
            }
            for i in 0..3 {
                for j in 0..3 {
                    pose.d_rotation[i][j] += d_locals[i][l] * offsets[j][l];
                }
            }
        }
    }

    for ((w, d_w), pose) in cameras.chunks_exact(CAMERA).zip(d_cameras.chunks_exact_mut(CAMERA)).zip(&poses) {
        let (g, [a, b, a_rate, b_rate]) = (pose.d_rotation, pose.series);
        let skew = [g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]];
        let even: [f64; 3] = std::array::from_fn(|i| (0..3).map(|j| (g[i][j] + g[j][i]) * w[j]).sum());
        let along: f64 =
            (0..3).map(|i| (a_rate * skew[i] + 0.5 * b_rate * even[i]) * w[i] - a * g[i][i]).sum();
        for i in 0..3 {
            d_w[i] = a * skew[i] + b * even[i] + along * w[i];
        }
    }
    total
}
