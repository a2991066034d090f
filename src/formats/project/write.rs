//! A scene into a project. What objects share is written once.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use zip::write::SimpleFileOptions;

use super::assemble::{Entries, assemble};
use super::output::Output;
use super::paint_records::RasterRecord;
use super::records::*;
use super::{CONTENTS, FOLDER, SCENE, WORKSPACE, belongings_entry, describe_paint, mesh_entry, unpacked_strip_bytes};
use crate::checked::Names;
use crate::formats::images::{encode_pattern, encode_png};
use crate::formats::material_keys::{FACTORS, Factor, map_name};
use crate::formats::scene_text::scene_text;
use crate::formats::{WOULD_NOT_OPEN, extension_of, files, paths, replace};
use crate::geometry::Mesh;
use crate::jobs::Progress;
use crate::limits::{self, Limit};
use crate::material::{Image, Map, MapKind, Material};
use crate::paint::{Pattern, Raster, TILE};
use crate::scene::links;
use crate::scene::size;
use crate::scene::{Belongings, Carried, Object, Rig, Scene};
use crate::sky::SkyImage;
use crate::sound::Sample;

pub(super) struct Writer<'a> {
    archive: zip::ZipWriter<Output<'a>>,
    /// The entry of each shared value, by its address. The scene keeps them all alive.
    names: HashMap<usize, String>,
    written: Written,
    progress: &'a Progress,
    /// Bytes as the reader counts them: so far, and about how many there will be.
    unpacked: u64,
    expected: u64,
    pixels: u64,
}

/// What the entries were made from, which stands in for them when the description is tried out.
#[derive(Default)]
struct Written {
    meshes: HashMap<String, Arc<Mesh>>,
    images: HashMap<String, Arc<Image>>,
    patterns: HashMap<String, Arc<Pattern>>,
    rasters: HashMap<String, Arc<Raster>>,
    skies: HashMap<String, Arc<SkyImage>>,
    sounds: HashMap<String, Arc<Sample>>,
    rigs: HashMap<String, Arc<Rig>>,
    carried: HashMap<String, Arc<Carried>>,
}

/// Replaces the file only with a project that opens.
pub fn write(scene: &Scene, workspace: Option<&str>, path: &Path, progress: &Progress) -> Result<()> {
    replace::write_with(path, |file| {
        let folder = paths::real_folder_of(path).map_err(files::plain)?;
        Writer::new(file, scene, progress).project(scene, workspace, &folder).map_err(plain_if_of_disk)
    })
}

/// The archive wraps the disk's errors in words of its own.
fn plain_if_of_disk(error: anyhow::Error) -> anyhow::Error {
    match error.downcast::<zip::result::ZipError>() {
        Ok(zip::result::ZipError::Io(error)) => files::plain(error),
        Ok(other) => other.into(),
        Err(error) => error.downcast().map_or_else(|other| other, files::plain),
    }
}

fn check(limit: &Limit, count: u64) -> Result<()> {
    limit.check(count).context(WOULD_NOT_OPEN)
}

impl<'a> Writer<'a> {
    fn new(file: &'a File, scene: &Scene, progress: &'a Progress) -> Self {
        Self {
            archive: zip::ZipWriter::new(Output::new(file)),
            names: HashMap::new(),
            written: Written::default(),
            progress,
            unpacked: 0,
            expected: size::stored_size(scene).bytes,
            pixels: 0,
        }
    }

    fn project(mut self, scene: &Scene, workspace: Option<&str>, folder: &Path) -> Result<()> {
        let (text, contents) = self.describe(scene)?;
        let mut sources = contents.models.values().filter_map(|model| model.source.as_ref());
        let names_files = sources.any(|(path, _)| !files::is_built_in(Path::new(path))) || contents.sky.is_some();
        let contents = serde_json::to_vec(&contents)?;
        for (name, bytes) in [(SCENE, text.as_bytes()), (CONTENTS, &contents)] {
            check(&limits::CONTENTS_BYTES, bytes.len() as u64)?;
            self.put(name, bytes)?;
        }
        if let Some(workspace) = workspace {
            self.put(WORKSPACE, workspace.as_bytes())?;
        }
        if let Some(folder) = folder.to_str().filter(|_| names_files) {
            self.put(FOLDER, folder.as_bytes())?;
        }
        let reopened = Contents::parse(&contents).and_then(|contents| assemble(&text, contents, &mut self.written));
        reopened.context(WOULD_NOT_OPEN)?;
        check(&limits::PROJECT_BYTES, self.archive.finish()?.finish()?)?;
        self.progress.reach(1.0)
    }

