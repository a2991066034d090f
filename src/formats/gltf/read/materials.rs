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
use super::variants::Choices;
use super::{Asset, fetch, file_name, number, numbers};
use crate::formats::images;
use crate::formats::material_keys::{FACTORS, map_path};
use crate::formats::stage::Stage;
use crate::geometry::UV_SETS;
use crate::material::{Alpha, Extensions, Factors, Image, Map, MapKind, Material, Sampler, Wrap};

const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";

type Images = BTreeMap<usize, Arc<Image>>;

fn map_info(material: &Value, kind: MapKind) -> &Value {
    map_path(kind).iter().fold(material, |value, key| &value[key])
}

fn all_infos(material: &Value) -> impl Iterator<Item = &Value> {
    let glossy = ["diffuseTexture", "specularGlossinessTexture"].map(|key| &material["extensions"][GLOSSY][key]);
    MapKind::all().map(|kind| map_info(material, kind)).into_iter().chain(glossy)
}

pub fn uses_tangents(material: &Value) -> bool {
    [MapKind::Normal, MapKind::ClearcoatNormal].iter().any(|&kind| map_info(material, kind).is_object())
        || extensions_of(material).anisotropy > 0.0
}

pub fn uv_set_of(info: &Value) -> usize {
    info["extensions"]["KHR_texture_transform"]["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as usize
}

/// By their slots. An image that cannot be read is a warning, and is done without.
pub fn materials(
    asset: &Asset,
    used: BTreeSet<usize>,
    warnings: &mut Vec<String>,
    stage: Stage,
) -> Result<BTreeMap<usize, Arc<Material>>> {
    let indices: BTreeSet<usize> = used.iter().flat_map(|&slot| asset.slots.choices(slot).materials()).collect();
    let json = |index: usize| &asset.json["materials"][index];
    let infos = indices.iter().flat_map(|&index| all_infos(json(index)));
    let wanted: BTreeSet<usize> = infos.filter_map(|info| Some(texture(asset, info)?.1)).collect();
    let decoded = images::decode_all(wanted.iter().map(|&index| image_file(asset, index)), stage)?;
    let mut images = Images::new();
    for (index, image) in wanted.into_iter().zip(decoded) {
        match image.with_context(|| image_name(asset, index)) {
            Ok(image) => _ = images.insert(index, image),
            Err(error) => warnings.push(format!("a texture is left out: {error:#}")),
        }
    }
    let read: BTreeMap<usize, Arc<Material>> =
        indices.into_iter().map(|index| (index, Arc::new(material(asset, index, &images)))).collect();
    let of_slot = |slot: usize| {
        let Choices { usual, variants } = asset.slots.choices(slot);
        let mut material = usual.map_or_else(Arc::default, |index| read[&index].clone());
        for (name, index) in variants {
            Arc::make_mut(&mut material).variants.push((name.clone(), read[index].clone()));
        }
        (slot, material)
    };
    Ok(used.into_iter().map(of_slot).collect())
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

pub fn image_file<'a>(asset: &'a Asset, index: usize) -> Result<Cow<'a, [u8]>> {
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

fn material(asset: &Asset, index: usize, images: &Images) -> Material {
    let json = &asset.json["materials"][index];
    let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
    let glow = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
    let mut material = Material {
        name: json["name"].as_str().unwrap_or("material").into(),
        number: Some(index),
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
        extensions: extensions_of(json),
        maps: MapKind::all().map(|kind| read_map(asset, map_info(json, kind), images)),
        variants: Vec::new(),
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
    material
}

fn extensions_of(material: &Value) -> Extensions {
    let mut extensions = Extensions::default();
    for factor in &FACTORS {
        let value = factor.name.split('.').fold(&material["extensions"][factor.extension], |value, key| &value[key]);
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        factor.set(&mut extensions, values.iter().map_while(|value| Some(value.as_f64()? as f32)));
    }
    extensions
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
