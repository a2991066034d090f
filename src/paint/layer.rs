//! A sparse image made of tiles that its copies share.

use std::sync::Arc;

pub const TILE: u32 = 64;
pub const TILE_TEXELS: usize = (TILE * TILE) as usize;
pub const MAX_RESOLUTION: u32 = 8192;

/// sRGB with straight alpha, row by row.
pub type Tile = [[u8; 4]; TILE_TEXELS];

#[derive(Clone)]
pub struct Layer {
    size: [u32; 2],
    tiles: Vec<Option<Arc<Tile>>>,
}

/// How many tiles it takes to cover an image, across and down.
pub(super) fn tile_grid(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(TILE))
}

/// The first texel of a tile.
pub(super) fn tile_origin(size: [u32; 2], tile: usize) -> [u32; 2] {
    let across = tile_grid(size)[0];
    [tile as u32 % across * TILE, tile as u32 / across * TILE]
}

impl Layer {
    pub fn new(size: [u32; 2]) -> Self {
        let [across, down] = tile_grid(size);
        Self { size, tiles: vec![None; (across * down) as usize] }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn tiles(&self) -> &[Option<Arc<Tile>>] {
        &self.tiles
    }

    pub fn origin_of(&self, tile: usize) -> [u32; 2] {
        tile_origin(self.size, tile)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.iter().all(Option::is_none)
    }

    /// Replaces a tile. One without any paint takes no memory.
    pub fn set_tile(&mut self, index: usize, tile: Arc<Tile>) {
        self.tiles[index] = tile.iter().any(|texel| texel[3] > 0).then_some(tile);
    }

    pub fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        let tile = &self.tiles[(y / TILE * tile_grid(self.size)[0] + x / TILE) as usize];
        tile.as_ref().map_or([0; 4], |tile| tile[(y % TILE * TILE + x % TILE) as usize])
    }

    /// Whether the two share this tile, without looking at its texels.
    pub fn shares_tile(&self, other: &Self, index: usize) -> bool {
        let address = |layer: &Self| layer.tiles.get(index).map(|tile| tile.as_ref().map(Arc::as_ptr));
        address(self) == address(other)
    }

    /// The memory that this layer holds and `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let is_own =
            |&index: &usize| self.tiles[index].is_some() && other.is_none_or(|other| !self.shares_tile(other, index));
        (0..self.tiles.len()).filter(is_own).count() * size_of::<Tile>() + size_of_val(self.tiles.as_slice())
    }
}

/// `color` at `alpha` over a straight-alpha texel, blended on the stored values as image editors do.
pub(super) fn over(color: [u8; 3], alpha: f32, under: [u8; 4]) -> [u8; 4] {
    if alpha <= 0.0 {
        return under;
    }
    let showing = f32::from(under[3]) / 255.0 * (1.0 - alpha);
    let total = alpha + showing;
    let mixed = |channel: usize| {
        ((f32::from(color[channel]) * alpha + f32::from(under[channel]) * showing) / total + 0.5) as u8
    };
    [mixed(0), mixed(1), mixed(2), (total * 255.0 + 0.5) as u8]
}
