//! Plies into one image, a tile at a time.

use std::sync::Arc;

use rayon::prelude::*;

use super::accumulator::BlendAccumulator;
use super::ply::Source;
use super::raster::TILE_TEXELS;
use super::{BaseLayer, Blend, Ply, Raster, Role, Tile, height};
use crate::jobs;

/// One tile of one image.
#[derive(Clone, Copy)]
pub(super) struct TileStack<'a> {
    pub base: &'a BaseLayer,
    pub tile: usize,
}

/// A ply that shows in a tile, and whether it is laid normally at full strength there, or at least normally.
type Found<'a> = (&'a Ply, bool, bool);

impl TileStack<'_> {
    /// Of any but a folder.
    fn texels(self, ply: &Ply) -> Option<Arc<Tile>> {
        let own = match &ply.source {
            Source::Base => Some(self.base.tile(self.tile).clone()),
            Source::Pixels(raster) => raster.tiles()[self.tile].clone(),
            Source::Fill(pigment) => pigment.tile(&self.base.atlas, self.tile),
            Source::Decal(decal, pigment) => decal.tile(pigment, self.base.underlay.role, &self.base.atlas, self.tile),
            Source::Folder(_) => None,
        };
        if self.is_height() { own } else { own.map(|own| ply.adjustment.applied_to(own)) }
    }

    fn is_height(self) -> bool {
        self.base.underlay.role == Role::Height
    }

    /// Its opacity times its mask, if that is the same all over the tile.
    fn even_strength(self, ply: &Ply) -> Option<f32> {
        let masked = ply.stencil.as_ref().map_or(Some(1.0), |stencil| stencil.bare_value(self.base.size(), self.tile));
        masked.map(|share| share * ply.opacity)
    }

    fn strengths(self, ply: &Ply) -> [f32; TILE_TEXELS] {
        let mut strengths = [ply.opacity; TILE_TEXELS];
        if let Some(stencil) = &ply.stencil {
            stencil.weaken(&mut strengths, self.base.size(), self.tile);
        }
        strengths
    }

    /// Whether anything of a ply may show here. Neither the base layer nor a fill is worked out to tell.
    pub fn shows(self, ply: &Ply) -> bool {
        let has_any = match &ply.source {
            Source::Base => !self.is_height(),
            Source::Fill(_) => true,
            Source::Decal(decal, _) => decal.reaches(&self.base.atlas, self.tile),
            Source::Pixels(raster) => raster.tiles()[self.tile].is_some(),
            Source::Folder(children) => children.iter().any(|child| self.shows(child)),
        };
        has_any && (ply.stencil.is_none() || self.even_strength(ply) != Some(0.0))
    }

    /// Whether two lists lay the same tiles here, in the same way.
    pub fn lays_alike(self, these: &[Ply], those: &[Ply]) -> bool {
        let [mut these, mut those] = [these, those].map(|plies| plies.iter().filter(move |ply| self.shows(ply)));
        these.all(|a| those.next().is_some_and(|b| self.is_alike(a, b))) && those.next().is_none()
    }

    pub fn is_alike(self, a: &Ply, b: &Ply) -> bool {
        let is_masked_alike = || match (&a.stencil, &b.stencil) {
            (Some(a), Some(b)) => a.is_alike(b, self.base.size(), self.tile),
            _ => self.even_strength(a) == self.even_strength(b),
        };
        (a.blend, a.opacity, a.adjustment) == (b.blend, b.opacity, b.adjustment)
            && match (&a.source, &b.source) {
                (Source::Pixels(a), Source::Pixels(b)) => a.shares_tile(b, self.tile),
                (Source::Folder(a), Source::Folder(b)) => self.lays_alike(a, b),
                (a, b) => a == b,
            }
            && is_masked_alike()
    }

    fn gather<'a>(self, plies: &'a [Ply], (is_plain, is_normal): (bool, bool), found: &mut Vec<Found<'a>>) {
        for ply in plies.iter().filter(|ply| self.shows(ply)) {
            let is_normal = is_normal && ply.blend == Blend::Normal;
            let is_plain = is_plain && is_normal && self.even_strength(ply) == Some(1.0);
            match &ply.source {
                Source::Folder(children) => {
                    self.gather(children, (is_plain && ply.adjustment.is_neutral(), is_normal), found)
                }
                _ => found.push((ply, is_plain, is_normal)),
            }
        }
    }

    pub fn lay(self, plies: &[Ply], accumulator: &mut BlendAccumulator) {
        for ply in plies.iter().rev().filter(|ply| self.shows(ply)) {
            let texels = match &ply.source {
                Source::Folder(children) if ply.blend == Blend::Normal && ply.adjustment.is_neutral() => {
                    let before = (self.even_strength(ply) != Some(1.0)).then(|| accumulator.clone());
                    self.lay(children, accumulator);
                    if let Some(before) = before {
                        accumulator.fade(&before, &self.strengths(ply));
                    }
                    continue;
                }
                Source::Folder(children) => Some(ply.adjustment.applied_to(self.blended(children))),
                _ => self.texels(ply),
            };
            if let Some(texels) = texels {
                accumulator.lay(&texels, ply.blend, &self.strengths(ply));
            }
        }
    }

    fn blended(self, plies: &[Ply]) -> Arc<Tile> {
        let mut accumulator = BlendAccumulator::clear();
        self.lay(plies, &mut accumulator);
        accumulator.resolve()
    }

    /// Heights add in every blend mode but one.
    fn summed(self, plies: &[Ply]) -> Arc<Tile> {
        let mut sums = [0.0; TILE_TEXELS];
        for ply in plies.iter().filter(|ply| self.shows(ply)) {
            let own =
                if let Source::Folder(children) = &ply.source { Some(self.summed(children)) } else { self.texels(ply) };
            let (Some(own), sign) = (own, if ply.blend == Blend::Subtract { -1.0 } else { 1.0 }) else { continue };
            for ((sum, texel), strength) in sums.iter_mut().zip(own.iter()).zip(&self.strengths(ply)) {
                *sum += height::of_texel(*texel) * strength * sign;
            }
        }
        Arc::new(sums.map(height::texel_of))
    }

    /// Without those that an opaque fill hides.
    fn uncovered(self, plies: &[Ply]) -> &[Ply] {
        let is_opaque = |ply: &Ply| {
            matches!(ply.source, Source::Fill(_)) && ply.blend == Blend::Normal && self.even_strength(ply) == Some(1.0)
        };
        plies.iter().position(is_opaque).filter(|_| !self.is_height()).map_or(plies, |last| &plies[..=last])
    }

    /// With `onto_base`, the last ply is the base layer, and is left out: the result is clear wherever that is bare.
    pub fn composite(self, plies: &[Ply], onto_base: bool) -> Option<Arc<Tile>> {
        let shown = self.uncovered(if onto_base { &plies[..plies.len() - 1] } else { plies });
        let mut found = Vec::new();
        self.gather(shown, (true, true), &mut found);
        match found.as_slice() {
            [] => None,
            [(only, true, _)] => self.texels(only),
            _ if self.is_height() => Some(self.summed(shown)),
            _ if !onto_base || found.iter().all(|(.., is_normal)| *is_normal) => Some(self.blended(shown)),
            // Other blend modes need what is under them, so there the base layer is baked in.
            _ => {
                let (paint, whole) = (self.blended(shown), self.blended(self.uncovered(plies)));
                Some(Arc::new(std::array::from_fn(|texel| if paint[texel][3] > 0 { whole[texel] } else { [0; 4] })))
            }
        }
    }
}

