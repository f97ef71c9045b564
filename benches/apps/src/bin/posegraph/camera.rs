use nalgebra::{Point2, Point3};

#[derive(Debug, Clone, Copy)]
pub struct Camera {
    pub focal: f64,
    pub centre: Point2<f64>,
    pub k1: f64,
    pub k2: f64,
}

impl Camera {
    /// `None` for a point behind the camera.
    pub fn project(&self, p: &Point3<f64>) -> Option<Point2<f64>> {
        if p.z < 0.1 {
            return None;
        }
        let n = p.coords.xy() / p.z;
        let r2 = n.norm_squared();
        let distortion = 1.0 + r2 * (self.k1 + r2 * self.k2);
        Some(self.centre + n * (self.focal * distortion))
    }
}

tangent::differentiable!();
