//! What can be traded for speed.

use serde::{Deserialize, Serialize};

use super::Gpu;
use super::shadows::MOST_LAMP_SHADOWS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    /// High on a graphics card, and low where the drawing is done in software.
    #[default]
    Auto,
    Low,
    Medium,
    High,
}

impl Quality {
    pub fn on(self, gpu: &Gpu) -> Self {
        match self {
            Self::Auto if gpu.is_software() => Self::Low,
            Self::Auto => Self::High,
            chosen => chosen,
        }
    }

    /// One and four are the only counts that every adapter has.
    pub(super) fn samples(self) -> u32 {
        if matches!(self, Self::Low | Self::Medium) { 1 } else { 4 }
    }

    pub(super) fn shadow_side(self) -> u32 {
        if self == Self::Low { 1024 } else { 2048 }
    }

    pub(super) fn most_lamp_shadows(self) -> usize {
        match self {
            Self::Low => 0,
            Self::Medium => 1,
            Self::High | Self::Auto => MOST_LAMP_SHADOWS,
        }
    }

    pub(super) fn has_soft_shadows(self) -> bool {
        self == Self::High
    }

    /// Ambient occlusion, bloom and refraction, each of which takes passes of its own.
    pub(super) fn has_effects(self) -> bool {
        self != Self::Low
    }

    /// The share of a window's width and height at which the scene is drawn.
    pub fn scale(self) -> f32 {
        if self == Self::Low { 0.6 } else { 1.0 }
    }
}
