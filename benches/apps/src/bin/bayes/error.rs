#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("{name} must be positive, but is {value}")]
    NotPositive { name: &'static str, value: f64 },
    #[error("the parameter vector is too short")]
    TooShort,
    #[error("unknown site {0}")]
    UnknownSite(String),
}

pub type Result<T> = std::result::Result<T, ModelError>;

pub fn positive(name: &'static str, value: f64) -> Result<f64> {
    if value > 0.0 && value.is_finite() {
        Ok(value)
    } else {
        Err(ModelError::NotPositive { name, value })
    }
}

tangent::differentiable!();
