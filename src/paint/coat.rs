//! What a stroke leaves in one channel. Its coverage is worked out once, and serves every coat of that resolution.

use std::sync::Arc;

use super::coverage::Alphas;
use super::lanes::{max, pack, unpack, vectorised};
use super::raster::TILE_TEXELS;
use super::target::TileId;
use super::{Atlas, BrushKind, Ink, Pigment, Raster, Tile, height};
use crate::material::Srgb;

pub struct Coat {
    pub pigment: Pigment,
    pub is_height: bool,
    /// For each texture set. Opacity applies once, over the raster as it was before the stroke.
    pub before: Vec<Arc<Raster>>,
    /// For each texture set, if the pigment is projected.
    pub atlases: Vec<Arc<Atlas>>,
}

impl Coat {
    pub fn of_color(color: Srgb, before: Vec<Arc<Raster>>) -> Self {
        Self { pigment: Pigment::of_color(color), is_height: false, before, atlases: Vec::new() }
    }

    /// The tile as it was before the stroke, with the stroke on it.
    pub(super) fn laid(&self, id: TileId, alphas: &Alphas, ink: &Ink) -> Arc<Tile> {
        let before = self.before[id.texture_set].tiles()[id.tile].as_deref();
        let mut tile = Arc::new(before.copied().unwrap_or([[0; 4]; TILE_TEXELS]));
        let (texels, erases) = (Arc::make_mut(&mut tile), ink.kind == BrushKind::Eraser);
        let mut lay = |pigment: &Tile| match self.is_height {
            true => raise(texels, pigment, alphas, ink.alpha_lock),
            false => blend(texels, pigment, alphas, erases, ink.alpha_lock),
        };
        match &self.pigment {
            _ if erases => lay(&[[0; 4]; TILE_TEXELS]),
            Pigment::Even(texel) => lay(&[*texel; TILE_TEXELS]),
            projected => projected.tile(&self.atlases[id.texture_set], id.tile).iter().for_each(|own| lay(own)),
        }
        tile
    }
}

vectorised! {
    fn blend(tile: &mut Tile, pigment: &Tile, alphas: &Alphas, erases: bool, keeps_alpha: bool) {
        for ((texel, pigment), &alpha) in tile.iter_mut().zip(pigment).zip(alphas) {
            let ([red, green, blue, covered], color) = (unpack(*texel), unpack(*pigment));
            let (added, showing) = (if erases { 0.0 } else { alpha * 255.0 }, covered * (1.0 - alpha));
            let share = if keeps_alpha { alpha } else { added / max(added + showing, 1e-9) };
            let mix = |under: f32, part: usize| under + (color[part] - under) * share;
            *texel = pack([mix(red, 0), mix(green, 1), mix(blue, 2), if keeps_alpha { covered } else { added + showing }]);
        }
    }
}

vectorised! {
    fn raise(tile: &mut Tile, pigment: &Tile, alphas: &Alphas, keeps_level: bool) {
        for ((texel, pigment), &alpha) in tile.iter_mut().zip(pigment).zip(alphas) {
            let (before, wanted) = (height::of_texel(*texel), height::of_texel(*pigment));
            let share = if keeps_level && before == 0.0 { 0.0 } else { alpha };
            *texel = height::texel_of(before * (1.0 - share) + wanted * share);
        }
    }
}
