//! Users' own rules: templates, `on_gradient` and `taped`.

mod bridge;
mod exported;
mod functions;
mod methods;
#[path = "../support/mod.rs"]
mod support;
mod surgery;
mod tangents;
