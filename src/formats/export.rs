//! Writing the paint out: a PNG, an OpenRaster file, a folder of PNGs, an engine's set of textures, or a model.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::RgbaImage;

use super::baker::{Baker, PACKED_ROLES};
use super::engines::{ExportPreset, Texture};
use super::exported::Exported;
use super::ora::write_ora;
use super::{extension_of, files, game, gltf, obj, paths, project};
use crate::checked::Names;
use crate::jobs::Progress;
use crate::paint::{Channel, MAX_RESOLUTION, Role};
use crate::scene::{CanvasRequest, Object, ObjectId, PaintUvs, Scene, Slot, canvas, links};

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
    /// With one, the path is a folder.
    pub preset: Option<ExportPreset>,
    /// The path is a folder for the level and a program that plays it.
    pub is_game: bool,
}

/// One material's textures, each with its file.
type TextureFiles<'a> = (Baker<'a>, Vec<(Texture, PathBuf)>);

impl Export {
    pub fn write(&self, scene: &Scene, progress: &Progress) -> Result<Exported> {
        if self.is_game {
            return game::write_game(scene, &self.path, progress);
        }
        let warn = |source: &PathBuf| {
            format!(
                "{} is a model that this scene reads, and the export has replaced it: \
                 reading it again applies the scene's positions and scales a second time",
                source.display()
            )
        };
        let mut exported = Exported::default();
        exported.warnings = self.replaced_sources(scene).iter().map(warn).collect();
        let (path, scene) = (&self.path, &*self.chosen(scene));
        match self.extension().as_str() {
            "glb" => exported.put_glb(path, scene, progress)?,
            "vrm" => {
                ensure!(
                    gltf::is_avatar(scene),
                    "{}: only a model that was opened from a VRM can leave as one",
                    path.display()
                );
                exported.put_glb(path, scene, progress)?;
            }
            "obj" => obj::put_obj(&mut exported, path, scene, progress)?,
            super::PROJECT => {
                project::write(scene, None, path, progress)?;
                exported.paths.push(path.clone());
            }
            extension @ ("png" | "ora") => self.images(scene, extension, &mut exported, progress)?,
            "" => {
                match &self.preset {
                    Some(preset) => self.textures(scene, preset, &mut exported, progress)?,
                    None => self.channels(scene, &mut exported, progress)?,
                }
                self.glb_in_folder(scene).map(|path| exported.put_glb(&path, scene, progress)).transpose()?;
            }
            other => bail!(
                "{}: cannot export .{other}; use .png, .ora, .glb, .vrm, .obj, .planetoid or a folder",
                path.display()
            ),
        }
        exported.commit().map(|()| exported)
    }

    /// The files that its preset would write.
    pub fn listing(&self, scene: &Scene) -> Vec<PathBuf> {
        let scene = &*self.chosen(scene);
        let textures = self.preset.iter().flat_map(|preset| self.texture_files(scene, preset));
        textures.flat_map(|(_, files)| files).map(|(_, path)| path).chain(self.glb_in_folder(scene)).collect()
    }

    /// The existing model files that the scene reads, and that this export would overwrite.
    pub fn replaced_sources(&self, scene: &Scene) -> Vec<PathBuf> {
        let target = match self.extension().as_str() {
            "" => self.glb_in_folder(&self.chosen(scene)),
            _ => Some(self.path.clone()),
        };
        let real_target = target
            .filter(|_| !self.is_game)
            .and_then(|target| paths::real(&target).ok())
            .filter(|target| target.is_file());
        let Some(real_target) = real_target else { return Vec::new() };
        let is_target = |source: &&Path| paths::real(source).is_ok_and(|source| source == real_target);
        // Several paths may lead to the one file, which is named once.
        source_files(scene).into_iter().find(is_target).map(Path::to_owned).into_iter().collect()
    }

    /// Empty for a folder.
    fn extension(&self) -> String {
        let is_folder = self.path.is_dir() || self.path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder || self.preset.is_some() { String::new() } else { extension_of(&self.path) }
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
        let channel = owner.paint.channel(&channel).context("the channel is gone")?;
        for (index, path) in paths_for_slots(owner, &self.path, extension).into_iter().enumerate() {
            progress.reach(index as f32 / owner.slots.len() as f32)?;
            let baker = Baker::new(&scene, owner, index);
            let packs = self.pack && PACKED_ROLES.contains(&channel.role);
            if extension == "ora" {
                let base = canvas::base_layer(&scene, owner, channel, index);
                let bytes =
                    write_ora(&owner.paint, channel, &base, index).with_context(|| path.display().to_string())?;
                exported.put(&path, &bytes)?;
            } else if let Some(size) = baker.painted_size(&PACKED_ROLES).filter(|_| packs) {
                exported.put_png(&path, &baker.packed(size))?;
            } else {
                put_channel(exported, &path, &baker, channel)?;
            }
        }
        exported.warnings.extend(warning_of_new_uvs(owner));
        Ok(())
    }

