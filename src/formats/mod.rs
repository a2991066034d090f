//! Files in and out: glTF, OBJ, the scene file, the project, PNG and OpenRaster.

mod baked;
mod export;
mod files;
mod gltf;
mod images;
mod obj;
mod ora;
mod project;
mod scene_file;
mod scene_text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
pub use export::{Export, Exported, file_stem_for};
pub use files::{EXAMPLES, example_path, plain, read_long_text, read_toml, write};
pub use images::{read_image, write_png};
#[cfg(feature = "internals")]
pub use obj::parse as parse_obj;
use rayon::prelude::*;

pub use self::gltf::write_glb;
use crate::forces::Force;
use crate::jobs::Progress;
use crate::scene::{Model, Properties, Scene, Source, StandIn};

/// The extensions of the files that can be opened.
pub const OPENABLE: [&str; 5] = ["glb", "gltf", "obj", "toml", PROJECT];
pub const PROJECT: &str = "planetoid";
const MOST_WARNINGS: usize = 100;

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
            let model = read_model(path, &mut opened.warnings, progress)?;
            let forces = Vec::from_iter((!model.physics.has_gravity).then(Force::plain_gravity));
            opened.scene.player = model.physics.player.filter(|_| paths.len() == 1).unwrap_or(opened.scene.player);
            opened.scene.add(
                Properties { forces, ..Properties::named(if name.trim().is_empty() { "Model" } else { &name }) },
                Some(model),
            );
            opened.scene.refit_shapes();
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

/// A model's look as its file has it now.
pub fn read_again(
    Source { path, part, .. }: &Source,
    warnings: &mut Vec<String>,
    progress: &Progress,
) -> Result<Model> {
    read_model(path, warnings, progress)?
        .part(part.unwrap_or(0))
        .with_context(|| format!("{}: it no longer has this part", path.display()))
}

fn read_model(path: &Path, warnings: &mut Vec<String>, progress: &Progress) -> Result<Arc<Model>> {
    let mut own = Vec::new();
    let mut read = || match extension_of(path).as_str() {
        "glb" | "gltf" => gltf::read(path, &mut own, progress),
        "obj" => obj::read(path, &mut own, progress),
        "fbx" => bail!(files::FBX),
        "blend" => bail!(files::BLEND),
        _ => bail!("this kind of file cannot be opened; use .glb, .gltf, .obj, a .toml scene or a .planetoid project"),
    };
    let model = read().with_context(|| path.display().to_string())?;
    for warning in own.into_iter().map(|warning| format!("{}: {warning}", path.display())) {
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(Arc::new(model.read_from(if files::is_built_in(path) { path.to_owned() } else { std::path::absolute(path)? })))
}
