//! Meshes, as accessors into the one buffer.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::materials::{self, WrittenSlot};
use super::painted::MeshNeeds;
use super::rigs::Deforming;
use super::{Writer, carried};
use crate::formats::material_keys::VARIANTS;
use crate::geometry::{Binding, Bounds, Mesh, MorphTarget, Topology, Vec2, Vec3, unit};
use crate::scene::{Object, Part};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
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

/// For what is no vertex attribute. An element has `width` numbers.
pub fn plain_floats(writer: &mut Writer, numbers: &[f32], width: usize) -> usize {
    let kind = match width {
        1 => "SCALAR".into(),
        16 => "MAT4".into(),
        _ => format!("VEC{width}"),
    };
    let view = view(writer, bytemuck::cast_slice(numbers));
    writer.push(
        "accessors",
        json!({ "bufferView": view, "componentType": FLOAT, "count": numbers.len() / width, "type": kind }),
    )
}

/// With the bounds that glTF asks of them. An empty array stands for `count` zeros, which take no room.
fn positions(writer: &mut Writer, values: &[Vec3], count: usize) -> usize {
    let index = match values {
        [] => writer.push("accessors", json!({ "componentType": FLOAT, "count": count, "type": "VEC3" })),
        _ => floats(writer, values),
    };
    let bounds = Bounds::of(values.iter().copied().chain(values.is_empty().then(Vec3::zeros)));
    let accessor = &mut writer.lists["accessors"][index];
    (accessor["min"], accessor["max"]) = (json!(bounds.min.as_slice()), json!(bounds.max.as_slice()));
    index
}

/// Adds the joints, the weights and the moves of positions.
fn bind(writer: &mut Writer, binding: &Binding, primitive: &mut Value) {
    let count = binding.positions.len();
    for (number, set) in binding.influences.iter().enumerate() {
        let (joints, weights): (Vec<_>, Vec<_>) = set.iter().map(|own| (own.joints, own.weights)).unzip();
        let accessor = json!({ "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4" });
        let attributes = &mut primitive["attributes"];
        attributes[format!("JOINTS_{number}")] =
            write_accessor(writer, bytemuck::cast_slice(&joints), ARRAY_BUFFER, accessor).into();
        attributes[format!("WEIGHTS_{number}")] = floats(writer, &weights).into();
    }
    if !binding.targets.is_empty() {
        let target = |target: &MorphTarget| json!({ "POSITION": positions(writer, &target.positions, count) });
        primitive["targets"] = binding.targets.iter().map(target).collect();
    }
}

fn colors(writer: &mut Writer, mesh: &Mesh, attributes: &mut Value) {
    let colors: Vec<_> = mesh.colors.iter().map(|color| color.map(|part| finite(part).clamp(0.0, 1.0))).collect();
    if !colors.is_empty() {
        attributes["COLOR_0"] = floats(writer, &colors).into();
    }
}

/// A primitive of positions and indices alone, or a whole wire. All that use one mesh share these.
pub fn bare(writer: &mut Writer, mesh: &Arc<Mesh>, is_rigged: bool) -> Value {
    let (key, binding) = ((Arc::as_ptr(mesh), is_rigged), mesh.binding.as_ref().filter(|_| is_rigged));
    if !writer.geometry.contains_key(&key) {
        let stored = binding.map_or(&mesh.positions, |binding| &binding.positions);
        let positions = positions(writer, stored, stored.len());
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
        binding.inspect(|binding| bind(writer, binding, &mut primitive));
        writer.geometry.insert(key, (mesh.clone(), primitive));
    }
    writer.geometry[&key].1.clone()
}

/// Meshes that are alike but for their names are written once, so that what repeats stays instanced.
fn share_mesh(
    writer: &mut Writer,
    name: &str,
    mut mesh: Value,
    add: impl FnOnce(&mut Writer, Value) -> usize,
) -> usize {
    let key = mesh.to_string();
    if !writer.meshes.contains_key(&key) {
        mesh["name"] = name.into();
        let index = add(writer, mesh);
        writer.meshes.insert(key.clone(), index);
    }
    writer.meshes[&key]
}

