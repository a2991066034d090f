//! A scene into a project's bytes. What objects share is written once.

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use image::RgbaImage;
use zip::write::SimpleFileOptions;

use super::records::*;
use crate::formats::images::encode_png;
use crate::formats::scene_text::scene_text;
use crate::geometry::Mesh;
use crate::jobs::Progress;
use crate::material::{Map, Material};
use crate::paint::{Content, Layer, Raster, TILE};
use crate::scene::{Object, Scene};

struct Writer<'a> {
    archive: zip::ZipWriter<Cursor<Vec<u8>>>,
    /// The entry of each shared value, by its address. The scene keeps them all alive.
    entries: HashMap<usize, String>,
    progress: &'a Progress,
    share_done: f32,
}

pub fn project_bytes(scene: &Scene, progress: &Progress) -> Result<Vec<u8>> {
    let mut writer = Writer {
        archive: zip::ZipWriter::new(Cursor::new(Vec::new())),
        entries: HashMap::new(),
        progress,
        share_done: 0.0,
    };
    let mut contents = Contents { version: VERSION, ..Contents::default() };
    let model_of = |owner: &Object| {
        let free = |name: &String| !contents.models.contains_key(name) && !scene.stand_ins.contains_key(name);
        let name = (contents.models.len()..).map(|number| format!("model {number}")).find(free).unwrap_or_default();
        contents.models.insert(name.clone(), writer.model(scene, owner)?);
        Ok((name, None))
    };
    let text = scene_text(scene, model_of, |name| Ok(name.into()))?;
    for (name, stand_in) in &scene.stand_ins {
        contents.stand_ins.insert(name.clone(), writer.mesh(&stand_in.mesh)?);
    }
    let painted: Vec<_> = scene
        .owners()
        .filter(|owner| !owner.channels.is_empty() || owner.slots.iter().any(|slot| slot.paint_uvs.is_some()))
        .filter(|owner| scene.twins(owner).all(|twin| twin.id > owner.id))
        .collect();
    for (done, owner) in painted.iter().enumerate() {
        writer.share_done = done as f32 / painted.len() as f32;
        let channels = owner.channels.iter().map(|channel| {
            Ok(ChannelRecord {
                name: channel.name.clone(),
                sizes: channel.sizes.clone(),
                layers: writer.layers(&channel.layers)?,
            })
        });
        contents.paint.insert(
            owner.name().into(),
            PaintRecord {
                channels: channels.collect::<Result<_>>()?,
                uvs: owner.slots.iter().map(|slot| slot.paint_uvs).collect(),
            },
        );
    }
    writer.put(super::SCENE, text.as_bytes())?;
    writer.put(super::CONTENTS, &serde_json::to_vec(&contents)?)?;
    Ok(writer.archive.finish()?.into_inner())
}

