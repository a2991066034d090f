//! Commands on the sky, the sun and the exposure.

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::Outcome;
use super::tasks::CommandJob;
use crate::checked::{self, Change, Patchable};
use crate::editor::project::Project;
use crate::formats;
use crate::scene::{EditKind, Environment, SkyName, SunSettings, UndoGroup, exposure};
use crate::sky::Sky;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum LightCommand {
    /// An exposure that is set to nothing is metered.
    Environment(Change<Environment>),
    Sun(Change<SunSettings>),
}

impl LightCommand {
    /// As a person changes the sky: the exposure follows, since photographed skies differ by many stops.
    pub fn use_sky(name: SkyName) -> Self {
        Self::Environment(Change::<Environment>::of(|environment| {
            environment.sky = Some(name);
            environment.exposure = Some(None);
        }))
    }

    pub(super) fn run(self, project: &mut Project, group: Option<UndoGroup>) -> Result<Outcome> {
        match self {
            Self::Environment(change) => {
                let patch = change.patch_for(&project.scene().lighting.environment)?;
                match patch.sky.clone() {
                    None => set_environment(project, patch, None, group),
                    Some(SkyName::BuiltIn(sky)) => set_environment(project, patch, Some(Sky::BuiltIn(sky)), group),
                    Some(SkyName::File(name)) => {
                        let path = checked::typed_path(&name);
                        let words = format!("Reading {}", path.file_name().unwrap_or_default().display());
                        let read = move |_: &_| formats::read_sky(&path);
                        let job = CommandJob::spawn(words, read, move |parts, image| {
                            set_environment(&mut parts.bench.project, patch, Some(Sky::Image(image)), None)
                        });
                        Ok(job.reserving(project).into())
                    }
                }
            }
            Self::Sun(change) => project.edit(EditKind::Sun, group, |scene| {
                scene.lighting.sun = change.applied_to(&scene.lighting.sun)?;
                let (direction, color, lux) = scene.lighting.sun_keys();
                let (direction, intensity) = (checked::json_numbers(&direction), checked::json_number(lux));
                let answer = json!({ "direction": direction, "color": color, "intensity": intensity });
                Ok(Outcome::Done(checked::keys(answer)))
            }),
        }
    }
}

fn set_environment(
    project: &mut Project,
    patch: <Environment as Patchable>::Patch,
    sky: Option<Sky>,
    group: Option<UndoGroup>,
) -> Result<Outcome> {
    project.edit(EditKind::Environment, group, |scene| {
        let is_metered = patch.exposure == Some(None);
        scene.lighting.environment = scene.lighting.environment.with_patch(patch);
        if let Some(sky) = sky {
            scene.lighting.set_sky(sky);
        }
        if is_metered {
            exposure::choose(scene);
        }
        let Environment { sky, rotation, intensity, exposure, background } = &scene.lighting.environment;
        let [rotation, intensity, exposure] =
            [*rotation, *intensity, exposure.unwrap_or_default()].map(checked::json_number);
        Ok(Outcome::Done(checked::keys(json!({
            "sky": sky, "rotation": rotation, "intensity": intensity, "exposure": exposure, "background": background,
        }))))
    })
}
