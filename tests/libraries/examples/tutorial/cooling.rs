//! A drink that cools in a room.

pub struct Cup {
    /// The share of its excess heat that it loses in a minute.
    pub loss: f64,
    pub room: f64,
    pub label: String,
}

impl Cup {
    /// The temperature at the end of each minute.
    pub fn temperatures(&self, start: f64, minutes: usize) -> Vec<f64> {
        let mut temperature = start;
        let mut history = Vec::new();
        for _ in 0..minutes {
            temperature -= self.loss * (temperature - self.room);
            history.push(temperature);
        }
        history
    }
}

tangent::differentiable!();
