//! Materials, with their textures and images.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::meshes;
use super::overlay::Overlay;
use super::painted::{MeshNeeds, painted_material};
use super::{Writer, carried};
use crate::checked::{json_number, json_numbers};
use crate::formats::baker::Baker;
use crate::formats::images;
use crate::formats::material_keys::{FACTORS, VARIANTS, map_path};
use crate::material::{Alpha, Factors, Image, Map, MapKind, Material, Wrap};
use crate::scene::Object;

/// What became of one of an object's material slots.
#[derive(Clone)]
pub struct WrittenSlot {
    /// In the variant that the object wears.
    pub material: usize,
    /// For `KHR_materials_variants`.
    pub mappings: Vec<Value>,
    pub needs: MeshNeeds,
    /// If the paint lies over the material, and is not baked into it.
    pub overlay: Option<Arc<(Overlay, WrittenSlot)>>,
}

pub fn slot(writer: &mut Writer, owner: &Object, index: usize) -> Result<WrittenSlot> {
    let key = (owner.id, index);
    if let Some(known) = writer.materials.get(&key) {
        return Ok(known.clone());
    }
    let baker = Baker::new(writer.scene, owner, index);
    let slot = match Overlay::of(&baker) {
        Some((overlay, color)) => {
            let mut needs = MeshNeeds::default();
            let mut skin = painted_material(&baker, Some(color), &mut needs);
            skin.name += " paint";
            skin.number = None;
            let name = owner.name();
            writer.warn_once(format!(
                "{name}: its paint is a thin skin over its tiling textures, so that they stay sharp"
            ));
            skin.factors.alpha = Alpha::Blend;
            let skin = WrittenSlot {
                material: write_material(writer, owner, &skin)?,
                mappings: Vec::new(),
                needs,
                overlay: None,
            };
            let bare = baked_slot(writer, &Object::without_paint(owner), index)?;
            WrittenSlot { overlay: Some(Arc::new((overlay, skin))), ..bare }
        }
        None => baked_slot(writer, owner, index)?,
    };
    writer.materials.insert(key, slot.clone());
    Ok(slot)
}

fn baked_slot(writer: &mut Writer, owner: &Object, index: usize) -> Result<WrittenSlot> {
    let own = &owner.slots[index].material;
    let names = if own.variants.is_empty() { Vec::new() } else { owner.variant_names() };
    let (mut needs, mut written) = (MeshNeeds::default(), HashMap::new());
    // Variants that share a material share what is written of it.
    let mut write = |writer: &mut Writer, variant: Option<&str>| {
        let worn = own.in_variant(variant);
        let source = worn.number.ok_or(Arc::as_ptr(worn));
        if let Some(&known) = written.get(&source) {
            return anyhow::Ok(known);
        }
        let mut wearer = owner.clone();
        wearer.properties.variant = variant.map(Into::into);
        let material = write_material(
            writer,
            owner,
            &painted_material(&Baker::new(writer.scene, &wearer, index), None, &mut needs),
        )?;
        written.insert(source, material);
        Ok(material)
    };
    let material = write(writer, owner.properties.variant.as_deref())?;
    let mut mappings = Vec::new();
    for name in names {
        mappings.push(json!({ "material": write(writer, Some(name))?, "variants": [variant(writer, name)] }));
    }
    Ok(WrittenSlot { material, mappings, needs, overlay: None })
}

fn variant(writer: &mut Writer, name: &str) -> usize {
    if !writer.variants.contains_key(name) {
        let index = writer.push_in(VARIANTS, "variants", json!({ "name": name }));
        writer.variants.insert(name.into(), index);
    }
    writer.variants[name]
}

fn write_material(writer: &mut Writer, owner: &Object, material: &Material) -> Result<usize> {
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
        json["extensions"]["KHR_materials_emissive_strength"] = json!({ "emissiveStrength": glow });
    }
    if material.unlit {
        json["extensions"]["KHR_materials_unlit"] = json!({});
    }
    for (kind, map) in MapKind::all().into_iter().filter_map(|kind| Some((kind, material.map(kind)?))) {
        let mut info = write_map(writer, map, original_image(owner, material, kind))?;
        match kind {
            MapKind::Normal => info["scale"] = material.normal_scale.into(),
            MapKind::Occlusion => info["strength"] = share(material.occlusion_strength).into(),
            _ => {}
        }
        *map_path(kind).iter().fold(&mut json, |value, key| &mut value[key]) = info;
    }
    let mut extensions = material.extensions;
    if material.map(MapKind::ClearcoatNormal).is_none() {
        // It would be a key of that map.
        extensions.clearcoat_normal_scale = 1.0;
    }
    for (factor, values) in FACTORS.iter().filter_map(|factor| Some((factor, factor.get(extensions)?))) {
        let place =
            factor.name.split('.').fold(&mut json["extensions"][factor.extension], |value, key| &mut value[key]);
        *place = if let [only] = values[..] { json_number(only) } else { json_numbers(&values) };
    }
    material.number.inspect(|&number| carried::restore_material(writer, owner, number, &mut json));
    Ok(carried::seat(writer, owner, "materials", material.number, json))
}

/// The image that a material had for a map in its file. The painted one takes its name.
fn original_image<'a>(owner: &'a Object, material: &Material, kind: MapKind) -> &'a Value {
    let file = carried::json_of(owner);
    let info =
        map_path(kind).iter().fold(&file["materials"][material.number.unwrap_or(usize::MAX)], |value, key| &value[key]);
    let texture = &file["textures"][carried::index_of(&info["index"])];
    let mut sources =
        std::iter::once(texture).chain(texture["extensions"].as_object().into_iter().flat_map(|all| all.values()));
    &file["images"][sources.find_map(|holder| holder.get("source")).map_or(usize::MAX, carried::index_of)]
}

fn write_map(writer: &mut Writer, map: &Map, original: &Value) -> Result<Value> {
    let [across, down] = map.sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Mirror => 33648,
        Wrap::Clamp => 33071,
    });
    let magnify = if map.sampler.nearest { 9728 } else { 9729 };
    let sampler =
        writer.push("samplers", json!({ "wrapS": across, "wrapT": down, "magFilter": magnify, "minFilter": 9987 }));
    let texture = json!({ "source": image(writer, &map.image, original)?, "sampler": sampler });
    let mut info = json!({ "index": writer.push("textures", texture), "texCoord": map.uv_set });
    if map.offset.norm() != 0.0 || !map.uv_matrix().is_identity(0.0) {
        let transform =
            json!({ "offset": map.offset.as_slice(), "rotation": map.rotation, "scale": map.scale.as_slice() });
        info["extensions"]["KHR_texture_transform"] = transform;
    }
    Ok(info)
}

fn image(writer: &mut Writer, image: &Arc<Image>, original: &Value) -> Result<usize> {
    let known = writer.images.get(&Arc::as_ptr(image)).map(|(_, known)| *known);
    if let Some(known) = known.or_else(|| carried::seated_image(writer, image.file.as_ref()?)) {
        return Ok(known);
    }
    let bytes = image.file.clone().map_or_else(|| images::encode_png(&image.pixels), Ok)?;
    let mut json =
        json!({ "bufferView": meshes::view(writer, &bytes), "mimeType": image::guess_format(&bytes)?.to_mime_type() });
    for key in ["name", "extras"] {
        original.get(key).inspect(|&value| json[key] = value.clone());
    }
    let index = writer.push("images", json);
    writer.images.insert(Arc::as_ptr(image), (image.clone(), index));
    Ok(index)
}
