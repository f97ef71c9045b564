//! Which parameters the user asked to differentiate by: `wrt`, `out` and `#[constant]`.

use super::{Mode, Parameter, Signature};
use crate::syntax::options::Selection;
use syn::{Error, Ident};

impl Selection {
    pub(super) fn is_out(&self, name: Option<&Ident>) -> bool {
        name.is_some_and(|name| self.out.contains(name))
    }

    pub(super) fn leaves_out(&self, name: Option<&Ident>) -> bool {
        let is_listed = |wrt: &Vec<Ident>| name.is_some_and(|name| wrt.contains(name));
        !self.is_out(name) && !self.wrt.as_ref().is_none_or(is_listed)
    }

    /// Every name that does not fit `signature`.
    pub fn check(&self, signature: &Signature) -> Vec<Error> {
        let wrt = self.wrt.as_deref().unwrap_or_default();
        let position =
            |name: &Ident| signature.parameters.iter().position(|found| found.name.as_ref() == Some(name));
        let mut errors = Vec::new();
        for (at, name) in wrt.iter().chain(&self.out).enumerate() {
            let problem = match position(name).map(|at| &signature.parameters[at]) {
                None => {
                    Some(format!("this function has no parameter `{name}`; list parameters by their names"))
                }
                Some(_) if wrt.iter().chain(&self.out).take(at).any(|earlier| earlier == name) => {
                    Some(format!("`{name}` is listed twice; a parameter goes once in `wrt` or once in `out`"))
                }
                Some(parameter) => misfit(name, parameter),
            };
            errors.extend(problem.map(|problem| Error::new(name.span(), problem)));
        }
        for pair in wrt.windows(2) {
            if let (Some(first), Some(second)) = (position(&pair[0]), position(&pair[1]))
                && first > second
            {
                let problem = format!(
                    "a gradient's entries come in the order of the parameters; list `{}` before `{}`",
                    pair[1], pair[0]
                );
                errors.push(Error::new(pair[1].span(), problem));
            }
        }
        errors
    }
}

fn misfit(name: &Ident, parameter: &Parameter) -> Option<String> {
    if parameter.is_held {
        Some(format!("`{name}` is marked `#[constant]`; take off the mark, or take it out of this list"))
    } else if parameter.mode == Mode::Constant {
        Some(format!("`{name}` has a type that carries no derivative; take it out of this list"))
    } else if parameter.is_out && !parameter.ty.is_mut_ref() {
        Some(format!("`out` takes `&mut` parameters, and `{name}` is not one; pass it as `&mut`"))
    } else {
        None
    }
}
