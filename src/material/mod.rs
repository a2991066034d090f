//! What surfaces look like: colours, images and glTF's metallic-roughness materials.

mod color;
mod extensions;
mod texture;

use std::sync::Arc;

pub use color::{Srgb, decode_srgb, encode_srgb};
pub use extensions::Extensions;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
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
    /// Its place among its glTF file's materials.
    pub number: Option<usize>,
    pub factors: Factors,
    /// Linear RGB, which may exceed 1.
    pub emissive: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub double_sided: bool,
    pub unlit: bool,
    pub extensions: Extensions,
    /// Indexed by [`MapKind`].
    pub maps: [Option<Map>; MapKind::COUNT],
    /// What takes its place in each of its model's variants. These have no variants of their own.
    pub variants: Vec<(String, Arc<Material>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum MapKind {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    Specular,
    SpecularColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Transmission,
    Thickness,
    Iridescence,
    FilmThickness,
    Anisotropy,
}

impl MapKind {
    pub const COUNT: usize = Self::VARIANTS.len();
    /// Those of glTF itself, which paint can change. They come first.
    pub const CORE: [Self; 5] =
        [Self::BaseColor, Self::MetallicRoughness, Self::Normal, Self::Occlusion, Self::Emissive];

    pub fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|index| Self::VARIANTS[index])
    }

    pub fn of_extensions() -> impl Iterator<Item = Self> {
        Self::all().into_iter().skip(Self::CORE.len())
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive | Self::SpecularColor | Self::SheenColor)
    }
}

impl Default for Material {
    /// Matt white, for whatever has no material of its own.
    fn default() -> Self {
        Self {
            name: "material".into(),
            number: None,
            factors: Factors { base_color: [1.0; 4], metallic: 0.0, roughness: 0.75, alpha: Alpha::Opaque },
            emissive: [0.0; 3],
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            double_sided: true,
            unlit: false,
            extensions: Extensions::default(),
            maps: Default::default(),
            variants: Vec::new(),
        }
    }
}

impl Material {
    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps[kind as usize].as_ref()
    }

    /// Itself, where it has nothing else for that variant.
    pub fn in_variant<'a>(self: &'a Arc<Self>, name: Option<&str>) -> &'a Arc<Self> {
        self.variants.iter().find(|(own, _)| Some(own.as_str()) == name).map_or(self, |(_, material)| material)
    }

    pub fn with_variants(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.variants.iter().map(|(_, material)| &**material))
    }

    /// Its variants' too.
    pub fn images(&self) -> impl Iterator<Item = &Arc<Image>> {
        self.with_variants().flat_map(|material| material.maps.iter().flatten()).map(|map| &map.image)
    }
}
