//! Files in and out: glTF, FBX, OBJ, STL, PLY, the scene file, the project, PNG and OpenRaster.

mod baker;
mod drives;
mod engines;
mod export;
mod exported;
mod far;
mod fbx;
mod files;
mod game;
mod gltf;
mod images;
mod loose_maps;
mod maps;
mod material_keys;
mod obj;
mod ora;
mod paths;
mod ply;
mod polygons;
mod project;
mod replace;
mod scene_file;
mod scene_text;
mod sky;
mod sounds;
mod stage;
mod stl;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
pub use drives::drives;
pub use engines::{Engine, ExportPreset};
pub use export::{Export, file_stem_for, stage_maps};
pub use exported::Exported;
pub use files::{EXAMPLES, example_path, plain, read_long_text, read_toml, stamp_of};
pub use game::level_of_program;
pub use images::{encode_pattern, read_artwork, read_deep_image, read_image, write_png};
pub use maps::{PATTERNS, read_material, recipe_of_folder, unused_maps};
#[cfg(feature = "internals")]
pub use obj::parse_obj;
use rayon::prelude::*;
pub use replace::write;
pub use sky::{SKIES, is_sky, read_sky};
pub use sounds::{SOUNDS, read_sound, write_sound};
use stage::Stage;

pub use self::gltf::{is_avatar, write_glb};
use crate::forces::Force;
use crate::jobs::Progress;
use crate::scene::{Avatar, BodyKind, Lighting, Model, Properties, Scene, StandIn, exposure, limits};
use crate::sky::{BuiltIn, Sky};

/// The extensions of the files that can be opened.
pub const OPENABLE: [&str; 9] = ["glb", "gltf", "vrm", "fbx", "obj", "stl", "ply", "toml", PROJECT];
pub const PROJECT: &str = "planetoid";
const MOST_WARNINGS: usize = 100;
const WOULD_NOT_OPEN: &str = "it would not open again";

#[derive(Default)]
pub struct Opened {
    pub scene: Scene,
    pub warnings: Vec<String>,
    /// Where the user was when they saved, if one project was opened alone. Only the editor understands the text.
    pub workspace: Option<String>,
}

/// In lower case; empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads scenes and models into one scene. The first scene file among them gives the player's settings and the light.
/// Models alone get the studio, and a sky among the files takes the place of either.
pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Opened> {
    // The rest of the bar is for making the scene ready to use.
    open_all(paths, Stage::whole(progress).part(0.0..0.9))
}

fn open_all(paths: &[PathBuf], whole: Stage) -> Result<Opened> {
    let mut opened = Opened::default();
    opened.scene.lighting = Lighting::under(Sky::BuiltIn(BuiltIn::Studio));
    let (mut has_settings, mut sky) = (false, None);
    for (index, path) in paths.iter().enumerate() {
        let stage = whole.nth(index, paths.len());
        stage.reach(0.0)?;
        if is_sky(path) {
            sky = Some(Sky::Image(read_sky(path)?));
        } else if let extension @ ("toml" | PROJECT) = extension_of(path).as_str() {
            let (scene, workspace) = match extension {
                PROJECT => project::read(path, &mut opened.warnings, stage)?,
                _ => (scene_file::read(path, &mut opened.warnings, stage)?, None),
            };
            opened.workspace = workspace.filter(|_| paths.len() == 1);
            if !has_settings {
                (opened.scene.player, opened.scene.camera) = (scene.player, scene.camera);
                opened.scene.lighting = scene.lighting.clone();
                has_settings = true;
            }
            opened.scene.merge(&scene).with_context(|| path.display().to_string())?;
        } else {
            let model = read_model(path, &mut opened.warnings, stage)?;
            if let Some(player) = model.physics.player.filter(|_| paths.len() == 1) {
                opened.scene.player = player;
            }
            if let Some(lighting) = model.physics.lighting.clone().filter(|_| paths.len() == 1) {
                opened.scene.lighting = lighting;
            }
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let mut properties = Properties::named(if stem.trim().is_empty() { "Model" } else { &stem });
            if !model.physics.has_gravity {
                properties.forces.push(Force::plain_gravity());
            }
            let on_map = model.belongings.map_origin.and_then(|origin| opened.scene.place_on_map(origin));
            properties.set_transform(on_map.unwrap_or_default());
            opened.scene.add(properties, Some(model));
            opened.scene.refit_shapes();
        }
        // An earlier release saved projects that are past a limit, and those must open.
        match limits::check_size(&opened.scene).with_context(|| path.display().to_string()) {
            Err(error) if paths.len() == 1 && extension_of(path) == PROJECT => {
                opened.warnings.push(format!("{error:#}"))
            }
            checked => checked?,
        }
    }
    if let Some(sky) = sky {
        opened.scene.lighting.set_sky(sky);
        opened.scene.lighting.environment.exposure = None;
    }
    exposure::choose(&mut opened.scene);
    whole.reach(1.0)?;
    Ok(opened)
}

/// Whether a scene that came from this file can be saved back to it.
pub fn is_saveable(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "toml" | PROJECT) && !files::is_built_in(path)
}

#[cfg(any(test, feature = "internals"))]
pub fn save(scene: &Scene, path: &Path, progress: &Progress) -> Result<()> {
    save_with_workspace(scene, None, path, progress)
}

