//! Writing the paint out: a PNG, an OpenRaster file, a folder of PNGs, or a GLB.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::baked::{PACKED_ROLES, baked, packed};
use super::ora::write_ora;
use super::{extension_of, files, images, paths, project, replace, write_glb};
use crate::checked::Names;
use crate::jobs::Progress;
use crate::paint::Channel;
use crate::scene::canvas;
use crate::scene::{CanvasRequest, Object, ObjectId, PaintUvs, Scene};

#[derive(Clone, Debug)]
pub struct Export {
    /// Its extension chooses the format.
    pub path: PathBuf,
    /// What one image is of. Without it, the base colour of the only object that it can be.
    pub active: Option<(ObjectId, String)>,
    /// Occlusion, roughness and metallic go into one image.
    pub pack: bool,
    /// If there are any, only these objects and all below them.
    pub only: Vec<ObjectId>,
}

#[derive(Default)]
pub struct Exported {
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Export {
    pub fn write(&self, scene: &Scene, progress: &Progress) -> Result<Exported> {
        let warn = |source: &PathBuf| {
            format!(
                "{} is a model that this scene reads, and the export has replaced it: \
                 reading it again applies the scene's positions and scales a second time",
                source.display()
            )
        };
        let warnings = self.replaced_sources(scene).iter().map(warn).collect();
        let mut exported = Exported { paths: Vec::new(), warnings };
        let (path, scene) = (&self.path, &*self.chosen(scene));
        match self.extension().as_str() {
            "glb" => exported.put_glb(path.clone(), scene, progress)?,
            super::PROJECT => {
                project::write(scene, None, path, progress)?;
                exported.paths.push(path.clone());
            }
            extension @ ("png" | "ora") => self.images(scene, extension, &mut exported, progress)?,
            "" => self.folder(scene, &mut exported, progress)?,
            other => bail!("{}: cannot export .{other}; use .png, .ora, .glb, .planetoid or a folder", path.display()),
        }
        Ok(exported)
    }

    /// The existing model files that the scene reads, and that this export would overwrite.
    pub fn replaced_sources(&self, scene: &Scene) -> Vec<PathBuf> {
        let target = match self.extension().as_str() {
            "" => self.glb_in_folder(&self.chosen(scene)),
            _ => Some(self.path.clone()),
        };
        let real_target = target.and_then(|target| paths::real(&target).ok()).filter(|target| target.is_file());
        let Some(real_target) = real_target else { return Vec::new() };
        let is_target = |source: &&Path| paths::real(source).is_ok_and(|source| source == real_target);
        // Several paths may lead to the one file, which is named once.
        source_files(scene).into_iter().find(is_target).map(Path::to_owned).into_iter().collect()
    }

    /// Empty for a folder.
    fn extension(&self) -> String {
        let is_folder = self.path.is_dir() || self.path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder { String::new() } else { extension_of(&self.path) }
    }

    fn chosen<'a>(&self, scene: &'a Scene) -> Cow<'a, Scene> {
        if self.only.is_empty() { Cow::Borrowed(scene) } else { Cow::Owned(scene.excerpt(&self.only)) }
    }

    /// Images on new UVs are of no use without the model, so a folder of them gets a GLB too.
    fn glb_in_folder(&self, scene: &Scene) -> Option<PathBuf> {
        let owner = scene.owners().find(|owner| owner.is_painted() && has_new_uvs(owner))?;
        Some(self.path.join(file_stem_for(owner.name()) + ".glb"))
    }

    fn subject(&self, scene: &Scene) -> Result<(ObjectId, String)> {
        let only = |wanted: &dyn Fn(&Object) -> bool| {
            let ids: Vec<ObjectId> = scene.owners().filter(|owner| wanted(owner)).map(|owner| owner.id).collect();
            <[ObjectId; 1]>::try_from(ids).ok().map(|[id]| (id, Channel::BASE_COLOR.into()))
        };
        let subject = self
            .active
            .clone()
            .or_else(|| only(&Object::is_painted))
            .or_else(|| only(&|owner| !scene.parts_within(owner.id).is_empty()));
        subject.with_context(|| {
            format!("{}: an image holds one object; select it first, or export a folder", self.path.display())
        })
    }

    fn images(&self, scene: &Scene, extension: &str, exported: &mut Exported, progress: &Progress) -> Result<()> {
        let ((id, channel), mut scene) = (self.subject(scene)?, scene.clone());
        let prepared = canvas::prepare_canvas(&scene, id, &CanvasRequest::of(&channel), progress)?;
        canvas::adopt(&mut scene, &prepared)?;
        let owner = scene.get(id).context("the object is gone")?;
        let channel = owner.channel(&channel).context("the channel is gone")?;
        let (stem, mut taken) = (self.path.file_stem().unwrap_or_default().to_string_lossy(), Names::of_files());
        for (index, slot) in owner.slots.iter().enumerate() {
            progress.reach(index as f32 / owner.slots.len() as f32)?;
            let bytes = if extension == "ora" {
                write_ora(channel, &canvas::base_layer(&scene, owner, channel, index), index)?
            } else {
                let together =
                    (self.pack && PACKED_ROLES.contains(&channel.role())).then(|| packed(&scene, owner, index));
                images::encode_png(&together.flatten().unwrap_or_else(|| baked(&scene, owner, channel, index)))?
            };
            let own_name =
                format!("{}.{extension}", taken.claim(&format!("{stem}-{}", file_stem_for(&slot.material.name))));
            exported.put(
                if owner.slots.len() == 1 { self.path.clone() } else { self.path.with_file_name(own_name) },
                &bytes,
            )?;
        }
        if has_new_uvs(owner) {
            exported.warnings.push(format!(
                "{} is painted on new UVs, which your own copy lacks: export a GLB to get both",
                owner.name()
            ));
        }
        Ok(())
    }

    fn folder(&self, scene: &Scene, exported: &mut Exported, progress: &Progress) -> Result<()> {
        let painted: Vec<&Object> = scene.owners().map(|owner| &**owner).filter(|owner| owner.is_painted()).collect();
        ensure!(
            !painted.is_empty(),
            "{}: nothing is painted, so there is nothing to put in a folder",
            self.path.display()
        );
        let mut taken = Names::of_files();
        for (done, owner) in painted.iter().enumerate() {
            for (index, slot) in owner.slots.iter().enumerate() {
                let mut path_for = |channel: &str| {
                    let stem = [owner.name(), &slot.material.name, channel].map(file_stem_for).join("_");
                    self.path.join(taken.claim(&stem) + ".png")
                };
                for channel in &owner.channels {
                    progress.reach(done as f32 / painted.len() as f32)?;
                    // Claimed even if it is bare, so that no name depends on what else happens to be painted.
                    let path = path_for(&channel.name);
                    if channel.changes(index) && !(self.pack && PACKED_ROLES.contains(&channel.role())) {
                        exported.put(path, &images::encode_png(&baked(scene, owner, channel, index))?)?;
                    }
                }
                if let Some(image) = self.pack.then(|| packed(scene, owner, index)).flatten() {
                    exported.put(path_for("orm"), &images::encode_png(&image)?)?;
                }
            }
        }
        match self.glb_in_folder(scene) {
            Some(path) => exported.put_glb(path, scene, progress),
            None => Ok(()),
        }
    }
}

