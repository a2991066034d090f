//! A lamp, with the keys and units of glTF's punctual lights.

use serde::{Deserialize, Serialize};

use crate::checked;
use crate::material::Srgb;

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
        }
    }
}
