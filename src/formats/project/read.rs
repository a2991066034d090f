//! A project's bytes into a scene. Every index and length in it is checked before anything relies on it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::records::*;
use crate::formats::{files, images, scene_file};
use crate::geometry::{Mesh, UV_SETS, is_finite};
use crate::jobs::Progress;
use crate::limits;
use crate::material::{Image, Map, Material};
use crate::paint::{Channel, Content, Layer, MAX_RESOLUTION, Place, Raster, Tile};
use crate::scene::{Model, Node, Part, Scene, Source};

struct Reader<'a> {
    archive: zip::ZipArchive<Cursor<&'a [u8]>>,
    meshes: HashMap<String, Arc<Mesh>>,
    images: HashMap<String, Arc<Image>>,
    /// Duplicates share their paint until it changes. By image, tiles and size.
    rasters: HashMap<(String, Vec<usize>, [u32; 2]), Arc<Raster>>,
    progress: &'a Progress,
    entries_read: usize,
    unpacked: u64,
}

pub fn read(path: &Path, progress: &Progress) -> Result<Scene> {
    let read = || {
        let bytes = files::read(path)?;
        let mut archive = zip::ZipArchive::new(Cursor::new(&*bytes)).context("it is damaged, or is no project")?;
        limits::UNPACKED_BYTES.check(
            (0..archive.len())
                .filter_map(|index| Some(u128::from(archive.by_index_raw(index).ok()?.size())))
                .sum::<u128>(),
        )?;
        let (meshes, images, rasters) = Default::default();
        Reader { archive, meshes, images, rasters, progress, entries_read: 0, unpacked: 0 }.scene()
    };
    read().with_context(|| path.display().to_string())
}

