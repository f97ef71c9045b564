use crate::factors::{Factor, Key};
use crate::lie::{Manifold, Pose, Twist};
use std::ops::Index;

#[derive(Debug, Clone, Default)]
pub struct Values(pub Vec<Pose>);

impl Index<Key> for Values {
    type Output = Pose;
    fn index(&self, key: Key) -> &Pose {
        &self.0[key.0]
    }
}

impl Values {
    pub fn dim(&self) -> usize {
        6 * self.0.len()
    }

    pub fn retract(&self, delta: &[f64]) -> Values {
        Values(
            self.0
                .iter()
                .zip(delta.chunks_exact(6))
                .map(|(p, d)| p.retract(&Twist::from_column_slice(d)))
                .collect(),
        )
    }

    pub fn gather(&self, keys: &[Key]) -> Vec<Pose> {
        keys.iter().map(|&k| self[k]).collect()
    }
}

#[derive(Default)]
pub struct Graph {
    pub factors: Vec<Box<dyn Factor>>,
}

impl Graph {
    pub fn add(&mut self, factor: impl Factor + 'static) -> &mut Self {
        self.factors.push(Box::new(factor));
        self
    }

    pub fn cost(&self, values: &Values) -> f64 {
        self.factors
            .iter()
            .map(|f| 0.5 * f.loss().rho(f.residual(&values.gather(&f.keys())).norm_squared()))
            .sum()
    }

    /// The cost after a step, as a line search sees it.
    pub fn cost_after(&self, values: &Values, delta: &[f64]) -> f64 {
        self.cost(&values.retract(delta))
    }
}

tangent::differentiable!();
