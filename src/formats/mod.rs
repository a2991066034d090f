//! Files in and out: glTF, OBJ, the scene file, the project, PNG and OpenRaster.

mod baked;
mod export;
mod files;
mod gltf;
mod obj;
mod ora;
mod project;
mod scene_file;
mod scene_text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
pub use export::{Export, Exported, file_stem_for};
pub use files::{EXAMPLES, example_path, plain, read_image, read_text, write, write_png};
use rayon::prelude::*;

pub use self::gltf::write_glb;
use crate::forces::Force;
use crate::jobs::Progress;
use crate::scene::{Model, Properties, Scene, StandIn};

/// The extensions of the files that can be opened.
pub const OPENABLE: [&str; 5] = ["glb", "gltf", "obj", "toml", PROJECT];
pub const PROJECT: &str = "planetoid";

#[derive(Default)]
pub struct Opened {
    pub scene: Scene,
    pub warnings: Vec<String>,
}

/// In lower case; empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads scenes and models into one scene. The first scene file among them gives the player's settings.
pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Opened> {
    let mut opened = Opened::default();
    let mut has_settings = false;
    for (index, path) in paths.iter().enumerate() {
        progress.reach(index as f32 / paths.len() as f32)?;
        if let extension @ ("toml" | PROJECT) = extension_of(path).as_str() {
            let scene = if extension == PROJECT {
                project::read(path, progress)?
            } else {
                scene_file::read(path, &mut opened.warnings, progress)?
            };
            if !std::mem::replace(&mut has_settings, true) {
                (opened.scene.player, opened.scene.camera) = (scene.player, scene.camera);
            }
            opened.scene.merge(&scene).with_context(|| path.display().to_string())?;
        } else {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let properties = Properties { forces: vec![Force::plain_gravity()], ..Properties::named(&name) };
            opened.scene.add(properties, Some(read_model(path, &mut opened.warnings, progress)?));
        }
    }
    Ok(opened)
}

/// Whether a scene that came from this file can be saved back to it.
pub fn is_saveable(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "toml" | PROJECT) && !files::is_built_in(path)
}

/// As a project or as a scene file, by the path's extension.
pub fn save(scene: &Scene, path: &Path, progress: &Progress) -> Result<()> {
    let bytes = match extension_of(path).as_str() {
        PROJECT => project::project_bytes(scene, progress),
        "toml" => scene_text::scene_file_text(scene, path).map(String::into_bytes),
        _ => Err(anyhow::anyhow!("a scene is saved as .planetoid or .toml")),
    };
    write(path, &bytes.with_context(|| path.display().to_string())?)
}

/// Builds the trees that picking needs, so that the first click does not wait for them.
pub fn prepare_picking(scene: &Scene) {
    let meshes: Vec<_> = scene.objects().iter().flat_map(|object| &object.parts).map(|part| &part.mesh).collect();
    meshes.par_iter().for_each(|mesh| _ = mesh.surface());
}

/// A model's triangles alone, for a force to pull towards.
pub fn read_stand_in(path: &Path) -> Result<StandIn> {
    Ok(read_model(path, &mut Vec::new(), &Progress::default())?.stand_in())
}

fn read_model(path: &Path, warnings: &mut Vec<String>, progress: &Progress) -> Result<Arc<Model>> {
    let mut own = Vec::new();
    let mut read = || match extension_of(path).as_str() {
        "glb" | "gltf" => gltf::read(path, &mut own, progress),
        "obj" => obj::read(path, &mut own, progress),
        _ => bail!("this kind of file cannot be opened; use .glb, .gltf, .obj, a .toml scene or a .planetoid project"),
    };
    let model = read().with_context(|| path.display().to_string())?;
    for warning in own.into_iter().map(|warning| format!("{}: {warning}", path.display())) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(Arc::new(Model { source: Some(path.to_owned()), ..model }))
}
