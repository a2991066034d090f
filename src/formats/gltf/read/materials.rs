//! Materials and their images.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ::gltf::json;
use ::gltf::json::texture::{MagFilter, WrappingMode};
use ::gltf::json::validation::Checked;
use anyhow::{Context, Result};
use serde_json::Value;

use super::accessors;
use super::glossy::{self, Input};
use super::{Asset, fetch, file_name, number, numbers};
use crate::formats::gltf::MAP_KEYS;
use crate::formats::images;
use crate::formats::stage::Stage;
use crate::geometry::UV_SETS;
use crate::material::{Alpha, Factors, Image, Map, Material, Sampler, Wrap};

const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";
const CLEAR: &str = "KHR_materials_transmission";

type Images = BTreeMap<usize, Arc<Image>>;

fn map_infos(material: &Value) -> [&Value; 5] {
    MAP_KEYS.map(|keys| keys.iter().fold(material, |value, key| &value[key]))
}

fn all_infos(material: &Value) -> impl Iterator<Item = &Value> {
    let more = [(GLOSSY, "diffuseTexture"), (GLOSSY, "specularGlossinessTexture"), (CLEAR, "transmissionTexture")];
    map_infos(material).into_iter().chain(more.map(|(extension, key)| &material["extensions"][extension][key]))
}

pub fn uv_set_of(info: &Value) -> usize {
    info["extensions"]["KHR_texture_transform"]["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as usize
}

/// By their indices plus one, with 0 for none. An image that cannot be read is a warning, and is done without.
pub fn materials(
    asset: &Asset,
    used: BTreeSet<usize>,
    warnings: &mut Vec<String>,
    stage: Stage,
) -> Result<BTreeMap<usize, Arc<Material>>> {
    let json = |slot: usize| slot.checked_sub(1).map_or(&Value::Null, |index| &asset.json["materials"][index]);
    let wanted: BTreeSet<usize> =
        used.iter().flat_map(|&slot| all_infos(json(slot))).filter_map(|info| Some(texture(asset, info)?.1)).collect();
    let decoded = images::decode_all(wanted.iter().map(|&index| image_file(asset, index)), stage)?;
    let mut images = Images::new();
    for (index, image) in wanted.into_iter().zip(decoded) {
        match image.with_context(|| image_name(asset, index)) {
            Ok(image) => _ = images.insert(index, image),
            Err(error) => warnings.push(format!("a texture is left out: {error:#}")),
        }
    }
    Ok(used.into_iter().map(|slot| (slot, Arc::new(material(asset, json(slot), &images)))).collect())
}

/// The texture that an info names, and the index of its image.
fn texture<'a>(asset: &'a Asset, info: &Value) -> Option<(&'a json::Texture, usize)> {
    let index = info["index"].as_u64()? as usize;
    let json = &asset.json["textures"][index];
    let sources = [&json["extensions"]["EXT_texture_webp"], json, &json["extensions"]["KHR_texture_basisu"]];
    Some((
        asset.root.textures.get(index)?,
        sources.into_iter().find_map(|holder| holder["source"].as_u64()).map_or(usize::MAX, |source| source as usize),
    ))
}

fn image_file<'a>(asset: &'a Asset, index: usize) -> Result<Cow<'a, [u8]>> {
    let image = asset.root.images.get(index).context("it has no image in a format that can be read")?;
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => fetch(asset.path, uri),
        (None, view) => accessors::view(asset, view.context("it has no data")?).map(Into::into),
    }
}

fn image_name(asset: &Asset, index: usize) -> String {
    let Some(image) = asset.root.images.get(index) else { return "a texture's source".into() };
    image.uri.as_deref().and_then(file_name).map_or_else(|| format!("image {index}"), Cow::into_owned)
}

fn material(asset: &Asset, json: &Value, images: &Images) -> Material {
    if json.is_null() {
        return Material::default();
    }
    let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
    let glow = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
    let mut material = Material {
        name: json["name"].as_str().unwrap_or("material").into(),
        factors: Factors {
            base_color: numbers(&pbr["baseColorFactor"], 1.0),
            metallic: number(&pbr["metallicFactor"], 1.0),
            roughness: number(&pbr["roughnessFactor"], 1.0),
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(number(&json["alphaCutoff"], 0.5)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
        },
        emissive: numbers(&json["emissiveFactor"], 0.0).map(|channel| channel * glow),
        normal_scale: number(&json["normalTexture"]["scale"], 1.0),
        occlusion_strength: number(&json["occlusionTexture"]["strength"], 1.0),
        double_sided: json["doubleSided"] == true,
        unlit: extensions["KHR_materials_unlit"].is_object(),
        maps: map_infos(json).map(|info| read_map(asset, info, images)),
    };
    let input = |factor: [f32; 4], info: &Value| Input {
        factor: factor.map(|part| part.clamp(0.0, 1.0)).into(),
        map: read_map(asset, info, images),
    };
    if let Some(keys) = extensions.get(GLOSSY) {
        let [red, green, blue] = numbers(&keys["specularFactor"], 1.0);
        let specular =
            input([red, green, blue, number(&keys["glossinessFactor"], 1.0)], &keys["specularGlossinessTexture"]);
        glossy::convert(&mut material, input(numbers(&keys["diffuseFactor"], 1.0), &keys["diffuseTexture"]), specular);
    }
    let transmission = number(&extensions[CLEAR]["transmissionFactor"], 0.0);
    if transmission > 0.0 {
        glossy::make_clear(&mut material, input([transmission; 4], &extensions[CLEAR]["transmissionTexture"]));
    }
    material
}

fn read_map(asset: &Asset, info: &Value, images: &Images) -> Option<Map> {
    let (texture, image) = texture(asset, info)?;
    let transform = &info["extensions"]["KHR_texture_transform"];
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let sampler = texture.sampler.and_then(|index| asset.root.samplers.get(index.value())).map(|sampler| Sampler {
        wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)],
        nearest: sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)),
    });

    Some(Map {
        image: images.get(&image)?.clone(),
        sampler: sampler.unwrap_or_default(),
        uv_set: Some(uv_set_of(info)).filter(|&set| set < UV_SETS)?,
        offset: numbers(&transform["offset"], 0.0).into(),
        rotation: number(&transform["rotation"], 0.0),
        scale: numbers(&transform["scale"], 1.0).into(),
    })
}
