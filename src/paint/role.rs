//! What a channel does to its material.

use crate::material::{MapKind, Srgb};

/// Files and steps say it by the channel's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    BaseColor,
    Emissive,
    Roughness,
    Metallic,
    Occlusion,
    Normal,
    Mask,
}

impl Role {
    /// Those that drive the material, with their names, in the order of their discriminants.
    pub const DRIVING: [(Self, &str); 6] = [
        (Self::BaseColor, "base_color"),
        (Self::Emissive, "emissive"),
        (Self::Roughness, "roughness"),
        (Self::Metallic, "metallic"),
        (Self::Occlusion, "occlusion"),
        (Self::Normal, "normal"),
    ];

    pub fn of(name: &str) -> Self {
        Self::DRIVING.into_iter().find(|(_, known)| *known == name).map_or(Self::Mask, |(role, _)| role)
    }

    pub fn map_kind(self) -> Option<MapKind> {
        match self {
            Self::BaseColor => Some(MapKind::BaseColor),
            Self::Emissive => Some(MapKind::Emissive),
            Self::Roughness | Self::Metallic => Some(MapKind::MetallicRoughness),
            Self::Occlusion => Some(MapKind::Occlusion),
            Self::Normal => Some(MapKind::Normal),
            Self::Mask => None,
        }
    }

    /// Whether it holds one number, which is stored as a grey.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Roughness | Self::Metallic | Self::Occlusion)
    }

    /// What a brush of this colour leaves. A channel of one number takes the colour's grey.
    pub fn ink(self, Srgb(color): Srgb) -> Srgb {
        let grey =
            color.iter().zip([0.2126, 0.7152, 0.0722]).map(|(value, weight)| f32::from(*value) * weight).sum::<f32>();
        Srgb(if self.is_scalar() { [grey.round() as u8; 3] } else { color })
    }

    /// What shows where no layer covers. Only base colour can be see-through.
    pub fn backdrop(self) -> [u8; 4] {
        match self {
            Self::BaseColor => [0; 4],
            Self::Emissive | Self::Metallic | Self::Mask => [0, 0, 0, 255],
            Self::Roughness | Self::Occlusion => [255; 4],
            Self::Normal => [128, 128, 255, 255],
        }
    }
}
