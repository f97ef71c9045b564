//! Each workload's input, and the contenders that Rust can call on it.

use crate::{adolc, tapes, workloads};
use std::hint::black_box;

/// Overwrites the gradient, unless it is the plain function. Returns the value, unless it is a tape.
pub type Call<'a> = Box<dyn FnMut(&mut Vec<f64>) -> Option<f64> + 'a>;

/// A field of a workload's `Data`, for the ports in other languages.
pub enum Field<'a> {
    Real(f64),
    Count(usize),
    Reals(&'a [f64]),
    Indices(&'a [usize]),
}

/// A workload at one scale.
pub struct Case {
    pub x: Vec<f64>,
    pub data: Box<dyn Data>,
}

pub trait Data {
    /// In the order of their declaration.
    fn fields(&self) -> Vec<Field<'_>>;
    fn contender<'a>(&'a self, name: &str, x: &'a [f64]) -> Option<Call<'a>>;
}

macro_rules! compiled {
    ($workload:ident, $name:ident, $x:ident, $data:ident) => {{
        use workloads::$workload::{by_hand, objective};
        let call: Option<Call> = match $name {
            "plain" => Some(Box::new(move |_| Some(objective(black_box($x), black_box($data))))),
            "by hand" => Some(Box::new(move |out| Some(by_hand(black_box($x), black_box($data), out)))),
            "`#[grad]`" => {
                Some(Box::new(move |out| Some(objective::grad_into(black_box($x), black_box($data), out))))
            }
            _ => None,
        };
        call
    }};
}

/// A workload that respells another has no ports of its own.
macro_rules! cases {
    (ported: { $($ported:ident |$data:pat_param| $fields:expr;)* } respelled: $($respelled:ident),*) => {
        $(impl Data for workloads::$ported::Data {
            fn fields(&self) -> Vec<Field<'_>> {
                let $data = self;
                $fields.into()
            }

            fn contender<'a>(&'a self, name: &str, x: &'a [f64]) -> Option<Call<'a>> {
                match name {
                    "ADOL-C" => Some(adolc::contender(stringify!($ported), x, &self.fields())),
                    _ => compiled!($ported, name, x, self).or_else(|| tapes::contender(name, x, self)),
                }
            }
        })*

        pub fn case(workload: &str, scale: usize) -> Option<Case> {
            match workload {
                $(stringify!($ported) => {
                    let (x, data) = workloads::$ported::setup(scale);
                    Some(Case { x, data: Box::new(data) })
                })*
                $(stringify!($respelled) => {
                    struct Respelled(workloads::$respelled::Data);

                    impl Data for Respelled {
                        fn fields(&self) -> Vec<Field<'_>> {
                            Vec::new()
                        }

                        fn contender<'a>(&'a self, name: &str, x: &'a [f64]) -> Option<Call<'a>> {
                            let data = &self.0;
                            compiled!($respelled, name, x, data)
                        }
                    }

                    let (x, data) = workloads::$respelled::setup(scale);
                    Some(Case { x, data: Box::new(Respelled(data)) })
                })*
                _ => None,
            }
        }
    };
}

use Field::{Count, Indices, Real, Reals};

cases! {
    ported: {
        bundle |d| [Count(d.cameras), Indices(&d.camera_of), Indices(&d.point_of), Reals(d.pixels.as_flattened())];
        det |d| [Count(d.n)];
        gmm |d| [Count(d.d), Count(d.k), Reals(&d.points), Real(d.gamma), Real(d.m)];
        heat |d| [Count(d.steps), Reals(&d.target)];
        lennard_jones |d| [Real(d.epsilon), Real(d.sigma)];
        llsq |d| [Reals(&d.t), Reals(&d.y)];
        logistic |d| [Count(d.features), Reals(&d.rows), Reals(&d.labels), Real(d.ridge)];
        lse |_| [];
        lstm |d| [Count(d.layers), Count(d.width), Reals(&d.sequence)];
        mlp |d| [Count(d.inputs), Count(d.hidden), Reals(&d.samples), Reals(&d.targets)];
        pendulum |d| [Real(d.dt), Reals(&d.observed)];
        rosenbrock |_| [];
    }
    respelled: lennard_jones_vec3, logistic_iter, pendulum_closure, rosenbrock_iter
}
