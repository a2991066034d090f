//! Checking an edited object as the scene file's reader would, and reading the meshes and sounds that it newly names.

use anyhow::{Context, Result};

use super::Outcome;
use super::tasks::CommandJob;
use crate::checked::Keys;
use crate::editor::project::jobs::{self, NamedFiles};
use crate::editor::tools::Workbench;
use crate::scene::{Action, ObjectId, Properties, Scene};

/// Runs `edit` with the files that these properties name and the scene lacks: at once if there are none, and otherwise
/// when a job has read them.
pub fn with_named_files(
    bench: &mut Workbench,
    mut properties: Properties,
    edit: impl FnOnce(&mut Workbench, Properties, NamedFiles) -> Result<Keys> + Send + Sync + 'static,
) -> Result<Outcome> {
    let scene = bench.scene();
    let meshes = Vec::from_iter(
        properties.stand_ins().filter(|name| !scene.stand_ins.contains_key(*name)).map(|name| name.clone()),
    );
    // One that could not be read is not tried again at every edit of its object.
    let mut tried = scene.find(&properties.name).map(|own| own.properties.clone()).unwrap_or_default();
    let tried = Vec::from_iter(tried.sound_paths());
    let is_new = |path: &&mut String| !scene.sounds.contains_key(*path) && !tried.contains(path);
    let sounds = Vec::from_iter(properties.sound_paths().filter(is_new).map(|path| path.clone()));
    if meshes.is_empty() && sounds.is_empty() {
        return edit(bench, properties, NamedFiles::default()).map(Outcome::Done);
    }
    let name = properties.name.clone();
    let read = move |_: &_| jobs::read_named(meshes, sounds).context(name);
    let job = CommandJob::spawn("Reading the file", read, |parts, (files, warnings): (NamedFiles, Vec<String>)| {
        let mut answer = edit(parts.bench, properties, files)?;
        answer.extend(parts.outbox.warn(&warnings).into_iter().filter(|_| !warnings.is_empty()));
        Ok(Outcome::Done(answer))
    });
    Ok(job.reserving(&bench.project).into())
}

pub fn check_object(scene: &Scene, id: ObjectId) -> Result<()> {
    let properties = &scene.get(id).context("the object is gone")?.properties;
    properties.check()?;
    properties.forces.iter().try_for_each(|force| scene.check_force(id, force))
}

/// A new action must have its object. One that had lost it before does not stand in the way of other edits.
pub fn check_actions(scene: &Scene, id: ObjectId, before: &Properties) -> Result<()> {
    let mut actions = scene.get(id).into_iter().flat_map(|object| object.properties.actions());
    let is_old =
        |action: &Action| before.actions().any(|old| old.target() == action.target() && old.check_in(scene).is_err());
    actions.try_for_each(|action| if is_old(action) { Ok(()) } else { action.check_in(scene).context("trigger") })
}
