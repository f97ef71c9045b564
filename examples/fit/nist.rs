//! Reads a nonlinear regression file of NIST's Statistical Reference Datasets.

#[derive(Default)]
pub struct Dataset {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    /// Two first guesses at the parameters: a far one, then a near one.
    pub starts: [Vec<f64>; 2],
    pub certified: Vec<f64>,
    #[allow(dead_code, reason = "only `least_squares` reads them")]
    pub certified_deviations: Vec<f64>,
    /// The residual sum of squares at the certified parameters.
    pub certified_error: f64,
}

impl Dataset {
    /// Panics if a number is malformed.
    pub fn parse(text: &str) -> Self {
        let number = |word: &str| word.parse::<f64>().unwrap_or_else(|_| panic!("`{word}` is not a number"));
        let mut data = Self::default();
        let mut in_observations = false;
        for line in text.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [_name, "=", far, near, certified, deviation] => {
                    data.starts[0].push(number(far));
                    data.starts[1].push(number(near));
                    data.certified.push(number(certified));
                    data.certified_deviations.push(number(deviation));
                }
                ["Residual", "Sum", "of", "Squares:", sum] => data.certified_error = number(sum),
                ["Data:", "y", "x"] => in_observations = true,
                [y, x] if in_observations => {
                    data.x.push(number(x));
                    data.y.push(number(y));
                }
                _ => {}
            }
        }
        data
    }
}
