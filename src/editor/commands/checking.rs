//! Checking an edited object as the scene file's reader would, and reading the meshes that it newly names.

use anyhow::{Context, Result};

use super::Outcome;
use super::tasks::CommandJob;
use crate::checked::Keys;
use crate::editor::project::jobs::{self, StandIns};
use crate::editor::tools::Workbench;
use crate::scene::{ObjectId, Properties, Scene};

/// Runs `edit` with the stand-ins that these properties name and the scene lacks: at once if there are none, and
/// otherwise when a job has read them.
pub fn with_stand_ins(
    bench: &mut Workbench,
    mut properties: Properties,
    edit: impl FnOnce(&mut Workbench, Properties, StandIns) -> Result<Keys> + Send + Sync + 'static,
) -> Result<Outcome> {
    let known = &bench.scene().stand_ins;
    let unread: Vec<String> =
        properties.stand_ins().filter(|name| !known.contains_key(*name)).map(|name| name.clone()).collect();
    if unread.is_empty() {
        return edit(bench, properties, StandIns::new()).map(Outcome::Done);
    }
    let name = properties.name.clone();
    let read = move |_: &_| jobs::read_stand_ins(unread).context(name);
    let job = CommandJob::spawn("Reading the mesh", read, |parts, read| {
        edit(parts.bench, properties, read).map(Outcome::Done)
    });
    Ok(job.reserving(&bench.project).into())
}

pub fn check_object(scene: &Scene, id: ObjectId) -> Result<()> {
    let properties = &scene.get(id).context("the object is gone")?.properties;
    properties.check()?;
    properties.forces.iter().try_for_each(|force| scene.check_force(id, force))
}
