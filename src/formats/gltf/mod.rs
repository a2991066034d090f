//! glTF and GLB, with the OMI extensions for bodies and gravity.
//!
//! What those cannot hold goes into `extras`, under [`EXTRAS`], so that an export is read back whole.

mod extensions;
mod read;
mod write;

pub use read::read;
pub use write::{is_avatar, write_glb};

const GENERATOR: &str = "Planetoid";
const EXTRAS: &str = "planetoid";