/// Makes these tiles again. Those of one value all over are shared, so that a fill takes next to no memory.
pub(super) fn remake(raster: &mut Raster, tiles: &[usize], make: impl Fn(usize) -> Option<Arc<Tile>> + Sync) {
    let is_even = |tile: &Arc<Tile>| tile[1..] == tile[..TILE_TEXELS - 1];
    let last_even = std::sync::Mutex::new(None::<Arc<Tile>>);
    let make_shared = |&tile: &usize| {
        let made = make(tile)?;
        // One that a layer holds too costs nothing as it is.
        if Arc::strong_count(&made) > 1 || !is_even(&made) {
            return Some(made);
        }
        let Ok(mut last) = last_even.lock() else { return Some(made) };
        last.take_if(|last| last[0] != made[0]);
        Some(last.get_or_insert(made).clone())
    };
    let made: Vec<_> = jobs::in_parallel(tiles.len(), || tiles.par_iter().map(make_shared).collect());
    for (&index, tile) in tiles.iter().zip(made) {
        raster.replace_tile(index, tile);
    }
}

/// With `onto_base`, the last ply is the base layer, and is left out where it is bare.
pub fn flatten(plies: &[Ply], base: &BaseLayer, onto_base: bool) -> Raster {
    let mut raster = Raster::new(base.size());
    let tiles = Vec::from_iter(0..raster.tiles().len());
    remake(&mut raster, &tiles, |tile| TileStack { base, tile }.composite(plies, onto_base));
    raster
}

/// The texel at a place in the image.
pub fn value_at(plies: &[Ply], base: &BaseLayer, onto_base: bool, uv: crate::geometry::Vec2) -> [u8; 4] {
    let (tile, texel) = super::raster::locate(base.size(), uv);
    TileStack { base, tile }.composite(plies, onto_base).map_or([0; 4], |tile| tile[texel])
}