/// For what is not drawn. `None` if it has no triangles.
pub fn plain_mesh(writer: &mut Writer, mesh: &Arc<Mesh>) -> Option<usize> {
    let primitive = (!mesh.triangles.is_empty()).then(|| bare(writer, mesh, false))?;
    Some(share_mesh(writer, "Physics shape", json!({ "primitives": [primitive] }), |writer, json| {
        writer.push("meshes", json)
    }))
}

pub fn mesh(writer: &mut Writer, object: &Object, deforming: Option<Deforming>) -> Result<usize> {
    let (owner, is_rigged) = (writer.scene.get(object.owner()).unwrap_or(object), deforming.is_some());
    let mut primitives = Vec::new();
    for Part { mesh, slot } in &object.parts {
        let slot = materials::slot(writer, owner, *slot)?;
        primitives.push(primitive(writer, mesh, is_rigged, &slot));
        if let Some((overlay, skin)) = slot.overlay.as_deref() {
            primitives.extend(overlay.mesh_over(mesh).map(|lifted| primitive(writer, &lifted, false, skin)));
        }
    }
    primitives.extend(object.wires.iter().map(|wire| bare(writer, wire, is_rigged)));

    let file = carried::json_of(owner);
    let number =
        object.identity.as_ref().map_or(usize::MAX, |own| carried::index_of(&file["nodes"][own.number]["mesh"]));
    let original = &file["meshes"][number];
    let extras = original["primitives"].as_array().filter(|extras| extras.len() == primitives.len());
    for (primitive, extras) in primitives.iter_mut().zip(extras.into_iter().flatten()).filter(|(_, own)| !own.is_null())
    {
        primitive["extras"] = extras.clone();
    }
    let mut json = json!({ "primitives": primitives });
    if let Some(morphs) = deforming.map(|deforming| &deforming.deformer.morphs).filter(|morphs| !morphs.is_empty()) {
        json["weights"] = morphs.iter().map(|(_, weight)| *weight).collect();
        if morphs.iter().any(|(name, _)| !name.is_empty()) {
            json["extras"]["targetNames"] = morphs.iter().map(|(name, _)| name.as_str()).collect();
        }
    }
    Ok(share_mesh(writer, original["name"].as_str().unwrap_or(object.name()), json, |writer, mut json| {
        carried::restore(writer, owner, &mut json, |carried| &carried["meshes"][number]);
        carried::seat(writer, owner, "meshes", Some(number), json)
    }))
}

fn primitive(writer: &mut Writer, mesh: &Arc<Mesh>, is_rigged: bool, slot: &WrittenSlot) -> Value {
    let WrittenSlot { material, ref mappings, needs, .. } = *slot;
    let MeshNeeds { is_baked, paint_set, uv_sets, keeps_tangents } = needs;
    let (key, binding) = ((Arc::as_ptr(mesh), is_rigged, material), mesh.binding.as_ref().filter(|_| is_rigged));
    if let Some(known) = writer.primitives.get(&key) {
        return known.clone();
    }
    let mut primitive = bare(writer, mesh, is_rigged);
    primitive["material"] = material.into();
    if !mappings.is_empty() {
        primitive["extensions"][VARIANTS] = json!({ "mappings": mappings });
    }
    let (normals, tangents) = binding.map_or((&mesh.normals, &mesh.tangents), |own| (&own.normals, &own.tangents));
    let attributes = &mut primitive["attributes"];
    if !normals.is_empty() {
        attributes["NORMAL"] = floats(writer, normals).into();
    }
    if keeps_tangents && !tangents.is_empty() {
        let sound = |&[x, y, z, w]: &[f32; 4]| unit(Vec3::new(x, y, z)).unwrap_or(Vec3::x()).push(1_f32.copysign(w));
        attributes["TANGENT"] = floats(writer, &tangents.iter().map(sound).collect::<Vec<_>>()).into();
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
    for (index, target) in binding.iter().flat_map(|binding| &binding.targets).enumerate() {
        for (name, moves) in [("NORMAL", &target.normals), ("TANGENT", &target.tangents)] {
            if !moves.is_empty() && primitive["attributes"].get(name).is_some() {
                primitive["targets"][index][name] = floats(writer, moves).into();
            }
        }
    }
    writer.primitives.insert(key, primitive.clone());
    primitive
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
