//! Planetoid: open your own models, walk over every side of them under gravity that you design, and paint them.
//!
//! [`run`] is the whole program, and a [`Session`] takes the same steps as `--script` does.

mod checked;
mod cli;
mod forces;
mod formats;
mod geometry;
mod input;
mod jobs;
mod limits;
mod material;
mod paint;
mod physics;
mod platform;
mod profile;
mod render;
mod sandbox;
mod scene;
mod script;
mod session;
mod tools;
mod ui;
mod viewpoint;

pub use cli::run;
pub use session::Session;

/// For the benchmarks and the asset builder. It is no interface: anything here may change.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::forces::{Force, Producer};
    pub use crate::formats::write_glb;
    pub use crate::geometry::*;
    pub use crate::jobs::Progress;
    pub use crate::material::*;
    pub use crate::physics::World;
    pub use crate::scene::*;
}
