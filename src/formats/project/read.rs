//! Opening a project: the archive, and the meshes, images and layers in it.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::assemble::{Entries, assemble};
use super::mend::Mended;
use super::paint_records::RasterRecord;
use super::records::{Contents, MaterialRecord, SkyRecord};
use super::sources::Whereabouts;
use super::{CONTENTS, FOLDER, SCENE, WORKSPACE, belongings_entry, mesh_entry, unpacked_strip_bytes};
use crate::formats::stage::Stage;
use crate::formats::{files, images, paths, sky};
use crate::geometry::Mesh;
use crate::limits;
use crate::material::Image;
use crate::paint::{Pattern, Raster, Tile};
use crate::scene::{Carried, Rig, Scene};
use crate::sky::SkyImage;
use crate::sound::Sample;

/// A file, or the bytes of an example.
trait Archive: Read + Seek {}

impl<T: Read + Seek> Archive for T {}

struct Reader<'a> {
    archive: zip::ZipArchive<Box<dyn Archive>>,
    whereabouts: Whereabouts,
    meshes: HashMap<String, Arc<Mesh>>,
    images: HashMap<String, Arc<Image>>,
    patterns: HashMap<String, Arc<Pattern>>,
    rigs: HashMap<String, Arc<Rig>>,
    carried: HashMap<String, Arc<Carried>>,
    /// Duplicates share their paint until it changes.
    rasters: HashMap<(RasterRecord, [u32; 2]), Arc<Raster>>,
    sources: HashMap<String, PathBuf>,
    meter: Meter<'a>,
    unpacked: u64,
}

/// Progress, by the bytes of the entries that have been dealt with.
struct Meter<'a> {
    stage: Stage<'a>,
    done: u64,
    total: u64,
}

impl<'a> Meter<'a> {
    /// Hands over the stretch that the next so many bytes stand for.
    fn next(&mut self, bytes: u64) -> Stage<'a> {
        let start = self.done;
        self.done += bytes;
        let total = self.total.max(1) as f32;
        self.stage.part(start as f32 / total..self.done as f32 / total)
    }
}

