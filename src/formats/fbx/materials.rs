//! FBX materials of every shading model, which `ufbx` has already described in physical terms.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::formats::loose_maps::{LooseMaps, Packer};
use crate::formats::stage::Stage;
use crate::formats::{files, images};
use crate::geometry::{UV_SETS, Vec2};
use crate::material::{Alpha, Image, Map, Material, Sampler, Wrap};

pub struct Materials {
    /// By slot.
    pub used: Vec<Arc<Material>>,
    /// By the file's index of a material, if there is one.
    slots: HashMap<Option<u32>, usize>,
    /// By their files' indices.
    images: HashMap<u32, Arc<Image>>,
    packer: Packer,
}

/// In the order of [`LooseMaps`].
fn textures(ufbx::Material { pbr, fbx, .. }: &ufbx::Material) -> [Option<&ufbx::Texture>; 7] {
    let choices: [&[&ufbx::MaterialMap]; 7] = [
        &[&pbr.base_color, &fbx.diffuse_color],
        &[&pbr.opacity, &fbx.transparency_factor, &fbx.transparency_color],
        &[&pbr.roughness],
        &[&pbr.metalness],
        &[&pbr.normal_map, &fbx.bump],
        &[&pbr.emission_color],
        &[&pbr.ambient_occlusion],
    ];
    choices.map(|maps| {
        maps.iter().find_map(|map| map.texture.as_deref()?.file_textures.into_iter().find(|own| own.has_file))
    })
}

impl Materials {
    /// Reads the images, which lie in the file or beside it. One that cannot be read is a warning.
    pub fn read(file: &ufbx::Scene, path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Self> {
        let wanted: BTreeSet<u32> =
            file.materials.into_iter().flat_map(textures).flatten().map(|own| own.file_index).collect();
        let sources: Vec<&ufbx::TextureFile> =
            wanted.iter().filter_map(|&index| file.texture_files.get(index as usize)).collect();
        let name_of = |source: &ufbx::TextureFile| {
            let names = [&source.raw_relative_filename, &source.raw_absolute_filename, &source.raw_filename];
            names
                .into_iter()
                .find(|name| !name.is_empty())
                .map(|name| files::names_text(name).into_owned())
                .unwrap_or_default()
        };
        let bytes = sources.iter().map(|source| match &*source.content {
            [] => files::read(&files::find_beside(path, &name_of(source))?),
            embedded => Ok(Cow::Borrowed(embedded)),
        });
        let mut images = HashMap::new();
        for (source, image) in sources.iter().zip(images::decode_all(bytes, stage)?) {
            match image {
                Ok(image) => _ = images.insert(source.index, image),
                Err(error) => warnings.push(format!("a texture is left out: {}: {error:#}", name_of(source))),
            }
        }
        Ok(Self { used: Vec::new(), slots: HashMap::new(), images, packer: Packer::default() })
    }

    /// For each of a node's materials that has faces, and at least one. The others repeat the first that has.
    pub fn slots_of(&mut self, node: &ufbx::Node, mesh: &ufbx::Mesh) -> Vec<usize> {
        let has_faces = |index: &usize| mesh.material_parts.get(*index).is_some_and(|part| part.num_triangles > 0);
        let first = (0..mesh.material_parts.len()).find(has_faces).unwrap_or(0);
        let slot = |index: usize| {
            let source = node.materials.get(if has_faces(&index) { index } else { first }).map(|own| &**own);
            let key = source.map(|source| source.element.typed_id);
            if !self.slots.contains_key(&key) {
                let material = source.map(|source| self.material(source, mesh)).unwrap_or_default();
                self.slots.insert(key, self.used.len());
                self.used.push(Arc::new(material));
            }
            self.slots[&key]
        };
        (0..mesh.material_parts.len().max(1)).map(slot).collect()
    }

    fn material(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh) -> Material {
        let (pbr, mut material) =
            (&source.pbr, Material { name: source.element.name.to_string(), ..Material::default() });
        let share = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) as f32 };
        let number = |map: &ufbx::MaterialMap| map.has_value.then_some(map.value_vec4.x);
        let color =
            |map: &ufbx::MaterialMap| map.has_value.then_some([map.value_vec4.x, map.value_vec4.y, map.value_vec4.z]);
        // Programs disagree on what FBX's transparency means, but all that can make a material clear write this too.
        let opacity = ufbx::find_prop(&source.element.props, "Opacity").map(|own| own.value_vec4.x);
        let opacity = number(&pbr.opacity).or(opacity).map_or(1.0, share);
        let [red, green, blue] = color(&pbr.base_color).unwrap_or([1.0; 3]).map(share);
        let glow = number(&pbr.emission_factor).unwrap_or(1.0);
        material.factors.base_color = [red, green, blue, opacity];
        material.factors.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        material.factors.roughness = number(&pbr.roughness).map_or(material.factors.roughness, share);
        material.factors.metallic = number(&pbr.metalness).map_or(0.0, share);
        material.emissive = color(&pbr.emission_color).unwrap_or_default().map(|part| share(part * glow / 1e3) * 1e3);
        let [color, opacity, roughness, metallic, normal, emission, occlusion] =
            textures(source).map(|texture| self.map(texture?, mesh));
        self.packer
            .dress(&mut material, LooseMaps { color, opacity, roughness, metallic, normal, emission, occlusion });
        material
    }

    fn map(&self, texture: &ufbx::Texture, mesh: &ufbx::Mesh) -> Option<Map> {
        let mut map = Map::new(self.images.get(&texture.file_index)?.clone());
        let wrap = |mode: ufbx::WrapMode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        map.sampler = Sampler { wrap: [texture.wrap_u, texture.wrap_v].map(wrap), nearest: false };
        map.uv_set = mesh.uv_sets.iter().take(UV_SETS).position(|set| *set.name == *texture.uv_set).unwrap_or(0);
        let [scale, offset] =
            [texture.uv_transform.scale, texture.uv_transform.translation].map(|own| super::vector(own).xy());
        if texture.has_uv_transform && scale.iter().chain(&offset).all(|part| part.abs() < 1e6) {
            (map.scale, map.offset) = (scale, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
        }
        Some(map)
    }
}
