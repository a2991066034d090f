//! Between the stored records and the live types that they stand for.

use anyhow::anyhow;

use super::paint_records::*;
use super::records::*;
use crate::geometry::Transform;
use crate::material::{Alpha, Factors, Sampler, Srgb, Wrap};
use crate::paint::{Adjustment, Blend, Role};
use crate::scene::{Light, LightKind, Node, PaintUvs, Properties};

/// Converts both ways between two enums without fields, by pairs of their variants.
macro_rules! pair_variants {
    ($record:ident = $live:ident { $($stored:ident = $variant:ident),* }) => {
        impl From<$live> for $record {
            fn from(live: $live) -> Self {
                match live { $($live::$variant => Self::$stored),* }
            }
        }

        impl From<$record> for $live {
            fn from(record: $record) -> Self {
                match record { $($record::$stored => Self::$variant),* }
            }
        }
    };
}

pub(super) use pair_variants;

pair_variants!(WrapRecord = Wrap { Repeat = Repeat, Mirror = Mirror, Clamp = Clamp });
pair_variants!(PaintUvsRecord = PaintUvs { Own = Own, New = New });
pair_variants!(LightKindRecord = LightKind { Point = Point, Spot = Spot, Directional = Directional });
pair_variants!(BlendRecord = Blend {
    Normal = Normal, Multiply = Multiply, Screen = Screen, Overlay = Overlay, Add = Add, Darken = Darken, Lighten = Lighten,
    SoftLight = SoftLight, ColorDodge = ColorDodge, ColorBurn = ColorBurn, Subtract = Subtract, Color = Color
});
pair_variants!(RoleRecord = Role {
    BaseColor = BaseColor, Emissive = Emissive, Roughness = Roughness, Metallic = Metallic, Occlusion = Occlusion,
    Normal = Normal, Height = Height, Free = Free
});

impl From<&Properties> for NodeKeysRecord {
    fn from(live: &Properties) -> Self {
        Self {
            name: live.name.clone(),
            position: live.position.into(),
            rotation: live.rotation,
            scale: live.scale.into(),
            visible: live.visible,
            light: live.light.map(Into::into),
            start: live.start,
        }
    }
}

/// A node with no parent and no meshes.
impl TryFrom<&NodeKeysRecord> for Node {
    type Error = anyhow::Error;

    fn try_from(record: &NodeKeysRecord) -> anyhow::Result<Self> {
        let light = record.light.as_ref().map(Light::try_from).transpose();
        Ok(Self {
            name: record.name.clone(),
            transform: Transform {
                position: record.position.vector(),
                rotation: record.rotation,
                scale: record.scale.vector(),
            },
            is_hidden: !record.visible,
            light: light.map_err(|cause| anyhow!("the light of the node {}: {cause}", record.name))?,
            is_start: record.start,
            ..Self::default()
        })
    }
}

impl From<Light> for LightRecord {
    fn from(Light { kind, color, intensity, range, inner_angle, outer_angle, shadows }: Light) -> Self {
        Self { kind: kind.into(), color: color.into(), intensity, range, inner_angle, outer_angle, shadows }
    }
}

impl TryFrom<&LightRecord> for Light {
    type Error = String;

    fn try_from(record: &LightRecord) -> Result<Self, String> {
        let LightRecord { kind, ref color, intensity, range, inner_angle, outer_angle, shadows } = *record;
        let color = Srgb::try_from(color.clone())?;
        Ok(Self { kind: kind.into(), color, intensity, range, inner_angle, outer_angle, shadows })
    }
}

impl From<Factors> for FactorsRecord {
    fn from(Factors { base_color, metallic, roughness, alpha }: Factors) -> Self {
        let alpha = match alpha {
            Alpha::Opaque => AlphaRecord::Opaque,
            Alpha::Mask(cutoff) => AlphaRecord::Mask(cutoff),
            Alpha::Blend => AlphaRecord::Blend,
        };
        Self { base_color, metallic, roughness, alpha }
    }
}

impl From<FactorsRecord> for Factors {
    fn from(FactorsRecord { base_color, metallic, roughness, alpha }: FactorsRecord) -> Self {
        let alpha = match alpha {
            AlphaRecord::Opaque => Alpha::Opaque,
            AlphaRecord::Mask(cutoff) => Alpha::Mask(cutoff),
            AlphaRecord::Blend => Alpha::Blend,
        };
        Self { base_color, metallic, roughness, alpha }
    }
}

impl From<Sampler> for SamplerRecord {
    fn from(Sampler { wrap, nearest }: Sampler) -> Self {
        Self { wrap: wrap.map(Into::into), nearest }
    }
}

impl From<SamplerRecord> for Sampler {
    fn from(SamplerRecord { wrap, nearest }: SamplerRecord) -> Self {
        Self { wrap: wrap.map(Into::into), nearest }
    }
}

impl From<Adjustment> for AdjustmentRecord {
    fn from(Adjustment { black_point, white_point, gamma, hue, saturation }: Adjustment) -> Self {
        Self { black_point, white_point, gamma, hue, saturation }
    }
}

impl From<AdjustmentRecord> for Adjustment {
    fn from(AdjustmentRecord { black_point, white_point, gamma, hue, saturation }: AdjustmentRecord) -> Self {
        Self { black_point, white_point, gamma, hue, saturation }
    }
}
