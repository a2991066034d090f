//! A lamp, with the keys and units of glTF's punctual lights.

use serde::{Deserialize, Serialize};

use crate::checked;
use crate::geometry::{Pose, Vec3, unit};
use crate::material::Srgb;
use crate::sky::luminance;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

/// It shines along its object's -Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Light {
    pub kind: LightKind,
    pub color: Srgb,
    /// Candelas; for a directional light, lux.
    #[serde(deserialize_with = "checked::not_negative")]
    pub intensity: f32,
    /// Where it ends. 0 is nowhere.
    #[serde(deserialize_with = "checked::not_negative")]
    pub range: f32,
    /// Degrees from a spot's axis: where it begins to fade, and where it ends.
    #[serde(deserialize_with = "checked::within::<0, 90, 1, _>")]
    pub inner_angle: f32,
    #[serde(deserialize_with = "checked::within::<0, 90, 1, _>")]
    pub outer_angle: f32,
    /// It casts them while it is among the lamps that matter most.
    #[serde(skip_serializing_if = "is_on")]
    pub shadows: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            color: Srgb::WHITE,
            intensity: 10.0,
            range: 0.0,
            inner_angle: 0.0,
            outer_angle: 45.0,
            shadows: true,
        }
    }
}

fn is_on(flag: &bool) -> bool {
    *flag
}

impl Light {
    /// The lux that it lays on a surface with this normal, with nothing in the way. A spot's rim counts as sharp.
    pub fn illuminance(&self, pose: &Pose, point: Vec3, normal: Vec3) -> f32 {
        let way = if self.kind == LightKind::Directional { -pose.forward() } else { pose.position - point };
        let Some(to_light) = unit(way) else { return 0.0 };
        let is_beside =
            self.kind == LightKind::Spot && pose.forward().angle(&-to_light).to_degrees() > self.outer_angle;
        let is_beyond = self.kind != LightKind::Directional && self.range > 0.0 && way.norm() > self.range;
        if is_beside || is_beyond {
            return 0.0;
        }
        luminance(self.color.linear_rgb()) * self.intensity * normal.dot(&to_light).max(0.0) / way.norm_squared()
    }
}
