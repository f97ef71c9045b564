//! The objectives of `benches/workloads`, generic over the scalar, so that every crate runs the same code.
//!
//! The four workloads that respell another would record the same operations, and are left out.

use crate::number::Number;
use crate::workloads::*;
use std::f64::consts::TAU;

pub trait Objective {
    fn at<T: Number>(&self, x: &[T]) -> T;
}

/// Starts from the first term, which spares the crates without constants a node.
fn sum<T: Number>(terms: impl Iterator<Item = T>) -> T {
    terms.reduce(|total, term| total + term).expect("no sum here is empty")
}

fn log_sum_exp<T: Number>(v: &[T]) -> T {
    let top = v[1..].iter().fold(v[0], |top, &entry| top.max(entry));
    top + sum(v.iter().map(|&entry| (entry - top).exp())).ln()
}

fn dot<T: Number>(weights: &[T], row: &[f64]) -> T {
    sum(weights.iter().zip(row).map(|(&weight, &entry)| weight * entry))
}

fn rodrigues<T: Number>(w: &[T]) -> [[T; 3]; 3] {
    let angle2 = w[0] * w[0] + w[1] * w[1] + w[2] * w[2];
    let (a, b, c) = if angle2.exceeds(1e-12) {
        let angle = angle2.sqrt();
        let cos = angle.cos();
        (angle.sin() / angle, cos.taken_from(1.0) / angle2, cos)
    } else {
        (angle2.lift(1.0), angle2.lift(0.5), (angle2 * 0.5).taken_from(1.0))
    };
    [
        [b * w[0] * w[0] + c, b * w[0] * w[1] - a * w[2], b * w[0] * w[2] + a * w[1]],
        [b * w[1] * w[0] + a * w[2], b * w[1] * w[1] + c, b * w[1] * w[2] - a * w[0]],
        [b * w[2] * w[0] - a * w[1], b * w[2] * w[1] + a * w[0], b * w[2] * w[2] + c],
    ]
}

impl Objective for bundle::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let (cameras, points) = x.split_at(self.cameras * 11);
        let rotations: Vec<_> = cameras.chunks(11).map(rodrigues).collect();
        sum(self.pixels.iter().enumerate().map(|(i, pixel)| {
            let (c, p) = (self.camera_of[i], self.point_of[i]);
            let (camera, point) = (&cameras[c * 11..][..11], &points[3 * p..][..3]);
            let offset = [point[0] - camera[3], point[1] - camera[4], point[2] - camera[5]];
            let local = rotations[c].map(|row| row[0] * offset[0] + row[1] * offset[1] + row[2] * offset[2]);
            let (u, v) = (local[0] / local[2], local[1] / local[2]);
            let r2 = u * u + v * v;
            let zoom = camera[6] * (r2 * (camera[9] + r2 * camera[10]) + 1.0);
            (zoom * u + camera[7] - pixel[0]).powi(2) + (zoom * v + camera[8] - pixel[1]).powi(2)
        }))
    }
}

impl Objective for det::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let n = self.n;
        sum(x.chunks(n * n).map(|matrix| {
            let mut a = matrix.to_vec();
            sum((0..n).map(|k| {
                let is_larger = |i: usize, best: usize| a[i * n + k].abs() > a[best * n + k].abs();
                let best = (k + 1..n).fold(k, |best, i| if is_larger(i, best) { i } else { best });
                if best != k {
                    (0..n).for_each(|j| a.swap(k * n + j, best * n + j));
                }
                let pivot = a[k * n + k];
                for i in k + 1..n {
                    let factor = a[i * n + k] / pivot;
                    for j in k + 1..n {
                        a[i * n + j] = a[i * n + j] - factor * a[k * n + j];
                    }
                }
                pivot.abs().ln()
            }))
        }))
    }
}

impl Objective for gmm::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let (d, k) = (self.d, self.k);
        let size = d * (d + 1) / 2;
        let (alphas, means, factors) = (&x[..k], &x[k..k + k * d], &x[k + k * d..]);
        let diagonals: Vec<T> = factors.chunks(size).flat_map(|q| q[..d].iter().map(|q| q.exp())).collect();
        let log_dets: Vec<T> = factors.chunks(size).map(|q| sum(q[..d].iter().copied())).collect();
        let diagonal = |c: usize| &diagonals[c * d..][..d];
        let lower = |c: usize| &factors[c * size + d..(c + 1) * size];
        let prior = sum((0..k).map(|c| {
            let squares = sum(diagonal(c).iter().chain(lower(c)).map(|&q| q * q));
            squares * (0.5 * self.gamma * self.gamma) - log_dets[c] * self.m
        }));
        let (mut centred, mut scores) = (means[..d].to_vec(), alphas.to_vec());
        let likelihood = sum(self.points.chunks(d).map(|point| {
            for c in 0..k {
                for j in 0..d {
                    centred[j] = means[c * d + j].taken_from(point[j]);
                }
                let (diagonal, lower) = (diagonal(c), lower(c));
                let norm = sum((0..d).map(|r| {
                    let row = &lower[(r * r - r) / 2..][..r];
                    let y = row.iter().zip(&centred).fold(diagonal[r] * centred[r], |y, (&q, &v)| y + q * v);
                    y * y
                }));
                scores[c] = alphas[c] + log_dets[c] - norm * 0.5;
            }
            log_sum_exp(&scores)
        }));
        (log_sum_exp(alphas) + 0.5 * d as f64 * TAU.ln()) * (self.points.len() / d) as f64 - likelihood
            + prior
    }
}