/// With its workspace, if it has one.
pub fn read(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<(Scene, Option<String>)> {
    let name = || path.display().to_string();
    let mut reader = Reader::open(path, stage).with_context(name)?;
    let workspace = reader.workspace();
    let (scene, mut own_warnings) = reader.scene().with_context(name)?;
    own_warnings.extend(crate::scene::level::faults(&scene));
    own_warnings.extend(workspace.as_ref().err().map(|error| format!("where it was left is lost: {error:#}")));
    warnings.extend(own_warnings.into_iter().map(|warning| format!("{}: {warning}", path.display())));
    Ok((scene, workspace.unwrap_or_default()))
}

impl<'a> Reader<'a> {
    fn open(path: &Path, stage: Stage<'a>) -> Result<Self> {
        let file: Box<dyn Archive> = match files::is_built_in(path) {
            true => Box::new(Cursor::new(files::read(path)?)),
            false => Box::new(BufReader::new(files::open(path, &limits::PROJECT_BYTES)?.0)),
        };
        let mut archive = zip::ZipArchive::new(file).context("it is damaged, or is no project")?;
        let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
        let total = sizes.fold(0, u64::saturating_add);
        limits::UNPACKED_BYTES.check(total)?;
        Ok(Self {
            archive,
            whereabouts: Whereabouts { folder: paths::real_folder_of(path).map_err(files::plain)?, saved_in: None },
            meshes: HashMap::new(),
            images: HashMap::new(),
            patterns: HashMap::new(),
            rigs: HashMap::new(),
            carried: HashMap::new(),
            rasters: HashMap::new(),
            sources: HashMap::new(),
            meter: Meter { stage, done: 0, total },
            unpacked: 0,
        })
    }

    fn workspace(&mut self) -> Result<Option<String>> {
        if self.archive.index_for_name(WORKSPACE).is_none() {
            return Ok(None);
        }
        Ok(Some(String::from_utf8(self.description(WORKSPACE)?)?))
    }

    /// With its warnings.
    fn scene(mut self) -> Result<(Scene, Vec<String>)> {
        let (text, contents) = (self.description(SCENE)?, self.description(CONTENTS)?);
        let text = encoding_rs::UTF_8.decode(&text).0;
        if self.archive.index_for_name(FOLDER).is_some() {
            self.whereabouts.saved_in = String::from_utf8(self.description(FOLDER)?).ok();
        }
        let (mut scene, warnings) = match self.scene_described(&text, &contents) {
            Ok(scene) => (scene, Vec::new()),
            Err(error) => {
                let mended = Mended::new(&text, &contents).ok_or(error)?;
                let mut scene = self.scene_described(&mended.scene_text, &mended.contents)?;
                let warnings = mended.finish(&mut scene);
                (scene, warnings)
            }
        };
        scene.refit_shapes();
        Ok((scene, warnings))
    }

    fn scene_described(&mut self, scene_text: &str, contents: &[u8]) -> Result<Scene> {
        let contents = Contents::parse(contents)?;
        self.read_images(&contents)?;
        assemble(scene_text, contents, self)
    }

    fn size_of(&mut self, name: &str) -> Result<u64> {
        Ok(self.archive.by_name(name).with_context(|| format!("it is damaged: {name}"))?.size())
    }

    fn count_unpacked(&mut self, bytes: u64) -> Result<()> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        limits::UNPACKED_BYTES.check(self.unpacked)
    }

    fn bytes_of(&mut self, name: &str) -> Result<Vec<u8>> {
        let entry = self.archive.by_name(name).with_context(|| format!("it is damaged: {name}"))?;
        let size = entry.size();
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize).context("there is not enough memory for it")?;
        let read = entry.take(size + 1).read_to_end(&mut bytes).with_context(|| format!("it is damaged: {name}"))?;
        ensure!(read as u64 == size, "it is damaged: {name} is not of the size that it states");
        Ok(bytes)
    }

    fn description(&mut self, name: &str) -> Result<Vec<u8>> {
        limits::CONTENTS_BYTES.check(self.size_of(name)?).with_context(|| name.to_owned())?;
        self.whole(name)
    }

    /// An entry's bytes, counted against the limit and on the bar.
    fn whole(&mut self, name: &str) -> Result<Vec<u8>> {
        let size = self.size_of(name)?;
        self.count_unpacked(size)?;
        self.meter.next(size).reach(0.0)?;
        self.bytes_of(name)
    }

    /// All at once, so that they are decoded side by side.
    fn read_images(&mut self, contents: &Contents) -> Result<()> {
        let materials = contents.models.values().flat_map(|model| &model.materials);
        let named = materials.flat_map(MaterialRecord::images);
        let names: BTreeSet<&String> = named.filter(|name| !self.images.contains_key(*name)).collect();
        let size = names.iter().map(|name| self.size_of(name)).sum::<Result<u64>>()?;
        self.count_unpacked(size)?;
        let stage = self.meter.next(size);
        let decoded = images::decode_all(names.iter().map(|name| self.bytes_of(name)), stage)?;
        for (name, image) in names.into_iter().zip(decoded) {
            self.images.insert(name.clone(), image.with_context(|| name.clone())?);
        }
        Ok(())
    }
}

