//! A mask that follows from the model's shape, or from the way that things fall around it.
//!
//! What is slow to find, a signal and a noise for each texel, is made once and kept as [`Generated`]. Amount, contrast and
//! break-up are applied as the mask is read, so their sliders need no baking.

mod noise;
mod runoff;
mod signal;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use macro_rules_attribute::macro_rules_derive;
pub use noise::{Noise, NoisePattern};
use serde::{Deserialize, Serialize};
pub use signal::{Gravity, Weather};

use super::Raster;
use crate::checked::{self, Patchable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GeneratorKind {
    Edges,
    Cavities,
    Noise,
    Settled,
    Runoff,
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Generator {
    pub kind: GeneratorKind,
    #[serde(deserialize_with = "checked::share")]
    pub amount: f32,
    #[serde(deserialize_with = "checked::share")]
    pub contrast: f32,
    /// How much the noise eats into it.
    #[serde(deserialize_with = "checked::share")]
    pub breakup: f32,
    pub pattern: NoisePattern,
    /// Of the noise, in metres. At 0 it suits the object.
    #[serde(deserialize_with = "checked::not_negative")]
    pub size: f32,
    pub seed: u16,
    pub invert: bool,
}

impl Default for Generator {
    fn default() -> Self {
        let (kind, pattern) = (GeneratorKind::Edges, NoisePattern::Clouds);
        Self { kind, amount: 0.5, contrast: 0.6, breakup: 0.3, pattern, size: 0.0, seed: 0, invert: false }
    }
}

/// It derives from the scene, so it counts in no comparison and no file has it.
#[derive(Clone)]
pub struct Generated {
    /// Of all that it was made from.
    pub fingerprint: u64,
    /// It is small, and stands in until the real one is made.
    pub is_coarse: bool,
    /// For each material: the signal in red, and the noise in green.
    pub rasters: Vec<Arc<Raster>>,
}

impl Generator {
    /// Whether it depends on the rest of the scene, and on where in it the object is.
    pub fn follows_field(&self) -> bool {
        matches!(self.kind, GeneratorKind::Settled | GeneratorKind::Runoff)
    }

    /// Only what cannot be changed without generating again.
    pub fn hash_slow_keys(&self, into: &mut impl Hasher) {
        (self.kind, self.pattern, self.size.to_bits(), self.seed).hash(into);
    }

    /// From 0 to 1. Where the signal is 0 so is this, whatever the amount: no snow lies under a roof.
    #[inline]
    pub fn value(&self, signal: f32, noise: f32) -> f32 {
        let (softness, lack) = (0.6 - 0.58 * self.contrast, 1.0 - self.amount);
        let above = match self.kind {
            GeneratorKind::Noise => noise - lack * (1.0 + softness) + softness,
            _ => signal * (1.0 - self.breakup * noise) - 0.04 - 0.96 * lack * lack.sqrt(),
        };
        let value = (above / softness).clamp(0.0, 1.0);
        if self.invert { 1.0 - value } else { value }
    }
}
