//! The names of the entry points.

/// One that ends another comes after it.
pub const ROLES: [&str; 14] = [
    "value_and_grad",
    "grad",
    "grad_into",
    "vjp",
    "jvp",
    "grad_and_hvp",
    "hvp",
    "third",
    "sparse_hessian",
    "hessian",
    "sparse_jacobian",
    "jacobian",
    "jacobian_into",
    "forward",
];
/// Starts the name of the function that stands for the closure of a `differentiate!`.
pub const LIFTED: &str = "__lifted";

/// The entry point that a function's or a method's name ends in.
pub fn role_of(name: &str) -> Option<&'static str> {
    ROLES
        .into_iter()
        .find(|role| name.strip_suffix(role).is_some_and(|rest| rest.is_empty() || rest.ends_with('_')))
}

pub fn order_of_entry_point(role: &str) -> usize {
    match role {
        "third" => 3,
        "grad_and_hvp" | "hessian" | "hvp" | "sparse_hessian" => 2,
        _ => 1,
    }
}
