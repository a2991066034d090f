//! The slow work on files. Each takes a copy of the scene, and runs away from the frame.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::formats::{self, Opened};
use crate::jobs::Progress;
use crate::scene::reload::Reloaded;
use crate::scene::{ObjectId, Scene, StandIn};
use crate::scene::{exposure, reload};
use crate::sound::Sample;

/// By the names that an object's keys give them.
#[derive(Default)]
pub struct NamedFiles {
    stand_ins: BTreeMap<String, StandIn>,
    sounds: BTreeMap<String, Arc<Sample>>,
}

impl NamedFiles {
    pub fn add_to(self, scene: &mut Scene) {
        scene.stand_ins.extend(self.stand_ins);
        scene.sounds.extend(self.sounds);
    }
}

/// Reads files into a scene that can be pointed at without a wait.
pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Opened> {
    let opened = formats::open(paths, progress)?;
    formats::prepare_picking(&opened.scene);
    Ok(opened)
}

/// The scene with these models as their one file has them now, and what became of each.
pub fn reload(
    mut scene: Scene,
    models: &[ObjectId],
    path: &Path,
    progress: &Progress,
) -> Result<(Opened, Vec<Reloaded>)> {
    let mut warnings = Vec::new();
    let whole = formats::read_again(path, &mut warnings, progress)?;
    let reload = |&id: &ObjectId| {
        let part = scene.get(id).and_then(|model| model.source.as_ref()?.part).unwrap_or(0);
        let newer = whole.part(part).with_context(|| format!("{}: it no longer has this part", path.display()))?;
        exposure::following(&mut scene, |scene| reload::reload(scene, id, &newer, progress))
    };
    let reloaded = models.iter().map(reload).collect::<Result<_>>()?;
    formats::prepare_picking(&scene);
    Ok((Opened { scene, warnings, workspace: None }, reloaded))
}

/// A sound that cannot be read is only a warning.
pub fn read_named(meshes: Vec<String>, sounds: Vec<String>) -> Result<(NamedFiles, Vec<String>)> {
    let read = |name: String| formats::read_stand_in(Path::new(&name)).map(|stand_in| (name, stand_in));
    let mut files =
        NamedFiles { stand_ins: meshes.into_iter().map(read).collect::<Result<_>>()?, ..NamedFiles::default() };
    let mut warnings = Vec::new();
    for name in sounds {
        match formats::read_sound(&crate::checked::typed_path(&name)) {
            Ok(sample) => _ = files.sounds.insert(name, sample),
            Err(error) => warnings.push(format!("{error:#}")),
        }
    }
    Ok((files, warnings))
}
