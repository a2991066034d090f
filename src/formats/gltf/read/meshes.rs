//! Primitives into meshes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use ::gltf::json::mesh::{Mode, Primitive};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::accessors;
use super::draco;
use super::draco::Draco;
use super::materials::uses_tangents;
use super::skins::Binder;
use super::{Asset, index_in, item, list, numbers};
use crate::formats::polygons::check_positions;
use crate::geometry::shading;
use crate::geometry::{Mesh, UV_SETS, Vec3, at_rest, unit};

/// A mesh, and the number of its slot among the file's.
pub type Surface = (Arc<Mesh>, usize);

/// The meshes so far, by all that they were made from. Primitives that differ only in their material share one.
#[derive(Default)]
pub struct Geometries(Mutex<HashMap<String, Arc<Mesh>>>);

impl Geometries {
    fn get(&self, key: String, read: impl FnOnce() -> Result<Option<Mesh>>) -> Result<Option<Arc<Mesh>>> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = all().get(&key) {
            return Ok(Some(known.clone()));
        }
        Ok(read()?.map(|mesh| all().entry(key).or_insert(Arc::new(mesh)).clone()))
    }
}

/// One primitive's vertex data, wherever it lies.
pub struct Attributes<'a> {
    pub asset: &'a Asset<'a>,
    pub json: &'a Value,
    draco: Option<Draco<'a>>,
    count: Option<usize>,
}

impl Attributes<'_> {
    /// Empty if the primitive lacks it.
    pub fn read<const N: usize, T: From<[f32; N]>>(&self, name: &str) -> Result<Vec<T>> {
        let Some(index) = index_in(&self.json["attributes"][name]) else { return Ok(Vec::new()) };
        let accessor = item(&self.asset.root.accessors, index, "accessor")?;
        let packed = self.draco.as_ref().and_then(|draco| draco.floats(name, accessor));
        let values = packed.map_or_else(|| accessors::floats::<N>(self.asset, index), Ok)?;
        ensure!(self.count.is_none_or(|count| count == values.len()), "its attributes differ in length");
        Ok(values.into_iter().map(T::from).collect())
    }
}

/// The vertices and the triangles that a mesh says it has.
pub fn stated_size(asset: &Asset, index: Index<json::Mesh>) -> Result<[u64; 2]> {
    let count = |accessor: &Value| {
        index_in(accessor)
            .and_then(|index| item(&asset.root.accessors, index, "").ok())
            .map(|accessor| accessor.count.0.min(u32::MAX.into()))
    };
    let mut size = [0; 2];
    for (primitive, described) in primitives(asset, index)? {
        let vertices = count(&described["attributes"]["POSITION"]).unwrap_or_default();
        let corners = count(&described["indices"]).unwrap_or(vertices);
        let triangles = if primitive.mode == Checked::Valid(Mode::Triangles) { corners / 3 } else { corners };
        // Draco's own counts decide what is decoded, and need not agree with the accessors.
        let [packed_vertices, packed_triangles] =
            draco::draco_size(asset, described).unwrap_or_default().map(|count| count.min(u32::MAX.into()));
        size[0] += vertices.max(packed_vertices);
        size[1] += triangles.max(packed_triangles);
    }
    Ok(size)
}

pub fn primitives<'a>(
    asset: &'a Asset,
    index: Index<json::Mesh>,
) -> Result<impl Iterator<Item = (&'a Primitive, &'a Value)>> {
    Ok(item(&asset.root.meshes, index, "mesh")?
        .primitives
        .iter()
        .zip(list(&asset.json["meshes"][index.value()]["primitives"])))
}

/// Those of a mesh's primitives that are not empty.
pub fn surfaces(
    asset: &Asset,
    index: Index<json::Mesh>,
    binder: Option<&Binder>,
    known: &Geometries,
) -> Result<Vec<Surface>> {
    let surface = |(primitive, described): (&Primitive, &Value)| {
        primitive.material.map(|index| item(&asset.root.materials, index, "material")).transpose()?;
        let (read, slot) = (|| mesh(asset, primitive, described, binder), asset.slots.number_of(described));
        let is_plain = binder.is_none() && primitive.mode == Checked::Valid(Mode::Triangles);
        let mesh = if is_plain
            && !asset.slots.choices(slot).materials().any(|own| uses_tangents(&asset.json["materials"][own]))
        {
            known.get(["attributes", "indices", "extensions"].map(|key| described[key].to_string()).concat(), read)?
        } else {
            read()?.map(Arc::new)
        };
        Ok(mesh.map(|mesh| (mesh, slot)))
    };
    primitives(asset, index)?
        .map(surface)
        .filter_map(Result::transpose)
        .collect::<Result<_>>()
        .with_context(|| format!("mesh {}", index.value()))
}

