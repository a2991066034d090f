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
    pub use crate::formats::{open, parse_obj, save, write_glb};
    pub use crate::input::{Cursor, Hand, Headset, Input, Modifiers, Steering};
    pub use crate::profile::read_preset;
    pub use crate::render::{DrawList, Gpu, PICTURE_FORMAT, Quality, RenderTarget, Renderer, View};
    pub use crate::sandbox::{Composites, Origin, Sandbox, scene_alone};
    pub use crate::script::parse;
    pub use crate::ui::{Panels, new_context};

    pub fn sandbox_of(session: &mut crate::Session) -> &mut Sandbox {
        &mut session.0.sandbox
    }

    pub use crate::geometry::*;
    pub use crate::jobs::Progress;
    pub use crate::material::*;
    pub use crate::physics::World;
    pub use crate::scene::*;
}
