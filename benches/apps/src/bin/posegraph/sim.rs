use crate::camera::Camera;
use crate::factors::{Between, Key, Loss, Prior, Sighting};
use crate::graph::{Graph, Values};
use crate::lie::{Manifold, Pose, Twist};
use nalgebra::{Matrix6, Point2, Point3, Vector2, Vector3};
use rand::{rngs::StdRng, Rng, SeedableRng};
use rand_distr::StandardNormal;

/// A loop of `n` poses, and the start that odometry gives. The odometry's residuals are 0 there.
pub fn circuit(n: usize) -> (Graph, Values) {
    let mut rng = StdRng::seed_from_u64(1);
    let mut normal = move || rng.sample::<f64, _>(StandardNormal);
    let truth: Vec<Pose> = (0..n)
        .map(|i| {
            let a = std::f64::consts::TAU * i as f64 / n as f64;
            Pose::new(
                Vector3::new(5.0 * a.cos(), 5.0 * a.sin(), 0.3 * (2.0 * a).sin()),
                Vector3::z() * a * 0.45,
            )
        })
        .collect();
    let camera = Camera { focal: 400.0, centre: Point2::new(320.0, 240.0), k1: -0.1, k2: 0.01 };
    let mut graph = Graph::default();
    graph.add(Prior { key: Key(0), mean: truth[0], sigma: 0.01 });
    let mut start = vec![truth[0]];
    for i in 0..n {
        let j = (i + 1) % n;
        let measured = truth[i].inv_mul(&truth[j]).retract(&Twist::from_fn(|_, _| 0.01 * normal()));
        let loss = if j == 0 { Loss::Cauchy(3.0) } else { Loss::Squared };
        graph.add(Between {
            from: Key(i),
            to: Key(j),
            measured,
            sqrt_information: Matrix6::identity() * 100.0,
            loss,
        });
        if j != 0 {
            start.push(start[i] * measured);
        }
        for _ in 0..2 {
            let seen = Point3::new(normal(), normal(), 8.0 + normal());
            let pixel = camera.project(&seen).unwrap() + Vector2::new(normal(), normal());
            graph.add(Sighting { key: Key(i), camera, landmark: truth[i] * seen, pixel });
        }
    }
    (graph, Values(start))
}

tangent::differentiable!();
