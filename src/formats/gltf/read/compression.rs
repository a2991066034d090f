//! meshopt's buffer views and Draco's primitives.

use std::collections::HashMap;

use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, accessor::ComponentType};
use anyhow::{Context, Result, anyhow};
use meshoptimizer_rs::codec::{BufferView, Filter, Mode};
use rayon::prelude::*;
use serde_json::Value;

use super::{Asset, index_in, list};
use crate::limits;

/// The two extensions have the same keys.
pub fn meshopt(holder: &Value) -> &Value {
    holder["extensions"].get("EXT_meshopt_compression").unwrap_or(&holder["extensions"]["KHR_meshopt_compression"])
}

impl Asset<'_> {
    pub fn unpack_views(&self) -> Result<HashMap<usize, Vec<u8>>> {
        let packed: Vec<(usize, &Value)> = list(&self.json["bufferViews"])
            .iter()
            .map(meshopt)
            .enumerate()
            .filter(|(_, view)| view.is_object())
            .collect();
        let whole = |view: &Value, key: &str| view[key].as_u64().unwrap_or_default() as usize;
        limits::UNPACKED_BYTES.check(
            packed
                .iter()
                .map(|(_, view)| whole(view, "count") as u128 * whole(view, "byteStride").min(256) as u128)
                .sum::<u128>(),
        )?;
        let unpack = |view: &Value| {
            let bytes = self
                .buffers
                .get(whole(view, "buffer"))
                .and_then(|buffer| buffer.get(whole(view, "byteOffset")..)?.get(..whole(view, "byteLength")));
            let (bytes, count, stride) =
                (bytes.context("its data is cut off")?, whole(view, "count"), whole(view, "byteStride"));
            // At its best, the codec spends a byte on a thousand.
            anyhow::ensure!(count.saturating_mul(stride) / 1100 <= bytes.len(), "its count is larger than its data");
            let (mode, filter) = (
                Mode::parse(view["mode"].as_str().unwrap_or_default())?,
                Filter::parse(view["filter"].as_str().unwrap_or("NONE"))?,
            );
            Ok(BufferView::new(mode, filter, count, stride)?
                .decode(bytes, &mut meshoptimizer_rs::Workspace::default())?)
        };
        let each = packed.into_par_iter().map(|(index, view)| {
            Ok((index, unpack(view).with_context(|| format!("the compressed buffer view {index} is damaged"))?))
        });
        each.collect()
    }

    /// `None` for a primitive that is not compressed.
    pub fn draco<'a>(&self, primitive: &'a Value) -> Result<Option<Draco<'a>>> {
        let extension = &primitive["extensions"]["KHR_draco_mesh_compression"];
        let Some(view) = index_in(&extension["bufferView"]) else { return Ok(None) };
        let mut mesh = draco_core::Mesh::new();
        let decoded =
            draco_core::MeshDecoder::new().decode(&mut draco_core::DecoderBuffer::new(self.view(view)?), &mut mesh);
        decoded.map_err(|error| anyhow!("its Draco data is damaged: {error}"))?;
        limits::VERTICES.check(mesh.num_points())?;
        Ok(Some(Draco { mesh, ids: &extension["attributes"] }))
    }
}

pub struct Draco<'a> {
    mesh: draco_core::Mesh,
    ids: &'a Value,
}

impl Draco<'_> {
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// As `Asset::floats`. `None` if this attribute lies outside the compressed data.
    pub fn floats<const N: usize>(&self, name: &str, accessor: &Accessor) -> Option<Vec<[f32; N]>> {
        let attribute = self.mesh.attribute_by_unique_id(self.ids[name].as_u64()? as u32)?;
        let kind = match accessor.component_type {
            Checked::Valid(kind) if accessor.normalized => kind.0,
            _ => ComponentType::F32,
        };
        let (values, width) = (attribute.read_f32s(self.mesh.num_points(), N), usize::from(attribute.num_components()));
        let element = |own: &[f32; N]| {
            std::array::from_fn(|at| if at < width { super::accessors::normalized(own[at], kind) } else { 1.0 })
        };
        Some(values.as_chunks().0.iter().map(element).collect())
    }
}
