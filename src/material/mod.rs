//! What surfaces look like: colours, images and glTF's metallic-roughness materials.

mod color;
mod texture;

pub use color::{Srgb, decode_srgb, encode_srgb};
use serde::{Deserialize, Serialize};
pub use texture::{Image, Map, Sampler, Wrap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alpha {
    #[default]
    Opaque,
    /// Cut out below this value.
    Mask(f32),
    Blend,
}

/// The numbers of a material that an object can change without a new material.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factors {
    /// Linear RGBA.
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub alpha: Alpha,
}

#[derive(Clone)]
pub struct Material {
    pub name: String,
    pub factors: Factors,
    /// Linear RGB, which may exceed 1.
    pub emissive: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub double_sided: bool,
    pub unlit: bool,
    /// Indexed by [`MapKind`].
    pub maps: [Option<Map>; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
}

impl MapKind {
    pub const ALL: [Self; 5] =
        [Self::BaseColor, Self::MetallicRoughness, Self::Normal, Self::Occlusion, Self::Emissive];

    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive)
    }
}

impl Default for Material {
    /// Matt white, for whatever has no material of its own.
    fn default() -> Self {
        Self {
            name: "material".into(),
            factors: Factors { base_color: [1.0; 4], metallic: 0.0, roughness: 0.75, alpha: Alpha::Opaque },
            emissive: [0.0; 3],
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            double_sided: true,
            unlit: false,
            maps: Default::default(),
        }
    }
}

impl Material {
    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps[kind as usize].as_ref()
    }
}
