//! Primitives into meshes.

use std::collections::HashMap;
use std::sync::Arc;

use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index};
use anyhow::{Context, Result, ensure};

use super::{Asset, item};
use crate::geometry::{Mesh, Vec3, is_finite, unit};
use crate::scene::Part;

/// The meshes that were read so far, which nodes share, and the materials that they use.
#[derive(Default)]
pub struct Meshes {
    parts: HashMap<usize, Vec<Part>>,
    /// For each slot, the file's material.
    pub materials: Vec<Option<Index<json::Material>>>,
}

impl Meshes {
    pub fn parts(&mut self, asset: &Asset, index: Index<json::Mesh>, warnings: &mut Vec<String>) -> Result<Vec<Part>> {
        if let Some(parts) = self.parts.get(&index.value()) {
            return Ok(parts.clone());
        }
        let mut parts = Vec::new();
        for primitive in &item(&asset.root.meshes, index, "mesh")?.primitives {
            if let Some(mesh) = asset.mesh(primitive, warnings).with_context(|| format!("mesh {}", index.value()))? {
                let known = self.materials.iter().position(|material| *material == primitive.material);
                parts.push(Part { mesh: Arc::new(mesh), slot: known.unwrap_or(self.materials.len()) });
                self.materials.extend(known.is_none().then_some(primitive.material));
            }
        }
        self.parts.insert(index.value(), parts.clone());
        Ok(parts)
    }
}

impl Asset<'_> {
    /// `None` for a primitive without triangles.
    fn mesh(&self, primitive: &Primitive, warnings: &mut Vec<String>) -> Result<Option<Mesh>> {
        let positions: Vec<Vec3> = self.attribute::<3, _>(primitive, Semantic::Positions, None)?;
        ensure!(positions.iter().all(is_finite), "a vertex is not at a finite position");
        let count = positions.len();
        let indices = primitive.indices.map_or_else(|| Ok((0..count as u32).collect()), |index| self.indices(index))?;
        let triangles: Vec<[u32; 3]> = match primitive.mode {
            Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Checked::Valid(Mode::TriangleStrip) => {
                let wound = |(at, &[a, b, c]): (usize, &[u32; 3])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] };
                indices.array_windows().enumerate().map(wound).collect()
            }
            Checked::Valid(Mode::TriangleFan) => {
                indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect()
            }
            _ => {
                warnings.push("points and lines are not shown".into());
                Vec::new()
            }
        };
        if triangles.is_empty() || count == 0 {
            return Ok(None);
        }
        ensure!(indices.iter().all(|&index| (index as usize) < count), "a triangle uses a vertex that does not exist");
        let mut mesh = Mesh::new(positions, triangles);
        for (set, uvs) in mesh.uvs.iter_mut().enumerate() {
            *uvs = self.attribute::<2, _>(primitive, Semantic::TexCoords(set as u32), Some(count))?;
        }
        mesh.colors = self.attribute::<4, _>(primitive, Semantic::Colors(0), Some(count))?;
        mesh.normals = self.attribute::<3, _>(primitive, Semantic::Normals, Some(count))?;
        mesh.normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::y()));
        // The specification asks for flat shading where there are no normals.
        Ok(Some(if mesh.normals.is_empty() { mesh.with_normals(0.0) } else { mesh }))
    }

    fn attribute<const N: usize, T: From<[f32; N]>>(
        &self,
        primitive: &Primitive,
        semantic: Semantic,
        count: Option<usize>,
    ) -> Result<Vec<T>> {
        let Some(&index) = primitive.attributes.get(&Checked::Valid(semantic)) else { return Ok(Vec::new()) };
        let values = self.floats::<N>(index)?;
        ensure!(count.is_none_or(|count| count == values.len()), "its attributes differ in length");
        Ok(values.into_iter().map(T::from).collect())
    }
}
