use super::geometry::{Vector, power};
use std::path::PathBuf;

tangent::differentiable!();

pub struct Settings {
    step: f64,
    count: usize,
    log: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { step: 0.125, count: 6, log: None }
    }
}

#[derive(Clone)]
pub struct State {
    pub position: Vector,
    pub velocity: Vector,
    pub steps: usize,
}

impl State {
    pub fn launch(velocity: Vector) -> State {
        State { position: Vector::new(1.0, 0.0), velocity, steps: 0 }
    }
}

#[tangent::grad(order = 2)]
pub trait Force {
    fn on(&self, state: &State) -> Vector;

    fn weight(&self) -> f64 {
        1.0
    }
}

pub struct Gravity {
    pub mass: f64,
}

impl Force for Gravity {
    fn on(&self, state: &State) -> Vector {
        -state.position * (self.mass / power(state.position.norm(), 3))
    }
}

pub struct Drag(pub f64);

impl Force for Drag {
    fn on(&self, state: &State) -> Vector {
        -state.velocity
    }

    fn weight(&self) -> f64 {
        self.0 * self.0
    }
}

#[derive(Debug)]
pub enum Failure {
    Crashed,
}

pub fn fly(state: &mut State, forces: &[Box<dyn Force>], settings: &Settings) -> Result<(), Failure> {
    for _ in 0..settings.count {
        for force in forces {
            state.velocity += force.on(state) * (force.weight() * settings.step);
        }
        state.position += state.velocity * settings.step;
        state.steps += 1;
        if state.position.is_inside(0.01) {
            return Err(Failure::Crashed);
        }
        record(settings, state.steps);
    }
    Ok(())
}

fn record(settings: &Settings, step: usize) {
    if let Some(path) = &settings.log {
        std::fs::write(path, step.to_string()).unwrap();
    }
}

pub fn checksum(state: &State) -> u64 {
    let x = state.position.x;
    std::thread::spawn(move || x.to_bits()).join().unwrap()
}
