//! Where a layer or a folder shows: white and black paint, over a ground of one of the two.

use std::sync::Arc;

use super::Raster;
use super::raster::{TILE, TILE_TEXELS, tile_grid, tile_origin};
use crate::geometry::Vec2;

#[derive(Clone, PartialEq)]
pub struct Mask {
    /// Where it has no paint.
    pub is_white: bool,
    pub is_enabled: bool,
    /// For each of the object's materials. One size serves all of the layer's channels.
    pub rasters: Vec<Arc<Raster>>,
}

impl Mask {
    pub fn new(is_white: bool, sizes: &[[u32; 2]]) -> Self {
        Self { is_white, is_enabled: true, rasters: sizes.iter().map(|&size| Arc::new(Raster::new(size))).collect() }
    }

    pub fn sizes(&self) -> Vec<[u32; 2]> {
        self.rasters.iter().map(|raster| raster.size()).collect()
    }

    pub fn invert(&mut self) {
        self.is_white = !self.is_white;
        for raster in self.rasters.iter_mut().map(Arc::make_mut) {
            for index in 0..raster.tiles().len() {
                let inverted = raster.tiles()[index]
                    .as_ref()
                    .map(|tile| Arc::new(tile.map(|[grey, _, _, alpha]| [!grey, !grey, !grey, alpha])));
                raster.replace_tile(index, inverted);
            }
        }
    }

    pub(super) fn stencil(&self, texture_set: usize) -> Stencil {
        Stencil { ground: f32::from(self.is_white), raster: self.rasters[texture_set].clone() }
    }
}

/// One material's mask, as an image of any size reads it. Each method takes that size, and one of its tiles.
#[derive(Clone, PartialEq)]
pub(super) struct Stencil {
    pub ground: f32,
    pub raster: Arc<Raster>,
}

impl Stencil {
    /// Its own tiles that lie under that one.
    fn tiles_under(&self, size: [u32; 2], tile: usize) -> impl Iterator<Item = usize> {
        let (own, origin) = (self.raster.size(), tile_origin(size, tile));
        let margin = u32::from(own != size);
        let [columns, rows] = [0, 1].map(|axis| {
            let first = (origin[axis] * own[axis] / size[axis]).saturating_sub(margin);
            let end = ((origin[axis] + TILE) * own[axis]).div_ceil(size[axis]) + margin;
            first / TILE..end.min(own[axis]).div_ceil(TILE)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| (row * tile_grid(own)[0] + column) as usize))
    }

    /// Its ground, if it has no paint there.
    pub fn bare_value(&self, size: [u32; 2], tile: usize) -> Option<f32> {
        self.tiles_under(size, tile).all(|own| self.raster.tiles()[own].is_none()).then_some(self.ground)
    }

    pub fn is_alike(&self, other: &Self, size: [u32; 2], tile: usize) -> bool {
        (self.ground, self.raster.size()) == (other.ground, other.raster.size())
            && self.tiles_under(size, tile).all(|own| self.raster.shares_tile(&other.raster, own))
    }

    /// Multiplies each texel's strength by the mask's value there.
    pub fn weaken(&self, strengths: &mut [f32; TILE_TEXELS], size: [u32; 2], tile: usize) {
        let value = |[grey, _, _, alpha]: [u8; 4]| {
            self.ground + (f32::from(grey) / 255.0 - self.ground) * (f32::from(alpha) / 255.0)
        };
        if let Some(ground) = self.bare_value(size, tile) {
            strengths.iter_mut().for_each(|strength| *strength *= ground);
        } else if self.raster.size() == size {
            let texels = self.raster.tiles()[tile].iter().flat_map(|texels| texels.iter());
            strengths.iter_mut().zip(texels).for_each(|(strength, texel)| *strength *= value(*texel));
        } else {
            let (origin, own) = (tile_origin(size, tile), self.raster.size());
            for (strength, texel) in strengths.iter_mut().zip(0..) {
                let uv = Vec2::from_fn(|axis, _| {
                    let (at, rim) = (origin[axis] + [texel % TILE, texel / TILE][axis], 0.5 / own[axis] as f32);
                    ((at as f32 + 0.5) / size[axis] as f32).clamp(rim, 1.0 - rim)
                });
                *strength *= value(self.raster.sample(uv));
            }
        }
    }
}
