//! The set of textures that each engine takes.

use image::RgbaImage;
use serde::Deserialize;

use super::baker::Baker;
use crate::material::MapKind;
use crate::paint::{MAX_RESOLUTION, Role};

/// For a material with no paint and no maps.
const PLAIN_SIDE: u32 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    #[default]
    Gltf,
    Unreal,
    UnityUrp,
    UnityHdrp,
    Godot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExportPreset {
    pub engine: Engine,
    /// Left out, each material's is that of its largest channel or map.
    pub resolution: Option<u32>,
    /// Painted height is also written by itself.
    pub with_height: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Texture {
    Color,
    Normal,
    Emission,
    Packed,
    Height,
}

impl ExportPreset {
    /// What is written for one material, each with the end of its name.
    pub fn textures(&self, baker: &Baker) -> Vec<(Texture, &'static str)> {
        let suffixes = match self.engine {
            Engine::Gltf => ["baseColor", "normal", "emissive", "occlusionRoughnessMetallic", "height"],
            Engine::Unreal => ["BaseColor", "Normal", "Emissive", "OcclusionRoughnessMetallic", "Height"],
            Engine::UnityUrp => ["AlbedoTransparency", "Normal", "Emission", "MetallicSmoothness", "Height"],
            Engine::UnityHdrp => ["BaseMap", "Normal", "Emissive", "MaskMap", "Height"],
            Engine::Godot => ["albedo", "normal", "emission", "orm", "height"],
        };
        let height = baker.painted(Role::Height).filter(|_| self.with_height).map(|_| Texture::Height);
        [Texture::Color, Texture::Normal, Texture::Emission, Texture::Packed]
            .into_iter()
            .chain(height)
            .zip(suffixes)
            .collect()
    }

    pub fn size_for(&self, baker: &Baker) -> [u32; 2] {
        let channels = baker.owner.paint.channels.iter().filter(|channel| channel.role != Role::Free);
        let maps = MapKind::CORE.into_iter().filter_map(|kind| baker.owner.material(baker.slot).map(kind));
        let maps = maps.map(|map| <[u32; 2]>::from(map.image.pixels.dimensions()).map(|side| side.min(MAX_RESOLUTION)));
        let largest = channels.map(|channel| channel.sizes[baker.slot]).chain(maps).max();
        self.resolution.map(|side| [side; 2]).or(largest).unwrap_or([PLAIN_SIDE; 2])
    }

    pub fn normals(&self, baker: &Baker, size: [u32; 2]) -> RgbaImage {
        let mut image = baker.normals(size);
        if self.engine == Engine::Unreal {
            image.pixels_mut().for_each(|pixel| pixel[1] = !pixel[1]);
        }
        image
    }

    pub fn packed(&self, baker: &Baker, size: [u32; 2]) -> RgbaImage {
        let mut image = baker.packed(size);
        if matches!(self.engine, Engine::UnityUrp | Engine::UnityHdrp) {
            for pixel in image.pixels_mut() {
                let [occlusion, roughness, metallic, _] = pixel.0;
                pixel.0 = [metallic, occlusion, 0, !roughness];
            }
        }
        image
    }
}