/// As a project or as a scene file, by the path's extension. What would not open again replaces nothing.
pub fn save_with_workspace(scene: &Scene, workspace: Option<&str>, path: &Path, progress: &Progress) -> Result<()> {
    match extension_of(path).as_str() {
        PROJECT => project::write(scene, workspace, path, progress),
        "toml" => {
            let text = scene_text::scene_file_text(scene, path).with_context(|| path.display().to_string())?;
            write(path, text.as_bytes())
        }
        _ => bail!("{}: a scene is saved as .planetoid or .toml", path.display()),
    }
}

/// Builds the trees that picking needs, so that the first click does not wait for them.
pub fn prepare_picking(scene: &Scene) {
    let meshes: Vec<_> = scene.objects().iter().flat_map(|object| &object.parts).map(|part| &part.mesh).collect();
    meshes.par_iter().for_each(|mesh| _ = mesh.surface());
}

/// A model's triangles alone, for a force to pull towards.
pub fn read_stand_in(path: &Path) -> Result<StandIn> {
    Ok(read_model(path, &mut Vec::new(), Stage::whole(&Progress::default()))?.stand_in())
}

pub fn read_avatar(path: &Path, warnings: &mut Vec<String>, progress: &Progress) -> Result<(Properties, Arc<Model>)> {
    as_avatar(&*read_model(path, warnings, Stage::whole(progress))?, path)
}

/// A model to be the player's figure: hidden, without a body, and named after its file.
fn as_avatar(model: &Model, path: &Path) -> Result<(Properties, Arc<Model>)> {
    let model = model.part(0).context("it has no model")?;
    anyhow::ensure!(model.nodes.iter().any(|node| !node.parts.is_empty()), "{}: it has no surface", path.display());
    let turned = model.belongings.carried.as_ref().is_some_and(|own| own.json["extensions"]["VRM"].is_object());
    let properties = Properties {
        visible: false,
        body: BodyKind::None,
        avatar: Some(Avatar { turned, ..Avatar::default() }),
        ..Properties::named(&file_stem_for(&path.file_stem().unwrap_or_default().to_string_lossy()))
    };
    Ok((properties, Arc::new(model)))
}

/// A model as its file has it now.
pub fn read_again(path: &Path, warnings: &mut Vec<String>, progress: &Progress) -> Result<Arc<Model>> {
    // The rest of the bar is for carrying the paint across.
    read_model(path, warnings, Stage::whole(progress).part(0.0..0.5))
}

/// Whether its format says what a unit is, and which way is up.
pub fn has_units(path: &Path) -> bool {
    !matches!(extension_of(path).as_str(), "obj" | "stl" | "ply")
}

fn read_model(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Arc<Model>> {
    let (mut own, stamp) = (Vec::new(), stamp_of(path));
    let mut read = || match extension_of(path).as_str() {
        "glb" | "gltf" | "vrm" => gltf::read(path, &mut own, stage),
        "fbx" => fbx::read(path, &mut own, stage),
        "obj" => obj::read(path, &mut own, stage),
        "stl" => stl::read(path, stage),
        "ply" => ply::read(path, &mut own, stage),
        "blend" => bail!(files::BLEND),
        _ => bail!("this kind of file cannot be opened; use one of .{}", OPENABLE.join(", .")),
    };
    let model = read().with_context(|| path.display().to_string())?;
    own.extend(
        model.belongings.map_origin.map(|origin| format!("it is in map coordinates, so {origin:?} is made its origin")),
    );
    for warning in own.into_iter().map(|warning| format!("{}: {warning}", path.display())) {
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    let source = if files::is_built_in(path) { path.to_owned() } else { std::path::absolute(path)? };
    Ok(Arc::new(model.read_from(source, stamp)))
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    impl stage::Listener for Mutex<Vec<f32>> {
        fn hear(&self, share: f32) -> Result<()> {
            self.lock().unwrap().push(share);
            Ok(())
        }
    }

    #[test]
    fn opening_goes_through_the_bar_once_without_long_leaps() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let (mut model, mut library) = (String::from("mtllib cards.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"), String::new());
        for card in 0..8 {
            image::RgbaImage::new(8, 8).save(path(&format!("{card}.png"))).unwrap();
            library += &format!("newmtl {card}\nmap_Kd {card}.png\n");
            model += &format!("usemtl {card}\nf 1 2 3\n");
        }
        std::fs::write(path("cards.mtl"), library).unwrap();
        std::fs::write(path("cards.obj"), model).unwrap();
        let cards = open(&[path("cards.obj")], &Progress::default()).unwrap().scene;
        save(&cards, &path("cards.planetoid"), &Progress::default()).unwrap();

        let (paths, heard) = ([path("cards.planetoid"), example_path("welcome"), path("cards.obj")], Mutex::default());
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        one_thread.install(|| open_all(&paths, Stage::whole(&heard))).unwrap();
        let shares: Vec<f32> = heard.into_inner().unwrap();
        let is_small_step = |[from, to]: &[f32; 2]| (-1e-6..0.3).contains(&(to - from));
        assert!(shares.array_windows().all(is_small_step) && shares.last() == Some(&1.0), "{shares:?}");
    }
}
