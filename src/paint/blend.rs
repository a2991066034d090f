//! Blend modes, as the W3C's "Compositing and Blending" defines them, with image editors' add and subtract.

use serde::{Deserialize, Serialize};

use super::lanes::{max, min};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Add,
    Darken,
    Lighten,
    SoftLight,
    ColorDodge,
    ColorBurn,
    Subtract,
    Color,
}

impl Blend {
    /// On stored values from 0 to 1.
    #[inline(always)]
    pub(super) fn mix(self, under: [f32; 3], over: [f32; 3]) -> [f32; 3] {
        if self == Self::Color {
            return with_luminosity(over, luminosity(under));
        }
        [self.mix_one(under[0], over[0]), self.mix_one(under[1], over[1]), self.mix_one(under[2], over[2])]
    }

    #[inline(always)]
    fn mix_one(self, under: f32, over: f32) -> f32 {
        match self {
            Self::Normal | Self::Color => over,
            Self::Multiply => under * over,
            Self::Screen => under + over - under * over,
            Self::Overlay if under <= 0.5 => 2.0 * under * over,
            Self::Overlay => 1.0 - 2.0 * (1.0 - under) * (1.0 - over),
            Self::Add => min(under + over, 1.0),
            Self::Subtract => max(under - over, 0.0),
            Self::Darken => min(under, over),
            Self::Lighten => max(under, over),
            Self::SoftLight if over <= 0.5 => under - (1.0 - 2.0 * over) * under * (1.0 - under),
            Self::SoftLight => {
                let lifted = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
                under + (2.0 * over - 1.0) * (lifted - under)
            }
            Self::ColorDodge => min(under / max(1.0 - over, 1e-3), 1.0),
            Self::ColorBurn => 1.0 - min(max(1.0 - under, 0.0) / max(over, 1e-3), 1.0),
        }
    }
}

#[inline(always)]
fn luminosity([red, green, blue]: [f32; 3]) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// What would leave the range is drawn towards the grey of that luminosity.
#[inline(always)]
fn with_luminosity(color: [f32; 3], wanted: f32) -> [f32; 3] {
    let own = luminosity(color);
    let [red, green, blue] = [color[0] - own, color[1] - own, color[2] - own];
    let (below, above) = (-min(red, min(green, blue)), max(red, max(green, blue)));
    let kept = min(1.0, min(wanted / max(below, 1e-6), (1.0 - wanted) / max(above, 1e-6)));
    [wanted + red * kept, wanted + green * kept, wanted + blue * kept]
}
