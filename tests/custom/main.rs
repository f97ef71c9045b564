//! Users' own rules: templates and `on_gradient`.

mod functions;
mod methods;
#[path = "../support/mod.rs"]
mod support;
mod surgery;
