//! A brush's settings.

use serde::{Deserialize, Serialize};

use crate::checked;
use crate::material::Srgb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BrushKind {
    #[default]
    Brush,
    Eraser,
}

impl BrushKind {
    pub fn other(self) -> Self {
        if self == Self::Brush { Self::Eraser } else { Self::Brush }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Brush {
    pub color: Srgb,
    /// The diameter in metres.
    #[serde(deserialize_with = "checked::positive")]
    pub size: f32,
    /// 0 is a smoothstep from the centre; 1 is a hard, antialiased edge.
    #[serde(deserialize_with = "checked::share")]
    pub hardness: f32,
    /// The most that one stroke can cover.
    #[serde(deserialize_with = "checked::share")]
    pub opacity: f32,
    /// How much each dab adds.
    #[serde(deserialize_with = "checked::share")]
    pub flow: f32,
    /// The share of the diameter between dabs; 0 is one dab for each input sample.
    #[serde(deserialize_with = "checked::within::<0, 10, 1, _>")]
    pub spacing: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self { color: Srgb::hex(0xe5484d), size: 0.1, hardness: 0.8, opacity: 1.0, flow: 1.0, spacing: 0.1 }
    }
}

impl Brush {
    /// A lighter touch makes a thinner, fainter mark.
    pub(super) fn pressed(&self, pressure: f32) -> Self {
        let pressure = pressure.clamp(0.0, 1.0);
        Self { size: self.size * (0.25 + 0.75 * pressure), flow: self.flow * pressure, ..*self }
    }
}
