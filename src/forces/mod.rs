//! Producers, force types and blending: a point goes in and a vector comes out.

mod field;
mod painted_mask;
mod producer;
mod settings;

pub use field::{Field, Neighbourhood, Pull, Receiver};
pub use painted_mask::{PaintedMask, PaintedMaskPart};
pub use producer::Producer;
pub use settings::{Curve, Force, ForceKind, ForceMode, ForceType, ForceTypes, LayerIndex};

#[cfg(test)]
mod tests;
