//! The functions of other crates that have rules in a hidden module of the main crate.
//!
//! A rule takes the function's arguments and then its value, so it works with any version of the crate.

use crate::syntax::tokens::is_among;

/// The modules of `statrs::function`, with their functions of one float and of two.
const STATRS: [(&str, [&str; 2]); 4] = [
    ("beta", ["", "beta ln_beta"]),
    ("erf", ["erf erf_inv erfc erfc_inv", ""]),
    ("gamma", ["digamma gamma ln_gamma", ""]),
    ("logistic", ["logistic logit", ""]),
];

pub const HAS_STATRS: bool = cfg!(feature = "statrs");

/// The number of floats that the function at this full path takes, if the feature `statrs` has a rule for it.
pub fn statrs_arity(path: &[String]) -> Option<usize> {
    let [root, kind, module, name] = path else { return None };
    let (_, lists) = STATRS.iter().find(|it| root == "statrs" && kind == "function" && it.0 == module)?;
    lists.iter().position(|list| is_among(name, list)).map(|at| at + 1)
}