impl Entries for Reader<'_> {
    fn mesh(&mut self, name: &str) -> Result<Arc<Mesh>> {
        if let Some(shared) = self.meshes.get(name) {
            return Ok(shared.clone());
        }
        let size = self.size_of(name)?;
        self.count_unpacked(size)?;
        let entry = self.archive.by_name(name).with_context(|| format!("it is damaged: {name}"))?;
        let mesh = Arc::new(mesh_entry::read(name, entry, size, |bytes| self.meter.next(bytes as u64).reach(1.0))?);
        self.meshes.insert(name.into(), mesh.clone());
        Ok(mesh)
    }

    fn image(&mut self, name: &str) -> Result<Arc<Image>> {
        self.images.get(name).cloned().with_context(|| format!("it is damaged: {name}"))
    }

    fn sound(&mut self, name: &str) -> Result<Arc<Sample>> {
        limits::SOUND_BYTES.check(self.size_of(name)?)?;
        Sample::decode(PathBuf::new(), self.whole(name)?.into()).map(Arc::new).with_context(|| name.to_owned())
    }

    fn rig(&mut self, name: &str) -> Result<Arc<Rig>> {
        if !self.rigs.contains_key(name) {
            let rig = belongings_entry::rig(&self.whole(name)?).with_context(|| format!("it is damaged: {name}"))?;
            self.rigs.insert(name.into(), Arc::new(rig));
        }
        Ok(self.rigs[name].clone())
    }

    fn carried(&mut self, name: &str) -> Result<Arc<Carried>> {
        if !self.carried.contains_key(name) {
            let carried =
                belongings_entry::carried(&self.whole(name)?).with_context(|| format!("it is damaged: {name}"))?;
            self.carried.insert(name.into(), Arc::new(carried));
        }
        Ok(self.carried[name].clone())
    }

    fn sky(&mut self, SkyRecord { image, source }: &SkyRecord) -> Result<Arc<SkyImage>> {
        sky::decode(self.whole(image)?, self.source(source)).with_context(|| image.clone())
    }

    fn pattern(&mut self, name: &str, source: &str) -> Result<Arc<Pattern>> {
        if let Some(shared) = self.patterns.get(name) {
            return Ok(shared.clone());
        }
        let pattern = images::decode_pattern(source.into(), self.whole(name)?).with_context(|| name.to_owned())?;
        limits::PIXELS
            .check(self.patterns.values().map(|own| own.pixel_count()).sum::<u64>() + pattern.pixel_count())?;
        Ok(self.patterns.entry(name.into()).or_insert(Arc::new(pattern)).clone())
    }

    fn raster(&mut self, record: RasterRecord, size: [u32; 2]) -> Result<Arc<Raster>> {
        let key = (record, size);
        if let Some(shared) = self.rasters.get(&key) {
            return Ok(shared.clone());
        }
        let RasterRecord { image, tiles } = &key.0;
        let entry_bytes = self.size_of(image)?;
        self.count_unpacked(unpacked_strip_bytes(entry_bytes, tiles.len()))?;
        self.meter.next(entry_bytes).reach(0.0)?;
        let raster =
            cut_strip(&self.bytes_of(image)?, tiles, size).with_context(|| format!("it is damaged: {image}"))?;
        Ok(self.rasters.entry(key).or_insert(Arc::new(raster)).clone())
    }

    fn source(&mut self, stored: &str) -> PathBuf {
        self.sources.entry(stored.into()).or_insert_with(|| self.whereabouts.find(stored)).clone()
    }
}

/// `tiles` says where each tile of the strip goes.
fn cut_strip(file: &[u8], tiles: &[usize], size: [u32; 2]) -> Result<Raster> {
    let mut raster = Raster::new(size);
    let strip = images::Encoded::new(file)?;
    let room = raster.tiles().len();
    let has_room = tiles.len() <= room && tiles.iter().all(|&tile| tile < room);
    let texels = tiles.len() * size_of::<Tile>() / 4;
    ensure!(has_room && strip.pixel_count() == texels as u64, "it does not fit its layer");
    for (&index, texels) in tiles.iter().zip(strip.into_pixels()?.chunks(size_of::<Tile>())) {
        raster.set_tile(index, Arc::new(bytemuck::pod_read_unaligned(texels)));
    }
    Ok(raster)
}
