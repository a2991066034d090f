//! One tile of layers on their way to being an image. Blending is on the stored values, as image editors do it.

use std::sync::Arc;

use super::lanes::{max, pack, unpack, vectorised};
use super::raster::TILE_TEXELS;
use super::{Blend, Tile};

/// Premultiplied red, green, blue and alpha, from 0 to 1.
#[derive(Clone)]
pub(super) struct BlendAccumulator(Vec<[f32; TILE_TEXELS]>);

impl BlendAccumulator {
    pub fn clear() -> Self {
        Self(vec![[0.0; TILE_TEXELS]; 4])
    }

    pub fn lay(&mut self, texels: &Tile, blend: Blend, opacity: f32) {
        lay(&mut self.0, texels, blend, opacity);
    }

    /// Keeps only this share of what has been laid since it was `before`.
    pub fn fade(&mut self, before: &Self, share: f32) {
        for (after, before) in self.0.as_flattened_mut().iter_mut().zip(before.0.as_flattened()) {
            *after = before + (*after - before) * share;
        }
    }

    pub fn resolve(&self) -> Arc<Tile> {
        let mut tile = Arc::new([[0; 4]; TILE_TEXELS]);
        resolve(&self.0, Arc::make_mut(&mut tile));
        tile
    }
}

vectorised! {
    fn lay(planes: &mut [[f32; TILE_TEXELS]], texels: &Tile, blend: Blend, opacity: f32) {
        // A loop for each mode, so that none has a branch in it.
        match blend {
            Blend::Normal => lay_with(planes, texels, opacity, Blend::Normal),
            Blend::Multiply => lay_with(planes, texels, opacity, Blend::Multiply),
            Blend::Screen => lay_with(planes, texels, opacity, Blend::Screen),
            Blend::Overlay => lay_with(planes, texels, opacity, Blend::Overlay),
            Blend::Add => lay_with(planes, texels, opacity, Blend::Add),
        }
    }
}

#[inline(always)]
fn lay_with(planes: &mut [[f32; TILE_TEXELS]], texels: &Tile, opacity: f32, blend: Blend) {
    const LEVEL: f32 = 1.0 / 255.0;
    let [reds, greens, blues, alphas] = planes else { return };
    for texel in 0..TILE_TEXELS {
        let ([red, green, blue, alpha], covered) = (unpack(texels[texel]), alphas[texel]);
        let (alpha, unmultiply) = (alpha * LEVEL * opacity, 1.0 / max(covered, 1e-9));
        let onto = |under: &mut f32, own: f32| {
            let mixed = || own + (blend.mix(*under * unmultiply, own) - own) * covered;
            *under += (if blend == Blend::Normal { own } else { mixed() } - *under) * alpha;
        };
        onto(&mut reds[texel], red * LEVEL);
        onto(&mut greens[texel], green * LEVEL);
        onto(&mut blues[texel], blue * LEVEL);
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
