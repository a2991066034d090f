//! Primitives into meshes.

use ::gltf::json::mesh::{Mode, Primitive};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::compression::Draco;
use super::pose::Posing;
use super::{Asset, index_in, item, list};
use crate::checked::LARGEST;
use crate::geometry::{Mesh, UV_SETS, Vec3, unit};

/// A mesh, and the index of its material in the file.
pub type Surface = (Mesh, Option<usize>);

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
        let values = packed.map_or_else(|| self.asset.floats::<N>(index), Ok)?;
        ensure!(self.count.is_none_or(|count| count == values.len()), "its attributes differ in length");
        Ok(values.into_iter().map(T::from).collect())
    }
}

impl Asset<'_> {
    /// The vertices and the triangles that a mesh says it has.
    pub fn stated_size(&self, index: Index<json::Mesh>) -> Result<[u64; 2]> {
        let count = |accessor: &Value| {
            index_in(accessor)
                .and_then(|index| item(&self.root.accessors, index, "").ok())
                .map(|accessor| accessor.count.0.min(u32::MAX.into()))
        };
        let mut size = [0; 2];
        for (primitive, described) in self.primitives(index)? {
            let vertices = count(&described["attributes"]["POSITION"]).unwrap_or_default();
            let corners = count(&described["indices"]).unwrap_or(vertices);
            size = [
                size[0] + vertices,
                size[1] + if primitive.mode == Checked::Valid(Mode::Triangles) { corners / 3 } else { corners },
            ];
        }
        Ok(size)
    }

    pub fn primitives(&self, index: Index<json::Mesh>) -> Result<impl Iterator<Item = (&Primitive, &Value)>> {
        Ok(item(&self.root.meshes, index, "mesh")?
            .primitives
            .iter()
            .zip(list(&self.json["meshes"][index.value()]["primitives"])))
    }

    /// Those of a mesh's primitives that have triangles.
    pub fn surfaces(&self, index: Index<json::Mesh>, posing: &Posing) -> Result<Vec<Surface>> {
        let surface = |(primitive, described): (&Primitive, &Value)| {
            let material = primitive
                .material
                .map(|index| item(&self.root.materials, index, "material").map(|_| index.value()))
                .transpose()?;
            Ok(self.mesh(primitive, described, posing)?.map(|mesh| (mesh, material)))
        };
        self.primitives(index)?
            .map(surface)
            .filter_map(Result::transpose)
            .collect::<Result<_>>()
            .with_context(|| format!("mesh {}", index.value()))
    }

    fn mesh(&self, primitive: &Primitive, json: &Value, posing: &Posing) -> Result<Option<Mesh>> {
        if !has_triangles(primitive) {
            return Ok(None);
        }
        let mut attributes = Attributes { asset: self, json, draco: self.draco(json)?, count: None };
        let positions: Vec<Vec3> = attributes.read::<3, _>("POSITION")?;
        let count = *attributes.count.insert(positions.len());
        let indices = match (&attributes.draco, primitive.indices) {
            (Some(draco), _) => draco.indices(),
            (None, Some(index)) => self.indices(index)?,
            (None, None) => (0..count as u32).collect(),
        };
        let triangles: Vec<[u32; 3]> = match primitive.mode {
            Checked::Valid(Mode::TriangleStrip) if attributes.draco.is_none() => {
                let wound = |(at, &[a, b, c]): (usize, &[u32; 3])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] };
                indices.array_windows().enumerate().map(wound).collect()
            }
            Checked::Valid(Mode::TriangleFan) => {
                indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect()
            }
            _ => indices.as_chunks().0.to_vec(),
        };
        if triangles.is_empty() || count == 0 {
            return Ok(None);
        }
        ensure!(indices.iter().all(|&index| (index as usize) < count), "a triangle uses a vertex that does not exist");
        let mut mesh = Mesh::new(positions, triangles);
        for (set, uvs) in mesh.uvs.iter_mut().enumerate() {
            *uvs = attributes.read::<2, _>(&format!("TEXCOORD_{set}"))?;
        }
        (mesh.colors, mesh.normals) = (attributes.read::<4, _>("COLOR_0")?, attributes.read::<3, _>("NORMAL")?);
        let bumps =
            primitive.material.map_or(&Value::Null, |index| &self.json["materials"][index.value()]["normalTexture"]);
        if bumps.is_object() && !mesh.normals.is_empty() {
            mesh.tangents = attributes.read::<4, _>("TANGENT")?;
        }
        posing.apply(&mut mesh, &attributes)?;
        ensure!(
            mesh.positions.iter().flatten().all(|part| part.abs() <= LARGEST),
            "a vertex is not at a finite position within {LARGEST:e}"
        );
        mesh.normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::y()));
        // The specification asks for flat shading where there are no normals.
        let mesh = if mesh.normals.is_empty() { mesh.with_normals(0.0) } else { mesh };
        let uv_set = Some(super::materials::uv_set_of(bumps))
            .filter(|set| *set < UV_SETS && bumps.is_object() && mesh.tangents.is_empty());
        Ok(Some(uv_set.into_iter().fold(mesh, Mesh::with_tangents)))
    }
}

pub fn has_triangles(primitive: &Primitive) -> bool {
    matches!(primitive.mode, Checked::Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
}
