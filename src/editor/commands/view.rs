//! Commands on the camera, and on what is shown besides the scene.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use strum::VariantNames;

use super::Outcome;
use crate::checked::{Change, Numbers};
use crate::editor::tools::{Mode, Workbench};
use crate::editor::view::{FreeCamera, Side, ViewOptions};

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum ViewCommand {
    Camera(CameraChange),
    Frame {},
    View(Change<ViewOptions>),
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CameraChange {
    eye: Option<Numbers<3>>,
    target: Option<Numbers<3>>,
    view: Option<Side>,
    orthographic: Option<bool>,
}

impl CameraChange {
    fn run(self, bench: &mut Workbench) -> Result<()> {
        let is_orthographic = self.orthographic.unwrap_or(bench.viewpoint.camera.is_orthographic);
        match (self.eye, self.target) {
            (Some(eye), Some(target)) => {
                ensure!(eye != target, "`eye` and `target` cannot be the same point");
                bench.viewpoint.camera = FreeCamera::looking_at(eye.vector(), target.vector());
            }
            (None, None) if self != Self::default() => {}
            _ => bail!("a camera needs both `eye` and `target`, or a `view`, or `orthographic`"),
        }
        bench.viewpoint.camera.is_orthographic = is_orthographic;
        bench.set_on_foot(bench.mode() == Mode::Walk);
        if let Some(side) = self.view {
            bench.look_from(side);
        }
        Ok(())
    }
}

impl ViewCommand {
    pub fn look_from(side: Side) -> Self {
        Self::Camera(CameraChange { view: Some(side), ..CameraChange::default() })
    }

    pub fn orthographic(is_on: bool) -> Self {
        Self::Camera(CameraChange { orthographic: Some(is_on), ..CameraChange::default() })
    }

    pub(super) fn run(self, bench: &mut Workbench) -> Result<Outcome> {
        match self {
            Self::Camera(change) => change.run(bench)?,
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
