//! The command that bakes a map.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::tasks::CommandJob;
use super::{Outcome, Parts};
use crate::checked::{self, keys};
use crate::editor::project::Project;
use crate::formats::{self, Exported};
use crate::jobs::Progress;
use crate::limits;
use crate::paint::MeshMap;
use crate::scene::baking::{Bake, BakeRequest};
use crate::scene::{CanvasRequest, EditKind};

const USUAL_SAMPLES: u32 = 64;
/// Of the bake that is shown while the real one is made.
const COARSE_SIDE: u32 = 128;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum BakeCommand {
    Bake(BakeKeys),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BakeKeys {
    pub object: Option<String>,
    pub map: MeshMap,
    pub from: Option<String>,
    pub resolution: Option<u32>,
    pub samples: Option<u32>,
    #[serde(default, deserialize_with = "checked::optional_not_negative")]
    pub distance: Option<f32>,
    #[serde(default)]
    pub alone: bool,
    #[serde(default, deserialize_with = "checked::optional_path")]
    pub path: Option<PathBuf>,
}

impl Default for BakeKeys {
    fn default() -> Self {
        let (map, samples) = (MeshMap::Occlusion, Some(USUAL_SAMPLES));
        Self { object: None, map, from: None, resolution: None, samples, distance: None, alone: false, path: None }
    }
}

impl BakeKeys {
    fn request(&self, project: &Project) -> Result<BakeRequest> {
        let (scene, &Self { map, resolution, distance, .. }) = (project.scene(), self);
        let chosen = self.object.as_ref().map(|name| scene.find(name)).transpose()?.or(project.selected());
        let owner = scene.paintable(chosen.context("a bake needs an `object`, or a selection")?.owner());
        let from = self.from.as_ref().map(|name| scene.find(name)).transpose()?;
        let samples = self.samples.unwrap_or(USUAL_SAMPLES);
        limits::BAKE_SAMPLES.check(samples)?;
        ensure!(samples > 0 && distance != Some(0.0), "`samples` and `distance` must be above 0");
        CanvasRequest { resolution, ..project.canvas_request(map.into()) }.check()?;
        ensure!(from.is_none_or(|from| from.owner() != owner), "`from` must be another object");
        ensure!(!scene.is_locked(owner), "{} is locked", scene.get(owner).map_or("it", |owner| owner.name()));
        if let Some(path) = &self.path {
            ensure!(formats::extension_of(path) == "png", "{}: a bake is written as a .png", path.display());
        }
        let (from, largest) = (from.map(|from| from.id), project.largest_texture);
        Ok(BakeRequest { owner, map, from, resolution, largest, samples, distance, is_alone: self.alone })
    }
}

impl BakeCommand {
    pub(super) fn run(self, project: &Project) -> Result<Outcome> {
        let Self::Bake(keys) = self;
        let (request, scene, is_watched) =
            (keys.request(project)?, project.scene().clone(), project.composites.may_lag);
        let name = scene.get(request.owner).context("the object is gone")?.name().to_owned();
        let subject = keys.from.map_or(name.clone(), |from| format!("{name} from {from}"));
        let words = format!("Baking {subject}");
        let prepare = move |progress: &Progress| {
            let bake = Bake::prepare(scene, request, progress).with_context(|| subject.clone())?;
            let sizes = Vec::from_iter(bake.sizes.iter().map(|size| size.map(|side| side.min(COARSE_SIDE))));
            let coarse =
                is_watched.then(|| bake.oven.bake(&sizes, bake.samples.min(USUAL_SAMPLES), progress).ok()).flatten();
            Ok((coarse.map(|(images, _)| bake.rasters_of(&images)), Arc::new(bake), subject))
        };
        let go_on = move |parts: &mut Parts, (coarse, bake, subject): (Option<_>, Arc<Bake>, String)| {
            let project = &mut parts.bench.project;
            let outcome = in_full(project, bake.clone(), subject, keys.path);
            coarse.map(|rasters| project.preview(|scene| bake.keep(scene, rasters))).transpose()?;
            Ok(outcome)
        };
        Ok(CommandJob::spawn(words, prepare, go_on).reserving(project).into())
    }
}

fn in_full(project: &Project, bake: Arc<Bake>, subject: String, path: Option<PathBuf>) -> Outcome {
    let (words, kept) = (format!("Baking {subject}"), bake.clone());
    let work = move |progress: &Progress| {
        let (images, distance) = bake.oven.bake(&bake.sizes, bake.samples, progress).context(subject)?;
        let write = || path.map(|path| formats::stage_maps(bake.owner()?, &path, &images)).transpose();
        let (rasters, exported) = rayon::join(|| bake.rasters_of(&images), write);
        Ok((rasters, exported?.unwrap_or_default(), distance))
    };
    let finish = move |parts: &mut Parts, (rasters, mut exported, distance): (_, Exported, f32)| {
        let layer = parts.bench.project.edit(EditKind::Bake, None, |scene| {
            let layer = kept.keep(scene, rasters)?;
            exported.commit().map(|()| layer)
        })?;
        if kept.is_of_nothing() {
            exported
                .warnings
                .push("with nothing to bake `from`, the normals are flat, and their layer is left clear".into());
        }
        let mut answer =
            keys(json!({ "layer": layer, "distance": checked::json_number(distance), "paths": exported.paths }));
        answer.extend(parts.outbox.warn(&exported.warnings));
        Ok(Outcome::Done(answer))
    };
    CommandJob::spawn(words, work, finish).reserving(project).into()
}
