//! Materials, with their textures and images.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::Writer;
use super::meshes;
use super::painted::{Written, painted_material};
use crate::formats::gltf::MAP_KEYS;
use crate::formats::images;
use crate::material::{Alpha, Factors, Image, Map, MapKind, Material, Wrap};
use crate::scene::Object;

pub fn slot(writer: &mut Writer, owner: &Object, index: usize) -> Result<Written> {
    let key = (owner.id, index);
    if let Some(&known) = writer.materials.get(&key) {
        return Ok(known);
    }
    let (material, mut written) = painted_material(writer.scene, owner, index);
    written.material = write_material(writer, &material)?;
    writer.materials.insert(key, written);
    Ok(written)
}

fn write_material(writer: &mut Writer, material: &Material) -> Result<usize> {
    let Factors { base_color, metallic, roughness, alpha } = material.factors;
    let share = |value: f32| value.clamp(0.0, 1.0);
    let glow = material.emissive.into_iter().fold(1.0, f32::max);
    let mut json = json!({
        "name": material.name,
        "pbrMetallicRoughness": { "baseColorFactor": base_color.map(share), "metallicFactor": share(metallic), "roughnessFactor": share(roughness) },
        "emissiveFactor": material.emissive.map(|channel| share(channel / glow)),
        "doubleSided": material.double_sided,
    });
    match alpha {
        Alpha::Opaque => {}
        Alpha::Mask(cutoff) => (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.max(0.0).into()),
        Alpha::Blend => json["alphaMode"] = "BLEND".into(),
    }
    if glow > 1.0 {
        writer.extend(&mut json, "KHR_materials_emissive_strength", json!({ "emissiveStrength": glow }));
    }
    if material.unlit {
        writer.extend(&mut json, "KHR_materials_unlit", json!({}));
    }
    for (kind, map) in MapKind::ALL.into_iter().filter_map(|kind| Some((kind, material.map(kind)?))) {
        let mut info = write_map(writer, map)?;
        match kind {
            MapKind::Normal => info["scale"] = material.normal_scale.into(),
            MapKind::Occlusion => info["strength"] = share(material.occlusion_strength).into(),
            _ => {}
        }
        *MAP_KEYS[kind as usize].iter().fold(&mut json, |value, key| &mut value[key]) = info;
    }
    Ok(writer.push("materials", json))
}

fn write_map(writer: &mut Writer, map: &Map) -> Result<Value> {
    let [across, down] = map.sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Mirror => 33648,
        Wrap::Clamp => 33071,
    });
    let magnify = if map.sampler.nearest { 9728 } else { 9729 };
    let sampler =
        writer.push("samplers", json!({ "wrapS": across, "wrapT": down, "magFilter": magnify, "minFilter": 9987 }));
    let texture = json!({ "source": image(writer, &map.image)?, "sampler": sampler });
    let mut info = json!({ "index": writer.push("textures", texture), "texCoord": map.uv_set });
    if map.offset.norm() != 0.0 || !map.uv_matrix().is_identity(0.0) {
        let transform =
            json!({ "offset": map.offset.as_slice(), "rotation": map.rotation, "scale": map.scale.as_slice() });
        writer.extend(&mut info, "KHR_texture_transform", transform);
    }
    Ok(info)
}

fn image(writer: &mut Writer, image: &Arc<Image>) -> Result<usize> {
    if let Some((_, known)) = writer.images.get(&Arc::as_ptr(image)) {
        return Ok(*known);
    }
    let bytes = image.file.clone().map_or_else(|| images::encode_png(&image.pixels), Ok)?;
    let json =
        json!({ "bufferView": meshes::view(writer, &bytes), "mimeType": image::guess_format(&bytes)?.to_mime_type() });
    let index = writer.push("images", json);
    writer.images.insert(Arc::as_ptr(image), (image.clone(), index));
    Ok(index)
}
