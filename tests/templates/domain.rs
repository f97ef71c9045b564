//! Where each rule is tried, and with which steps.

#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    /// From 1e-300 to 1e300.
    Whole,
    /// The same, but higher orders need the value, every partial derivative so far and the squared ratio of the
    /// arguments to be in range. One that is not may spoil the others, as `0 * inf`.
    Coupled,
    /// Up to 1e6. Far beyond that, no step between floats sees the slope of a wave or a staircase.
    Periodic,
    /// Of any size, but within a factor of 400 of each other, for the same reason.
    Remainder,
    /// Any base, and an exponent up to 20.
    IntegerPower,
    /// Between 0.05 and 20, for a formula of several steps, which may themselves overflow or cancel.
    Formula,
}

/// Uniform in -1..1.
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
}

/// Tiny, huge, ordinary or close to 1.
fn any_size(state: &mut u64) -> f64 {
    let spread = uniform(state);
    match uniform(state) {
        ..-0.6 => 1e300_f64.powf(spread),
        ..-0.2 => 1e37_f64.powf(spread),
        ..0.2 => 1.0 + 1e-6_f64.powf(spread.abs()).copysign(spread) / 2.0,
        _ => 100_f64.powf(spread),
    }
}

impl Domain {
    pub fn of(rule: &str) -> Domain {
        let has = |words: &[&str]| rule.split('_').any(|word| words.contains(&word));
        match rule {
            "powi" => Domain::IntegerPower,
            "powf_0" => Domain::Formula,
            _ if has(&["constant", "itself"]) => Domain::Formula,
            _ if has(&["rem", "euclid"]) => Domain::Remainder,
            "atan2" | "hypot" | "log" | "powf" => Domain::Coupled,
            _ if has(&["div"]) => Domain::Coupled,
            _ if has(&["sin", "cos", "tan", "ceil", "floor", "fract", "round", "trunc"]) => Domain::Periodic,
            _ => Domain::Whole,
        }
    }

    /// Its coordinates have either sign. Each is an `f32` too, where that range allows.
    pub fn point(self, arity: usize, state: &mut u64) -> Vec<f64> {
        let common = if self == Domain::Remainder { any_size(state) } else { 1.0 };
        let coordinate = |at| {
            let size = match (self, at) {
                (Domain::Whole | Domain::Coupled, _) | (Domain::IntegerPower, 0) => any_size(state),
                (Domain::Periodic, _) => Some(any_size(state))
                    .filter(|&size| size < 1e6)
                    .unwrap_or_else(|| 1e6_f64.powf(uniform(state))),
                _ => common * 20_f64.powf(uniform(state)),
            };
            let narrow = size as f32;
            (if narrow.is_normal() { narrow.into() } else { size }).copysign(uniform(state))
        };
        (0..arity).map(coordinate).collect()
    }

    /// Powers of two keep `x + step` exact. A step never crosses zero, where many functions have a kink.
    pub fn steps(self, x: f64) -> impl Iterator<Item = f64> {
        let size = x.abs().log2().floor().exp2();
        let (scale, count) = match self {
            Domain::Whole | Domain::Coupled | Domain::IntegerPower => (size, 5),
            Domain::Periodic => (size.min(1.0), 4),
            Domain::Remainder | Domain::Formula => (size, 3),
        };
        [-30, -24, -18, -12, -7].into_iter().take(count).map(move |power| scale * 2_f64.powi(power))
    }

    /// The size of the numbers that may have cancelled in a result.
    pub fn size_of_terms(self) -> f64 {
        f64::from(self == Domain::Formula)
    }
}
