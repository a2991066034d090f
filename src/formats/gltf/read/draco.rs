//! Draco's compressed primitives.
//!
//! A few bytes of Draco can stand for millions of vertices, whatever the accessors say. So the counts in its header
//! are held to the limits before anything is decoded.

use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, accessor::ComponentType};
use anyhow::{Result, anyhow};
use draco_core::{DecodeLimits, DecoderBuffer, DracoError, ErrorKind};
use serde_json::Value;

use super::accessors;
use super::{Asset, index_in};
use crate::limits;

pub struct Draco<'a> {
    mesh: draco_core::Mesh,
    ids: &'a Value,
}

fn extension(primitive: &Value) -> &Value {
    &primitive["extensions"]["KHR_draco_mesh_compression"]
}

fn damaged(error: DracoError) -> anyhow::Error {
    anyhow!("its Draco data is damaged: {error}")
}

fn draco_data<'a>(asset: &'a Asset, primitive: &Value) -> Result<Option<&'a [u8]>> {
    index_in(&extension(primitive)["bufferView"]).map(|view| accessors::view(asset, view)).transpose()
}

/// The vertices and the triangles that a primitive's Draco header states. `None` if it has no sound one.
pub fn draco_size(asset: &Asset, primitive: &Value) -> Option<[u64; 2]> {
    stated_size(draco_data(asset, primitive).ok()??).ok()
}

/// `None` for a primitive that is not compressed.
pub fn draco<'a>(asset: &Asset, primitive: &'a Value) -> Result<Option<Draco<'a>>> {
    let Some(data) = draco_data(asset, primitive)? else { return Ok(None) };
    let [vertices, triangles] = stated_size(data).map_err(damaged)?;
    limits::VERTICES.check(vertices)?;
    limits::TRIANGLES.check(triangles)?;
    let ceilings = DecodeLimits::default()
        .with_max_points(limits::VERTICES.most)
        .with_max_faces(limits::TRIANGLES.most)
        .with_max_decoded_bytes(limits::DRACO_BYTES.most);
    let mut mesh = draco_core::Mesh::new();
    match draco_core::MeshDecoder::new().decode(&mut DecoderBuffer::new(data).with_limits(ceilings), &mut mesh) {
        // The counts have passed already, which leaves the size of the attributes.
        Err(error) if error.kind() == ErrorKind::LimitExceeded => return Err(limits::DRACO_BYTES.refusal()),
        decoded => decoded.map_err(damaged)?,
    }
    // A vertex is split wherever a seam runs through it, which the header does not count.
    limits::VERTICES.check(mesh.num_points())?;
    Ok(Some(Draco { mesh, ids: &extension(primitive)["attributes"] }))
}

/// The vertices and the triangles in a header, as Draco's bitstream specification lays it out.
fn stated_size(data: &[u8]) -> Result<[u64; 2], DracoError> {
    const POINT_CLOUD: u8 = 0;
    const EDGEBREAKER: u8 = 1;
    const HAS_METADATA: u16 = 0x8000;

    let mut header = DecoderBuffer::new(data);
    let mut start = [0; 9];
    header.decode_bytes(&mut start)?;
    let [magic @ .., major, minor, geometry, method] = start;
    if magic != *b"DRACO" {
        return Err(DracoError::general("it does not begin as Draco does".to_owned()));
    }
    let version = (major, minor);
    header.set_version(major, minor);
    if header.decode_u16()? & HAS_METADATA != 0 && version >= (1, 3) {
        draco_core::GeometryMetadata::decode(&mut header)?;
    }
    if geometry == POINT_CLOUD {
        return Ok([header.decode_u32()?.into(), 0]);
    }
    let has_varints = version >= if method == EDGEBREAKER { (2, 0) } else { (2, 2) };
    let count = |header: &mut DecoderBuffer| {
        if has_varints { header.decode_varint() } else { header.decode_u32().map(u64::from) }
    };
    if method != EDGEBREAKER {
        let triangles = count(&mut header)?;
        return Ok([count(&mut header)?, triangles]);
    }
    let _traversal = header.decode_u8()?;
    if version < (2, 2) {
        let _new_vertices = count(&mut header)?;
    }
    Ok([count(&mut header)?, count(&mut header)?])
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
