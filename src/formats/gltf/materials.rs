//! Materials and their images.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ::gltf::json::texture::{MagFilter, WrappingMode};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index};
use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;

use super::{Asset, fetch, item};
use crate::formats::files;
use crate::geometry::UV_SETS;
use crate::material::{Alpha, Factors, Image, Map, Material, Sampler, Wrap};

/// Where each [`crate::material::MapKind`] lies in a material's JSON. As JSON, all five have one form.
pub const MAP_KEYS: [&[&str]; 5] = [
    &["pbrMetallicRoughness", "baseColorTexture"],
    &["pbrMetallicRoughness", "metallicRoughnessTexture"],
    &["normalTexture"],
    &["occlusionTexture"],
    &["emissiveTexture"],
];

fn map_infos(material: &Value) -> [&Value; 5] {
    MAP_KEYS.map(|keys| keys.iter().fold(material, |value, key| &value[key]))
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

fn numbers<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&value[index], default))
}

impl Asset<'_> {
    /// An image that cannot be read is a warning, and its materials do without it.
    pub fn materials(
        &self,
        used: &[Option<Index<json::Material>>],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Arc<Material>>> {
        let as_json = |index| Ok(serde_json::to_value(item(&self.root.materials, index, "material")?)?);
        let materials =
            used.iter().map(|index| index.map_or(Ok(Value::Null), as_json)).collect::<Result<Vec<Value>>>()?;
        let wanted: BTreeSet<usize> =
            materials.iter().flat_map(map_infos).filter_map(|info| Some(self.texture(info)?.1)).collect();
        let mut images = BTreeMap::new();
        for (index, image) in wanted.into_par_iter().map(|index| (index, self.image(index))).collect::<Vec<_>>() {
            match image {
                Ok(image) => _ = images.insert(index, Arc::new(image)),
                Err(error) => warnings.push(format!("a texture is left out: {error:#}")),
            }
        }
        Ok(materials.iter().map(|material| Arc::new(self.material(material, &images))).collect())
    }

    /// The texture that an info names, and the index of its image.
    fn texture(&self, info: &Value) -> Option<(&json::Texture, usize)> {
        let texture = self.root.textures.get(info["index"].as_u64()? as usize)?;
        let webp = texture.extensions.as_ref().and_then(|all| all.others.get("EXT_texture_webp")?["source"].as_u64());
        Some((texture, webp.map_or(texture.source.value(), |source| source as usize)))
    }

    fn image(&self, index: usize) -> Result<Image> {
        let image = self.root.images.get(index).context("it has no image in a format that can be read")?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => fetch(self.path, uri)?,
            (None, view) => self.view(view.context("its image has no data")?)?.into(),
        };
        let file_name = image.uri.clone().filter(|uri| !uri.starts_with("data:"));
        files::decode_image(&bytes).with_context(|| file_name.unwrap_or_else(|| format!("image {index}")))
    }

    fn material(&self, json: &Value, images: &BTreeMap<usize, Arc<Image>>) -> Material {
        if json.is_null() {
            return Material::default();
        }
        let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
        let glow = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
        Material {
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
            maps: map_infos(json).map(|info| self.map(info, images)),
        }
    }

    fn map(&self, info: &Value, images: &BTreeMap<usize, Arc<Image>>) -> Option<Map> {
        let (texture, image) = self.texture(info)?;
        let transform = &info["extensions"]["KHR_texture_transform"];
        let wrap = |mode: Checked<WrappingMode>| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let sampler = texture.sampler.and_then(|index| self.root.samplers.get(index.value())).map(|sampler| Sampler {
            wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)],
            nearest: sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)),
        });
        let uv_set = transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as usize;
        Some(Map {
            image: images.get(&image)?.clone(),
            sampler: sampler.unwrap_or_default(),
            uv_set: Some(uv_set).filter(|&set| set < UV_SETS)?,
            offset: numbers(&transform["offset"], 0.0).into(),
            rotation: number(&transform["rotation"], 0.0),
            scale: numbers(&transform["scale"], 1.0).into(),
        })
    }
}