    /// Each that is painted.
    fn channels(&self, scene: &Scene, exported: &mut Exported, progress: &Progress) -> Result<()> {
        let painted: Vec<&Object> = scene.owners().map(|owner| &**owner).filter(|owner| owner.is_painted()).collect();
        ensure!(
            !painted.is_empty(),
            "{}: nothing is painted, so there is nothing to put in a folder",
            self.path.display()
        );
        let mut taken = Names::of_files();
        for (done, owner) in painted.iter().enumerate() {
            for index in 0..owner.slots.len() {
                let baker = Baker::new(scene, owner, index);
                let mut path_for = |channel: &str| self.texture_path(&mut taken, &baker, channel);
                for channel in &owner.paint.channels {
                    progress.reach(done as f32 / painted.len() as f32)?;
                    // Claimed even if it is bare, so that no name depends on what else happens to be painted.
                    let path = path_for(&channel.name);
                    if owner.paint.changes(channel, index) && !(self.pack && PACKED_ROLES.contains(&channel.role)) {
                        put_channel(exported, &path, &baker, channel)?;
                    }
                }
                if let Some(size) = baker.painted_size(&PACKED_ROLES).filter(|_| self.pack) {
                    exported.put_png(&path_for("orm"), &baker.packed(size))?;
                }
            }
        }
        Ok(())
    }

    fn texture_path(&self, taken: &mut Names, Baker { owner, slot, .. }: &Baker, suffix: &str) -> PathBuf {
        let stem = [owner.name(), &owner.slots[*slot].material.name, suffix].map(file_stem_for).join("_");
        self.path.join(taken.claim(&(stem + &owner.slots[*slot].ending())) + ".png")
    }

    /// Of every material that is shown. Linked duplicates share the first one's.
    fn texture_files<'a>(&self, scene: &'a Scene, preset: &ExportPreset) -> Vec<TextureFiles<'a>> {
        let (mut taken, mut all) = (Names::of_files(), Vec::new());
        for owner in scene.owners().filter(|owner| scene.is_shown(owner) && links::earlier_twin(scene, owner).is_none())
        {
            let used: BTreeSet<usize> = scene.parts_within(owner.id).iter().map(|(_, part, _)| part.slot).collect();
            for baker in used.into_iter().map(|slot| Baker::new(scene, owner, slot)) {
                let file = |(texture, suffix)| (texture, self.texture_path(&mut taken, &baker, suffix));
                let files = preset.textures(&baker).into_iter().map(file).collect();
                all.push((baker, files));
            }
        }
        all
    }

    fn textures(
        &self,
        scene: &Scene,
        preset: &ExportPreset,
        exported: &mut Exported,
        progress: &Progress,
    ) -> Result<()> {
        let is_sound = preset.resolution.is_none_or(|side| (1..=MAX_RESOLUTION).contains(&side));
        ensure!(is_sound, "the resolution must be from 1 to {MAX_RESOLUTION}");
        let materials = self.texture_files(scene, preset);
        ensure!(!materials.is_empty(), "{}: nothing that is shown has a material", self.path.display());
        let count = materials.len() as f32;
        for (done, (baker, files)) in materials.into_iter().enumerate() {
            let size = preset.size_for(&baker);
            for (index, (texture, path)) in files.iter().enumerate() {
                progress.reach((done as f32 + index as f32 / files.len() as f32) / count)?;
                match texture {
                    Texture::Color => exported.put_png(path, &baker.image(Role::BaseColor, size))?,
                    Texture::Normal => exported.put_png(path, &preset.normals(&baker, size))?,
                    Texture::Packed => exported.put_png(path, &preset.packed(&baker, size))?,
                    Texture::Emission => {
                        let (image, strength) = baker.emission(size);
                        if strength > 1.0 {
                            exported.warnings.push(format!("{}: give it a strength of {strength}", path.display()));
                        }
                        exported.put_png(path, &image)?;
                    }
                    Texture::Height => {
                        let channel = baker.painted(Role::Height).context("the channel is gone")?;
                        exported.put_heights(path, &baker.heights(channel, size))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// With one slot, the path itself. Several materials each add their name to it, and UDIM tiles their numbers.
fn paths_for_slots(owner: &Object, path: &Path, extension: &str) -> Vec<PathBuf> {
    let (stem, mut taken) = (path.file_stem().unwrap_or_default().to_string_lossy(), Names::of_files());
    let is_one_material =
        owner.slots.iter().all(|slot| slot.udim.is_some() && slot.material.name == owner.slots[0].material.name);
    let own_path = |slot: &Slot| {
        let material = if is_one_material { String::new() } else { format!("-{}", file_stem_for(&slot.material.name)) };
        path.with_file_name(format!("{}.{extension}", taken.claim(&format!("{stem}{material}{}", slot.ending()))))
    };
    if owner.slots.len() == 1 { vec![path.to_owned()] } else { owner.slots.iter().map(own_path).collect() }
}

fn warning_of_new_uvs(owner: &Object) -> Option<String> {
    has_new_uvs(owner)
        .then(|| format!("{} is painted on new UVs, which your own copy lacks: export a GLB to get both", owner.name()))
}

/// Baked maps, one for each of an object's slots, ready to be committed.
pub fn stage_maps(owner: &Object, path: &Path, maps: &[RgbaImage]) -> Result<Exported> {
    let mut exported = Exported::default();
    exported.warnings.extend(warning_of_new_uvs(owner));
    paths_for_slots(owner, path, "png").iter().zip(maps).try_for_each(|(path, map)| exported.put_png(path, map))?;
    Ok(exported)
}

fn put_channel(exported: &mut Exported, path: &Path, baker: &Baker, channel: &Channel) -> Result<()> {
    match channel.role {
        Role::Height => exported.put_heights(path, &baker.heights(channel, channel.sizes[baker.slot])),
        _ => exported.put_png(path, &baker.channel(channel)),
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
