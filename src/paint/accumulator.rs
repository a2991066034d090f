//! One tile of layers on their way to being an image. Blending is on the stored values, as image editors do it.

use std::sync::Arc;

use super::lanes::{max, pack, unpack, vectorised};
use super::raster::TILE_TEXELS;
use super::{Blend, Tile};

/// For each texel, an opacity times a mask.
type Strengths = [f32; TILE_TEXELS];

/// Premultiplied red, green, blue and alpha, from 0 to 1.
#[derive(Clone)]
pub(super) struct BlendAccumulator(Vec<[f32; TILE_TEXELS]>);

impl BlendAccumulator {
    pub fn clear() -> Self {
        Self(vec![[0.0; TILE_TEXELS]; 4])
    }

    pub fn lay(&mut self, texels: &Tile, blend: Blend, strengths: &Strengths) {
        lay(&mut self.0, texels, blend, strengths);
    }

    /// Keeps only these shares of what has been laid since it was `before`.
    pub fn fade(&mut self, before: &Self, shares: &Strengths) {
        for (after, before) in self.0.iter_mut().zip(&before.0) {
            for ((after, before), share) in after.iter_mut().zip(before).zip(shares) {
                *after = before + (*after - before) * share;
            }
        }
    }

    pub fn resolve(&self) -> Arc<Tile> {
        let mut tile = Arc::new([[0; 4]; TILE_TEXELS]);
        resolve(&self.0, Arc::make_mut(&mut tile));
        tile
    }
}

vectorised! {
    fn lay(planes: &mut [[f32; TILE_TEXELS]], texels: &Tile, blend: Blend, strengths: &Strengths) {
        // A loop for each mode, so that none has a branch in it.
        match blend {
            Blend::Normal => lay_with(planes, texels, strengths, Blend::Normal),
            Blend::Multiply => lay_with(planes, texels, strengths, Blend::Multiply),
            Blend::Screen => lay_with(planes, texels, strengths, Blend::Screen),
            Blend::Overlay => lay_with(planes, texels, strengths, Blend::Overlay),
            Blend::Add => lay_with(planes, texels, strengths, Blend::Add),
            Blend::Darken => lay_with(planes, texels, strengths, Blend::Darken),
            Blend::Lighten => lay_with(planes, texels, strengths, Blend::Lighten),
            Blend::SoftLight => lay_with(planes, texels, strengths, Blend::SoftLight),
            Blend::ColorDodge => lay_with(planes, texels, strengths, Blend::ColorDodge),
            Blend::ColorBurn => lay_with(planes, texels, strengths, Blend::ColorBurn),
            Blend::Subtract => lay_with(planes, texels, strengths, Blend::Subtract),
            Blend::Color => lay_with(planes, texels, strengths, Blend::Color),
        }
    }
}

#[inline(always)]
fn lay_with(planes: &mut [[f32; TILE_TEXELS]], texels: &Tile, strengths: &Strengths, blend: Blend) {
    const LEVEL: f32 = 1.0 / 255.0;
    let [reds, greens, blues, alphas] = planes else { return };
    for texel in 0..TILE_TEXELS {
        let ([red, green, blue, alpha], covered) = (unpack(texels[texel]), alphas[texel]);
        let (alpha, unmultiply) = (alpha * LEVEL * strengths[texel], 1.0 / max(covered, 1e-9));
        let own = [red * LEVEL, green * LEVEL, blue * LEVEL];
        let mixed = blend.mix([reds[texel] * unmultiply, greens[texel] * unmultiply, blues[texel] * unmultiply], own);
        let onto = |under: &mut f32, own: f32, mixed: f32| {
            *under += (if blend == Blend::Normal { own } else { own + (mixed - own) * covered } - *under) * alpha;
        };
        onto(&mut reds[texel], own[0], mixed[0]);
        onto(&mut greens[texel], own[1], mixed[1]);
        onto(&mut blues[texel], own[2], mixed[2]);
        alphas[texel] += (1.0 - covered) * alpha;
    }
}

vectorised! {
    fn resolve(planes: &[[f32; TILE_TEXELS]], tile: &mut Tile) {
        let [reds, greens, blues, alphas] = planes else { return };
        for (texel, packed) in tile.iter_mut().enumerate() {
            let scale = 255.0 / max(alphas[texel], 1e-9);
            let part = |value: f32| super::lanes::min(max(value * scale, 0.0), 255.0);
            *packed = pack([part(reds[texel]), part(greens[texel]), part(blues[texel]), alphas[texel] * 255.0]);
        }
    }
}
