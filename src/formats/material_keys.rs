//! Where glTF keeps a material's maps and its extensions' numbers. A project stores the latter under the same names.

use std::ops::RangeInclusive;

use crate::checked::LARGEST;
use crate::material::{Extensions, MapKind};

const IOR: &str = "KHR_materials_ior";
const SPECULAR: &str = "KHR_materials_specular";
const CLEARCOAT: &str = "KHR_materials_clearcoat";
const SHEEN: &str = "KHR_materials_sheen";
const TRANSMISSION: &str = "KHR_materials_transmission";
const VOLUME: &str = "KHR_materials_volume";
const IRIDESCENCE: &str = "KHR_materials_iridescence";
const ANISOTROPY: &str = "KHR_materials_anisotropy";
pub const VARIANTS: &str = "KHR_materials_variants";

pub const EXTENSIONS: [&str; 9] =
    [IOR, SPECULAR, CLEARCOAT, SHEEN, TRANSMISSION, VOLUME, IRIDESCENCE, ANISOTROPY, VARIANTS];

/// The keys that lead to a map in a material's JSON.
pub fn map_path(kind: MapKind) -> &'static [&'static str] {
    match kind {
        MapKind::BaseColor => &["pbrMetallicRoughness", "baseColorTexture"],
        MapKind::MetallicRoughness => &["pbrMetallicRoughness", "metallicRoughnessTexture"],
        MapKind::Normal => &["normalTexture"],
        MapKind::Occlusion => &["occlusionTexture"],
        MapKind::Emissive => &["emissiveTexture"],
        MapKind::Specular => &["extensions", SPECULAR, "specularTexture"],
        MapKind::SpecularColor => &["extensions", SPECULAR, "specularColorTexture"],
        MapKind::Clearcoat => &["extensions", CLEARCOAT, "clearcoatTexture"],
        MapKind::ClearcoatRoughness => &["extensions", CLEARCOAT, "clearcoatRoughnessTexture"],
        MapKind::ClearcoatNormal => &["extensions", CLEARCOAT, "clearcoatNormalTexture"],
        MapKind::SheenColor => &["extensions", SHEEN, "sheenColorTexture"],
        MapKind::SheenRoughness => &["extensions", SHEEN, "sheenRoughnessTexture"],
        MapKind::Transmission => &["extensions", TRANSMISSION, "transmissionTexture"],
        MapKind::Thickness => &["extensions", VOLUME, "thicknessTexture"],
        MapKind::Iridescence => &["extensions", IRIDESCENCE, "iridescenceTexture"],
        MapKind::FilmThickness => &["extensions", IRIDESCENCE, "iridescenceThicknessTexture"],
        MapKind::Anisotropy => &["extensions", ANISOTROPY, "anisotropyTexture"],
    }
}

pub fn map_name(kind: MapKind) -> &'static str {
    map_path(kind).last().copied().unwrap_or_default()
}

/// One number of an extension, or one colour.
pub struct Factor {
    pub extension: &'static str,
    /// With dots between the keys that lead to it, if there are several.
    pub name: &'static str,
    range: RangeInclusive<f32>,
    field: fn(&mut Extensions) -> &mut [f32],
}

impl Factor {
    /// `None` while it is at its default.
    pub fn get(&self, mut extensions: Extensions) -> Option<Vec<f32>> {
        let values = (self.field)(&mut extensions).to_vec();
        (values != (self.field)(&mut Extensions::default())).then_some(values)
    }

    /// A value that is out of range is cut back to it.
    pub fn set(&self, extensions: &mut Extensions, values: impl IntoIterator<Item = f32>) {
        for (own, value) in (self.field)(extensions).iter_mut().zip(values) {
            *own = value.clamp(*self.range.start(), *self.range.end());
        }
    }
}

const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=LARGEST;
const ANY: RangeInclusive<f32> = -LARGEST..=LARGEST;

const fn factor(
    extension: &'static str,
    name: &'static str,
    range: RangeInclusive<f32>,
    field: fn(&mut Extensions) -> &mut [f32],
) -> Factor {
    Factor { extension, name, range, field }
}

pub const FACTORS: [Factor; 18] = {
    use std::slice::from_mut as one;
    [
        factor(IOR, "ior", NOT_NEGATIVE, |all| one(&mut all.ior)),
        factor(SPECULAR, "specularFactor", SHARE, |all| one(&mut all.specular)),
        factor(SPECULAR, "specularColorFactor", NOT_NEGATIVE, |all| &mut all.specular_color),
        factor(CLEARCOAT, "clearcoatFactor", SHARE, |all| one(&mut all.clearcoat)),
        factor(CLEARCOAT, "clearcoatRoughnessFactor", SHARE, |all| one(&mut all.clearcoat_roughness)),
        factor(CLEARCOAT, "clearcoatNormalTexture.scale", ANY, |all| one(&mut all.clearcoat_normal_scale)),
        factor(SHEEN, "sheenColorFactor", SHARE, |all| &mut all.sheen_color),
        factor(SHEEN, "sheenRoughnessFactor", SHARE, |all| one(&mut all.sheen_roughness)),
        factor(TRANSMISSION, "transmissionFactor", SHARE, |all| one(&mut all.transmission)),
        factor(VOLUME, "thicknessFactor", NOT_NEGATIVE, |all| one(&mut all.thickness)),
        factor(VOLUME, "attenuationColor", SHARE, |all| &mut all.attenuation_color),
        factor(VOLUME, "attenuationDistance", NOT_NEGATIVE, |all| one(&mut all.attenuation_distance)),
        factor(IRIDESCENCE, "iridescenceFactor", SHARE, |all| one(&mut all.iridescence)),
        factor(IRIDESCENCE, "iridescenceIor", 1.0..=LARGEST, |all| one(&mut all.iridescence_ior)),
        factor(IRIDESCENCE, "iridescenceThicknessMinimum", NOT_NEGATIVE, |all| one(&mut all.thinnest_film)),
        factor(IRIDESCENCE, "iridescenceThicknessMaximum", NOT_NEGATIVE, |all| one(&mut all.thickest_film)),
        factor(ANISOTROPY, "anisotropyStrength", SHARE, |all| one(&mut all.anisotropy)),
        factor(ANISOTROPY, "anisotropyRotation", ANY, |all| one(&mut all.anisotropy_rotation)),
    ]
};