fn mesh(asset: &Asset, primitive: &Primitive, json: &Value, binder: Option<&Binder>) -> Result<Option<Mesh>> {
    let Checked::Valid(mode) = primitive.mode else { bail!("a primitive has a mode that glTF does not define") };
    let mut attributes = Attributes { asset, json, draco: draco::draco(asset, json)?, count: None };
    let positions: Vec<Vec3> = attributes.read::<3, _>("POSITION")?;
    let count = *attributes.count.insert(positions.len());
    let (mode, indices) = match (&attributes.draco, primitive.indices) {
        (Some(draco), _) if mode != Mode::Points => (Mode::Triangles, draco.indices()),
        (None, Some(index)) => (mode, accessors::indices(asset, index)?),
        _ => (mode, (0..count as u32).collect()),
    };
    let mut mesh = Mesh::new(positions, Vec::new());
    join(&mut mesh, mode, indices);
    let (_, indices) = mesh.indices();
    if indices.is_empty() || count == 0 {
        return Ok(None);
    }
    ensure!(indices.iter().all(|&index| (index as usize) < count), "a primitive uses a vertex that does not exist");
    for (set, uvs) in mesh.uvs.iter_mut().enumerate() {
        *uvs = attributes.read::<2, _>(&format!("TEXCOORD_{set}"))?;
    }
    (mesh.colors, mesh.normals) = (attributes.read::<4, _>("COLOR_0")?, attributes.read::<3, _>("NORMAL")?);
    let material = primitive.material.map_or(&Value::Null, |index| &asset.json["materials"][index.value()]);
    let bumps = &material["normalTexture"];
    let materials = asset.slots.choices(asset.slots.number_of(json)).materials();
    if !mesh.normals.is_empty() && materials.map(|index| &asset.json["materials"][index]).any(uses_tangents) {
        mesh.tangents = attributes.read::<4, _>("TANGENT")?;
    }
    check_positions(&mesh)?;
    mesh.binding = binder.map(|binder| binder.binding(&attributes, count)).transpose()?.flatten();
    let finished = |mesh: Mesh| {
        let Some(binder) = binder else { return Ok(Some(mesh)) };
        let mesh = at_rest(mesh, &binder.rest);
        check_positions(&mesh).map(|()| Some(mesh))
    };
    if mesh.is_wire() {
        // A wire has no material, so it takes the colour into its vertices.
        let tint: [f32; 4] = numbers(&material["pbrMetallicRoughness"]["baseColorFactor"], 1.0);
        mesh.colors.resize(count, [1.0; 4]);
        mesh.colors.iter_mut().for_each(|color| *color = std::array::from_fn(|part| color[part] * tint[part]));
        return finished(mesh);
    }
    mesh.normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::y()));
    // The specification asks for flat shading where there are no normals. The shader does that without six times the
    // vertices, but tangents and poses start from normals.
    let needs_normals = bumps.is_object() || binder.is_some();
    let mesh = if mesh.normals.is_empty() && needs_normals { shading::with_normals(&mesh, 0.0) } else { mesh };
    let uv_set = Some(super::materials::uv_set_of(bumps))
        .filter(|set| *set < UV_SETS && bumps.is_object() && mesh.tangents.is_empty());
    finished(uv_set.into_iter().fold(mesh, shading::with_tangents))
}

/// Strips, fans and loops become plain lists.
fn join(mesh: &mut Mesh, mode: Mode, indices: Vec<u32>) {
    match mode {
        Mode::Triangles => mesh.triangles = indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            let wound = |(at, &[a, b, c]): (usize, &[u32; 3])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] };
            mesh.triangles = indices.array_windows().enumerate().map(wound).collect();
        }
        Mode::TriangleFan => {
            mesh.triangles = indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect();
        }
        Mode::Lines => mesh.lines = indices.as_chunks().0.to_vec(),
        Mode::LineStrip | Mode::LineLoop => {
            mesh.lines = indices.array_windows().copied().collect();
            if let (Mode::LineLoop, &[first, .., last]) = (mode, indices.as_slice()) {
                mesh.lines.push([last, first]);
            }
        }
        Mode::Points => mesh.points = indices,
    }
}
