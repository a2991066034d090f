//! glTF and GLB.
//!
//! The `gltf` crate parses the JSON. Its validation refuses files that every viewer opens, and its accessor reader
//! misreads quantised data, so indices are checked and accessors are read here.

mod accessors;
mod materials;
mod meshes;
mod painted;
mod write;

use std::borrow::Cow;
use std::path::Path;

use ::gltf::json::{self, Index, Root};
use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use nalgebra::Quaternion;
pub use write::write_glb;

use super::files;
use crate::geometry::{Mat3, Mat4, Quat, Transform, Vec3, is_finite};
use crate::jobs::Progress;
use crate::scene::{Model, Node};

const UNDERSTOOD: [&str; 6] = [
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "EXT_texture_webp",
    "EXT_mesh_gpu_instancing",
];

/// A parsed file with its buffers.
struct Asset<'a> {
    path: &'a Path,
    root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

fn item<'a, T>(items: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    items.get(index.value()).with_context(|| format!("it refers to {what} {}, which it does not have", index.value()))
}

pub fn read(path: &Path, warnings: &mut Vec<String>, progress: &Progress) -> Result<Model> {
    let bytes = files::read(path)?;
    let (text, binary) = split(&bytes)?;
    let text = encoding_rs::UTF_8.decode(&text).0;
    let root: Root = serde_json::from_str(text.trim_end_matches('\0')).context("it is not valid glTF")?;
    ensure!(root.asset.version.starts_with('2'), "it is glTF {}, and only glTF 2 can be read", root.asset.version);
    for extension in root.extensions_required.iter().filter(|name| !UNDERSTOOD.contains(&name.as_str())) {
        let only_changes_the_look = extension.starts_with("KHR_materials_") || extension == "KHR_lights_punctual";
        ensure!(only_changes_the_look, "it needs the extension {extension}, which Planetoid cannot read");
        warnings.push(format!("the extension {extension} is not shown"));
    }
    let mut binary = binary;
    let buffer = |buffer: &json::Buffer| match &buffer.uri {
        Some(uri) => fetch(path, uri),
        None => binary.take().context("its binary chunk is missing"),
    };
    let buffers = root.buffers.iter().map(buffer).collect::<Result<_>>()?;
    progress.reach(0.2)?;
    Asset { path, root, buffers }.model(warnings, progress)
}

/// The JSON, and a GLB's binary chunk.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    ensure!(!bytes.is_empty(), "the file is empty");
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let stated = bytes.get(8..12).map_or(usize::MAX, |field| bytemuck::pod_read_unaligned::<u32>(field) as usize);
    ensure!(stated <= bytes.len(), "the file is cut off after {} bytes", bytes.len());
    ensure!(stated >= 20, "its GLB header is damaged");
    let glb = ::gltf::Glb::from_slice(&bytes[..stated]).context("it is not a valid GLB")?;
    Ok((glb.json, glb.bin))
}

fn fetch(holder: &Path, uri: &str) -> Result<Cow<'static, [u8]>> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        return Ok(base64::prelude::BASE64_STANDARD.decode(encoded).context("its embedded data is damaged")?.into());
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    files::read(&files::beside(holder, &name)).with_context(|| format!("cannot read {name}"))
}