impl Exported {
    fn put_glb(&mut self, path: PathBuf, scene: &Scene, progress: &Progress) -> Result<()> {
        let bytes = write_glb(scene, &mut self.warnings, progress).with_context(|| path.display().to_string())?;
        self.put(path, &bytes)
    }

    fn put(&mut self, path: PathBuf, bytes: &[u8]) -> Result<()> {
        replace::write(&path, bytes).map(|()| self.paths.push(path))
    }
}

/// Those of its models, and of the stand-ins that it uses.
fn source_files(scene: &Scene) -> BTreeSet<&Path> {
    let mut sources = BTreeSet::new();
    for owner in scene.owners() {
        sources.extend(owner.source.as_ref().map(|source| source.path.as_path()));
        for name in owner.properties.clone().stand_ins() {
            sources.extend(scene.stand_ins.get(name).and_then(|stand_in| stand_in.source.as_deref()));
        }
    }
    sources.retain(|source| !files::is_built_in(source));
    sources
}

fn has_new_uvs(owner: &Object) -> bool {
    owner.slots.iter().any(|slot| slot.paint_uvs == Some(PaintUvs::New))
}

/// A user's name for something, as a file name or a part of one on any system.
pub fn file_stem_for(name: &str) -> String {
    const MOST_BYTES: usize = 80;
    let safe = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    let safe = safe[..safe.floor_char_boundary(MOST_BYTES)].trim_matches([' ', '.']);
    // Windows takes these for devices, whatever comes after a dot.
    let first = safe.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(
        first.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    if safe.is_empty() || is_device { format!("_{safe}") } else { safe.into() }
}