    /// Writes every entry that the description names on the way.
    fn describe(&mut self, scene: &Scene) -> Result<(String, Contents)> {
        let mut contents = Contents { version: VERSION, ..Contents::default() };
        let model_of = |owner: &Object| {
            let is_free = |name: &String| !contents.models.contains_key(name) && !scene.stand_ins.contains_key(name);
            let mut names = (contents.models.len()..).map(|number| format!("model {number}"));
            let name = names.find(is_free).unwrap_or_default();
            contents.models.insert(name.clone(), self.model(scene, owner)?);
            Ok((name, None))
        };
        // A sound is known by its file's name alone, since the project has the file itself.
        let (mut names, mut sounds) = (Names::default(), BTreeMap::new());
        let sound = |path: &str| {
            let file_name = || names.claim(path.rsplit(['/', '\\']).next().unwrap_or_default());
            Ok(sounds.entry(path.to_owned()).or_insert_with(file_name).clone())
        };
        let text = scene_text(scene, scene.lighting.environment.sky.clone(), model_of, |name| Ok(name.into()), sound)?;
        for (name, sample) in sounds.into_iter().filter_map(|(path, name)| Some((name, scene.sounds.get(&path)?))) {
            let entry = self.encoded(sample, "sounds", |own| {
                Ok(own.file.as_ref().map(|(_, bytes)| bytes.to_vec()).unwrap_or_default())
            })?;
            self.written.sounds.insert(entry.clone(), sample.clone());
            contents.sounds.insert(name, entry);
        }
        contents.sky = scene.lighting.sky.image().map(|sky| self.sky(sky)).transpose()?;
        for (name, stand_in) in &scene.stand_ins {
            contents.stand_ins.insert(name.clone(), self.mesh(&stand_in.mesh, name)?);
        }
        for owner in scene.owners() {
            let has_canvas =
                !owner.paint.channels.is_empty() || owner.slots.iter().any(|slot| slot.paint_uvs.is_some());
            if has_canvas && links::earlier_twin(scene, owner).is_none() {
                contents.paint.insert(owner.name().into(), describe_paint::paint(self, owner)?);
            }
        }
        Ok((text, contents))
    }

    /// Begins an entry of `size` bytes, which the reader will count as `unpacked`.
    fn start(&mut self, name: &str, size: u64, unpacked: u64) -> Result<()> {
        self.progress.reach(share(self.unpacked, self.expected))?;
        self.unpacked += unpacked;
        check(&limits::UNPACKED_BYTES, self.unpacked)?;
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        Ok(self.archive.start_file(name, stored.large_file(size >= u64::from(u32::MAX)))?)
    }

    fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.start(name, bytes.len() as u64, bytes.len() as u64)?;
        Ok(self.archive.write_all(bytes)?)
    }

    fn known_name<T>(&self, value: &Arc<T>) -> Option<String> {
        self.names.get(&Arc::as_ptr(value).addr()).cloned()
    }

    fn new_name<T>(&mut self, value: &Arc<T>, folder: &str, extension: &str) -> String {
        let name = format!("{folder}/{}.{extension}", self.names.len());
        self.names.insert(Arc::as_ptr(value).addr(), name.clone());
        name
    }

    fn mesh(&mut self, mesh: &Arc<Mesh>, holder: &str) -> Result<String> {
        if let Some(name) = self.known_name(mesh) {
            return Ok(name);
        }
        ensure!(mesh_entry::is_sound(mesh), "{WOULD_NOT_OPEN}: a mesh of {holder} is damaged, or is not finite");
        let (name, size) = (self.new_name(mesh, "meshes", "bin"), mesh_entry::size(mesh));
        let mut done = self.unpacked;
        self.start(&name, size, size)?;
        mesh_entry::write(mesh, &mut self.archive, |bytes| {
            done += bytes as u64;
            self.progress.reach(share(done, self.expected))
        })?;
        self.written.meshes.insert(name.clone(), mesh.clone());
        Ok(name)
    }

    fn image(&mut self, image: &Arc<Image>) -> Result<String> {
        if let Some(name) = self.known_name(image) {
            return Ok(name);
        }
        let (width, height) = image.pixels.dimensions();
        self.pixels += u64::from(width) * u64::from(height);
        check(&limits::IMAGE_SIDE, width.max(height).into())?;
        check(&limits::PIXELS, self.pixels)?;
        let bytes = match &image.file {
            Some(file) => Cow::Borrowed(file),
            None => Cow::Owned(encode_png(&image.pixels)?),
        };
        let name = self.new_name(image, "images", image::guess_format(&bytes)?.extensions_str()[0]);
        self.put(&name, &bytes)?;
        self.written.images.insert(name.clone(), image.clone());
        Ok(name)
    }

    /// An entry that `encode` makes whole.
    fn encoded<T>(&mut self, value: &Arc<T>, folder: &str, encode: fn(&T) -> Result<Vec<u8>>) -> Result<String> {
        if let Some(name) = self.known_name(value) {
            return Ok(name);
        }
        let name = self.new_name(value, folder, "bin");
        self.put(&name, &encode(value)?).map(|()| name)
    }

    fn sky(&mut self, sky: &Arc<SkyImage>) -> Result<SkyRecord> {
        let image = self.new_name(sky, "skies", &extension_of(&sky.source));
        self.put(&image, &sky.file)?;
        self.written.skies.insert(image.clone(), sky.clone());
        Ok(SkyRecord { image, source: sky.source.to_string_lossy().into() })
    }

    pub fn pattern(&mut self, pattern: &Arc<Pattern>) -> Result<String> {
        if let Some(name) = self.known_name(pattern) {
            return Ok(name);
        }
        self.pixels += pattern.pixel_count();
        check(&limits::PIXELS, self.pixels)?;
        let (bytes, extension) = encode_pattern(pattern)?;
        let name = self.new_name(pattern, "patterns", extension);
        self.put(&name, &bytes)?;
        self.written.patterns.insert(name.clone(), pattern.clone());
        Ok(name)
    }

    pub fn raster(&mut self, raster: &Arc<Raster>) -> Result<Option<RasterRecord>> {
        let tiles: Vec<usize> = (0..raster.tiles().len()).filter(|&tile| raster.tiles()[tile].is_some()).collect();
        if tiles.is_empty() {
            return Ok(None);
        }
        if let Some(image) = self.known_name(raster) {
            return Ok(Some(RasterRecord { image, tiles }));
        }
        let texels: Vec<&[u8]> = raster.tiles().iter().flatten().map(|tile| tile.as_flattened()).collect();
        let strip = RgbaImage::from_raw(TILE, TILE * tiles.len() as u32, texels.concat()).context("a tile is short")?;
        let bytes = encode_png(&strip)?;
        let (image, size) = (self.new_name(raster, "layers", "png"), bytes.len() as u64);
        self.start(&image, size, unpacked_strip_bytes(size, tiles.len()))?;
        self.archive.write_all(&bytes)?;
        self.written.rasters.insert(image.clone(), raster.clone());
        Ok(Some(RasterRecord { image, tiles }))
    }

    fn model(&mut self, scene: &Scene, owner: &Object) -> Result<ModelRecord> {
        let mut nodes = Vec::new();
        let mut places = HashMap::new();
        for node in &scene.members(owner.id)[1..] {
            let parts = node.parts.iter().map(|part| Ok((self.mesh(&part.mesh, node.name())?, part.slot)));
            let parts = parts.collect::<Result<_>>()?;
            let wires = node.wires.iter().map(|wire| self.mesh(wire, node.name())).collect::<Result<_>>()?;
            let parent = node.parent.and_then(|parent| places.get(&parent).copied());
            places.insert(node.id, nodes.len());
            let identity = node.identity.clone().map(|identity| (identity.number, identity.name));
            nodes.push(NodeRecord { keys: (&node.properties).into(), parent, parts, wires, identity });
        }
        let Belongings { rig, lacks_rig, carried, map_origin } = &owner.belongings;
        let rig_name = rig.as_ref().map(|rig| self.encoded(rig, "rigs", belongings_entry::of_rig)).transpose()?;
        let carried_name =
            carried.as_ref().map(|own| self.encoded(own, "carried", belongings_entry::of_carried)).transpose()?;
        self.written.rigs.extend(rig_name.clone().zip(rig.clone()));
        self.written.carried.extend(carried_name.clone().zip(carried.clone()));
        Ok(ModelRecord {
            nodes,
            rigged: *lacks_rig,
            rig: rig_name,
            edited: owner.has_edited_nodes,
            carried: carried_name,
            map_origin: *map_origin,
            source: owner.source.as_ref().and_then(|source| Some((source.path.to_str()?.into(), source.part))),
            materials: owner.slots.iter().map(|slot| self.material(&slot.material)).collect::<Result<_>>()?,
        })
    }

    fn material(&mut self, material: &Material) -> Result<MaterialRecord> {
        let mut maps: [Option<MapRecord>; 5] = Default::default();
        for (record, map) in maps.iter_mut().zip(&material.maps) {
            *record = map.as_ref().map(|map| self.map(map)).transpose()?;
        }
        let extension_maps = MapKind::of_extensions()
            .filter_map(|kind| material.map(kind).map(|map| Ok((map_name(kind).into(), self.map(map)?))))
            .collect::<Result<_>>()?;
        let variant = |(name, variant): &(String, Arc<Material>)| Ok((name.clone(), self.material(variant)?));
        let factor = |factor: &Factor| Some((factor.name.into(), factor.get(material.extensions)?));
        Ok(MaterialRecord {
            name: material.name.clone(),
            number: material.number,
            factors: material.factors.into(),
            emissive: material.emissive,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            double_sided: material.double_sided,
            unlit: material.unlit,
            maps,
            extension_factors: FACTORS.iter().filter_map(factor).collect(),
            extension_maps,
            variants: material.variants.iter().map(variant).collect::<Result<_>>()?,
        })
    }

    fn map(&mut self, map: &Map) -> Result<MapRecord> {
        Ok(MapRecord {
            image: self.image(&map.image)?,
            sampler: map.sampler.into(),
            uv_set: map.uv_set,
            offset: map.offset.into(),
            rotation: map.rotation,
            scale: map.scale.into(),
        })
    }
}