impl Reader<'_> {
    fn entry(&mut self, name: &str) -> Result<Vec<u8>> {
        self.entries_read += 1;
        self.progress.reach((self.entries_read as f32 / self.archive.len().max(1) as f32).min(1.0))?;
        let mut bytes = Vec::new();
        let entry = self.archive.by_name(name).with_context(|| format!("it is damaged: {name}"))?;
        let size = entry.size();
        self.unpacked += size;
        limits::UNPACKED_BYTES.check(self.unpacked)?;
        let limit = if [super::SCENE, super::CONTENTS].contains(&name) {
            &limits::CONTENTS_BYTES
        } else {
            &limits::ENTRY_BYTES
        };
        limit.check(size).with_context(|| name.to_owned())?;
        bytes.try_reserve_exact(size as usize).context("there is not enough memory for it")?;
        let read = entry.take(size + 1).read_to_end(&mut bytes).with_context(|| format!("it is damaged: {name}"))?;
        ensure!(read as u64 == size, "it is damaged: {name} is not of the size that it states");
        Ok(bytes)
    }

    fn scene(mut self) -> Result<Scene> {
        let (text, described) = (self.entry(super::SCENE)?, self.entry(super::CONTENTS)?);
        let Versioned { version } = serde_json::from_slice(&described).context(super::CONTENTS)?;
        ensure!(version == VERSION, "this is version {version}, and this Planetoid reads version {VERSION}");
        let Contents { models, stand_ins, paint, .. } = serde_json::from_slice(&described).context(super::CONTENTS)?;
        self.read_images(&models)?;
        let mut model = |name: &str| match stand_ins.get(name) {
            Some(mesh) => Ok(Model {
                nodes: vec![Node { parts: vec![Part { mesh: self.mesh(mesh)?, slot: 0 }], ..Node::default() }],
                ..Model::default()
            }),
            None => self.model(models.get(name).with_context(|| format!("the project has no model `{name}`"))?),
        };
        let mut scene = scene_file::parse(Path::new(super::SCENE), &encoding_rs::UTF_8.decode(&text).0, &mut |name| {
            model(name).map(Arc::new)
        })?;
        for (name, PaintRecord { uvs, channels }) in paint {
            let owner = scene.edit(scene.find(&name)?.owner()).context("the object is gone")?;
            ensure!(uvs.len() == owner.slots.len(), "the paint of {name} is for other materials");
            owner.slots.iter_mut().zip(uvs).for_each(|(slot, uvs)| slot.paint_uvs = uvs);
            for record in channels {
                ensure!(owner.channel(&record.name).is_none(), "{name} has two channels named {}", record.name);
                owner.channels.push(Arc::new(self.channel(record, owner.slots.len()).with_context(|| name.clone())?));
            }
            let id = owner.id;
            scene.share(id);
        }
        Ok(scene)
    }

    fn mesh(&mut self, name: &str) -> Result<Arc<Mesh>> {
        if !self.meshes.contains_key(name) {
            let mesh = parse_mesh(&self.entry(name)?).with_context(|| format!("it is damaged: {name} is no mesh"))?;
            self.meshes.insert(name.into(), Arc::new(mesh));
        }
        Ok(self.meshes[name].clone())
    }

    fn read_images(&mut self, models: &BTreeMap<String, ModelRecord>) -> Result<()> {
        let maps = models.values().flat_map(|model| &model.materials).flat_map(|material| &material.maps).flatten();
        let (names, progress) = (maps.map(|map| &map.image).collect::<BTreeSet<_>>(), self.progress);
        let decoded = images::decode_all(names.iter().map(|name| self.entry(name)), progress)?;
        for (name, image) in names.into_iter().zip(decoded) {
            self.images.insert(name.clone(), image.with_context(|| name.clone())?);
        }
        Ok(())
    }

    fn model(&mut self, record: &ModelRecord) -> Result<Model> {
        let materials: Vec<_> =
            record.materials.iter().map(|material| self.material(material).map(Arc::new)).collect::<Result<_>>()?;
        limits::NODES.check(record.nodes.len())?;
        let (mut nodes, mut depths) = (Vec::new(), Vec::new());
        for NodeRecord { keys, parent, parts, wires } in &record.nodes {
            ensure!(parent.is_none_or(|parent| parent < nodes.len()), "the node {} comes before its parent", keys.name);
            depths.push(parent.map_or(1, |parent| depths[parent] + 1));
            limits::NESTING.check(depths[nodes.len()])?;
            ensure!(parts.iter().all(|(_, slot)| *slot < materials.len()), "the node {} lacks its material", keys.name);
            let parts = parts
                .iter()
                .map(|(mesh, slot)| Ok(Part { mesh: self.mesh(mesh)?, slot: *slot }))
                .collect::<Result<_>>()?;
            nodes.push(Node {
                name: keys.name.clone(),
                parent: *parent,
                transform: keys.transform(),
                is_hidden: !keys.visible,
                light: keys.light,
                is_start: keys.start,
                parts,
                wires: wires.iter().map(|wire| self.mesh(wire)).collect::<Result<_>>()?,
            });
        }
        let source =
            record.source.as_ref().map(|(path, part)| Source { path: path.into(), part: *part, is_intact: false });
        Ok(Model { nodes, materials, source, is_rigged: record.rigged, ..Model::default() })
    }

    fn material(&self, record: &MaterialRecord) -> Result<Material> {
        let MaterialRecord {
            ref name, factors, emissive, normal_scale, occlusion_strength, double_sided, unlit, ..
        } = *record;
        let mut maps: [Option<Map>; 5] = Default::default();
        for (map, record) in maps.iter_mut().zip(&record.maps) {
            if let Some(MapRecord { ref image, sampler, uv_set, offset, rotation, scale }) = *record {
                ensure!(uv_set < UV_SETS, "the material {name} names a UV set that cannot exist");
                *map = Some(Map {
                    image: self.images[image].clone(),
                    sampler,
                    uv_set,
                    offset: offset.vector(),
                    rotation,
                    scale: scale.vector(),
                });
            }
        }
        Ok(Material {
            name: name.clone(),
            factors,
            emissive,
            normal_scale,
            occlusion_strength,
            double_sided,
            unlit,
            maps,
        })
    }

    fn channel(&mut self, ChannelRecord { name, sizes, layers }: ChannelRecord, materials: usize) -> Result<Channel> {
        let is_sound =
            sizes.len() == materials && sizes.iter().flatten().all(|side| (1..=MAX_RESOLUTION).contains(side));
        ensure!(is_sound, "the channel {name} has a size that cannot be");
        let layers = self.layers(layers, &sizes)?;
        let mut channel = Channel::empty(&name, sizes);
        layers.into_iter().rev().try_for_each(|layer| channel.insert(layer, Place::Top))?;
        Ok(channel)
    }

    fn layers(&mut self, records: Vec<LayerRecord>, sizes: &[[u32; 2]]) -> Result<Vec<Layer>> {
        let layer = |LayerRecord { settings, content }| {
            let content = match content {
                ContentRecord::Look => Content::Base,
                ContentRecord::Folder(children) => Content::Folder(self.layers(children, sizes)?),
                ContentRecord::Pixels(rasters) => {
                    ensure!(rasters.len() == sizes.len(), "the layer {} is for other materials", settings.name);
                    Content::Pixels(
                        rasters
                            .into_iter()
                            .zip(sizes)
                            .map(|(raster, &size)| self.raster(raster, size))
                            .collect::<Result<_>>()?,
                    )
                }
            };
            Ok(Layer { settings, ..Layer::new("", content) })
        };
        records.into_iter().map(layer).collect()
    }

    fn raster(&mut self, record: Option<RasterRecord>, size: [u32; 2]) -> Result<Arc<Raster>> {
        let mut raster = Raster::new(size);
        let Some(RasterRecord { image, tiles }) = record else { return Ok(Arc::new(raster)) };
        let key = (image.clone(), tiles.clone(), size);
        if let Some(shared) = self.rasters.get(&key) {
            return Ok(shared.clone());
        }
        let (bytes, size) = (self.entry(&image)?, (tiles.len() * size_of::<Tile>()) as u64);
        self.unpacked += size;
        limits::UNPACKED_BYTES.check(self.unpacked)?;
        let has_room = tiles.len() <= raster.tiles().len() && tiles.iter().all(|tile| *tile < raster.tiles().len());
        let decode = |strip: images::Encoded| {
            ensure!(has_room && strip.pixel_count() == size / 4, "it does not fit its layer");
            strip.decode()
        };
        let strip =
            images::Encoded::new(&bytes).and_then(decode).with_context(|| format!("it is damaged: {image}"))?.pixels;
        for (index, texels) in tiles.into_iter().zip(strip.chunks(size_of::<Tile>())) {
            raster.set_tile(index, Arc::new(bytemuck::pod_read_unaligned(texels)));
        }
        Ok(self.rasters.entry(key).or_insert(Arc::new(raster)).clone())
    }
}

