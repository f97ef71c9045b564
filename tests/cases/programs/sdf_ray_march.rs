//! kind: sphere tracing through a scene of boxed trait objects, against a depth image
//! x: -0.35, 0.1, 3.0, 0.8, 0.75, 0.28, 0.35, -0.9
//! value: 0.3365377645637573
//! gradient: 0.131467221222143, -0.0814976353225694, -0.487998753197303, 0.532129016930473, 0.0543833680354022, 0.0138582541230619, 0.0996752247858212, -0.546426232153958

use tangent::{Differentiable, grad};

type Point = [f64; 3];

#[grad]
trait Shape {
    fn distance(&self, p: Point) -> f64;

    /// Distance along the ray to the surface, if it is reached.
    fn trace(&self, direction: Point) -> Option<f64> {
        let mut t = 0.0;
        for _ in 0..80 {
            let step = self.distance(direction.map(|c| c * t));
            t += step;
            if step < 1e-13 {
                return Some(t);
            } else if t > 20.0 {
                break;
            }
        }
        None
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Sphere {
    centre: Point,
    radius: f64,
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Torus(Point, f64, f64);

#[derive(Clone)]
#[derive(Differentiable)]
struct Floor(f64);

#[grad]
impl Shape for Sphere {
    fn distance(&self, p: Point) -> f64 {
        p.iter().zip(self.centre).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt() - self.radius
    }
}

#[grad]
impl Shape for Torus {
    fn distance(&self, [px, py, pz]: Point) -> f64 {
        let Torus([cx, cy, cz], major, minor) = self;
        ((px - cx).hypot(py - cy) - major).hypot(pz - cz) - minor
    }
}

#[grad]
impl Shape for Floor {
    fn distance(&self, p: Point) -> f64 {
        p[1] - self.0 - 0.3 * (p[2] - 3.0)
    }
}

#[derive(Differentiable)]
struct Blend {
    parts: Vec<Box<dyn Shape>>,
    softness: f64,
}

#[grad]
impl Shape for Blend {
    fn distance(&self, p: Point) -> f64 {
        let k = self.softness;
        let smooth_min = |a: f64, b: f64| 0.5 * (a + b - (a - b).hypot(k));
        self.parts.iter().map(|part| part.distance(p)).reduce(smooth_min).unwrap_or(f64::INFINITY)
    }
}

#[grad]
pub fn sdf_ray_march(x: &[f64]) -> f64 {
    let scene = Blend {
        parts: vec![
            Box::new(Sphere { centre: [x[0], x[1], x[2]], radius: x[3] }),
            Box::new(Torus([0.9, 0.0, 3.2], x[4], x[5])),
            Box::new(Floor(x[7])),
        ],
        softness: x[6],
    };
    let pixels = [
        (-0.15, 0.05, 2.3),
        (0.0, -0.1, 2.4),
        (0.3, 0.24, 3.1),
        (0.5, 0.0, 3.2),
        (-0.2, -0.6, 2.1),
        (-0.3, 0.9, 5.0),
    ];
    let mut loss = 0.0;
    for (u, v, depth) in pixels {
        let length = f64::sqrt(u * u + v * v + 1.0);
        loss += scene.trace([u / length, v / length, 1.0 / length]).map_or(0.25, |t| (t - depth).powi(2));
    }
    loss
}
