//! Meshes, as accessors into the one buffer.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::Writer;
use super::materials::{self, WrittenSlot};
use super::painted::MeshNeeds;
use crate::formats::material_keys::VARIANTS;
use crate::geometry::{Mesh, Topology, Vec2, Vec3, unit};
use crate::scene::{Object, Part};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

pub fn view(writer: &mut Writer, bytes: &[u8]) -> usize {
    let view = json!({ "buffer": 0, "byteOffset": writer.binary.len(), "byteLength": bytes.len() });
    writer.binary.extend(bytes);
    writer.binary.resize(writer.binary.len().next_multiple_of(4), 0);
    writer.push("bufferViews", view)
}

fn write_accessor(writer: &mut Writer, bytes: &[u8], target: u32, mut accessor: Value) -> usize {
    let view = view(writer, bytes);
    (writer.lists["bufferViews"][view]["target"], accessor["bufferView"]) = (target.into(), view.into());
    writer.push("accessors", accessor)
}

fn floats<T: bytemuck::Pod>(writer: &mut Writer, values: &[T]) -> usize {
    let accessor =
        json!({ "componentType": FLOAT, "count": values.len(), "type": format!("VEC{}", size_of::<T>() / 4) });
    write_accessor(writer, bytemuck::cast_slice(values), ARRAY_BUFFER, accessor)
}

fn colors(writer: &mut Writer, mesh: &Mesh, attributes: &mut Value) {
    let colors: Vec<_> = mesh.colors.iter().map(|color| color.map(|part| finite(part).clamp(0.0, 1.0))).collect();
    if !colors.is_empty() {
        attributes["COLOR_0"] = floats(writer, &colors).into();
    }
}

/// A primitive of positions and indices alone, or a whole wire. All that use one mesh share these.
fn bare(writer: &mut Writer, mesh: &Arc<Mesh>) -> Value {
    if !writer.geometry.contains_key(&Arc::as_ptr(mesh)) {
        let (positions, bounds) = (floats(writer, &mesh.positions), mesh.bounds());
        let accessor = &mut writer.lists["accessors"][positions];
        (accessor["min"], accessor["max"]) = (json!(bounds.min.as_slice()), json!(bounds.max.as_slice()));
        let (topology, indices) = mesh.indices();
        let accessor = json!({ "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        let indices = write_accessor(writer, bytemuck::cast_slice(indices), ELEMENT_ARRAY_BUFFER, accessor);
        let mode = match topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        let mut primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices, "mode": mode });
        if mesh.is_wire() {
            colors(writer, mesh, &mut primitive["attributes"]);
        }
        writer.geometry.insert(Arc::as_ptr(mesh), (mesh.clone(), primitive));
    }
    writer.geometry[&Arc::as_ptr(mesh)].1.clone()
}

/// Meshes with the same primitives are written once, so that what repeats stays instanced.
fn share_mesh(writer: &mut Writer, name: &str, primitives: Vec<Value>) -> usize {
    let key = Value::from(primitives.clone()).to_string();
    if !writer.meshes.contains_key(&key) {
        let index = writer.push("meshes", json!({ "name": name, "primitives": primitives }));
        writer.meshes.insert(key.clone(), index);
    }
    writer.meshes[&key]
}

/// For what is not drawn. `None` if it has no triangles.
pub fn plain_mesh(writer: &mut Writer, mesh: &Arc<Mesh>) -> Option<usize> {
    let primitive = (!mesh.triangles.is_empty()).then(|| bare(writer, mesh))?;
    Some(share_mesh(writer, "Physics shape", vec![primitive]))
}

pub fn mesh(writer: &mut Writer, object: &Object) -> Result<usize> {
    let owner = writer.scene.get(object.owner()).unwrap_or(object);
    let mut primitives = Vec::new();
    for Part { mesh, slot } in &object.parts {
        let slot = materials::slot(writer, owner, *slot)?;
        primitives.push(primitive(writer, mesh, &slot));
        if let Some((overlay, skin)) = slot.overlay.as_deref() {
            primitives.extend(overlay.mesh_over(mesh).map(|lifted| primitive(writer, &lifted, skin)));
        }
    }
    primitives.extend(object.wires.iter().map(|wire| bare(writer, wire)));
    Ok(share_mesh(writer, object.name(), primitives))
}

fn primitive(writer: &mut Writer, mesh: &Arc<Mesh>, slot: &WrittenSlot) -> Value {
    let WrittenSlot { material, ref mappings, needs, .. } = *slot;
    let MeshNeeds { is_baked, paint_set, uv_sets, keeps_tangents } = needs;
    if let Some(known) = writer.primitives.get(&(Arc::as_ptr(mesh), material)) {
        return known.clone();
    }
    let mut primitive = bare(writer, mesh);
    primitive["material"] = material.into();
    if !mappings.is_empty() {
        writer.extend(&mut primitive, VARIANTS, json!({ "mappings": mappings }));
    }
    let attributes = &mut primitive["attributes"];
    if !mesh.normals.is_empty() {
        attributes["NORMAL"] = floats(writer, &mesh.normals).into();
    }
    if keeps_tangents && !mesh.tangents.is_empty() {
        let sound = |&[x, y, z, w]: &[f32; 4]| unit(Vec3::new(x, y, z)).unwrap_or(Vec3::x()).push(1_f32.copysign(w));
        attributes["TANGENT"] = floats(writer, &mesh.tangents.iter().map(sound).collect::<Vec<_>>()).into();
    }
    if !is_baked {
        colors(writer, mesh, attributes);
    }
    let own_sets = mesh.uvs.iter().rposition(|uvs| !uvs.is_empty()).map_or(0, |last| last + 1);
    // Sets are numbered without gaps, and each that the material names has to be there.
    for set in 0..own_sets.max(uv_sets) {
        let source = if paint_set == Some(set) { Some(&mesh.paint_uvs) } else { mesh.uvs.get(set) };
        let uv = |vertex: usize| source.and_then(|uvs| uvs.get(vertex)).map_or_else(Vec2::zeros, |uv| uv.map(finite));
        attributes[format!("TEXCOORD_{set}")] =
            floats(writer, &(0..mesh.positions.len()).map(uv).collect::<Vec<_>>()).into();
    }
    writer.primitives.insert((Arc::as_ptr(mesh), material), primitive.clone());
    primitive
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
