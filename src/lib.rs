//! Planetoid: open your own models, walk over every side of them under gravity that you design, and paint them.
//!
//! [`run`] is the whole program, and a [`Session`] takes the same steps as `--script` does.

mod checked;
mod editor;
mod forces;
mod formats;
mod geometry;
mod host;
mod input;
mod jobs;
mod limits;
mod material;
mod paint;
mod physics;
mod profile;
mod render;
mod scene;
mod session;
mod sky;
mod sound;
mod ui;

pub use host::cli::run;
pub use session::Session;

/// For the benchmarks and the asset builder. It is no interface: anything here may change.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::editor::extract::scene_alone;
    pub use crate::editor::project::Composites;
    pub use crate::editor::{Command, Editor, Origin};
    pub use crate::forces::{Force, Producer};
    pub use crate::formats::{open, parse_obj, save, write_glb};
    pub use crate::input::{Cursor, Hand, Headset, Input, Modifiers, Steering};
    pub use crate::profile::read_preset;
    pub use crate::render::{DrawList, Gpu, PICTURE_FORMAT, Quality, RenderTarget, Renderer, View};
    pub use crate::ui::{Panels, new_context};

    pub fn editor_of(session: &mut crate::Session) -> &mut Editor {
        &mut session.0.editor
    }

    pub use crate::geometry::*;
    pub use crate::jobs::Progress;
    pub use crate::material::*;
    pub use crate::physics::World;
    pub use crate::scene::*;
}
