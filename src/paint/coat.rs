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
        let lay = |pigment: &Tile| self.laid_with(id, pigment, alphas, ink);
        match &self.pigment {
            _ if ink.kind == BrushKind::Eraser => lay(&[[0; 4]; TILE_TEXELS]),
            Pigment::Even(texel) => lay(&[*texel; TILE_TEXELS]),
            projected => match projected.tile(&self.atlases[id.texture_set], id.tile) {
                Some(own) => lay(&own),
                None => self.tile_before(id),
            },
        }
    }

    /// The same, with this in place of its own pigment.
    pub(super) fn laid_with(&self, id: TileId, pigment: &Tile, alphas: &Alphas, ink: &Ink) -> Arc<Tile> {
        let mut tile = self.tile_before(id);
        match self.is_height {
            true => raise(Arc::make_mut(&mut tile), pigment, alphas, ink.alpha_lock),
            false => blend(Arc::make_mut(&mut tile), pigment, alphas, ink.kind == BrushKind::Eraser, ink.alpha_lock),
        }
        tile
    }

    fn tile_before(&self, id: TileId) -> Arc<Tile> {
        self.before[id.texture_set].tiles()[id.tile].clone().unwrap_or_else(|| Arc::new([[0; 4]; TILE_TEXELS]))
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
