//! Counts the points by how much the oracle could demand of the gradient there.

use std::fmt;

/// From the strongest demand to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    NoEdge,
    SmoothAtEdge,
    RightOrNan,
    Kink,
    LeftOut,
}

const NAMES: [&str; 5] = ["with no edge", "smooth at an edge", "right or NaN", "on a kink", "left out"];

#[derive(Clone, Copy, Default)]
pub struct Tally([usize; 5]);

impl Tally {
    pub fn count(&mut self, point: Point) {
        self.0[point as usize] += 1;
    }

    pub fn add(&mut self, other: Tally) {
        self.0 = std::array::from_fn(|at| self.0[at] + other.0[at]);
    }

    pub fn share(&self, point: Point) -> f64 {
        self.0[point as usize] as f64 / self.0.iter().sum::<usize>() as f64
    }

    /// As a program's process prints it.
    pub fn encoded(&self) -> String {
        self.0.map(|count| count.to_string()).join(" ")
    }

    pub fn decode(text: &str) -> Option<Tally> {
        let counts: Vec<usize> = text.split(' ').map(|count| count.parse().ok()).collect::<Option<_>>()?;
        counts.try_into().ok().map(Tally)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<String> =
            self.0.iter().zip(NAMES).map(|(count, name)| format!("{count} {name}")).collect();
        formatter.write_str(&parts.join(", "))
    }
}
