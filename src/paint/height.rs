//! Height: a texel's four bytes are an `f32`, in the model's own units, and zero is no paint. Layers add, so it has no alpha.
//!
//! People and steps speak of metres. Keeping the model's units means that a prop looks the same at any scale.

use std::sync::Arc;

use super::raster::TILE_TEXELS;
use super::{Raster, Tile};
use crate::geometry::{Vec2, Vec3};

/// The most that a material may raise or sink a surface, in metres.
pub const MOST_METRES: f32 = 10.0;
/// What white stands for, and black below zero, where a colour or a plain image is laid as height.
pub const METRES_OF_WHITE: f32 = 0.01;

#[inline(always)]
pub fn of_texel(texel: [u8; 4]) -> f32 {
    f32::from_le_bytes(texel)
}

#[inline(always)]
pub fn texel_of(height: f32) -> [u8; 4] {
    // Adding zero takes the sign off a negative one, which would count as paint.
    (height + 0.0).to_le_bytes()
}

/// The metres in one unit of height, on an object of this scale.
pub fn metres_per_unit(scale: Vec3) -> f32 {
    scale.map(|along| along.abs().cbrt()).product().max(1e-12)
}

/// In metres. Mid-grey is level.
pub fn of_grey(grey: impl Into<f32>) -> f32 {
    ((grey.into() - 128.0) / 127.0).max(-1.0) * METRES_OF_WHITE
}

pub fn grey_of(metres: f32) -> u8 {
    (128.5 + metres / METRES_OF_WHITE * 127.0) as u8
}

pub(super) fn sample(raster: &Raster, uv: Vec2) -> [u8; 4] {
    texel_of(raster.texels_around(uv).into_iter().map(|(texel, weight)| of_texel(texel) * weight).sum())
}

/// For looking at: mid-grey is level, and a two-hundredth of the model's `reach` is halfway to white.
pub(super) fn greys(heights: Option<&Tile>, reach: f32) -> Arc<Tile> {
    let grey = |texel: [u8; 4]| {
        let height = of_texel(texel);
        let grey = (128.0 + 127.5 * height / (height.abs() + reach / 200.0)) as u8;
        [grey, grey, grey, 255]
    };
    Arc::new(heights.map_or([[128, 128, 128, 255]; TILE_TEXELS], |heights| heights.map(grey)))
}