fn share(done: u64, expected: u64) -> f32 {
    (done as f32 / expected.max(1) as f32).min(1.0)
}

fn find<T>(written: &HashMap<String, Arc<T>>, name: &str) -> Result<Arc<T>> {
    written.get(name).cloned().with_context(|| format!("it lacks {name}"))
}

impl Entries for Written {
    fn mesh(&mut self, name: &str) -> Result<Arc<Mesh>> {
        find(&self.meshes, name)
    }

    fn image(&mut self, name: &str) -> Result<Arc<Image>> {
        find(&self.images, name)
    }

    fn sound(&mut self, name: &str) -> Result<Arc<Sample>> {
        find(&self.sounds, name)
    }

    fn rig(&mut self, name: &str) -> Result<Arc<Rig>> {
        find(&self.rigs, name)
    }

    fn carried(&mut self, name: &str) -> Result<Arc<Carried>> {
        find(&self.carried, name)
    }

    fn sky(&mut self, record: &SkyRecord) -> Result<Arc<SkyImage>> {
        find(&self.skies, &record.image)
    }

    fn pattern(&mut self, name: &str, _: &str) -> Result<Arc<Pattern>> {
        find(&self.patterns, name)
    }

    fn raster(&mut self, record: RasterRecord, size: [u32; 2]) -> Result<Arc<Raster>> {
        let room = size.map(|side| side.div_ceil(TILE) as usize).iter().product();
        ensure!(record.tiles.iter().all(|&tile| tile < room), "{} does not fit its layer", record.image);
        find(&self.rasters, &record.image)
    }

    fn source(&mut self, stored: &str) -> PathBuf {
        stored.into()
    }
}