impl Objective for heat::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let (start, rates) = x.split_at(self.target.len());
        let (mut u, mut next) = (start.to_vec(), start.to_vec());
        for _ in 0..self.steps {
            for i in 1..u.len() - 1 {
                let curvature = u[i - 1] - u[i] * 2.0 + u[i + 1];
                next[i] = u[i] + rates[i] * (u[i] * u[i] + 1.0) * curvature;
            }
            std::mem::swap(&mut u, &mut next);
        }
        sum(u.iter().zip(&self.target).map(|(&u, &target)| (u - target).powi(2))) * 0.5
    }
}

impl Objective for lennard_jones::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let mut energy = x[0].lift(0.0);
        for (i, a) in x.chunks_exact(3).enumerate() {
            for b in x[3 * i + 3..].chunks_exact(3) {
                let (dx, dy, dz) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
                let s6 = (dx * dx + dy * dy + dz * dz).dividing(self.sigma * self.sigma).powi(3);
                energy = energy + (s6 * s6 - s6);
            }
        }
        energy * (4.0 * self.epsilon)
    }
}

impl Objective for llsq::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let squares = self.t.iter().zip(&self.y).map(|(&t, &y)| {
            let powers = std::iter::successors(Some(1.0), |power| Some(power * t));
            let residual = sum(x.iter().zip(powers).map(|(&coefficient, power)| coefficient * power)) - y;
            residual * residual
        });
        sum(squares) * 0.5
    }
}

impl Objective for logistic::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let (weights, bias) = (&x[..self.features], x[self.features]);
        let rows = self.rows.chunks(self.features).zip(&self.labels);
        let loss = sum(rows.map(|(row, &label)| ((dot(weights, row) + bias) * -label).exp().ln_1p()));
        loss / self.labels.len() as f64 + sum(weights.iter().map(|&w| w * w)) * (0.5 * self.ridge)
    }
}

impl Objective for lse::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        log_sum_exp(x)
    }
}

impl Objective for lstm::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let sigmoid = |z: T| ((-z).exp() + 1.0).dividing(1.0);
        let (w, zero) = (self.width, x[0].lift(0.0));
        let steps = self.sequence.len() / w - 1;
        let (layers, ends) = x.split_at(8 * w * self.layers);
        let (mut hidden, mut cell) = (vec![zero; self.layers * w], vec![zero; self.layers * w]);
        let (mut signal, mut logits) = (vec![zero; w], vec![zero; w]);
        let losses = (0..steps).map(|t| {
            for j in 0..w {
                signal[j] = ends[j] * self.sequence[t * w + j];
            }
            for (l, p) in layers.chunks(8 * w).enumerate() {
                for j in 0..w {
                    let gate = |input: T, g: usize| input * p[g * w + j] + p[(4 + g) * w + j];
                    let at = l * w + j;
                    let (forget, admit) = (sigmoid(gate(signal[j], 0)), sigmoid(gate(hidden[at], 1)));
                    let (emit, change) = (sigmoid(gate(signal[j], 2)), gate(hidden[at], 3).tanh());
                    cell[at] = cell[at] * forget + admit * change;
                    hidden[at] = emit * cell[at].tanh();
                    signal[j] = hidden[at];
                }
            }
            for j in 0..w {
                logits[j] = signal[j] * ends[w + j] + ends[2 * w + j];
            }
            let normaliser = log_sum_exp(&logits);
            sum((0..w).map(|j| (normaliser - logits[j]) * self.sequence[(t + 1) * w + j]))
        });
        sum(losses) / (steps * w) as f64
    }
}

impl Objective for mlp::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let (n, h) = (self.inputs, self.hidden);
        let (w1, b1, w2, b2) = (&x[..h * n], &x[h * n..][..h], &x[h * n + h..][..h], x[h * n + 2 * h]);
        let squares = self.samples.chunks(n).zip(&self.targets).map(|(sample, &target)| {
            let error =
                sum((0..h).map(|i| w2[i] * (dot(&w1[i * n..][..n], sample) + b1[i]).tanh())) + b2 - target;
            error * error
        });
        sum(squares) / self.targets.len() as f64
    }
}

impl Objective for pendulum::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        let (mut angle, mut rate, dt) = (x[0], x[1], self.dt);
        let acceleration = |angle: T, rate: T| x[4] - x[3] * rate - x[2] * angle.sin();
        let squares = self.observed.iter().map(|&observed| {
            let a1 = acceleration(angle, rate);
            let v2 = rate + a1 * (0.5 * dt);
            let a2 = acceleration(angle + rate * (0.5 * dt), v2);
            let v3 = rate + a2 * (0.5 * dt);
            let a3 = acceleration(angle + v2 * (0.5 * dt), v3);
            let v4 = rate + a3 * dt;
            let a4 = acceleration(angle + v3 * dt, v4);
            angle = angle + (rate + (v2 + v3) * 2.0 + v4) * (dt / 6.0);
            rate = rate + (a1 + (a2 + a3) * 2.0 + a4) * (dt / 6.0);
            (angle - observed).powi(2)
        });
        sum(squares) * dt
    }
}

impl Objective for rosenbrock::Data {
    fn at<T: Number>(&self, x: &[T]) -> T {
        sum(x.windows(2).map(|w| (w[1] - w[0] * w[0]).powi(2) * 100.0 + w[0].taken_from(1.0).powi(2)))
    }
}