impl Writer<'_> {
    fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.progress.reach(self.share_done)?;
        self.archive
            .start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))?;
        Ok(self.archive.write_all(bytes)?)
    }

    /// `make` gives the entry's extension and its bytes.
    fn once<T>(
        &mut self,
        folder: &str,
        value: &Arc<T>,
        make: impl FnOnce(&T) -> Result<(&'static str, Vec<u8>)>,
    ) -> Result<String> {
        let address = Arc::as_ptr(value) as usize;
        if !self.entries.contains_key(&address) {
            let (extension, bytes) = make(value)?;
            let name = format!("{folder}/{}.{extension}", self.entries.len());
            self.put(&name, &bytes)?;
            self.entries.insert(address, name);
        }
        Ok(self.entries[&address].clone())
    }

    fn mesh(&mut self, mesh: &Arc<Mesh>) -> Result<String> {
        use bytemuck::cast_slice as bytes;
        self.once(
            "meshes",
            mesh,
            |Mesh { positions, normals, tangents, uvs, paint_uvs, colors, triangles, lines, points, .. }| {
                let arrays: [&[u8]; 11] = [
                    bytes(positions),
                    bytes(normals),
                    bytes(&uvs[0]),
                    bytes(&uvs[1]),
                    bytes(&uvs[2]),
                    bytes(paint_uvs),
                    bytes(colors),
                    bytes(triangles),
                    bytes(tangents),
                    bytes(lines),
                    bytes(points),
                ];
                Ok((
                    "bin",
                    arrays
                        .into_iter()
                        .map(|array| [(array.len() as u64).to_le_bytes().as_slice(), array].concat())
                        .collect::<Vec<_>>()
                        .concat(),
                ))
            },
        )
    }

    fn model(&mut self, scene: &Scene, owner: &Object) -> Result<ModelRecord> {
        let members = &scene.members(owner.id)[1..];
        let mut nodes = Vec::new();
        for node in members {
            let parts = node.parts.iter().map(|part| Ok((self.mesh(&part.mesh)?, part.slot))).collect::<Result<_>>()?;
            let parent = members.binary_search_by_key(&node.parent, |member| Some(member.id)).ok();
            let wires = node.wires.iter().map(|wire| self.mesh(wire)).collect::<Result<_>>()?;
            nodes.push(NodeRecord { keys: node.properties.clone(), parent, parts, wires });
        }
        Ok(ModelRecord {
            nodes,
            rigged: owner.is_rigged,
            source: owner.source.as_ref().and_then(|source| Some((source.path.to_str()?.into(), source.part))),
            materials: owner.slots.iter().map(|slot| self.material(&slot.material)).collect::<Result<_>>()?,
        })
    }

    fn material(&mut self, material: &Material) -> Result<MaterialRecord> {
        let Material { ref name, factors, emissive, normal_scale, occlusion_strength, double_sided, unlit, .. } =
            *material;
        let mut maps: [Option<MapRecord>; 5] = Default::default();
        for (record, map) in maps.iter_mut().zip(&material.maps) {
            *record = map.as_ref().map(|map| self.map(map)).transpose()?;
        }
        Ok(MaterialRecord {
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

    fn map(&mut self, &Map { ref image, sampler, uv_set, offset, rotation, scale }: &Map) -> Result<MapRecord> {
        let image = self.once("images", image, |image| {
            let bytes = image.file.clone().map_or_else(|| encode_png(&image.pixels), Ok)?;
            Ok((image::guess_format(&bytes)?.extensions_str()[0], bytes))
        })?;
        Ok(MapRecord { image, sampler, uv_set, offset: offset.into(), rotation, scale: scale.into() })
    }

    fn layers(&mut self, layers: &[Layer]) -> Result<Vec<LayerRecord>> {
        let record = |layer: &Layer| {
            let content = match &layer.content {
                Content::Base => ContentRecord::Look,
                Content::Pixels(rasters) => {
                    ContentRecord::Pixels(rasters.iter().map(|raster| self.raster(raster)).collect::<Result<_>>()?)
                }
                Content::Folder(children) => ContentRecord::Folder(self.layers(children)?),
            };
            Ok(LayerRecord { settings: layer.settings.clone(), content })
        };
        layers.iter().map(record).collect()
    }

    fn raster(&mut self, raster: &Arc<Raster>) -> Result<Option<RasterRecord>> {
        let tiles: Vec<usize> = (0..raster.tiles().len()).filter(|&tile| raster.tiles()[tile].is_some()).collect();
        let strip = |raster: &Raster| {
            let texels = raster.tiles().iter().flatten().map(|tile| tile.as_flattened()).collect::<Vec<_>>().concat();
            Ok((
                "png",
                encode_png(&RgbaImage::from_raw(TILE, TILE * tiles.len() as u32, texels).context("a tile is short")?)?,
            ))
        };
        let image = (!tiles.is_empty()).then(|| self.once("layers", raster, strip)).transpose()?;
        Ok(image.map(|image| RasterRecord { image, tiles }))
    }
}
