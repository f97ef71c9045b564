tangent::differentiable!();

include!("included.rs");

pub struct Line {
    slope: f64,
    #[cfg(any())]
    offset: f64,
}

impl Line {
    pub fn new(slope: f64) -> Line {
        Line {
            slope,
            #[cfg(any())]
            offset: 1.0,
        }
    }

    pub fn at(&self, x: f64) -> f64 {
        #[cfg(any())]
        let x = missing(x);
        self.slope * x
    }
}

#[cfg(any())]
pub fn by_condition(x: f64) -> f64 {
    missing(x)
}

#[cfg(test)]
pub fn by_condition(x: f64) -> f64 {
    7.0 * x
}
