//! What generated programs run on besides `tangent`, with which it shares no code.

pub mod dual;
pub mod effects;
