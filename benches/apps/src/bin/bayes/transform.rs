use crate::error::{ModelError, Result};

/// Reads constrained parameters off an unconstrained vector, and adds up the log Jacobian.
pub struct Reader<'a> {
    rest: &'a [f64],
    pub ln_jacobian: f64,
}

impl<'a> Reader<'a> {
    pub fn new(theta: &'a [f64]) -> Self {
        Reader { rest: theta, ln_jacobian: 0.0 }
    }

    pub fn vector(&mut self, n: usize) -> Result<&'a [f64]> {
        let (head, tail) = self.rest.split_at_checked(n).ok_or(ModelError::TooShort)?;
        self.rest = tail;
        Ok(head)
    }

    pub fn real(&mut self) -> Result<f64> {
        Ok(self.vector(1)?[0])
    }

    pub fn positive(&mut self) -> Result<f64> {
        let u = self.real()?;
        self.ln_jacobian += u;
        Ok(u.exp())
    }
}

tangent::differentiable!();
