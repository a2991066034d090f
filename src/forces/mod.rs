//! Producers, force types and blending: a point goes in and a vector comes out.

mod coat;
mod field;
mod producer;
mod settings;

pub use coat::{Coat, CoatPart};
pub use field::{Field, Neighbourhood, Pull, Receiver};
pub use producer::Producer;
pub use settings::{Curve, Force, ForceKind, ForceMode, ForceType, ForceTypes, LayerIndex};

#[cfg(test)]
mod tests;
