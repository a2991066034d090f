//! The slow work on files. Each takes a copy of the scene, and runs away from the frame.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::{self, Opened};
use crate::jobs::Progress;
use crate::scene::{ObjectId, Scene, Source, StandIn};
use crate::scene::{exposure, reload};

/// By the names that forces and colliders give them.
pub type StandIns = BTreeMap<String, StandIn>;

/// Reads files into a scene that can be pointed at without a wait.
pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Opened> {
    let opened = formats::open(paths, progress)?;
    formats::prepare_picking(&opened.scene);
    Ok(opened)
}

/// The scene with one model as its file has it now, and that model's id there.
pub fn reload(mut scene: Scene, model: ObjectId, source: &Source, progress: &Progress) -> Result<(Opened, ObjectId)> {
    let mut warnings = Vec::new();
    let newer = formats::read_again(source, &mut warnings, progress)?;
    let id = exposure::following(&mut scene, |scene| reload::reload(scene, model, &newer, progress))?;
    formats::prepare_picking(&scene);
    Ok((Opened { scene, warnings, workspace: None }, id))
}

pub fn read_stand_ins(names: Vec<String>) -> Result<StandIns> {
    let read = |name: String| formats::read_stand_in(Path::new(&name)).map(|stand_in| (name, stand_in));
    names.into_iter().map(read).collect()
}
