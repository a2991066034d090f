//! The rapier world that follows the scene, and the walker.
//!
//! Simulating is not editing: the scene holds the poses that the user set, and the [`World`] lays its own over them.
//! Everything here moves in steps of [`STEP`] and in the order of the scene, so a run can be repeated exactly.

mod bodies;
mod contact_budget;
mod holding;
mod jump;
mod mover;
mod obstacles;
mod producers;
mod sensors;
mod side_on;
mod solids;
mod spawn;
mod surroundings;
mod walker;
mod world;

pub use holding::Hold;
pub use jump::Jump;
pub use producers::field_as_set;
pub use sensors::Touch;
pub use side_on::SideOnArea;
pub use walker::{Intent, Walker};
pub use world::World;

/// Seconds.
pub const STEP: f32 = 1.0 / 90.0;
