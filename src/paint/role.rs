//! What a channel does to its material.

use crate::material::{MapKind, Srgb};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    BaseColor,
    Emissive,
    Roughness,
    Metallic,
    Occlusion,
    Normal,
    Height,
    /// Nothing. A force may follow it.
    Free,
}

impl Role {
    /// Those that drive the material, in the order of their discriminants.
    pub const DRIVING: [Self; 7] =
        [Self::BaseColor, Self::Emissive, Self::Roughness, Self::Metallic, Self::Occlusion, Self::Normal, Self::Height];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What a channel's name makes of it. Projects and scripts have free channels named `height`, so that one does not.
    pub fn of(name: &str) -> Self {
        Self::DRIVING.into_iter().find(|role| role.name() == name && *role != Self::Height).unwrap_or(Self::Free)
    }

    pub fn map_kind(self) -> Option<MapKind> {
        match self {
            Self::BaseColor => Some(MapKind::BaseColor),
            Self::Emissive => Some(MapKind::Emissive),
            Self::Roughness | Self::Metallic => Some(MapKind::MetallicRoughness),
            Self::Occlusion => Some(MapKind::Occlusion),
            Self::Normal => Some(MapKind::Normal),
            Self::Height | Self::Free => None,
        }
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive)
    }

    /// Whether it holds one number from 0 to 1, which is stored as a grey.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Roughness | Self::Metallic | Self::Occlusion)
    }

    /// What a brush of this colour leaves. A channel of one number takes the colour's grey.
    pub fn ink(self, color: Srgb) -> Srgb {
        if self.is_scalar() { Srgb([grey_of(color.0.map(f32::from)).round() as u8; 3]) } else { color }
    }

    /// What shows where no layer covers. Only base colour can be see-through.
    pub fn backdrop(self) -> [u8; 4] {
        match self {
            Self::BaseColor | Self::Height => [0; 4],
            Self::Emissive | Self::Metallic | Self::Free => [0, 0, 0, 255],
            Self::Roughness | Self::Occlusion => [255; 4],
            Self::Normal => [128, 128, 255, 255],
        }
    }
}

/// Of stored values.
#[inline(always)]
pub(super) fn grey_of([red, green, blue]: [f32; 3]) -> f32 {
    red * 0.2126 + green * 0.7152 + blue * 0.0722
}
