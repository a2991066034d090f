//! Levels and hue, which change how a layer looks and leave its pixels as they are.

use std::sync::Arc;

use super::Tile;
use super::role::grey_of;
use crate::geometry::{Vec3, turn_about};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adjustment {
    /// The stored values, from 0 to 1, that become black and white. The wrong way round, they invert.
    pub black_point: f32,
    pub white_point: f32,
    /// Above 1, it lightens what lies between.
    pub gamma: f32,
    /// In degrees. 120 takes red to green.
    pub hue: f32,
    pub saturation: f32,
}

impl Default for Adjustment {
    fn default() -> Self {
        Self { black_point: 0.0, white_point: 1.0, gamma: 1.0, hue: 0.0, saturation: 1.0 }
    }
}

impl Adjustment {
    pub fn is_neutral(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn applied_to(&self, mut tile: Arc<Tile>) -> Arc<Tile> {
        if self.is_neutral() {
            return tile;
        }
        let span = self.white_point - self.black_point;
        let span = span.abs().max(1e-4).copysign(span);
        let levels: [f32; 256] = std::array::from_fn(|stored| {
            ((stored as f32 / 255.0 - self.black_point) / span).clamp(0.0, 1.0).powf(self.gamma.recip()) * 255.0
        });
        let turn = turn_about(Vec3::repeat(1.0).normalize(), self.hue.to_radians()).to_rotation_matrix();
        for [red, green, blue, _] in Arc::make_mut(&mut tile) {
            let turned = turn * Vec3::from([*red, *green, *blue].map(|stored| levels[usize::from(stored)]));
            let grey = grey_of(turned.into());
            [*red, *green, *blue] = turned.map(|part| (grey + (part - grey) * self.saturation + 0.5) as u8).into();
        }
        tile
    }
}
