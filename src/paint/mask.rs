//! Where a layer or a folder shows: white and black paint, over a generator or a ground of one of the two.

use std::sync::Arc;

use super::raster::{TILE, TILE_TEXELS, tile_grid, tile_origin};
use super::{Generated, Generator, Raster, Tile};
use crate::geometry::Vec2;

#[derive(Clone)]
pub struct Mask {
    /// Where it has no paint, unless it has a generator.
    pub is_white: bool,
    pub is_enabled: bool,
    /// For each of the object's materials. One size serves all of the layer's channels.
    pub rasters: Vec<Arc<Raster>>,
    pub generator: Option<Generator>,
    pub generated: Option<Generated>,
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        let own = |mask: &Self| (mask.is_white, mask.is_enabled, mask.generator);
        own(self) == own(other) && self.rasters == other.rasters
    }
}

impl Mask {
    pub fn new(is_white: bool, sizes: &[[u32; 2]]) -> Self {
        let rasters = sizes.iter().map(|&size| Arc::new(Raster::new(size))).collect();
        Self { is_white, is_enabled: true, rasters, generator: None, generated: None }
    }

    pub fn sizes(&self) -> Vec<[u32; 2]> {
        self.rasters.iter().map(|raster| raster.size()).collect()
    }

    pub fn invert(&mut self) {
        self.is_white = !self.is_white;
        self.generator.iter_mut().for_each(|generator| generator.invert ^= true);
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
        let made = self.generated.as_ref().and_then(|generated| generated.rasters.get(texture_set));
        let ground = match (self.generator, made) {
            (Some(generator), Some(made)) => Ground::Generated(generator, made.clone()),
            (Some(generator), None) => Ground::Even(f32::from(generator.invert)),
            (None, _) => Ground::Even(f32::from(self.is_white)),
        };
        Stencil { ground, raster: self.rasters[texture_set].clone() }
    }
}

/// What a mask is where it has no paint.
#[derive(Clone, PartialEq)]
pub(super) enum Ground {
    Even(f32),
    Generated(Generator, Arc<Raster>),
}

/// One material's mask, as an image of any size reads it. Each method takes that size, and one of its tiles.
#[derive(Clone, PartialEq)]
pub(super) struct Stencil {
    pub ground: Ground,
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

    fn is_bare(&self, size: [u32; 2], tile: usize) -> bool {
        self.tiles_under(size, tile).all(|own| self.raster.tiles()[own].is_none())
    }

    /// Its ground, if that is even and it has no paint there.
    pub fn bare_value(&self, size: [u32; 2], tile: usize) -> Option<f32> {
        if let Ground::Even(value) = self.ground { self.is_bare(size, tile).then_some(value) } else { None }
    }

    pub fn is_alike(&self, other: &Self, size: [u32; 2], tile: usize) -> bool {
        (&self.ground, self.raster.size()) == (&other.ground, other.raster.size())
            && self.tiles_under(size, tile).all(|own| self.raster.shares_tile(&other.raster, own))
    }

    /// Multiplies each texel's strength by the mask's value there.
    pub fn weaken(&self, strengths: &mut [f32; TILE_TEXELS], size: [u32; 2], tile: usize) {
        let share = |byte: u8| f32::from(byte) / 255.0;
        let mut values = match &self.ground {
            Ground::Even(value) => [*value; TILE_TEXELS],
            Ground::Generated(generator, made) => {
                read(made, size, tile).map(|[signal, noise, ..]| generator.value(share(signal), share(noise)))
            }
        };
        if !self.is_bare(size, tile) {
            for (value, [grey, _, _, alpha]) in values.iter_mut().zip(*read(&self.raster, size, tile)) {
                *value += (share(grey) - *value) * share(alpha);
            }
        }
        strengths.iter_mut().zip(values).for_each(|(strength, value)| *strength *= value);
    }
}

/// A raster on one tile of an image of this size.
fn read(raster: &Raster, size: [u32; 2], tile: usize) -> Arc<Tile> {
    if raster.size() == size {
        return raster.tiles()[tile].clone().unwrap_or_else(|| Arc::new([[0; 4]; TILE_TEXELS]));
    }
    let origin = tile_origin(size, tile);
    Arc::new(std::array::from_fn(|texel| {
        let within = [texel as u32 % TILE, texel as u32 / TILE];
        raster.sample_within(Vec2::from_fn(|axis, _| ((origin[axis] + within[axis]) as f32 + 0.5) / size[axis] as f32))
    }))
}