fn parse_mesh(mut bytes: &[u8]) -> Option<Mesh> {
    fn array<T: bytemuck::Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
        let length = usize::try_from(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)).ok()?;
        bytes
            .split_off(..length)
            .filter(|_| length % size_of::<T>() == 0)
            .map(|own| own.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
    let mut mesh = Mesh::new(array(&mut bytes)?, Vec::new());
    (mesh.normals, mesh.uvs) = (array(&mut bytes)?, [array(&mut bytes)?, array(&mut bytes)?, array(&mut bytes)?]);
    (mesh.paint_uvs, mesh.colors, mesh.triangles) = (array(&mut bytes)?, array(&mut bytes)?, array(&mut bytes)?);
    mesh.tangents = if bytes.is_empty() { Vec::new() } else { array(&mut bytes)? };
    if !bytes.is_empty() {
        (mesh.lines, mesh.points) = (array(&mut bytes)?, array(&mut bytes)?);
    }
    let count = mesh.positions.len();
    let mut lengths = mesh.uvs.iter().map(Vec::len).chain([
        mesh.normals.len(),
        mesh.paint_uvs.len(),
        mesh.colors.len(),
        mesh.tangents.len(),
    ]);
    let is_sound = lengths.all(|length| length == 0 || length == count)
        && mesh.indices().1.len() == 3 * mesh.triangles.len() + 2 * mesh.lines.len() + mesh.points.len()
        && mesh.indices().1.iter().all(|&vertex| (vertex as usize) < count);
    (is_sound && mesh.positions.iter().all(is_finite)).then_some(mesh)
}
