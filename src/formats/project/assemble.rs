//! A project's description into a scene. Every index and length in it is checked before anything relies on it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::assemble_paint;
use super::paint_records::RasterRecord;
use super::records::*;
use super::sources::is_remote;
use crate::formats::files;
use crate::formats::material_keys::{FACTORS, map_name};
use crate::formats::scene_file::{self, Origin};
use crate::geometry::{Mesh, UV_SETS};
use crate::limits;
use crate::material::{Extensions, Image, Map, MapKind, Material};
use crate::paint::{Pattern, Raster};
use crate::scene::links;
use crate::scene::{Belongings, Carried, Model, Node, NodeIdentity, Part, Rig, Scene, SkyName, Source};
use crate::sky::{Sky, SkyImage};
use crate::sound::Sample;

/// What a description refers to by name.
pub trait Entries {
    fn mesh(&mut self, name: &str) -> Result<Arc<Mesh>>;
    fn image(&mut self, name: &str) -> Result<Arc<Image>>;
    fn sound(&mut self, name: &str) -> Result<Arc<Sample>>;
    fn rig(&mut self, name: &str) -> Result<Arc<Rig>>;
    fn carried(&mut self, name: &str) -> Result<Arc<Carried>>;
    fn sky(&mut self, record: &SkyRecord) -> Result<Arc<SkyImage>>;
    fn pattern(&mut self, name: &str, source: &str) -> Result<Arc<Pattern>>;
    fn raster(&mut self, record: RasterRecord, size: [u32; 2]) -> Result<Arc<Raster>>;
    /// Where the model file is that was stored under this path.
    fn source(&mut self, stored: &str) -> PathBuf;
}

/// The scene's shapes have no meshes yet.
pub fn assemble(scene_text: &str, contents: Contents, entries: &mut dyn Entries) -> Result<Scene> {
    let Contents { models, stand_ins, paint, sky, sounds, .. } = contents;
    let mut load = |name: &str, _| {
        let loaded = match stand_ins.get(name) {
            Some(mesh) => {
                let parts = vec![Part { mesh: entries.mesh(mesh)?, slot: 0 }];
                Model { nodes: vec![Node { parts, ..Node::default() }], ..Model::default() }
            }
            None => model(models.get(name).with_context(|| format!("the project has no model `{name}`"))?, entries)?,
        };
        Ok(Arc::new(loaded))
    };
    let mut scene = scene_file::parse(Path::new(super::SCENE), scene_text, &mut load, Origin::Project)?;
    scene.sounds = sounds.into_iter().map(|(path, entry)| Ok((path, entries.sound(&entry)?))).collect::<Result<_>>()?;
    if let SkyName::File(name) = &scene.lighting.environment.sky {
        let image = entries.sky(&sky.with_context(|| format!("the project lacks its sky {name}"))?)?;
        scene.lighting.set_sky(Sky::Image(image));
    }
    for (name, record) in paint {
        let id = scene.find(&name)?.owner();
        let owner = scene.edit(id).context("the object is gone")?;
        ensure!(record.uvs.len() == owner.slots.len(), "the paint of {name} is for other materials");
        for (index, (slot, uvs)) in owner.slots.iter_mut().zip(&record.uvs).enumerate() {
            (slot.paint_uvs, slot.udim) = (uvs.map(Into::into), record.udims.get(index).copied().flatten());
        }
        owner.paint =
            Arc::new(assemble_paint::stack(record, owner.slots.len(), entries).with_context(|| name.clone())?);
        links::share(&mut scene, id);
    }
    scene_file::note_as_dressed(&mut scene);
    Ok(scene)
}

fn model(record: &ModelRecord, entries: &mut dyn Entries) -> Result<Model> {
    let materials: Vec<_> =
        record.materials.iter().map(|record| material(record, entries).map(Arc::new)).collect::<Result<_>>()?;
    limits::NODES.check(record.nodes.len())?;
    let (mut nodes, mut depths) = (Vec::new(), Vec::new());
    for NodeRecord { keys, parent, parts, wires, identity } in &record.nodes {
        ensure!(parent.is_none_or(|parent| parent < nodes.len()), "the node {} comes before its parent", keys.name);
        let depth = parent.map_or(1, |parent| depths[parent] + 1);
        limits::NESTING.check(depth)?;
        depths.push(depth);
        ensure!(parts.iter().all(|(_, slot)| *slot < materials.len()), "the node {} lacks its material", keys.name);
        let part = |(mesh, slot): &(String, usize)| Ok(Part { mesh: entries.mesh(mesh)?, slot: *slot });
        let parts = parts.iter().map(part).collect::<Result<_>>()?;
        let wires = wires.iter().map(|wire| entries.mesh(wire)).collect::<Result<_>>()?;
        let identity = identity.clone().map(|(number, name)| NodeIdentity { number, name });
        nodes.push(Node { parent: *parent, parts, wires, identity, ..Node::try_from(keys)? });
    }
    let source = record.source.as_ref().map(|(path, part)| {
        let path = entries.source(path);
        Source {
            stamp: (!is_remote(&path)).then(|| files::stamp_of(&path)).flatten(),
            path,
            part: *part,
            is_intact: false,
        }
    });
    let belongings = Belongings {
        rig: record.rig.as_ref().map(|name| entries.rig(name)).transpose()?,
        lacks_rig: record.rigged,
        carried: record.carried.as_ref().map(|name| entries.carried(name)).transpose()?,
        map_origin: record.map_origin,
    };
    Ok(Model { nodes, materials, source, belongings, has_edited_nodes: record.edited, ..Model::default() })
}

fn material(record: &MaterialRecord, entries: &mut dyn Entries) -> Result<Material> {
    let mut maps: [Option<Map>; MapKind::COUNT] = Default::default();
    let of_extensions = MapKind::of_extensions().map(|kind| record.extension_maps.get(map_name(kind)));
    for (map, stored) in maps.iter_mut().zip(record.maps.iter().map(Option::as_ref).chain(of_extensions)) {
        let Some(stored) = stored else { continue };
        ensure!(stored.uv_set < UV_SETS, "the material {} names a UV set that cannot exist", record.name);
        *map = Some(Map {
            image: entries.image(&stored.image)?,
            sampler: stored.sampler.into(),
            uv_set: stored.uv_set,
            offset: stored.offset.vector(),
            rotation: stored.rotation,
            scale: stored.scale.vector(),
        });
    }
    let mut extensions = Extensions::default();
    for factor in &FACTORS {
        factor.set(&mut extensions, record.extension_factors.get(factor.name).into_iter().flatten().copied());
    }
    let variant = |(name, variant): &(String, MaterialRecord)| {
        ensure!(variant.variants.is_empty(), "the variant {name} of the material {} has variants", record.name);
        Ok((name.clone(), Arc::new(material(variant, entries)?)))
    };
    Ok(Material {
        name: record.name.clone(),
        number: record.number,
        factors: record.factors.into(),
        emissive: record.emissive,
        normal_scale: record.normal_scale,
        occlusion_strength: record.occlusion_strength,
        double_sided: record.double_sided,
        unlit: record.unlit,
        extensions,
        maps,
        variants: record.variants.iter().map(variant).collect::<Result<_>>()?,
    })
}
