//! What people type, read with clear errors: the same checks serve scene files, presets and script steps.

mod keys;
mod names;
mod numbers;
mod spelling;

pub use keys::*;
pub use names::*;
pub use numbers::*;
pub use spelling::*;