impl Asset<'_> {
    fn model(&self, warnings: &mut Vec<String>, progress: &Progress) -> Result<Model> {
        let mut meshes = meshes::Meshes::default();
        let mut nodes: Vec<Node> = Vec::new();
        let mut is_seen = vec![false; self.root.nodes.len()];
        let mut pending: Vec<_> = self.top_nodes()?.into_iter().rev().map(|index| (index, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let node = item(&self.root.nodes, index, "node")?;
            if std::mem::replace(&mut is_seen[index.value()], true) {
                bail!("node {} is its own ancestor, or has two parents", index.value());
            }
            let mesh = node.mesh.map(|mesh| item(&self.root.meshes, mesh, "mesh")).transpose()?;
            let names = [&node.name, mesh.map_or(&None, |mesh| &mesh.name)];
            let name = names.into_iter().flatten().find(|name| !name.trim().is_empty()).map_or("Node", String::as_str);
            let parts = node.mesh.map(|mesh| meshes.parts(self, mesh, warnings)).transpose()?.unwrap_or_default();
            let transform =
                transform_of(node).with_context(|| format!("node {name} has a transform that is not finite"))?;
            let (own, instances) = (nodes.len(), self.instances(node)?);
            let own_parts = if instances.is_empty() { parts.clone() } else { Vec::new() };
            nodes.push(Node { name: name.into(), parent, transform, parts: own_parts, ..Node::default() });
            let instance = |transform| Node {
                name: name.into(),
                parent: Some(own),
                transform,
                parts: parts.clone(),
                ..Node::default()
            };
            nodes.extend(instances.into_iter().map(instance));
            pending.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(own))));
            progress.reach(0.2 + 0.4 * own.min(is_seen.len()) as f32 / is_seen.len() as f32)?;
        }
        Ok(Model { nodes, materials: self.materials(&meshes.materials, warnings)?, source: None })
    }

    /// Those of the default scene or, in a file without scenes, all that have no parent.
    fn top_nodes(&self) -> Result<Vec<Index<json::Node>>> {
        if !self.root.scenes.is_empty() {
            return Ok(item(&self.root.scenes, self.root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
        }
        let children = self.root.nodes.iter().flat_map(|node| node.children.iter().flatten());
        let children: std::collections::HashSet<usize> = children.map(Index::value).collect();
        Ok((0..self.root.nodes.len())
            .filter(|node| !children.contains(node))
            .map(|node| Index::new(node as u32))
            .collect())
    }

    fn instances(&self, node: &json::Node) -> Result<Vec<Transform>> {
        let extension =
            node.extensions.as_ref().and_then(|extensions| extensions.others.get("EXT_mesh_gpu_instancing"));
        let accessor = |name: &str| Some(Index::new(extension?["attributes"][name].as_u64()? as u32));
        let positions = accessor("TRANSLATION").map_or(Ok(Vec::new()), |index| self.floats::<3>(index))?;
        let rotations = accessor("ROTATION").map_or(Ok(Vec::new()), |index| self.floats::<4>(index))?;
        let scales = accessor("SCALE").map_or(Ok(Vec::new()), |index| self.floats::<3>(index))?;
        let instance = |index: usize| {
            composed(positions.get(index).copied(), rotations.get(index).copied(), scales.get(index).copied())
                .context("an instance has a transform that is not finite")
        };
        (0..positions.len().max(rotations.len()).max(scales.len())).map(instance).collect()
    }
}

fn composed(position: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Option<Transform> {
    let (position, scale) = (position.unwrap_or_default().into(), scale.unwrap_or([1.0; 3]).into());
    let rotation = rotation.and_then(|parts| Quat::try_new(Quaternion::from(parts), 1e-9)).unwrap_or_default();
    let is_sound = is_finite(&position) && is_finite(&scale) && rotation.coords.sum().is_finite();
    is_sound.then_some(Transform { position, rotation, scale })
}

fn transform_of(node: &json::Node) -> Option<Transform> {
    let Some(matrix) = node.matrix.map(|columns| Mat4::from_column_slice(&columns)) else {
        return composed(node.translation, node.rotation.map(|rotation| rotation.0), node.scale);
    };
    let linear: Mat3 = matrix.fixed_view::<3, 3>(0, 0).into();
    let mut scale = Vec3::from_fn(|axis, _| linear.column(axis).norm());
    scale.x = scale.x.copysign(linear.determinant());
    let axis = |axis: usize| (scale[axis] != 0.0).then(|| linear.column(axis) / scale[axis]);
    // An axis that is scaled to nothing follows from the other two.
    let basis = [0, 1, 2].map(|own| {
        axis(own).or_else(|| Some(axis((own + 1) % 3)?.cross(&axis((own + 2) % 3)?))).unwrap_or(Vec3::ith(own, 1.0))
    });
    let rotation = Quat::from_basis_unchecked(&basis).coords.into();
    composed(Some(matrix.column(3).xyz().into()), Some(rotation), Some(scale.into()))
}
