//! kind: a day of heating in a two-room building, with nested structs stepped through mutable methods
//! x: 0.12, 0.08, 1.6, 0.9, 0.15, 20.5, 0.06
//! value: 6.011728100123461
//! gradient: 0.825375703280492, -3.32880164745187, -0.842260440204514, -0.180130078763409, -1.09059741188519, 0.732784078442967, -2.56773594870909

use std::f64::consts::TAU;
use tangent::{Differentiable, grad};

struct Weather {
    outdoor: f64,
    sun: f64,
}

fn weather_at(hour: f64) -> Weather {
    let cycle = (TAU * (hour - 7.0) / 24.0).sin();
    Weather { outdoor: 3.0 + 5.0 * cycle, sun: 0.45 * cycle.max(0.0) }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Wall {
    area: f64,
    insulation: f64,
    temperature: f64,
}

#[derive(Clone, Default)]
#[derive(Differentiable)]
struct Thermostat {
    setpoint: f64,
    gains: (f64, f64),
    integral: f64,
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Room {
    name: String,
    air: f64,
    glazing: f64,
    walls: Vec<Wall>,
    heater: Option<Thermostat>,
}

#[grad]
impl Thermostat {
    fn power(&mut self, measured: f64, dt: f64) -> f64 {
        let error = self.setpoint - measured;
        let demand = self.gains.0 * error + self.gains.1 * self.integral;
        if (0.0..2.5).contains(&demand) {
            self.integral += error * dt;
        }
        demand.clamp(0.0, 2.5)
    }
}

impl Room {
    /// Advances the room and returns the energy bought, in kilowatt hours.
    #[grad(wrt(self, inflow, dt))]
    fn step(&mut self, weather: &Weather, inflow: f64, dt: f64) -> f64 {
        let heating = self.heater.as_mut().map_or(0.0, |h| h.power(self.air, dt));
        let mut gain =
            heating + inflow + self.glazing * (weather.sun - 0.0028 * (self.air - weather.outdoor));
        for wall in &mut self.walls {
            let inner = 0.004 * wall.area * (self.air - wall.temperature);
            let outer =
                0.001 * wall.area / (0.3 + wall.insulation / 0.04) * (wall.temperature - weather.outdoor);
            wall.temperature += dt * (inner - outer) / (0.05 * wall.area);
            gain -= inner;
        }
        self.air += dt * gain / 0.9;
        heating * dt
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Building {
    rooms: [Room; 2],
    door: f64,
    meter: f64,
}

#[grad]
impl Building {
    fn advance(&mut self, minute: u32, dt: f64) {
        let weather = weather_at(f64::from(minute) / 60.0);
        let [lounge, study] = &mut self.rooms;
        let exchange = self.door * (lounge.air - study.air);
        let tariff = if matches!(minute / 60, 7..=21) { 0.32 } else { 0.14 };
        self.meter += tariff * (lounge.step(&weather, -exchange, dt) + study.step(&weather, exchange, dt));
    }

    fn room(&self, name: &str) -> &Room {
        self.rooms.iter().find(|room| room.name == name).expect("no such room")
    }
}

#[grad]
pub fn building_thermal(x: &[f64]) -> f64 {
    let wall = |area, insulation| Wall { area, insulation, temperature: 15.0 };
    let heater = Some(Thermostat { setpoint: x[5], gains: (x[3], x[4]), ..Default::default() });
    let walls = vec![wall(30.0, x[0]), wall(18.0, x[1])];
    let lounge = Room { name: "lounge".into(), air: 16.0, glazing: x[2], walls, heater };
    let walls = vec![wall(12.0, x[1]); 2];
    let study = Room { name: "study".to_string(), air: 15.0, glazing: 1.0, walls, heater: None };
    let mut house = Building { rooms: [lounge, study], door: x[6], meter: 0.0 };

    let mut discomfort = 0.0;
    for minute in (0..24 * 60).step_by(30) {
        house.advance(minute, 0.5);
        discomfort += 0.5 * (19.0 - house.room("study").air).max(0.0).powi(2);
    }
    house.meter + 0.01 * discomfort + 4.0 * (x[0] + x[1])
}
