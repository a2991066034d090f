//! Meshes, as accessors into the one buffer.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::Writer;
use super::painted::Written;
use crate::geometry::{Mesh, Topology, Vec2, Vec3, unit};
use crate::scene::{Object, Part};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

impl Writer<'_> {
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], target: u32, mut accessor: Value) -> usize {
        let view = self.view(bytes);
        (self.lists["bufferViews"][view]["target"], accessor["bufferView"]) = (target.into(), view.into());
        self.push("accessors", accessor)
    }

    fn floats<T: bytemuck::Pod>(&mut self, values: &[T]) -> usize {
        let accessor =
            json!({ "componentType": FLOAT, "count": values.len(), "type": format!("VEC{}", size_of::<T>() / 4) });
        self.accessor(bytemuck::cast_slice(values), ARRAY_BUFFER, accessor)
    }

    fn colors(&mut self, mesh: &Mesh, attributes: &mut Value) {
        let colors: Vec<_> = mesh.colors.iter().map(|color| color.map(|part| finite(part).clamp(0.0, 1.0))).collect();
        if !colors.is_empty() {
            attributes["COLOR_0"] = self.floats(&colors).into();
        }
    }

    /// A primitive of positions and indices alone, or a whole wire. All that use one mesh share these.
    fn bare(&mut self, mesh: &Arc<Mesh>) -> Value {
        if !self.geometry.contains_key(&Arc::as_ptr(mesh)) {
            let (positions, bounds) = (self.floats(&mesh.positions), mesh.bounds());
            let accessor = &mut self.lists["accessors"][positions];
            (accessor["min"], accessor["max"]) = (json!(bounds.min.as_slice()), json!(bounds.max.as_slice()));
            let (topology, indices) = mesh.indices();
            let accessor = json!({ "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
            let indices = self.accessor(bytemuck::cast_slice(indices), ELEMENT_ARRAY_BUFFER, accessor);
            let mode = match topology {
                Topology::Points => 0,
                Topology::Lines => 1,
                Topology::Triangles => 4,
            };
            let mut primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices, "mode": mode });
            if mesh.is_wire() {
                self.colors(mesh, &mut primitive["attributes"]);
            }
            self.geometry.insert(Arc::as_ptr(mesh), (mesh.clone(), primitive));
        }
        self.geometry[&Arc::as_ptr(mesh)].1.clone()
    }

    /// Meshes with the same primitives are written once, so that what repeats stays instanced.
    fn share_mesh(&mut self, name: &str, primitives: Vec<Value>) -> usize {
        let key = Value::from(primitives.clone()).to_string();
        if !self.meshes.contains_key(&key) {
            let index = self.push("meshes", json!({ "name": name, "primitives": primitives }));
            self.meshes.insert(key.clone(), index);
        }
        self.meshes[&key]
    }

    /// For what is not drawn. `None` if it has no triangles.
    pub fn plain_mesh(&mut self, mesh: &Arc<Mesh>) -> Option<usize> {
        let primitive = (!mesh.triangles.is_empty()).then(|| self.bare(mesh))?;
        Some(self.share_mesh("Physics shape", vec![primitive]))
    }

    pub fn mesh(&mut self, object: &Object) -> Result<usize> {
        let owner = self.scene.get(object.owner()).unwrap_or(object);
        let mut primitives = object.parts.iter().map(|part| self.primitive(owner, part)).collect::<Result<Vec<_>>>()?;
        primitives.extend(object.wires.iter().map(|wire| self.bare(wire)));
        Ok(self.share_mesh(object.name(), primitives))
    }

    fn primitive(&mut self, owner: &Object, part: &Part) -> Result<Value> {
        let (mesh, Written { material, is_baked, paint_set, uv_sets, keeps_tangents }) =
            (&part.mesh, self.slot(owner, part.slot)?);
        if let Some(known) = self.primitives.get(&(Arc::as_ptr(mesh), material)) {
            return Ok(known.clone());
        }
        let mut primitive = self.bare(mesh);
        primitive["material"] = material.into();
        let attributes = &mut primitive["attributes"];
        if !mesh.normals.is_empty() {
            attributes["NORMAL"] = self.floats(&mesh.normals).into();
        }
        if keeps_tangents && !mesh.tangents.is_empty() {
            let sound =
                |&[x, y, z, w]: &[f32; 4]| unit(Vec3::new(x, y, z)).unwrap_or(Vec3::x()).push(1_f32.copysign(w));
            attributes["TANGENT"] = self.floats(&mesh.tangents.iter().map(sound).collect::<Vec<_>>()).into();
        }
        if !is_baked {
            self.colors(mesh, attributes);
        }
        let own_sets = mesh.uvs.iter().rposition(|uvs| !uvs.is_empty()).map_or(0, |last| last + 1);
        // Sets are numbered without gaps, and each that the material names has to be there.
        for set in 0..own_sets.max(uv_sets) {
            let source = if paint_set == Some(set) { Some(&mesh.paint_uvs) } else { mesh.uvs.get(set) };
            let uv =
                |vertex: usize| source.and_then(|uvs| uvs.get(vertex)).map_or_else(Vec2::zeros, |uv| uv.map(finite));
            attributes[format!("TEXCOORD_{set}")] =
                self.floats(&(0..mesh.positions.len()).map(uv).collect::<Vec<_>>()).into();
        }
        self.primitives.insert((Arc::as_ptr(mesh), material), primitive.clone());
        Ok(primitive)
    }
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
