//! Writing the paint out: a PNG, a folder of them, or a GLB.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{extension_of, files, write_glb};
use crate::jobs::Progress;
use crate::scene::{CanvasRequest, Object, ObjectId, Scene};

#[derive(Default)]
pub struct Exported {
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Chooses the format by the path's extension. A PNG is of the `active` object, or of the only one there can be.
pub fn export(scene: &Scene, active: Option<ObjectId>, path: &Path, progress: &Progress) -> Result<Exported> {
    let mut exported = Exported::default();
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    match if is_folder { String::new() } else { extension_of(path) }.as_str() {
        "glb" => exported.glb(scene, path.to_owned())?,
        "png" => exported.pngs(scene, active, path, progress)?,
        "" => exported.folder(scene, path, progress)?,
        other => bail!("{}: cannot export .{other}; use .png, .glb or a folder", path.display()),
    }
    Ok(exported)
}

impl Exported {
    fn glb(&mut self, scene: &Scene, path: PathBuf) -> Result<()> {
        files::write(&path, &write_glb(scene)?)?;
        self.paths.push(path);
        Ok(())
    }

    fn png(&mut self, scene: &Scene, owner: &Object, slot: usize, path: PathBuf) -> Result<()> {
        files::write_png(&path, &scene.bake(owner, slot, true).context("it has no canvas")?)?;
        self.paths.push(path);
        Ok(())
    }

    fn pngs(&mut self, scene: &Scene, active: Option<ObjectId>, path: &Path, progress: &Progress) -> Result<()> {
        let only = |wanted: &dyn Fn(&Object) -> bool| {
            let ids: Vec<ObjectId> = scene.owners().filter(|owner| wanted(owner)).map(|owner| owner.id).collect();
            <[ObjectId; 1]>::try_from(ids).ok().map(|[id]| id)
        };
        let id = active
            .or_else(|| only(&Object::is_painted))
            .or_else(|| only(&|owner| !scene.parts_within(owner.id).is_empty()));
        let id = id.with_context(|| {
            format!("{}: a PNG holds one object; select it first, or export a folder", path.display())
        })?;
        let mut scene = scene.clone();
        scene.adopt(&scene.prepare_canvas(id, CanvasRequest::default(), progress)?)?;
        let owner = scene.get(id).context("the object is gone")?;
        let (stem, mut taken) = (path.file_stem().unwrap_or_default().to_string_lossy(), Stems::default());
        for (index, slot) in owner.slots.iter().enumerate() {
            progress.reach(index as f32 / owner.slots.len() as f32)?;
            let own_name = taken.claim(format!("{stem}-{}", file_stem_for(&slot.material.name))) + ".png";
            self.png(
                &scene,
                owner,
                index,
                if owner.slots.len() == 1 { path.to_owned() } else { path.with_file_name(own_name) },
            )?;
        }
        if has_new_uvs(owner) {
            let name = owner.name();
            self.warnings
                .push(format!("{name} is painted on new UVs, which your own copy lacks: export a GLB to get both"));
        }
        Ok(())
    }

    fn folder(&mut self, scene: &Scene, folder: &Path, progress: &Progress) -> Result<()> {
        let painted: Vec<&Object> = scene.owners().map(|owner| &**owner).filter(|owner| owner.is_painted()).collect();
        ensure!(
            !painted.is_empty(),
            "{}: nothing is painted, so there is nothing to put in a folder",
            folder.display()
        );
        let mut taken = Stems::default();
        for (done, owner) in painted.iter().enumerate() {
            progress.reach(done as f32 / painted.len() as f32)?;
            for (index, slot) in owner.slots.iter().enumerate() {
                if slot.canvas.as_ref().is_some_and(|canvas| !canvas.layer.is_empty()) {
                    let stem = format!("{}_{}", file_stem_for(owner.name()), file_stem_for(&slot.material.name));
                    self.png(scene, owner, index, folder.join(taken.claim(stem) + "_base_color.png"))?;
                }
            }
        }
        match painted.iter().find(|owner| has_new_uvs(owner)) {
            Some(owner) => self.glb(scene, folder.join(file_stem_for(owner.name()) + ".glb")),
            None => Ok(()),
        }
    }
}

fn has_new_uvs(owner: &Object) -> bool {
    owner.slots.iter().flat_map(|slot| &slot.canvas).any(|canvas| canvas.unwrapped)
}

/// A user's name for something, as part of a file name on any system.
pub fn file_stem_for(name: &str) -> String {
    const MOST_BYTES: usize = 80;
    let safe = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    let safe = safe[..safe.floor_char_boundary(MOST_BYTES)].trim_matches([' ', '.']);
    if safe.is_empty() { "_".into() } else { safe.into() }
}

/// File names that differ even where letter case does not count.
#[derive(Default)]
struct Stems(HashSet<String>);

impl Stems {
    fn claim(&mut self, wanted: String) -> String {
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        std::iter::once(wanted.clone())
            .chain(numbered)
            .find(|stem| self.0.insert(stem.to_lowercase()))
            .unwrap_or_default()
    }
}
