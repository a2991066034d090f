//! Commands on the camera, and on what is shown besides the scene.

use anyhow::{Result, ensure};
use serde::Deserialize;
use strum::VariantNames;

use super::Outcome;
use crate::checked::Change;
use crate::editor::tools::{Mode, Workbench};
use crate::editor::view::{FreeCamera, ViewOptions};
use crate::scene::Shot;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum ViewCommand {
    Camera(Shot),
    Frame {},
    View(Change<ViewOptions>),
}

impl ViewCommand {
    pub(super) fn run(self, bench: &mut Workbench) -> Result<Outcome> {
        match self {
            Self::Camera(Shot { eye, target }) => {
                ensure!(eye != target, "`eye` and `target` cannot be the same point");
                bench.viewpoint.camera = FreeCamera::looking_at(eye.vector(), target.vector());
                bench.set_on_foot(bench.mode() == Mode::Walk);
            }
            Self::Frame {} => bench.frame_selection(),
            Self::View(change) => {
                let options = change.applied_to(&bench.viewpoint.options)?;
                if let Some(name) = &options.field_type {
                    bench.scene().force_types.index_of(name)?;
                }
                bench.viewpoint.options = options;
            }
        }
        Ok(Outcome::done())
    }
}
