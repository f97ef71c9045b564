use crate::camera::Camera;
use crate::lie::{Manifold, Pose};
use nalgebra::{DVector, Matrix6, Point2, Point3};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub usize);

#[derive(Debug, Clone, Copy)]
pub enum Loss {
    Squared,
    Cauchy(f64),
}

impl Loss {
    pub fn rho(&self, s: f64) -> f64 {
        match *self {
            Loss::Squared => s,
            Loss::Cauchy(c) => c * c * (s / (c * c)).ln_1p(),
        }
    }

    pub fn weight(&self, s: f64) -> f64 {
        match *self {
            Loss::Squared => 1.0,
            Loss::Cauchy(c) => 1.0 / (1.0 + s / (c * c)),
        }
    }
}

#[tangent::grad]
pub trait Factor {
    fn keys(&self) -> Vec<Key>;
    /// The whitened residual, given the poses of `keys` in order.
    fn residual(&self, poses: &[Pose]) -> DVector<f64>;
    fn loss(&self) -> Loss {
        Loss::Squared
    }
}

pub struct Prior {
    pub key: Key,
    pub mean: Pose,
    pub sigma: f64,
}

impl Factor for Prior {
    fn keys(&self) -> Vec<Key> {
        vec![self.key]
    }

    fn residual(&self, poses: &[Pose]) -> DVector<f64> {
        let r = self.mean.local(&poses[0]) / self.sigma;
        DVector::from_column_slice(r.as_slice())
    }
}

pub struct Between {
    pub from: Key,
    pub to: Key,
    pub measured: Pose,
    pub sqrt_information: Matrix6<f64>,
    pub loss: Loss,
}

impl Factor for Between {
    fn keys(&self) -> Vec<Key> {
        vec![self.from, self.to]
    }

    fn residual(&self, poses: &[Pose]) -> DVector<f64> {
        let predicted = poses[0].inverse() * poses[1];
        let r = self.sqrt_information * self.measured.local(&predicted);
        DVector::from_iterator(6, r.iter().copied())
    }

    fn loss(&self) -> Loss {
        self.loss
    }
}

pub struct Sighting {
    pub key: Key,
    pub camera: Camera,
    pub landmark: Point3<f64>,
    pub pixel: Point2<f64>,
}

impl Factor for Sighting {
    fn keys(&self) -> Vec<Key> {
        vec![self.key]
    }

    fn residual(&self, poses: &[Pose]) -> DVector<f64> {
        let in_camera = poses[0].inverse_transform_point(&self.landmark);
        match self.camera.project(&in_camera) {
            Some(pixel) => {
                let e = pixel - self.pixel;
                DVector::from_vec(vec![e.x, e.y])
            }
            None => DVector::zeros(2),
        }
    }
}

tangent::differentiable!();
