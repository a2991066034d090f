//! What people type, read with clear errors: the same checks serve scene files, presets and script steps.

mod change;
mod keys;
mod names;
mod numbers;
mod spelling;

pub use change::*;
pub use keys::*;
pub use names::*;
pub use numbers::*;
pub use spelling::*;
